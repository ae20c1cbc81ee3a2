package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/topology"
)

// smallRoutes is the row of whichever of the API's plain routes comes nearest to its size.
const smallRoutes = "memory_small_routes"

var onlyScenarios = flag.String("scenarios", "", "take the memory_ rows from these scenarios only, between commas")

// scenario is some work at the stated limits. Every function that it reaches is measured.
type scenario struct {
	name string
	// functions are those that it is meant for, between spaces. It fails if one of them did not run.
	functions string
	run       func(*realStack)
}

func memoryRow(f topology.Function) string {
	if f.Program == topology.APIProgram && !f.Streams && !f.NeedsFonts {
		return smallRoutes
	}
	return "memory_" + strings.ReplaceAll(f.Name, "-", "_")
}

func memoryRows() (names []string) {
	for _, f := range topology.Functions() {
		if name := memoryRow(f); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func withMemoryTargets(targets map[string]target) map[string]target {
	for _, name := range memoryRows() {
		targets[name] = atMostTimes(1)
	}
	return targets
}

// memoryOfFunctions gives each function its highest peak in any scenario.
func memoryOfFunctions(ctx context.Context) (rows []row, failures error) {
	if err := buildFunctions(ctx); err != nil {
		return nil, err
	}
	peaks := map[string]float64{}
	for _, c := range scenarios {
		if *onlyScenarios != "" && !slices.Contains(strings.Split(*onlyScenarios, ","), c.name) {
			continue
		}
		start := time.Now()
		measured, err := c.measure(ctx)
		fmt.Fprintf(os.Stderr, "  %s, %s: %s\n", c.name, time.Since(start).Round(time.Second), highest(measured))
		if err != nil {
			fmt.Fprintln(os.Stderr, "  failed:", err)
			failures = errors.Join(failures, fmt.Errorf("the scenario %s failed", c.name))
		}
		for function, peak := range measured {
			peaks[function] = max(peaks[function], peak)
		}
	}
	return rowsOfPeaks(peaks), failures
}

func rowsOfPeaks(peaks map[string]float64) (rows []row) {
	for _, f := range topology.Functions() {
		peak, ran := peaks[f.Name]
		if !ran {
			continue
		}
		own := row{memoryRow(f), peak, float64(f.MemoryMB), "MB"}
		switch i := slices.IndexFunc(rows, func(r row) bool { return r.Name == own.Name }); {
		case i < 0:
			rows = append(rows, own)
		case own.Ours/own.Reference > rows[i].Ours/rows[i].Reference:
			rows[i] = own
		}
	}
	return rows
}

// highest names the functions that took the most.
func highest(peaks map[string]float64) string {
	const shown = 10
	names := slices.SortedFunc(maps.Keys(peaks), func(a, b string) int { return cmp.Compare(peaks[b], peaks[a]) })
	names = names[:min(len(names), shown)]
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %.0f", name, peaks[name])
	}
	return strings.Join(names, ", ")
}

// measure runs the scenario on a stack of its own, and returns the peaks by function, in MB.
func (c scenario) measure(ctx context.Context) (map[string]float64, error) {
	s, err := startRealStack(ctx)
	if err != nil {
		return nil, err
	}
	c.run(s)
	s.settle()
	peaks, err := s.stop()
	for name := range strings.FieldsSeq(c.functions) {
		if err == nil && peaks[name] == 0 {
			err = fmt.Errorf("%s did not run", name)
		}
	}
	return peaks, err
}
