package sheet

import (
	"cmp"
	"fmt"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

// Sample returns a file to start from: all of a template's headings, and a row that shows how each value is written.
// Its addresses are at a domain that reaches nobody.
func Sample(t document.Template, in lang.Language, today time.Time) (headings []string, row []Cell) {
	all := columnsOf(t)
	for _, c := range all {
		row = append(row, c.example(t, in, today))
	}
	return all.headings(), row
}

func (c *Column) example(t document.Template, in lang.Language, today time.Time) Cell {
	switch c.kind {
	case emailColumn:
		return Cell{Text: fmt.Sprintf("person%d@example.com", c.role+1)}
	case nameColumn:
		return Cell{Text: lang.T("sheet.sample_name").In(in)}
	case languageColumn:
		return Cell{Text: string(cmp.Or(t.Signers[c.role].Language, in))}
	}
	switch c.slot.Rules.Control {
	case document.CheckboxControl:
		if c.slot.Checked {
			return Cell{Text: lang.T("dashboard.values.yes").In(in)}
		}
		return Cell{Text: lang.T("dashboard.values.no").In(in)}
	case document.SelectControl, document.RadioControl:
		return Cell{Text: cmp.Or(c.slot.Value, c.slot.Options[0])}
	case document.DateControl:
		return Cell{Text: cmp.Or(c.slot.Value, today.Format(time.DateOnly))}
	case document.DecimalControl:
		number := cmp.Or(c.slot.Value, c.slot.Min, c.slot.Max, "1")
		if _, err := ReadNumber(Cell{Text: number}); err != nil { // it has three decimals
			number += "0"
		}
		return Cell{Text: number, Number: number}
	}
	text := []rune(lang.T("sheet.sample_text").In(in))
	if c.slot.Form != nil || c.slot.MaxLength > 0 && c.slot.MaxLength < len(text) { // a form's box can have room for one letter
		text = text[:1]
	}
	return Cell{Text: cmp.Or(c.slot.Value, string(text))}
}
