package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Lambda's runtime has no zone files
	"unicode"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Mark is what a signer put in one field: text, a PNG image, or a tick.
type Mark struct {
	FieldID string `json:"field_id"`
	Text    string `json:"text,omitempty"`
	PNG     []byte `json:"png,omitempty"`
	Checked bool   `json:"checked,omitempty"`
}

func (m Mark) empty() bool { return m.Text == "" && len(m.PNG) == 0 && !m.Checked }

// CleanMarks checks what a signer entered against their fields, and returns it trimmed, in the order given.
// Entries for fields that Paraph fills, and empty ones, are dropped. Each of the others goes through drawable,
// with every field that it fills, its own first.
func (d *Document) CleanMarks(signerID string, entered []Mark, drawable func([]Field, Mark) (Mark, error)) ([]Mark, error) {
	fields, err := d.RuledFieldsOf(signerID)
	if err != nil {
		return nil, err
	}
	var marks []Mark
	var places []int // of the marks in entered
	for i, mark := range entered {
		if slices.ContainsFunc(entered[:i], func(m Mark) bool { return m.FieldID == mark.FieldID }) {
			return nil, problem.Invalid(lang.T("document.field_given_twice"), "fields", i, "id")
		}
		field, mark, err := mark.cleanAmong(fields)
		if err != nil {
			return nil, problem.Within(err, "fields", i)
		}
		if field.Rules.FilledBySigner() && !mark.empty() {
			marks, places = append(marks, mark), append(places, i)
		}
	}
	fills := make([][]Field, len(marks))
	for _, field := range fields {
		switch i := d.markIndex(field, marks); {
		case i >= 0 && marks[i].FieldID == field.ID:
			fills[i] = slices.Insert(fills[i], 0, field.Field)
		case i >= 0:
			fills[i] = append(fills[i], field.Field)
		}
	}
	given := slices.Clone(marks)
	for i, mark := range given {
		// A picture that is given several times is handled once, for all of its fields.
		same := func(m Mark) bool { return len(m.PNG) > 0 && bytes.Equal(m.PNG, mark.PNG) }
		if first := slices.IndexFunc(given[:i], same); first >= 0 {
			marks[i].PNG = marks[first].PNG
			continue
		}
		for later := i + 1; later < len(given); later++ {
			if same(given[later]) {
				fills[i] = append(fills[i], fills[later]...)
			}
		}
		if marks[i], err = drawable(fills[i], mark); err != nil {
			return nil, problem.Within(err, "fields", places[i])
		}
	}
	for _, field := range fields {
		if field.NeedsEntry() && d.markFor(field, marks).empty() {
			return nil, field.leftEmpty()
		}
	}
	return marks, nil
}

// leftEmpty calls the field what its signer sees.
func (f RuledField) leftEmpty() error {
	name := f.Rules.Name
	if f.Label != "" {
		name = lang.Verbatim(f.Label)
	}
	return problem.InvalidFor(f.ID, f.Rules.Missing.With(name, f.Page), "fields")
}

// CleanMark checks one mark by itself, and returns it trimmed, with its field. A required field refuses one that leaves no ink.
func (d *Document) CleanMark(signerID string, mark Mark) (RuledField, Mark, error) {
	fields, err := d.RuledFieldsOf(signerID)
	if err != nil {
		return RuledField{}, mark, err
	}
	field, mark, err := mark.cleanAmong(fields)
	if err == nil && field.NeedsEntry() && mark.empty() {
		err = field.leftEmpty()
	}
	return field, mark, err
}

func (m Mark) cleanAmong(fields []RuledField) (RuledField, Mark, error) {
	at := slices.IndexFunc(fields, func(f RuledField) bool { return f.ID == m.FieldID })
	if at < 0 {
		return RuledField{}, m, problem.Invalid(lang.T("document.not_one_your_fields"), "id")
	}
	m, err := m.clean(fields[at].Rules)
	return fields[at], m, err
}

func (m Mark) clean(rules FieldRules) (Mark, error) {
	text := strings.Join(strings.Fields(m.Text), " ")
	if rules.KeepsLines {
		text = lineEnds.Replace(m.Text)
	}
	if !strings.ContainsFunc(text, visible) {
		text = ""
	}
	var err error
	switch m.Text, err = cleanText(text, rules.MaxText, "text"); {
	case err != nil:
		return m, err
	case rules.Input == TickInput && (m.Text != "" || len(m.PNG) > 0):
		return m, problem.Invalid(lang.T("document.field_takes_only_checked"))
	case rules.Input != TickInput && m.Checked:
		return m, problem.Invalid(lang.T("document.field_not_checkbox"), "checked")
	case len(m.PNG) == 0:
		return m, nil
	case rules.Input == TextInput:
		return m, problem.Invalid(lang.T("document.field_takes_text_only"), "image_png")
	case m.Text != "":
		return m, problem.Invalid(lang.T("document.give_either_text_or"))
	}
	return m, nil
}

// visible reports whether a character leaves ink. Text without one, such as a zero-width space, fills no field.
func visible(r rune) bool {
	const brailleBlank = '\u2800'
	return r != brailleBlank && !unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// markIndex finds a field's own mark, or gives -1. A field that repeats takes the signer's first mark of its type instead.
func (d *Document) markIndex(field RuledField, marks []Mark) int {
	i := slices.IndexFunc(marks, func(m Mark) bool { return m.FieldID == field.ID })
	if i < 0 && field.Rules.Repeats {
		i = slices.IndexFunc(marks, func(m Mark) bool {
			other, err := d.Field(m.FieldID)
			return err == nil && other.Type == field.Type
		})
	}
	return i
}

// HasMark reports whether one of the marks is for this field, as its own or repeated in it.
func (d *Document) HasMark(field RuledField, marks []Mark) bool {
	return d.markIndex(field, marks) >= 0
}

func (d *Document) markFor(field RuledField, marks []Mark) Mark {
	var mark Mark
	if i := d.markIndex(field, marks); i >= 0 {
		mark = marks[i]
	}
	mark.FieldID = field.ID
	return mark
}

// FilledField is a field with what is drawn in it. The mark names the field once its signer has signed, even if they left it empty.
type FilledField struct {
	Field Field
	Mark  Mark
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
	for _, field := range fields {
		mark := d.markFor(field, marks)
		if !field.Rules.FilledBySigner() {
			mark = Mark{FieldID: field.ID, Text: field.Rules.Fill(s, s.DecidedAt.In(zone))}
		}
		filled = append(filled, FilledField{field.Field, mark})
	}
	return filled, nil
}

// CleanTimeZone checks an IANA zone name. None means UTC.
func CleanTimeZone(typed string) (string, error) {
	zone, err := time.LoadLocation(strings.TrimSpace(typed))
	if err != nil || zone == time.Local {
		return "", problem.Invalid(lang.T("document.expected_time_zone_such"), "time_zone")
	}
	return zone.String(), nil
}
