package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/paraph/paraph/internal/app/admin/export"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/backend"
)

type accountExport struct {
	ofAccount `embed:""`
	To        string `required:"" placeholder:"DIR" help:"A new or empty folder, or that of an earlier export of this account, which is then brought up to date."`
}

func (c accountExport) Run(ctx context.Context, on *adminCommand) error {
	if strings.TrimSpace(c.To) == "" {
		return errors.New("--to is empty: name a folder")
	}
	var result export.Result
	err := administer(ctx, on, func(b *backend.Backend) (export.Result, error) {
		owner, err := adminprogram.Admin(b).Account(ctx, c.Email)
		if err != nil {
			return result, err
		}
		progress := &exportProgress{out: os.Stderr, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
		defer progress.endLine()
		result, err = adminprogram.Exporter(b, progress).Run(ctx, owner, kong.ExpandPath(c.To))
		return result, err
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("the export was interrupted: run the same command to carry on")
	case err == nil && result.Failed > 0:
		return fmt.Errorf("the export lacks files of %d of %d documents: the same command tries only those again", result.Failed, result.Documents+result.Templates)
	}
	return err
}

const barWidth = 30

// exportProgress draws a bar on a terminal. Elsewhere it prints a line for each percent.
type exportProgress struct {
	out      io.Writer
	terminal bool
	drawn    bool
	// nextPercent is when the next line is due.
	nextPercent int
}

func (p *exportProgress) Advance(done, total int) {
	percent := 100
	if total > 0 {
		percent = 100 * done / total
	}
	switch {
	case p.terminal:
		fmt.Fprintf(p.out, "\r[%-*s] %d of %d documents", barWidth, strings.Repeat("=", barWidth*percent/100), done, total)
		p.drawn = true
	case percent >= p.nextPercent:
		fmt.Fprintf(p.out, "%d of %d documents\n", done, total)
		p.nextPercent = percent + 1
	}
}

func (p *exportProgress) Fail(documentID string, cause error) {
	p.endLine()
	fmt.Fprintf(p.out, "Document %s is incomplete: %s\n", documentID, strings.ReplaceAll(cause.Error(), "\n", "; "))
}

func (p *exportProgress) endLine() {
	if p.drawn {
		fmt.Fprintln(p.out)
		p.drawn = false
	}
}
