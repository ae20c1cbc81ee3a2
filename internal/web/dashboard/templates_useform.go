package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// useForm asks for what one document adds to a template. Its entries are posted by the names of roles, fields and variables,
// so that what was typed cannot end up in another place if the template is edited meanwhile.
type useForm struct {
	document.Template
	Path      string
	People    []personEntries
	Values    []valueEntry
	Variables []*entry
	// AllowEmpty is offered once a variable has been left empty.
	AllowEmpty *entry
	Mistakes   *mistakes
	// Limit is set if nothing can be sent now.
	Limit *lang.Text
	// SentBefore is set if the form's address has made a document already. SentPath is empty if that has been deleted.
	SentBefore bool
	SentPath   string
}

type personEntries struct {
	roleRow
	Address, Person *entry
}

type valueEntry struct {
	*entry
	// Begins is the one of several roles whose first value this is.
	Begins string
	slot   document.Slot
	// start is the template's own value, as the entry shows it.
	start string
}

func newUseForm(t document.Template, path string, in lang.Language) *useForm {
	form := &useForm{Template: t, Path: path}
	for i, role := range roleRows(t) {
		person := func(member, control string, label lang.Text) *entry {
			return &entry{
				ID: fmt.Sprint(member, "-", i), Name: member + ":" + role.Name, Control: control, Required: control == emailControl,
				Label: label, Caption: lang.T("templates.of_role").With(role.Name, label), place: []any{"signers", i, member},
			}
		}
		form.People = append(form.People, personEntries{
			role, person("email", emailControl, lang.T("dashboard.e_mail_address")), person("name", lineControl, lang.T("dashboard.name_optional")),
		})
	}
	for i, slot := range t.Slots() {
		value := newValueEntry(i, slot, in)
		if len(t.Signers) > 1 && (i == 0 || form.Values[i-1].slot.Role != slot.Role) {
			value.Begins = slot.Role
		}
		form.Values = append(form.Values, value)
	}
	for i, name := range t.VariableNames() {
		form.Variables = append(form.Variables, &entry{
			ID: fmt.Sprint("variable-", i), Name: "variable:" + name, Control: string(document.TextControl),
			Label: lang.Verbatim(name), Caption: lang.Verbatim(name), place: []any{"variables", name},
		})
	}
	return form
}

func newValueEntry(i int, slot document.Slot, in lang.Language) valueEntry {
	shown := func(value string) string {
		if slot.Rules.Control == document.DecimalControl {
			return strings.Replace(value, ".", lang.T("csv.decimal_point").In(in), 1)
		}
		return value
	}
	label := lang.Verbatim(cmp.Or(slot.Label, slot.Name))
	e := &entry{
		ID: fmt.Sprint("value-", i), Name: "value:" + slot.Name, Control: string(slot.Rules.Control),
		Label: label, Caption: label, Value: shown(slot.Value), Options: slot.Options, place: []any{"values", slot.Name},
	}
	e.Required = slot.MustBeSet()
	if slot.Checked && !slot.Rules.OneOfGroup() {
		e.Value = tickedValue
	}
	for _, hint := range []struct {
		applies bool
		words   lang.Text
	}{
		{slot.Min != "", lang.T("templates.at_least").With(shown(slot.Min))},
		{slot.Max != "", lang.T("templates.at_most").With(shown(slot.Max))},
		{slot.ReadOnly, lang.T("templates.read_only")},
	} {
		if hint.applies {
			e.Hints = append(e.Hints, hint.words)
		}
	}
	return valueEntry{entry: e, slot: slot, start: e.Value}
}

func (f *useForm) entries() (all []*entry) {
	for _, p := range f.People {
		all = append(all, p.Address, p.Person)
	}
	for _, v := range f.Values {
		all = append(all, v.entry)
	}
	return append(all, f.Variables...)
}

// readUse fills the form with what was posted. The faults name the entries that cannot be read, which the use leaves out.
func (q *request) readUse(f *useForm) (document.Use, []problem.Fault) {
	q.readEntries(f.entries())
	use := document.Use{Values: map[string]any{}, Variables: document.Variables{}}
	var faults []problem.Fault
	for _, p := range f.People {
		pasted, email := address.Split(p.Address.Value)
		use.Signers = append(use.Signers, document.RoleSigner{Role: p.Name, Email: email, Name: cmp.Or(strings.TrimSpace(p.Person.Value), pasted)})
	}
	// A value that was left alone stays as each field of that name has it.
	for _, v := range f.Values {
		if value, err := v.read(); err != nil && v.Value != v.start {
			faults = append(faults, problem.From(problem.Within(err, v.place...)).Faults...)
		} else if v.Value != v.start {
			use.Values[v.slot.Name] = value
		}
	}
	for i, name := range f.VariableNames() {
		use.Variables[name] = f.Variables[i].Value
	}
	return use, append(faults, q.emptyVariables(f)...)
}

// read returns the value as a use takes it.
func (v valueEntry) read() (any, error) {
	switch control := v.slot.Rules.Control; {
	case control == document.CheckboxControl:
		return v.Value != "", nil
	case strings.TrimSpace(v.Value) == "":
		return nil, nil
	case control == document.DecimalControl:
		return sheet.ReadNumber(sheet.Cell{Text: v.Value})
	}
	return v.Value, nil
}

// emptyVariables refuses a gap in the document's text, which no signer could fill, until the sender says that it is meant.
func (q *request) emptyVariables(f *useForm) (faults []problem.Fault) {
	empty := slices.DeleteFunc(slices.Clone(f.Variables), func(e *entry) bool { return strings.TrimSpace(e.Value) != "" })
	if len(empty) == 0 {
		return nil
	}
	f.AllowEmpty = &entry{ID: "allow-empty", Name: "allow-empty", Control: string(document.CheckboxControl), Label: lang.T("templates.allow_empty")}
	if q.readEntries([]*entry{f.AllowEmpty}); f.AllowEmpty.Value != "" {
		return nil
	}
	for _, e := range empty {
		faults = append(faults, problem.Fault{Place: e.place, Message: lang.T("templates.variable_empty")})
	}
	return faults
}
