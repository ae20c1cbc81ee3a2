// Package sheet reads the uses of a template from the rows of a spreadsheet.
// A file as people save it gives the same uses as a clean one. What could mean two things is refused, never guessed.
package sheet

import (
	"slices"

	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// MaxMB leaves room in a function's request for a file that is encoded twice, by a page and by the gateway.
	MaxMB    = 3
	MaxBytes = MaxMB << 20
	// HeaderLines is how far down the header may be, not counting blank rows.
	HeaderLines = 20
	// MaxLines is one more than a file can have, so a reader can stop there.
	MaxLines = HeaderLines + batch.MaxRows + 1
)

// The refusals of a file that is past a limit.
var (
	ErrTooLarge    = problem.New(problem.PayloadTooLarge, "sheet.too_large").With(MaxMB)
	ErrTooManyRows = refuse(inFile(lang.T("sheet.too_many_rows").With(batch.MaxRows)))
)

// Check refuses a use as [document.Template.Make] does. Any error but a validation error ends the reading.
type Check func(document.Use) error

// File is what a spreadsheet has for a template.
type File struct {
	Rows []batch.Row
	// Ignored has the heading of each column that holds values and means nothing to the template. It also comes with a refusal of rows.
	Ignored []string
}

// ReadCSV returns a use for each row of a file, all of which have passed the check.
// A refusal has all faults, up to a hundred. Their place is "rows", the row's number in the spreadsheet, and the column's heading.
func ReadCSV(content []byte, t document.Template, check Check) (File, error) {
	if len(content) > MaxBytes {
		return File{}, ErrTooLarge
	}
	lines, err := csvLines(content, columnsOf(t))
	if err != nil {
		return File{}, err
	}
	return Read(lines, t, check)
}

// Read is ReadCSV for lines that are read already.
func Read(lines []Line, t document.Template, check Check) (File, error) {
	known := columnsOf(t)
	at, count := known.findHeader(lines)
	switch {
	case len(lines) == 0:
		return File{}, refuse(inFile(lang.T("sheet.empty")))
	case count == 0:
		return File{}, refuse(inFile(lang.T("sheet.no_header").With(listed(known.headings()))))
	case len(lines[at+1:]) > batch.MaxRows:
		return File{}, ErrTooManyRows
	}
	head, faults := known.readHeader(lines[at], lines[at+1:])
	faults = append(head.rowsAbove(lines[:at]), faults...)
	var rows []batch.Row
	for _, line := range lines[at+1:] {
		if len(faults) > maxFaults {
			break
		}
		if head.leavesOut(line) {
			continue
		}
		use, found, err := head.readRow(line, t, check)
		if err != nil {
			return File{}, err
		}
		rows, faults = append(rows, batch.Row{Number: line.Number, Use: use}), append(faults, found...)
	}
	switch {
	case len(faults) > 0:
		return File{Ignored: head.ignored}, refuse(faults...)
	case len(rows) == 0:
		return File{}, refuse(inRow(lines[at].Number, lang.T("sheet.no_rows")))
	}
	return File{rows, head.ignored}, nil
}

// Match takes a sheet's first lines. It counts the headings that the template knows,
// and reports whether they include an address and have a row below them.
func Match(top []Line, t document.Template) (headings int, fits bool) {
	known := columnsOf(t)
	at, count := known.findHeader(top)
	return count, count > 0 && at+1 < len(top) && slices.ContainsFunc(top[at].Cells, func(c Cell) bool {
		return slices.ContainsFunc(known.meaning(c.Text), func(c *Column) bool { return c.kind == emailColumn })
	})
}
