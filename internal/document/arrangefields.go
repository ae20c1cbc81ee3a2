package document

import (
	"cmp"

	"github.com/paraph/paraph/internal/problem"
)

// ArrangedField is a field as the editor has it. Its page counts through all of the document's files.
type ArrangedField struct {
	ID       string    `json:"id"`
	SignerID string    `json:"signer_id"`
	Type     FieldType `json:"type"`
	Label    string    `json:"label"`
	Optional bool      `json:"optional,omitempty"`
	FieldMembers
	Box
}

// Arranged returns a field that is yet to get its id and signer.
func (spec FieldSpec) Arranged() ArrangedField {
	return ArrangedField{Type: spec.Type, Label: spec.Label, Optional: spec.Optional, FieldMembers: spec.FieldMembers, Box: spec.Box}
}

// Bounds is a field's min and max.
type Bounds struct {
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
}

func (d *Document) arrangedField(f Field) ArrangedField {
	arranged := ArrangedField{f.ID, f.SignerID, f.Type, f.Label, f.Optional, d.typedMembers(f), f.Box}
	if f.File != 0 && d.Preparation.Stage == Ready {
		arranged.Page = d.joinedPage(f)
	}
	return arranged
}

// joinedPage is past the last page if the field's file lacks its page. The editor then moves it in, and says so.
func (d *Document) joinedPage(f Field) int {
	if f.File <= len(d.Originals()) {
		if first, count := d.PagesOf(f.File - 1); f.FilePage <= count {
			return first + f.FilePage - 1
		}
	}
	return d.Preparation.PageCount + 1
}

func (d *Document) typedMembers(f Field) FieldMembers {
	typed := d.Typed.Bounds[f.ID]
	f.Min, f.Max = cmp.Or(f.Min, typed.Min), cmp.Or(f.Max, typed.Max)
	return f.FieldMembers
}

func (d *Document) replaceFields(wanted []ArrangedField, layout *Layout) error {
	if len(wanted) > MaxFields {
		return problem.Within(errTooManyFields, "fields")
	}
	fileOf := map[string]int{}
	for _, f := range d.Fields {
		fileOf[f.ID] = f.File
	}
	d.Fields, d.Typed.Bounds = nil, map[string]Bounds{}
	taken := idSet{}
	for i, w := range wanted {
		field, err := d.placedField(w, fileOf[w.ID], layout)
		if err == nil {
			err = taken.claim(w.ID)
		}
		if err != nil {
			return problem.Within(err, "fields", i)
		}
		var unreadable Bounds
		if field.FieldMembers, unreadable = w.keptFor(w.Type); unreadable != (Bounds{}) {
			d.Typed.Bounds[w.ID] = unreadable
		}
		d.Fields = append(d.Fields, field)
	}
	return nil
}

// placedField checks all of a field but its members. It takes the file that the field was in, if it named one.
func (d *Document) placedField(w ArrangedField, file int, layout *Layout) (f Field, err error) {
	if _, err := d.Signer(w.SignerID); err != nil {
		return f, problem.Invalid(errNoSigner.Detail, "signer_id")
	}
	if err := (FieldSpec{Type: w.Type, Optional: w.Optional, FieldMembers: w.FieldMembers, Box: w.Box}).check(); err != nil {
		return f, err
	}
	f = Field{ID: w.ID, SignerID: w.SignerID, Type: w.Type, Optional: w.Optional, Box: w.Box}
	if f.Label, err = cleanText(w.Label, MaxName, "label"); err != nil {
		return f, err
	}
	if layout == nil {
		if file != 0 {
			f.File, f.FilePage = file, f.Page
		}
		return f, nil
	}
	if file != 0 || d.IsJoined() {
		f.File, f.FilePage = d.PageInFile(f.Page)
	}
	f.Box, err = layout.fit(f.Box)
	return f, err
}

// keptFor returns the members clean if they are right, and otherwise as they were typed. A bound that is no value
// of the type is returned apart, since those of a stored field can always be compared.
func (m FieldMembers) keptFor(t FieldType) (_ FieldMembers, unreadable Bounds) {
	if clean, err := m.cleanFor(t); err == nil {
		return clean, unreadable
	}
	rules, _ := t.Rules() // the type has been checked
	split := func(typed string) (bound, rest string) {
		bound, err := FieldMembers{}.cleanValue(rules, typed)
		if err != nil || rules.Compare == nil {
			return "", typed
		}
		return bound, ""
	}
	m.Min, unreadable.Min = split(m.Min)
	m.Max, unreadable.Max = split(m.Max)
	return m, unreadable
}

// CheckFields names every field that the editor has saved unfinished, or else the first that does not go with the others.
func (d *Document) CheckFields() error {
	var errs []error
	for i, f := range d.Fields {
		_, err := d.typedMembers(f).cleanFor(f.Type)
		if s, unknown := d.Signer(f.SignerID); unknown == nil {
			err = cmp.Or(s.checkMayHaveFields(), err)
		}
		errs = append(errs, problem.Within(err, "fields", i))
	}
	if err := allFaults(errs...); err != nil {
		return err
	}
	return checkQuestions(d.Fields)
}

// CheckArrangement names all that sending would refuse in the signers' addresses and the fields' members.
func (d *Document) CheckArrangement() error { return allFaults(d.CheckAddresses(), d.CheckFields()) }
