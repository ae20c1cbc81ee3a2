package sheet

import (
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// leaveOut starts the heading of a column that is not for the template.
	leaveOut = "#"
	// maxHeadings is more than any template has columns. It bounds the search for the header.
	maxHeadings = 2000
)

// header says what each of a file's columns is.
type header struct {
	// headings are as the file has them. A heading's column is nil if it is left out or refused.
	headings []string
	columns  columns
	// ignored has the unknown headings that have values below them.
	ignored []string
	// complete is set if no required column is missing, so that the rows can be checked as uses.
	complete bool
}

// findHeader returns the line that has the most known headings, and how many. Any lines above it are a title.
func (all columns) findHeader(lines []Line) (at, most int) {
	for i, line := range lines[:min(len(lines), HeaderLines)] {
		count := 0
		for _, cell := range line.Cells[:min(len(line.Cells), maxHeadings)] {
			if len(all.meaning(cell.Text)) > 0 {
				count++
			}
		}
		if count > most {
			at, most = i, count
		}
	}
	return at, most
}

// readHeader refuses an unknown heading only if it looks like a slip, which would lose the values below it.
func (all columns) readHeader(line Line, below []Line) (*header, []problem.Fault) {
	cells := line.Cells[:min(len(line.Cells), maxHeadings)]
	h := &header{columns: make(columns, len(cells)), complete: true}
	meanings := make([]columns, len(cells))
	var certain, named columns
	for i, cell := range cells {
		h.headings, meanings[i] = append(h.headings, trimmed(cell.Text)), all.meaning(cell.Text)
		if named = append(named, meanings[i]...); len(meanings[i]) == 1 {
			certain = append(certain, meanings[i][0])
		}
	}
	var faults []problem.Fault
	for i, heading := range h.headings {
		meant := meanings[i]
		if open := meant.without(certain); len(open) == 1 { // the other meanings have columns of their own
			meant = open
		}
		var refusal lang.Text
		switch {
		case len(meant) == 1 && !slices.Contains(h.columns, meant[0]):
			h.columns[i] = meant[0]
			continue
		case len(meant) == 1:
			refusal = lang.T("sheet.column_twice").With(letters(slices.Index(h.columns, meant[0])), letters(i))
		case len(meant) > 1:
			refusal = lang.T("sheet.column_ambiguous").With(listed(meant.headings()))
		case heading == "" || strings.HasPrefix(heading, leaveOut) || !slices.ContainsFunc(below, func(l Line) bool { return l.cell(i).filled() }):
			continue
		default:
			if meant = all.without(named).resembling(heading); len(meant) == 0 {
				h.ignored = append(h.ignored, quoted(heading))
				continue
			}
			named, refusal = append(named, meant...), lang.T("sheet.column_misspelt").With(listed(meant.headings()))
		}
		faults = append(faults, inCell(line.Number, heading, refusal))
	}
	for _, c := range all.without(h.columns) {
		if h.complete = h.complete && !c.Required; c.Required && !slices.Contains(named, c) {
			faults = append(faults, inCell(line.Number, c.Heading, lang.T("sheet.column_missing")))
		}
	}
	return h, append(faults, h.strays(below)...)
}

// strays names the first cell of each column that has values and no heading.
func (h *header) strays(below []Line) (faults []problem.Fault) {
	seen := map[int]bool{}
	for _, line := range below {
		for i, cell := range line.Cells {
			if (i >= len(h.headings) || h.headings[i] == "") && !seen[i] && cell.filled() && len(faults) <= maxFaults {
				seen[i], faults = true, append(faults, inCell(line.Number, letters(i), lang.T("sheet.no_heading").With(quoted(trimmed(cell.Text)))))
			}
		}
	}
	return faults
}

// rowsAbove names what is no title, since it has an address in an address's column. Sorting a sheet can put the header below it.
func (h *header) rowsAbove(above []Line) (faults []problem.Fault) {
	for _, line := range above {
		for i, c := range h.columns {
			if _, err := address.Clean(line.cell(i).Text); err == nil && c != nil && c.kind == emailColumn {
				faults = append(faults, inRow(line.Number, lang.T("sheet.above_header")))
				break
			}
		}
	}
	return faults
}

// leavesOut reports whether a line has nothing in the template's columns but the unticked boxes that a spreadsheet fills a column with.
// A line with something in an ignored column stays, since it can be a person whose address is missing.
func (h *header) leavesOut(line Line) bool {
	for i, c := range h.columns {
		if c == nil && line.cell(i).filled() && slices.Contains(h.ignored, quoted(h.headings[i])) {
			return false
		}
		if cell := line.cell(i); c != nil && cell.filled() {
			if isTicked, err := readTick(trimmed(cell.Text)); !c.isCheckbox() || isTicked || err != nil {
				return false
			}
		}
	}
	return true
}

func (all columns) without(others columns) columns {
	return slices.DeleteFunc(slices.Clone(all), func(c *Column) bool { return slices.Contains(others, c) })
}
