// Package xlsx reads a template's rows from a workbook. It stands apart from package sheet so that the API's program does not link its library.
package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	maxUnpackedMB = 32
	maxSheets     = 100
	// maxColumns is far more than a template has. The library keeps room for every cell to the left of a filled one.
	maxColumns = 1000

	zipStart = "PK\x03\x04"
	// compoundStart begins an XLS file, and a workbook that has a password.
	compoundStart = "\xD0\xCF\x11\xE0"
)

var (
	errUnreadable = problem.Invalid(lang.T("sheet.workbook_unreadable"))
	errTooLarge   = problem.Invalid(lang.T("sheet.workbook_too_large").With(maxUnpackedMB, maxSheets, maxColumns))
)

// IsWorkbook reports whether a file is some kind of workbook, and so no CSV, whatever its name.
func IsWorkbook(content []byte) bool {
	return bytes.HasPrefix(content, []byte(zipStart)) || bytes.HasPrefix(content, []byte(compoundStart))
}

type workbook struct {
	*excelize.File
	from1904   bool
	dateStyles map[int]bool
}

// Read is [sheet.ReadCSV] for a workbook. Of its visible sheets, just one may have rows for the template.
func Read(content []byte, t document.Template, check sheet.Check) (sheet.File, error) {
	w, err := open(content)
	if err != nil {
		return sheet.File{}, err
	}
	defer func() { _ = w.Close() }() // it has written nothing
	tab, err := w.choose(t)
	if err != nil {
		return sheet.File{}, refusal(err)
	}
	lines, err := w.read(tab)
	if err != nil {
		return sheet.File{}, refusal(err)
	}
	return sheet.Read(lines, t, check)
}

// refusal takes the library's errors for faults of the file, since it reads from memory.
func refusal(err error) error {
	if problem.Is(err, problem.ValidationError) {
		return err
	}
	return fmt.Errorf("%w: %w", errUnreadable, err)
}

func open(content []byte) (*workbook, error) {
	if len(content) > sheet.MaxBytes {
		return nil, sheet.ErrTooLarge
	}
	// Package zip unpacks no more than an entry states.
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, refusal(err)
	}
	const limit = maxUnpackedMB << 20
	var unpacked uint64
	for _, entry := range archive.File {
		if unpacked += min(entry.UncompressedSize64, limit+1); unpacked > limit {
			return nil, errTooLarge
		}
	}
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{
		UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit,
		// The file does not say how the reader's own system writes a short date.
		ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, refusal(err)
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, refusal(errors.Join(err, file.Close()))
	}
	return &workbook{file, properties.Date1904 != nil && *properties.Date1904, map[int]bool{}}, nil
}

// choose returns the sheet that fits. If none does, it returns the one that comes nearest, whose faults then say why.
func (w *workbook) choose(t document.Template) (string, error) {
	tabs := w.GetSheetList()
	if len(tabs) > maxSheets {
		return "", errTooLarge
	}
	var fitting []string
	nearest, most := "", -1
	for _, tab := range tabs {
		if visible, _ := w.GetSheetVisible(tab); !visible { // the name is the workbook's own
			continue
		}
		top, _, err := w.lines(tab, sheet.HeaderLines+1)
		if err != nil {
			return "", err
		}
		headings, fits := sheet.Match(top, t)
		if fits {
			fitting = append(fitting, tab)
		}
		if headings > most {
			nearest, most = tab, headings
		}
	}
	switch {
	case len(fitting) > 1:
		return "", problem.Invalid(lang.T("sheet.several_sheets").With(strings.Join(fitting, ", ")))
	case len(fitting) == 1:
		return fitting[0], nil
	case nearest == "":
		return "", errUnreadable
	}
	return nearest, nil
}

// lines returns a sheet's first lines that are not blank, as they are shown and as they are stored. It reads no further.
func (w *workbook) lines(tab string, limit int) (lines []sheet.Line, stored [][]string, err error) {
	shownRows, err := w.Rows(tab)
	if err != nil {
		return nil, nil, err
	}
	storedRows, err := w.Rows(tab)
	if err != nil {
		return nil, nil, err
	}
	for number := 1; len(lines) < limit && shownRows.Next() && storedRows.Next(); number++ {
		shown, shownErr := shownRows.Columns()
		values, storedErr := storedRows.Columns(excelize.Options{RawCellValue: true})
		if err := errors.Join(shownErr, storedErr); err != nil {
			return nil, nil, err
		}
		if len(shown) > maxColumns {
			return nil, nil, errTooLarge
		}
		line := sheet.Line{Number: number, Cells: make([]sheet.Cell, len(shown)), Hidden: shownRows.GetRowOpts().Hidden}
		for i, text := range shown {
			line.Cells[i].Text = text
		}
		if !line.Blank() {
			lines, stored = append(lines, line), append(stored, values)
		}
	}
	return lines, stored, errors.Join(shownRows.Close(), storedRows.Close())
}

// read returns a sheet's lines with all that the workbook knows of their cells.
func (w *workbook) read(tab string) ([]sheet.Line, error) {
	lines, stored, err := w.lines(tab, sheet.MaxLines)
	if err != nil {
		return nil, err
	}
	if len(lines) == sheet.MaxLines {
		return nil, sheet.ErrTooManyRows // before the whole sheet is loaded
	}
	for i, line := range lines {
		for column := range min(len(line.Cells), len(stored[i])) {
			at, err := excelize.CoordinatesToCellName(column+1, line.Number)
			if err != nil {
				return nil, err
			}
			if err := w.describe(tab, at, stored[i][column], &line.Cells[column]); err != nil {
				return nil, err
			}
		}
	}
	return lines, w.fillMerged(tab, lines)
}

// fillMerged gives a cell that spans several rows to each of them.
func (w *workbook) fillMerged(tab string, lines []sheet.Line) error {
	merged, err := w.GetMergeCells(tab, true)
	if err != nil {
		return err
	}
	index := make(map[int]int, len(lines))
	for i, line := range lines {
		index[line.Number] = i
	}
	for _, area := range merged {
		column, top, startErr := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := errors.Join(startErr, endErr); err != nil {
			return err
		}
		first, found := index[top]
		if !found || column > len(lines[first].Cells) {
			continue
		}
		for i := first + 1; i < len(lines) && lines[i].Number <= bottom; i++ {
			lines[i].Cells = append(lines[i].Cells, make([]sheet.Cell, max(0, column-len(lines[i].Cells)))...)
			lines[i].Cells[column-1] = lines[first].Cells[column-1]
		}
	}
	return nil
}
