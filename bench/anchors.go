package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// anchorSearch times the search as inspection makes it, on a contract with a placeholder on every so many pages.
// A footer, unless it is empty, stands on every page.
func anchorSearch(name string, pages, every int, footer string) measurement {
	return measurement{[]string{name}, func(ctx context.Context) ([]row, error) {
		d := contract(pages)
		for i := range d.Pages {
			page := &d.Pages[i]
			if (i+1)%every == 0 {
				page.Texts = append(page.Texts, pdftest.Text{X: 72, Y: 100, Value: "{{paraph:1:signature}}"})
			}
			if footer != "" {
				page.Texts = append(page.Texts, pdftest.Text{X: 72, Y: 40, Value: footer})
			}
		}
		return searchAnchors(ctx, name, d.Bytes(), pages/every)
	}}
}

func searchAnchors(ctx context.Context, name string, file []byte, placeholders int) (_ []row, err error) {
	const rounds = 7
	folder, err := os.MkdirTemp("", "paraph-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "contract.pdf")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		return nil, err
	}

	query := pdfium.Query{Pattern: document.PlaceholderPattern("paraph"), MaxPages: document.MaxAnchorPages, MaxMatches: document.MaxAnchors + 1}
	ours := timed(func() error {
		matches, err := pdfium.Find(ctx, file, query)
		if err == nil && len(matches) != placeholders {
			return fmt.Errorf("the search found %d placeholders of %d", len(matches), placeholders)
		}
		return err
	})
	poppler := timed(func() error { return exec.CommandContext(ctx, "pdftotext", "-bbox", path, "-").Run() })
	measured, err := sideBySide(name, rounds, ours, poppler)
	return []row{measured}, err
}
