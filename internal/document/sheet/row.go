package sheet

import (
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// readRow returns a line's use and all its faults. The error is for a refusal that is not about the line.
func (h *header) readRow(line Line, t document.Template, check Check) (use document.Use, faults []problem.Fault, _ error) {
	if line.Hidden {
		return use, []problem.Fault{inRow(line.Number, lang.T("sheet.hidden_row"))}, nil
	}
	use.Values, use.Variables = map[string]any{}, document.Variables{}
	for _, role := range t.Roles() {
		use.Signers = append(use.Signers, document.RoleSigner{Role: role})
	}
	refused := map[int]bool{}
	for i, c := range h.columns {
		if c == nil {
			continue
		}
		if err := c.put(line.cell(i), &use); err != nil {
			refused[i], faults = true, append(faults, inCell(line.Number, h.headings[i], problem.From(err).Message()))
		}
	}
	if !h.complete {
		return use, faults, nil
	}
	err := check(use)
	if !problem.Is(err, problem.ValidationError) {
		return use, faults, err
	}
	for _, fault := range problem.From(err).Faults {
		switch i := slices.IndexFunc(h.columns, func(c *Column) bool { return c != nil && c.holds(fault.Place) }); {
		case i < 0:
			faults = append(faults, inRow(line.Number, fault.Message))
		case !refused[i]:
			faults = append(faults, inCell(line.Number, h.headings[i], fault.Message))
		}
	}
	return use, faults, nil
}

// put adds a cell to a use. An empty one leaves a field as the template has it.
func (c *Column) put(cell Cell, use *document.Use) (err error) {
	cell.Text = trimmed(cell.Text)
	if err := cell.damage(); err != nil {
		return err
	}
	cell.Text = unmarked(cell.Text)
	switch c.kind {
	case emailColumn:
		if use.Signers[c.role].Email = cell.Text; cell.Text == "" {
			return problem.Invalid(lang.T("sheet.address_missing"))
		}
	case nameColumn:
		use.Signers[c.role].Name = strings.Join(strings.Fields(cell.Text), " ")
	case languageColumn:
		use.Signers[c.role].Language = readLanguage(cell.Text)
	case variableColumn:
		use.Variables[c.name] = cell.Text
	case fieldColumn:
		if cell.Text == "" && c.isCheckbox() && c.slot.Checked {
			return problem.Invalid(lang.T("sheet.ambiguous_tick"))
		}
		if cell.Text == "" {
			return nil
		}
		if use.Values[c.name], err = c.value(cell); err != nil {
			delete(use.Values, c.name)
		}
	}
	return err
}

func (c *Column) isCheckbox() bool { return c.slot.Rules.Control == document.CheckboxControl }

// value turns a cell into what the column's field takes.
func (c *Column) value(cell Cell) (any, error) {
	switch c.slot.Rules.Control {
	case document.CheckboxControl:
		return readTick(cell.Text)
	case document.SelectControl, document.RadioControl:
		return readOption(cell, c.slot.Options)
	case document.DecimalControl:
		return ReadNumber(cell)
	case document.DateControl:
		return readDate(cell)
	}
	return cell.Text, nil
}
