package faults

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
)

const (
	quickDocuments = 24
	quickRows      = 20
	// documentsPerStack keeps the table small, since the emulator reads all of it for each query.
	documentsPerStack = 100
	patience          = 2 * time.Minute
)

var (
	seedFlag      = flag.Uint64("seed", 1, "the seed of the faults; 0 draws one")
	documentsFlag = flag.Int("documents", quickDocuments, "how many documents to run")
	rowsFlag      = flag.Int("rows", quickRows, "how many rows the batch has; 0 runs none")
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Parallel()
	seed, counts := cmp.Or(*seedFlag, uint64(rand.Uint32())), &tally{}
	t.Logf("seed %d, %d documents, %d rows", seed, *documentsFlag, *rowsFlag)
	t.Cleanup(func() {
		t.Logf("seed %d:%s", seed, counts)
		for _, fault := range everyFault {
			// A batch by itself uploads nothing.
			if counts.of(fault) == 0 && (*documentsFlag > 0 || !strings.HasPrefix(fault, s3Events)) {
				t.Errorf("the run had no %s", fault)
			}
		}
	})
	for first := 0; first < *documentsFlag; first += documentsPerStack {
		t.Run(fmt.Sprintf("stack %d", 1+first/documentsPerStack), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, uint64(first)))
			r := newRun(t, random, min(documentsPerStack, *documentsFlag-first), true, counts)
			r.mustHold()
		})
	}
	if *rowsFlag > 0 {
		t.Run("batch", func(t *testing.T) {
			t.Parallel()
			r := newRun(t, rand.New(rand.NewPCG(seed, math.MaxUint64)), 0, true, counts)
			r.addBatch(*rowsFlag)
			r.mustHold()
		})
	}
}

func (r *run) mustHold() {
	for broken, cases := range r.play(patience) {
		r.t.Errorf("untrue: %s\n%s", broken, strings.Join(cases, "\n"))
	}
}

func TestTheSameChecksFailWithoutTheSweeper(t *testing.T) {
	t.Parallel()
	findings := newRun(t, rand.New(rand.NewPCG(*seedFlag, 0)), quickDocuments, false, &tally{}).play(0)
	for broken, cases := range findings {
		t.Logf("untrue in %d cases, as it should be: %s", len(cases), broken)
	}
	if len(findings[reachesItsEnd])+len(findings[oneSeal])+len(findings[eventsArrive]) == 0 {
		t.Error("no document, seal or event was lost, so the faults prove nothing")
	}
	if len(findings[nothingDue]) == 0 {
		t.Error("the checks noticed no work that was left due")
	}
}
