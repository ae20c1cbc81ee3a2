package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/paraph/paraph/client"
)

// runBatch sends a template for each row of a file, and follows the batch to its end.
func (c *sendCommand) runBatch(ctx context.Context, results, progress io.Writer) error {
	rows, err := readWithinLimit(c.CSV)
	if err != nil {
		return err
	}
	s, err := c.start(results, progress)
	if err != nil {
		return err
	}
	template, err := s.findTemplate(ctx, c.Template)
	if err != nil {
		return s.explain(ctx, err)
	}
	var batch client.Batch
	err = s.once(c.IdempotencyKey, template, rows, func(option client.Option) (err error) {
		batch, err = s.api.CreateBatchFromCSV(ctx, template.ID, rows, option)
		return err
	})
	if errors.Is(err, client.ValidationError) {
		return fmt.Errorf("nothing was sent. %s: %w", c.CSV, err)
	}
	if err != nil {
		return s.explain(ctx, err)
	}

	if len(batch.IgnoredColumns) > 0 {
		s.say("Ignoring the columns %q: the template has nothing by these names", batch.IgnoredColumns)
	}
	s.say("Sending the template %q as batch %s", template.Name, batch.ID)
	err = s.followBatch(ctx, &batch)
	switch {
	case ctx.Err() != nil:
		err = interruption{fmt.Errorf("interrupted, but the batch goes on. Follow or stop it at %s/app/batches/%s", s.api.BaseURL(), batch.ID)}
	case err != nil:
		err = fmt.Errorf("batch %s goes on, but following it failed: %w", batch.ID, err)
	case batch.Failed > 0:
		err = fmt.Errorf("%d of %d rows were not sent", batch.Failed, batch.Total)
	}
	if c.JSON {
		return errors.Join(err, writeOutcome(results, batch))
	}
	for _, row := range batch.Rows {
		if row.Error != "" {
			fmt.Fprintf(results, "Row %d: %s\n", row.Row, row.Error)
		}
	}
	fmt.Fprintf(results, "Sent %d of %d in batch %s\n", batch.Sent, batch.Total, batch.ID)
	return err
}

// followBatch keeps batch current until it is done, through any outage of the service.
func (s *sending) followBatch(ctx context.Context, batch *client.Batch) error {
	bar := newBatchProgress(s.progress)
	defer bar.endLine()
	s.api.Retry.Notify = func(err error) {
		bar.endLine()
		s.noteOutage(err)
	}
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, s.api.PollInterval) {
		current, err := s.api.Batch(ctx, batch.ID)
		if err == nil {
			current.IgnoredColumns = batch.IgnoredColumns
			*batch, s.outage = current, false
			if bar.show(current); current.Done() {
				return nil
			}
		} else if client.Classify(err) != client.RetryWithBackoff {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// batchProgress redraws a bar on a terminal. Anywhere else it writes a line for each change.
type batchProgress struct {
	out            io.Writer
	terminal, open bool
	counts, reason string
}

func newBatchProgress(out io.Writer) *batchProgress {
	file, isFile := out.(*os.File)
	return &batchProgress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd()))}
}

func (p *batchProgress) show(b client.Batch) {
	const width = 30
	if b.Reason != p.reason && b.Reason != "" {
		p.endLine()
		fmt.Fprintln(p.out, b.Reason)
	}
	counts := fmt.Sprintf("%d of %d sent", b.Sent, b.Total)
	if b.Failed > 0 {
		counts += fmt.Sprintf(", %d failed", b.Failed)
	}
	if p.terminal {
		filled := min(width, width*(b.Sent+b.Failed)/max(b.Total, 1))
		fmt.Fprintf(p.out, "\r[%s%s] %s", strings.Repeat("#", filled), strings.Repeat("-", width-filled), counts)
		p.open = true
	} else if counts != p.counts {
		fmt.Fprintln(p.out, counts)
	}
	p.counts, p.reason = counts, b.Reason
}

func (p *batchProgress) endLine() {
	if p.open {
		fmt.Fprintln(p.out)
		p.open = false
	}
}
