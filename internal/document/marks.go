package document

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Lambda's runtime has no zone files
	"unicode"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Mark is what a signer put in one field: text, a PNG image, a tick or a file.
type Mark struct {
	FieldID string `json:"field_id"`
	Text    string `json:"text,omitempty"`
	// Font names the handwriting of a typed signature. Empty is the default.
	Font    string        `json:"font,omitempty"`
	PNG     []byte        `json:"png,omitempty"`
	Checked bool          `json:"checked,omitempty"`
	File    *AttachedFile `json:"file,omitempty"`
}

// AttachedFile is what a signature says of a file that came with it.
type AttachedFile struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	ContentType string `json:"content_type"`
	SizeBytes   int64  `json:"size_bytes"`
	SHA256      string `json:"sha256"`
}

func (m Mark) empty() bool { return m.Text == "" && len(m.PNG) == 0 && !m.Checked && m.File == nil }

func (m Mark) sameValue(other Mark) bool {
	return m.Text == other.Text && m.Checked == other.Checked && bytes.Equal(m.PNG, other.PNG)
}

// CleanMarks checks what a signer entered against their fields, and returns it as it is stored: in the order given,
// followed by the starting values that they left alone. An empty entry clears a starting value.
// Entries for fields that Paraph fills, and empty ones, are dropped. Each of the others goes through drawable,
// with every field that it fills, its own first.
func (d *Document) CleanMarks(signerID string, entered []Mark, drawable func([]Field, Mark) (Mark, error)) ([]Mark, error) {
	fields, err := d.RuledFieldsOf(signerID)
	if err != nil {
		return nil, err
	}
	marks, places, err := cleanEntered(fields, entered)
	if err != nil {
		return nil, err
	}
	fills := fieldsFilledBy(fields, marks)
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
			return nil, problem.Within(naming(mark.FieldID, err), "fields", places[i])
		}
	}
	marks = append(marks, startsLeftAlone(fields, entered, marks)...)
	if open := Unanswered(fields, marks); len(open) > 0 {
		return nil, open[0].leftEmpty()
	}
	return marks, nil
}

// cleanEntered returns the entries that fill a field, and their places in entered.
func cleanEntered(fields []RuledField, entered []Mark) (marks []Mark, places []int, _ error) {
	answers := map[question]Mark{}
	for i, mark := range entered {
		if slices.ContainsFunc(entered[:i], func(m Mark) bool { return m.FieldID == mark.FieldID }) {
			return nil, nil, problem.Invalid(lang.T("document.field_given_twice"), "fields", i, "id")
		}
		field, mark, err := mark.cleanAmong(fields)
		if err != nil {
			return nil, nil, problem.Within(err, "fields", i)
		}
		// An empty entry is an answer only where it could clear a value. An unticked button says nothing of the others.
		if !field.Rules.FilledBySigner() || mark.empty() && (!field.Rules.Takes(ValueMember) || field.Rules.OneOfGroup()) {
			continue
		}
		switch earlier, answered := answers[field.question()]; {
		case answered && field.Rules.OneOfGroup():
			return nil, nil, problem.InvalidFor(field.ID, lang.T("field.two_chosen").With(field.called()), "fields", i, "checked")
		case answered && !mark.sameValue(earlier):
			return nil, nil, problem.InvalidFor(field.ID, lang.T("field.two_values").With(field.called()), "fields", i)
		}
		if answers[field.question()] = mark; !mark.empty() {
			marks, places = append(marks, mark), append(places, i)
		}
	}
	return marks, places, nil
}

// startsLeftAlone returns the starting value of each question that has been neither answered nor cleared.
func startsLeftAlone(fields []RuledField, entered, marks []Mark) (starts []Mark) {
	listed := map[string]bool{}
	for _, mark := range entered {
		listed[mark.FieldID] = true
	}
	settled := answered(fields, marks)
	for _, field := range fields {
		if listed[field.ID] && !field.Start().empty() {
			settled[field.question()] = true
		}
	}
	for _, field := range fields {
		if start := field.Start(); !start.empty() && !settled[field.question()] {
			starts, settled[field.question()] = append(starts, start), true
		}
	}
	return starts
}

// Unanswered returns the fields that need an entry and get none from the marks, one for each question.
func Unanswered(fields []RuledField, marks []Mark) (open []RuledField) {
	settled := answered(fields, marks)
	for _, field := range fields {
		if field.NeedsEntry() && !settled[field.question()] {
			open, settled[field.question()] = append(open, field), true
		}
	}
	return open
}

func answered(fields []RuledField, marks []Mark) map[question]bool {
	settled := map[question]bool{}
	for i, at := range markIndexes(fields, marks) {
		if at >= 0 {
			settled[fields[i].question()] = true
		}
	}
	return settled
}

// markIndexes finds each field's mark, or gives -1. That is its own, or else that of a field with the same name.
// Failing both, a required field that repeats takes the signer's first mark of its type.
func markIndexes(fields []RuledField, marks []Mark) []int {
	byID := map[string]RuledField{}
	for _, field := range fields {
		byID[field.ID] = field
	}
	own, shared, firstOfType := map[string]int{}, map[question]int{}, map[FieldType]int{}
	for i, mark := range slices.Backward(marks) {
		if field, known := byID[mark.FieldID]; known {
			own[field.ID], shared[field.question()], firstOfType[field.Type] = i, i, i
		}
	}
	indexes := make([]int, len(fields))
	for i, field := range fields {
		at, found := own[field.ID]
		if !found && !field.Rules.OneOfGroup() {
			at, found = shared[field.question()]
		}
		if !found && field.Rules.Repeats && !field.Optional {
			at, found = firstOfType[field.Type]
		}
		if indexes[i] = at; !found {
			indexes[i] = -1
		}
	}
	return indexes
}

// fieldsFilledBy returns the fields that each mark fills, its own first.
func fieldsFilledBy(fields []RuledField, marks []Mark) [][]Field {
	fills := make([][]Field, len(marks))
	for i, at := range markIndexes(fields, marks) {
		switch field := fields[i].Field; {
		case at >= 0 && marks[at].FieldID == field.ID:
			fills[at] = slices.Insert(fills[at], 0, field)
		case at >= 0:
			fills[at] = append(fills[at], field)
		}
	}
	return fills
}

// naming adds a field's id to a refusal that names none.
func naming(fieldID string, err error) error {
	if !problem.Is(err, problem.ValidationError) {
		return err
	}
	named := *problem.From(err)
	named.Faults = slices.Clone(named.Faults)
	for i := range named.Faults {
		named.Faults[i].ID = cmp.Or(named.Faults[i].ID, fieldID)
	}
	return &named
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
	field := fields[at]
	m, err := m.clean(field)
	if err == nil && field.ReadOnly && !m.sameValue(field.Start()) {
		err = problem.Invalid(lang.T("field.is_read_only").With(field.called()))
	}
	return field, m, naming(field.ID, err)
}

func (m Mark) clean(field RuledField) (_ Mark, err error) {
	rules := field.Rules
	if rules.Input != HandwritingInput || m.Text == "" {
		m.Font = ""
	}
	switch m.Text, err = field.cleanValue(rules, m.Text); {
	case err != nil:
		return m, problem.Within(err, "text")
	case rules.Input == TickInput && (m.Text != "" || len(m.PNG) > 0):
		return m, problem.Invalid(lang.T("document.field_takes_only_checked"))
	case rules.Input != TickInput && m.Checked:
		return m, problem.Invalid(lang.T("document.field_not_checkbox"), "checked")
	case rules.Input == FileInput && (m.Text != "" || len(m.PNG) > 0):
		return m, problem.Invalid(lang.T("field.takes_only_file"))
	case rules.Input != FileInput && m.File != nil:
		return m, problem.Invalid(lang.T("field.takes_no_file"), "attachment_id")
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

// CleanTimeZone checks an IANA zone name. None means UTC.
func CleanTimeZone(typed string) (string, error) {
	zone, err := time.LoadLocation(strings.TrimSpace(typed))
	if err != nil || zone == time.Local {
		return "", problem.Invalid(lang.T("document.expected_time_zone_such"), "time_zone")
	}
	return zone.String(), nil
}
