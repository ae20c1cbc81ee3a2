// Package results writes what has become of a batch's rows as CSV: a line for each row, and a column for each thing that signers enter.
package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/spreadsheet"
)

// Table gathers the lines. Different lines can be set at the same time.
type Table struct {
	roles    []string
	writer   spreadsheet.Writer
	errorsIn lang.Language
	lines    []line
}

type line struct {
	fixed   []string
	entries []entry
}

type entry struct {
	column column
	cell   string
}

// column is one question to one role. Fields without a name can share a caption, and repeat tells them apart.
type column struct {
	role    int
	caption string
	repeat  int
}

// NewTable makes a table that is written in one language's notation, with errors in another.
func NewTable(roles []string, rows int, notation, errorsIn lang.Language) *Table {
	return &Table{roles: roles, writer: spreadsheet.In(notation), errorsIn: errorsIn, lines: make([]line, rows)}
}

// Set fills in a line. The document is nil if the row has none, or none any more.
func (t *Table) Set(index int, row batch.Outcome, d *document.Document, values []document.Value) (err error) {
	status, cause := string(row.Status), ""
	if row.Error != nil {
		cause = row.Error.Detail.In(t.errorsIn)
	} else if row.Status == batch.RowSent && d != nil {
		status = string(d.Status)
	} else if row.Status == batch.RowSent {
		status = "deleted"
	}
	l := &t.lines[index]
	l.fixed = []string{strconv.Itoa(row.Number), row.DocumentID, status, t.writer.Text(cause)}
	for i := range t.roles {
		var s document.Signer
		if d != nil && i < len(d.Signers) {
			s = d.Signers[i]
		}
		l.fixed = append(l.fixed, t.writer.Text(s.Email), t.writer.Text(s.Name), string(s.Status))
	}
	if d != nil {
		l.entries, err = t.entries(d, values)
	}
	return err
}

// entries has one for each question, answered or not, so that the columns are the same before and after signing.
// It leaves out signatures and initials, which are no data.
func (t *Table) entries(d *document.Document, values []document.Value) ([]entry, error) {
	byField := map[string]any{}
	for _, v := range values {
		byField[v.Field.ID] = v.Value
	}
	var entries []entry
	for role, s := range d.Signers[:min(len(d.Signers), len(t.roles))] {
		fields, err := d.RuledFieldsOf(s.ID)
		if err != nil {
			return nil, err
		}
		named, repeats := map[string]int{}, map[string]int{}
		for _, f := range fields {
			if f.Rules.Input == document.HandwritingInput {
				continue
			}
			cell := t.cell(f.Rules, byField[f.ID])
			if at, shared := named[f.Name]; shared {
				entries[at].cell = cmp.Or(entries[at].cell, cell)
				continue
			}
			if f.Name != "" {
				named[f.Name] = len(entries)
			}
			caption := cmp.Or(f.Name, f.Label, string(f.Type))
			entries = append(entries, entry{column{role, caption, repeats[caption]}, cell})
			repeats[caption]++
		}
	}
	return entries, nil
}

func (t *Table) cell(rules document.FieldRules, value any) string {
	switch {
	case value == nil:
		return ""
	case rules.Control == document.DecimalControl:
		return t.writer.Number(fmt.Sprint(value))
	}
	return t.writer.Text(fmt.Sprint(value))
}

// CSV writes the table.
func (t *Table) CSV() ([]byte, error) {
	heading := []string{"row", "document_id", "status", "error"}
	for _, role := range t.roles {
		heading = append(heading, role+" email", role+" name", role+" status")
	}
	places := map[column]int{}
	for _, l := range t.lines {
		for _, e := range l.entries {
			if _, known := places[e.column]; !known {
				places[e.column], heading = len(heading), append(heading, t.heading(e.column, heading))
			}
		}
	}
	for i := range heading {
		heading[i] = t.writer.Text(heading[i])
	}
	rows := [][]string{heading}
	for _, l := range t.lines {
		cells := make([]string, len(heading))
		copy(cells, l.fixed)
		for _, e := range l.entries {
			cells[places[e.column]] = e.cell
		}
		rows = append(rows, cells)
	}
	return t.writer.File(rows)
}

// heading is the bare caption where that is free, and otherwise adds the role and then a number.
func (t *Table) heading(c column, taken []string) string {
	name := c.caption
	for n := 1; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) }); n++ {
		if name = t.roles[c.role] + " " + c.caption; n > 1 {
			name += " " + strconv.Itoa(n)
		}
	}
	return name
}
