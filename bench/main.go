// Command bench measures Paraph's speed and cost, each figure beside its reference in the same run.
// It prints a table and writes the rows as JSON. docs/performance.md gives the methods.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/paraph/paraph/internal/local/emulator"
)

// row is one figure. Reference is what the figure is compared with, in the same unit, or 0 if there is nothing.
type row struct {
	Name      string  `json:"name"`
	Ours      float64 `json:"ours"`
	Reference float64 `json:"reference"`
	Unit      string  `json:"unit"`
}

// measurement is a function and the names of the rows that it returns. It runs in the repository's root.
type measurement struct {
	names   []string
	measure func(context.Context) ([]row, error)
}

// measurements run one after another, so that none disturbs the next.
var measurements = []measurement{
	sealAgainstPyHanko("seal_10_pages", 10, 0),
	sealAgainstPyHanko("seal_200_pages", 200, 0),
	sealAgainstPyHanko("seal_25_mb", 10, 25*mebibyte),
	{[]string{"seal_with_certificate"}, sealWithCertificate},
	{[]string{"seal_25_mb_to_hash"}, sealAgainstHash},
	{[]string{"seal_memory_50_mb"}, sealMemory},
	{[]string{"seal_at_10x"}, sealTimeAtTenTimes},
	{[]string{"seal_memory_at_10x"}, sealMemoryAtTenTimes},
	{memoryRows(), memoryOfFunctions},
	anchorSearch("anchors_200_pages", 200, 20, ""),
	anchorSearch("anchors_among_braces", 200, 20, "Form {A-17}"),
	anchorSearch("anchors_on_every_page", 100, 1, ""),
	{[]string{"cold_start"}, onStack(coldStart)},
	{[]string{"read_at_10x"}, onStack(readAtTenTimes)},
	{[]string{"search_at_10x"}, onStack(searchAtTenTimes)},
	{[]string{"local_at_100x", "local_written_at_100x", "local_start_at_100x"}, localAtHundredTimes},
	{[]string{"first_page_cold", "first_page_start"}, onStack(firstPageCold)},
	{[]string{"page_at_100x"}, onStack(pageAtHundredTimes)},
	{[]string{"upload_to_pending", "upload_to_pending_2000"}, onStack(uploadToPending)},
	{[]string{"signature_to_download"}, onStack(signatureToDownload)},
	{[]string{"cost_per_document", "cost_with_pages", "cost_of_10_mb"}, onStack(costPerDocument)},
	{[]string{"cost_without_attachments"}, onStackWith(withoutAttachments, costWithoutAttachments)},
	{[]string{"template_send", "template_send_calls", "template_send_time"}, onStack(templateSend)},
	{[]string{"idle_month"}, onStack(idleMonth)},
}

// targets has an entry for each row that has a target.
var targets = withMemoryTargets(map[string]target{
	"seal_10_pages_kept_key":  timesFaster(10),
	"seal_200_pages_kept_key": timesFaster(10),
	"seal_10_pages":           timesFaster(6),
	"seal_200_pages":          timesFaster(6),
	"seal_25_mb":              timesFaster(3),
	"seal_with_certificate":   atMostTimes(2),
	"seal_memory_50_mb":       atMostTimes(2.5),
	"anchors_200_pages":       atMostTimes(1),
	"cold_start":              atMostTimes(2),
	"first_page_cold":         atMostTimes(1.5),
	"page_at_100x":            atMostTimes(1.5),
	"read_at_10x":             atMostTimes(1.2),
	"search_at_10x":           atMostTimes(1.2),
	"local_at_100x":           atMostTimes(1.5),
	"cost_per_document":       atMost(0.003),
	"idle_month":              atMost(6),
	"template_send":           atMostTimes(0.5),
	"template_send_calls":     atMostTimes(0.5),
	"template_send_time":      atMostTimes(0.5),
})

func main() {
	emulator.RunIfChild()
	only := flag.String("only", "", "measure only the rows whose names match this regular expression")
	out := flag.String("out", "build/bench.json", "the file to write")
	flag.Parse()
	if err := run(*only, *out); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run reports what it could measure even when a measurement fails. A missed target is a result, not a failure.
func run(only, out string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	rows, failures := measureAll(ctx, wanted)
	if len(rows) == 0 {
		return errors.Join(failures, fmt.Errorf("no row that matches %q was measured", only))
	}
	return errors.Join(failures, printTable(os.Stdout, rows), writeJSON(out, rows))
}

func measureAll(ctx context.Context, wanted *regexp.Regexp) (rows []row, failures error) {
	for _, m := range measurements {
		if !slices.ContainsFunc(m.names, wanted.MatchString) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", m.names[0])
		measured, err := m.measure(ctx)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", m.names[0], err))
			continue
		}
		rows = append(rows, slices.DeleteFunc(measured, func(r row) bool { return !wanted.MatchString(r.Name) })...)
	}
	return rows, errors.Join(failures, ctx.Err())
}

func writeJSON(path string, rows []row) error {
	text, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
