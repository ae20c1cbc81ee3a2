package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Limits on a field's members.
const (
	MaxFieldName = 64
	MaxOptions   = 300
)

// Member is one of a field's members that depend on its type, by its name in the API.
type Member string

// The members.
const (
	NameMember      Member = "name"
	ValueMember     Member = "value"
	ReadOnlyMember  Member = "read_only"
	MaxLengthMember Member = "max_length"
	OptionsMember   Member = "options"
	OptionMember    Member = "option"
	MinMember       Member = "min"
	MaxMember       Member = "max"
)

// FieldMembers is what a sender says of a field's value.
type FieldMembers struct {
	// Name is shared by those of a signer's fields that are one question.
	Name string `json:"name,omitempty"`
	// Value is the text that the field starts with, and Checked the tick. A radio button's Value names the group's chosen option.
	Value     string   `json:"value,omitempty"`
	Checked   bool     `json:"checked,omitempty"`
	ReadOnly  bool     `json:"read_only,omitempty"`
	MaxLength int      `json:"max_length,omitempty"`
	Options   []string `json:"options,omitempty"`
	Option    string   `json:"option,omitempty"`
	Min       string   `json:"min,omitempty"`
	Max       string   `json:"max,omitempty"`
	// Form is set for a field of the PDF's own form, whose box is on the page already.
	Form *FormBox `json:"form,omitempty"`
}

// FormBox is how a PDF's own form sets a field's text.
type FormBox struct {
	// Comb is the number of equal cells, each for one character.
	Comb      int  `json:"comb,omitempty"`
	Multiline bool `json:"multiline,omitempty"`
	// Align is empty for the side at which the text starts.
	Align string `json:"align,omitempty" enum:"center,right"`
	// FontSize is the largest size in points. Zero leaves it to Paraph.
	FontSize float64 `json:"font_size,omitempty"`
}

// SetValue takes the member "value" as JSON has it: a string, a boolean or nil.
func (m *FieldMembers) SetValue(value any) error {
	m.Value, m.Checked = "", false
	switch value := value.(type) {
	case nil:
	case string:
		m.Value = value
	case bool:
		m.Checked = value
	default:
		return problem.Invalid(lang.T("field.value_string_or_boolean"), "value")
	}
	return nil
}

// StatedValue is the reverse of SetValue.
func (m FieldMembers) StatedValue() any {
	switch {
	case m.Value != "":
		return m.Value
	case m.Checked:
		return true
	}
	return nil
}

func (m FieldMembers) given() (given []Member) {
	for _, is := range [...]struct {
		member Member
		set    bool
	}{
		{NameMember, m.Name != ""}, {ValueMember, m.Value != "" || m.Checked}, {ReadOnlyMember, m.ReadOnly}, {MaxLengthMember, m.MaxLength != 0},
		{OptionsMember, len(m.Options) > 0}, {OptionMember, m.Option != ""}, {MinMember, m.Min != ""}, {MaxMember, m.Max != ""},
	} {
		if is.set {
			given = append(given, is.member)
		}
	}
	slices.Sort(given)
	return given
}

// cleanFor checks the members against a type's row, and returns them as they are stored.
func (m FieldMembers) cleanFor(t FieldType) (FieldMembers, error) {
	rules, err := t.Rules()
	if err != nil {
		return m, err
	}
	if m.Name, err = cleanText(oneLine(m.Name), MaxFieldName, "name"); err != nil {
		return m, err
	}
	if m.Option, err = cleanText(oneLine(m.Option), MaxName, "option"); err != nil {
		return m, err
	}
	given := m.given()
	for _, member := range given {
		if !rules.Takes(member) {
			return m, problem.Invalid(lang.T("field.takes_no_member").With(string(t), string(member)), string(member))
		}
	}
	for _, member := range rules.Needs {
		if !slices.Contains(given, member) {
			return m, problem.Invalid(lang.T("field.needs_member").With(string(t), string(member)), string(member))
		}
	}
	if m.MaxLength < 0 || m.MaxLength > rules.MaxText {
		return m, problem.Invalid(lang.T("field.between").With(1, rules.MaxText), "max_length")
	}
	if err := m.Form.check(); err != nil {
		return m, err
	}
	if m.Options, err = cleanOptions(m.Options); err != nil {
		return m, err
	}
	if m.Min, m.Max, err = cleanBounds(rules, m.Min, m.Max); err != nil {
		return m, err
	}
	m.Value, err = m.cleanStart(rules)
	return m, problem.Within(err, "value")
}

func (b *FormBox) check() error {
	if b != nil && (b.Comb < 0 || b.Comb > MaxText) {
		return problem.Invalid(lang.T("field.between").With(1, MaxText), "form", "comb")
	}
	return nil
}

func cleanOptions(typed []string) (options []string, _ error) {
	if len(typed) > MaxOptions {
		return nil, problem.Invalid(lang.T("field.too_many_options").With(MaxOptions), "options")
	}
	seen := make(map[string]bool, len(typed))
	for i, option := range typed {
		option, err := cleanText(oneLine(option), MaxName, "options", i)
		if err != nil {
			return nil, err
		}
		if option == "" || seen[option] {
			return nil, problem.Invalid(lang.T("field.option_empty_or_twice"), "options", i)
		}
		options, seen[option] = append(options, option), true
	}
	return options, nil
}

func cleanBounds(rules FieldRules, least, most string) (_, _ string, err error) {
	if least, err = (FieldMembers{}).cleanValue(rules, least); err != nil {
		return "", "", problem.Within(err, "min")
	}
	most, err = FieldMembers{Min: least}.cleanValue(rules, most)
	return least, most, problem.Within(err, "max")
}

func (m FieldMembers) cleanStart(rules FieldRules) (string, error) {
	switch {
	case rules.Input != TickInput && m.Checked:
		return "", problem.Invalid(lang.T("field.value_string"))
	case rules.Input == TickInput && !rules.OneOfGroup() && m.Value != "":
		return "", problem.Invalid(lang.T("field.value_boolean"))
	}
	return m.cleanValue(rules, m.Value)
}

// cleanValue is the one check of a field's text, whether the sender gives it or the signer.
func (m FieldMembers) cleanValue(rules FieldRules, typed string) (string, error) {
	text := oneLine(typed)
	if text != "" && m.keepsLines(rules) {
		text = lineEnds.Replace(typed)
	}
	text, err := cleanText(text, rules.MaxText)
	if err != nil || text == "" {
		return "", err
	}
	if rules.Clean != nil {
		if text, err = rules.Clean(m, text); err != nil {
			return "", err
		}
	}
	switch limit := m.lengthLimit(); {
	case limit > 0 && utf8.RuneCountInString(text) > limit:
		return "", problem.Invalid(textTooLong.With(limit))
	case m.Min != "" && rules.Compare(text, m.Min) < 0:
		return "", problem.Invalid(lang.T("field.below_min").With(m.Min))
	case m.Max != "" && rules.Compare(text, m.Max) > 0:
		return "", problem.Invalid(lang.T("field.above_max").With(m.Max))
	}
	return text, nil
}

func (m FieldMembers) keepsLines(rules FieldRules) bool {
	return rules.KeepsLines && (m.Form == nil || m.Form.Multiline)
}

// lengthLimit is zero for a field with no limit of its own.
func (m FieldMembers) lengthLimit() int {
	if m.Form == nil {
		return m.MaxLength
	}
	return tighter(m.MaxLength, m.Form.Comb, cmp.Compare)
}

// tighter returns the lesser of two limits, of which a zero one is not set.
func tighter[T comparable](a, b T, compare func(a, b T) int) T {
	var unset T
	if a == unset || b != unset && compare(b, a) < 0 {
		return b
	}
	return a
}

// oneLine makes each run of spaces and line ends one space, and text that leaves no ink empty.
func oneLine(typed string) string {
	if !strings.ContainsFunc(typed, visible) {
		return ""
	}
	return strings.Join(strings.Fields(typed), " ")
}

func cleanOption(m FieldMembers, text string) (string, error) {
	if !slices.Contains(m.Options, text) {
		return "", problem.Invalid(lang.T("field.not_an_option"))
	}
	return text, nil
}
