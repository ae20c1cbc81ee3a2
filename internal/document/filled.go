package document

import (
	"cmp"
	"fmt"
	"time"

	"github.com/paraph/paraph/internal/lang"
)

// FilledField is a field with what is drawn in it. The mark names the field once that is settled, even if it is empty.
type FilledField struct {
	Field Field
	Mark  Mark
	// Written is what is drawn in place of the mark's text, such as a date in the document's format.
	Written string
	// Automatic is set where Paraph gave the text, and not the signer.
	Automatic bool
}

// Text returns the words that are drawn in the field.
func (f FilledField) Text() string {
	if f.Mark.File != nil {
		return f.Mark.File.Name
	}
	return cmp.Or(f.Written, f.Mark.Text)
}

// Filled returns every field of a signer who has signed, with its mark. A date shows the signer's own day.
func (d *Document) Filled(s *Signer, marks []Mark) ([]FilledField, error) {
	zone, err := time.LoadLocation(s.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("loading the time zone of signer %s: %w", s.ID, err)
	}
	fields, err := d.RuledFieldsOf(s.ID)
	if err != nil {
		return nil, err
	}
	var filled []FilledField
	for i, at := range markIndexes(fields, marks) {
		var mark Mark
		switch rules := fields[i].Rules; {
		case !rules.FilledBySigner():
			mark.Text = rules.Fill(s, s.DecidedAt.In(zone))
		case at >= 0:
			mark = marks[at]
		}
		language := cmp.Or(s.SignedIn, s.Language)
		if fields[i].ReadOnly { // it stays as everyone has seen it since it was sent
			language = s.Language
		}
		filled = append(filled, d.Fill(fields[i].Field, mark, language))
		filled[i].Automatic = !fields[i].Rules.FilledBySigner()
	}
	return filled, nil
}

// Fill returns a field as it is drawn with a clean mark, for a signer who reads this language.
func (d *Document) Fill(field Field, mark Mark, in lang.Language) FilledField {
	mark.FieldID = field.ID
	filled := FilledField{Field: field, Mark: mark}
	if rules, err := field.Type.Rules(); err == nil && rules.Write != nil && mark.Text != "" {
		filled.Written = rules.Write(mark.Text, d.DateFormat, cmp.Or(in, lang.English))
	}
	return filled
}

// Starts returns the fields that have a starting value or are read-only, as they are before anyone has entered anything.
func (d *Document) Starts() ([]FilledField, error) {
	var starts []FilledField
	for _, s := range d.Signers {
		fields, err := d.RuledFieldsOf(s.ID)
		if err != nil {
			return nil, err
		}
		for _, field := range fields {
			if start := field.Start(); field.ReadOnly || !start.empty() {
				starts = append(starts, d.Fill(field.Field, start, s.Language))
			}
		}
	}
	return starts, nil
}

// Value is what a signer left in a field, in the form that the link takes: a string, a boolean or nil.
type Value struct {
	Field Field
	Value any
}

// Values returns a row for each field. A radio group has one row: that of its chosen button, or else of its first.
// A signature that was drawn has no value, and a file has its name.
func Values(filled []FilledField) ([]Value, error) {
	values := []Value{}
	groups := map[[2]string]int{} // the row of each, by signer and name
	for _, f := range filled {
		rules, err := f.Field.Type.Rules()
		if err != nil {
			return nil, fmt.Errorf("reading field %s: %w", f.Field.ID, err)
		}
		row := Value{Field: f.Field}
		switch {
		case rules.OneOfGroup():
			group := [2]string{f.Field.SignerID, f.Field.Name}
			if _, known := groups[group]; !known {
				groups[group], values = len(values), append(values, row)
			}
			if f.Mark.Checked {
				values[groups[group]] = Value{f.Field, f.Field.Option}
			}
			continue
		case rules.Input == TickInput:
			row.Value = f.Mark.Checked
		case f.Mark.File != nil:
			row.Value = f.Mark.File.Name
		case f.Mark.Text != "":
			row.Value = f.Mark.Text
		}
		values = append(values, row)
	}
	return values, nil
}
