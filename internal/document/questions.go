package document

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// RuledField is a field as its signer meets it: with the rules of its type, and with the starting value and
// the limits of all their fields that share its name.
type RuledField struct {
	Field
	Rules FieldRules
}

// question is the same for those of a signer's fields that are asked once. Only one of its members is set.
type question struct {
	fieldID, name string
	unknown       FieldType
}

func (f RuledField) question() question {
	switch {
	case f.Rules.AsksIfUnknown:
		return question{unknown: f.Type}
	case f.Name == "" || f.Rules.Input == FileInput:
		return question{fieldID: f.ID}
	}
	return question{name: f.Name}
}

// Sharing returns the field, followed by the others that are asked with it.
func Sharing(fields []RuledField, field RuledField) []Field {
	sharing := []Field{field.Field}
	for _, other := range fields {
		if other.ID != field.ID && other.question() == field.question() {
			sharing = append(sharing, other.Field)
		}
	}
	return sharing
}

// NeedsEntry reports whether the signer cannot finish while the field is empty. For a radio button, that is its whole group.
func (f RuledField) NeedsEntry() bool { return f.Rules.FilledBySigner() && !f.Optional && !f.ReadOnly }

// Start returns what the field holds until its signer changes it.
func (f RuledField) Start() Mark {
	if f.Rules.OneOfGroup() {
		return Mark{FieldID: f.ID, Checked: f.Value == f.Option}
	}
	return Mark{FieldID: f.ID, Text: f.Value, Checked: f.Checked}
}

// WithStarts returns the entries, followed by the starting values that they leave alone.
func WithStarts(fields []RuledField, entered []Mark) []Mark {
	// An unticked button leaves its group open. Any other entry is its field's answer, however empty.
	marks := slices.DeleteFunc(slices.Clone(entered), func(m Mark) bool {
		return m.empty() && slices.ContainsFunc(fields, func(f RuledField) bool { return f.ID == m.FieldID && f.Rules.OneOfGroup() })
	})
	return append(marks, startsLeftAlone(fields, entered, marks)...)
}

// called is what the field's signer sees it as.
func (f RuledField) called() lang.Text {
	if words := cmp.Or(f.Label, f.Name); words != "" {
		return lang.Verbatim(words)
	}
	return f.Rules.Name
}

func (f RuledField) leftEmpty() error {
	return problem.InvalidFor(f.ID, f.Rules.Missing.With(f.called(), f.Page), "fields")
}

// RuledFieldsOf returns one signer's fields with their rules, and fails if one has an unknown type.
// A field that Paraph cannot fill for this signer has TextInput.
func (d *Document) RuledFieldsOf(signerID string) ([]RuledField, error) {
	fields := d.FieldsOf(signerID)
	ruled, shared := slices.Grow([]RuledField(nil), len(fields)), make(map[question]Field, len(fields))
	for _, field := range fields {
		rules, err := field.Type.Rules()
		if err != nil {
			return nil, fmt.Errorf("reading field %s: %w", field.ID, err)
		}
		if s, err := d.Signer(signerID); err == nil && rules.AsksIfUnknown && rules.Fill(s, time.Time{}) == "" {
			rules.Input = TextInput
		}
		f := RuledField{field, rules}
		if so, known := shared[f.question()]; known {
			field = field.joined(so, rules)
		}
		ruled, shared[f.question()] = append(ruled, f), field
	}
	for i, f := range ruled {
		ruled[i].Field = f.joined(shared[f.question()], f.Rules)
	}
	return ruled, nil
}

// joined returns the field with the other's starting value if it has none, and with the stricter of each of their rules.
func (f Field) joined(other Field, rules FieldRules) Field {
	f.Optional, f.ReadOnly = f.Optional && other.Optional, f.ReadOnly || other.ReadOnly
	f.MaxLength = tighter(f.lengthLimit(), other.lengthLimit(), cmp.Compare)
	if rules.Compare != nil {
		f.Min = tighter(f.Min, other.Min, func(a, b string) int { return rules.Compare(b, a) })
		f.Max = tighter(f.Max, other.Max, rules.Compare)
	}
	f.Value = cmp.Or(f.startText(), other.startText())
	if f.Checked = f.Checked || other.Checked; rules.OneOfGroup() {
		f.Checked = f.Value == f.Option
	}
	return f
}

// startText is the field's value, or the option of a button that starts chosen.
func (f Field) startText() string {
	if f.Checked {
		return cmp.Or(f.Value, f.Option)
	}
	return f.Value
}

// checkAmong refuses a field that cannot be one question with those of its signer that have its name.
func (f Field) checkAmong(others []Field) error {
	rules, err := f.Type.Rules()
	if err != nil || f.Name == "" {
		return err
	}
	all := f
	for i := range others {
		other := &others[i]
		if other.Name != f.Name || other.SignerID != f.SignerID || other.ID == f.ID {
			continue
		}
		switch mine, theirs := f.startText(), other.startText(); {
		case other.Type != f.Type:
			return problem.Invalid(lang.T("field.name_has_other_type").With(f.Name, string(other.Type)), "name")
		case !slices.Equal(other.Options, f.Options):
			return f.differsIn(OptionsMember)
		case rules.OneOfGroup() && other.Option == f.Option:
			return problem.Invalid(lang.T("field.option_taken").With(f.Name), "option")
		case mine != "" && theirs != "" && mine != theirs:
			return f.differsIn(ValueMember)
		}
		all = all.joined(*other, rules)
	}
	if _, _, err := cleanBounds(rules, all.Min, all.Max); err != nil {
		return f.differsIn(MinMember)
	}
	if _, err := all.cleanValue(rules, all.Value); err != nil {
		return f.differsIn(ValueMember)
	}
	return nil
}

func (f Field) differsIn(member Member) error {
	return problem.Invalid(lang.T("field.name_has_other_member").With(f.Name, string(member)), string(member))
}

// checkQuestions refuses fields that do not go together. It is for the whole of a document's fields, when it is sent.
func checkQuestions(fields []Field) error {
	for i, f := range fields {
		if err := f.checkAmong(fields[:i]); err != nil {
			return problem.Within(err, "fields", i)
		}
		isChosen := func(other Field) bool {
			return other.SignerID == f.SignerID && other.Name == f.Name && other.Option == f.Value
		}
		if f.Option != "" && f.Value != "" && !slices.ContainsFunc(fields, isChosen) {
			return problem.Invalid(lang.T("field.value_is_no_button").With(f.Name), "fields", i, "value")
		}
	}
	return nil
}
