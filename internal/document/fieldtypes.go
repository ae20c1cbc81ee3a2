package document

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
)

// FieldType is what goes into a field. Code asks a type for its Rules, and does not compare it with a name.
type FieldType string

// The field types. Each has a row in fieldTypes, and one in the browser's table, web/assets/field-types.js.
const (
	Signature  FieldType = "signature"
	Initials   FieldType = "initials"
	Date       FieldType = "date"
	CustomText FieldType = "custom_text"
	Checkbox   FieldType = "checkbox"
)

// Input is what a signer enters in a field.
type Input string

// The inputs.
const (
	NoInput          Input = "none"        // Paraph fills the field
	HandwritingInput Input = "handwriting" // a picture, or text that stands for one
	TextInput        Input = "text"
	TickInput        Input = "tick"
)

// Look is how a field's mark is drawn. A picture is drawn as it is.
type Look string

// The looks.
const (
	ScriptLook Look = "script" // large and italic
	TextLook   Look = "text"   // wrapped over several lines
	DateLook   Look = "date"   // one short line
	SquareLook Look = "square" // with or without a tick
)

// FieldRules is all that depends on a field's type.
type FieldRules struct {
	Type  FieldType
	Input Input
	Look  Look
	// MaxText limits the characters of an entry, even of one that is then dropped or refused.
	MaxText int
	// KeepsLines keeps an entry's line ends and spaces. Otherwise each run of them becomes one space.
	KeepsLines    bool
	CanBeOptional bool
	// Repeats means that a field without an entry takes the signer's first entry of its type.
	Repeats bool
	// AnchorSize is the default size of a field that a placeholder makes.
	AnchorSize Size

	// Fill gives the text of a field with NoInput, from its signer and the time of signing on their own clock.
	Fill func(s *Signer, signedAt time.Time) string
	// StandIn gives what a test helper enters in any other field, for a signer of this name.
	StandIn func(name string) Mark

	// Name is short enough for a field's box. LongName is for the report.
	Name, LongName lang.Text
	// Prompt is on the button that opens the field, and Missing refuses a signer who left it out. NoInput has neither.
	Prompt, Missing lang.Text
	// TypedLabel asks for the text of HandwritingInput, and UseEverywhere offers to repeat it.
	TypedLabel, UseEverywhere lang.Text
	// Description is the mark's alternative text, and takes the signer's name. Unticked replaces it for an empty square.
	Description, Unticked lang.Text
}

// StandInText is what a test helper types where any text will do.
const StandInText = "Test"

// fieldTypes is in the order in which the API and the editor list the types.
var fieldTypes = []FieldRules{
	{
		Type: Signature, Input: HandwritingInput, Look: ScriptLook, MaxText: MaxName, Repeats: true,
		AnchorSize:    Size{180, 50},
		StandIn:       func(name string) Mark { return Mark{Text: name} },
		Name:          lang.T("field_types.signature.name"),
		LongName:      lang.T("field_types.signature.long_name"),
		Description:   lang.T("mark.signature"),
		Prompt:        lang.T("field_types.signature.prompt"),
		Missing:       lang.T("field.is_empty"),
		TypedLabel:    lang.T("field_types.signature.typed_label"),
		UseEverywhere: lang.T("field_types.signature.use_everywhere"),
	},
	{
		Type: Initials, Input: HandwritingInput, Look: ScriptLook, MaxText: MaxName, Repeats: true,
		AnchorSize:    Size{60, 40},
		StandIn:       func(name string) Mark { return Mark{Text: initialsOf(name)} },
		Name:          lang.T("field_types.initials.name"),
		LongName:      lang.T("field_types.initials.long_name"),
		Description:   lang.T("mark.initials"),
		Prompt:        lang.T("field_types.initials.prompt"),
		Missing:       lang.T("field.is_empty"),
		TypedLabel:    lang.T("field_types.initials.typed_label"),
		UseEverywhere: lang.T("field_types.initials.use_everywhere"),
	},
	{
		Type: Date, Input: NoInput, Look: DateLook, MaxText: MaxName,
		AnchorSize:  Size{110, 24},
		Fill:        func(_ *Signer, signedAt time.Time) string { return signedAt.Format(time.DateOnly) },
		Name:        lang.T("field_types.date.name"),
		LongName:    lang.T("field_types.date.long_name"),
		Description: lang.T("mark.date"),
	},
	{
		Type: CustomText, Input: TextInput, Look: TextLook, MaxText: MaxText, KeepsLines: true, CanBeOptional: true,
		AnchorSize:  Size{160, 24},
		StandIn:     func(string) Mark { return Mark{Text: StandInText} },
		Name:        lang.T("field_types.custom_text.name"),
		LongName:    lang.T("field_types.custom_text.long_name"),
		Description: lang.T("mark.text"),
		Prompt:      lang.T("field_types.custom_text.prompt"),
		Missing:     lang.T("field.is_empty"),
	},
	{
		Type: Checkbox, Input: TickInput, Look: SquareLook, MaxText: MaxName, CanBeOptional: true,
		AnchorSize:  Size{16, 16},
		StandIn:     func(string) Mark { return Mark{Checked: true} },
		Name:        lang.T("field_types.checkbox.name"),
		LongName:    lang.T("field_types.checkbox.long_name"),
		Description: lang.T("mark.ticked"),
		Unticked:    lang.T("mark.unticked"),
		Prompt:      lang.T("field_types.checkbox.prompt"),
		Missing:     lang.T("field.is_unticked"),
	},
}

// FieldTypes returns the rules of every type.
func FieldTypes() []FieldRules { return slices.Clone(fieldTypes) }

// Rules returns the type's row. A stored field can have a type without one, if a later release wrote it.
func (t FieldType) Rules() (FieldRules, error) {
	for _, rules := range fieldTypes {
		if rules.Type == t {
			return rules, nil
		}
	}
	return FieldRules{}, fmt.Errorf("unknown field type %q", t)
}

// CanBeOptional reports whether the type is known, and a field of it can be one that its signer may leave empty.
func (t FieldType) CanBeOptional() bool {
	rules, err := t.Rules()
	return err == nil && rules.CanBeOptional
}

// StatesRequired reports whether an answer has the member "required" for this field. Its absence means true.
func (f Field) StatesRequired() bool {
	rules, err := f.Type.Rules()
	return f.Optional || err == nil && rules.Input == TickInput
}

// FilledBySigner reports whether the signer enters the field's mark. Paraph fills in the others.
func (r FieldRules) FilledBySigner() bool { return r.Input != NoInput }

func initialsOf(name string) string {
	var initials []rune
	for word := range strings.FieldsSeq(name) {
		if i := strings.IndexFunc(word, unicode.IsLetter); i >= 0 {
			initials = append(initials, []rune(word[i:])[0])
		}
	}
	return string(initials)
}
