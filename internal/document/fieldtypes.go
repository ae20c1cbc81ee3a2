package document

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// FieldType is what goes into a field. Code asks a type for its Rules, and does not compare it with a name.
type FieldType string

// The field types. Each has a row in fieldTypes, and one in the browser's table, web/assets/field-types.js.
const (
	Signature       FieldType = "signature"
	Initials        FieldType = "initials"
	Date            FieldType = "date"
	CustomText      FieldType = "custom_text"
	Checkbox        FieldType = "checkbox"
	SignerName      FieldType = "signer_name"
	SignerEmail     FieldType = "signer_email"
	Radio           FieldType = "radio"
	DateInput       FieldType = "date_input"
	AttachmentField FieldType = "attachment"
	Choice          FieldType = "choice"
	Number          FieldType = "number"
)

// Input is what a signer enters in a field.
type Input string

// The inputs.
const (
	NoInput          Input = "none"        // Paraph fills the field
	HandwritingInput Input = "handwriting" // a picture, or text that stands for one
	TextInput        Input = "text"
	TickInput        Input = "tick"
	FileInput        Input = "file"
)

// Control is what a page offers for an input. The link takes the same whatever the control.
type Control string

// The controls. Handwriting and files have dialogs of their own, and no control.
const (
	TextControl     Control = "text"
	SelectControl   Control = "select"  // one of the field's options
	DecimalControl  Control = "decimal" // digits, typed as the signer's language writes them
	DateControl     Control = "date"
	CheckboxControl Control = "checkbox"
	RadioControl    Control = "radio" // of the fields that share a name, at most one is ticked
)

// Look is how a field's mark is drawn. A picture is drawn as it is.
type Look string

// The looks.
const (
	ScriptLook Look = "script" // large and italic
	TextLook   Look = "text"   // wrapped over several lines
	DateLook   Look = "date"   // one short line
	SquareLook Look = "square" // with or without a tick
	CircleLook Look = "circle" // with or without a dot
)

// FieldRules is all that depends on a field's type.
type FieldRules struct {
	Type    FieldType
	Input   Input
	Control Control
	Look    Look
	// Members is what a field of the type takes beside a name, and Needs what it cannot do without.
	Members, Needs []Member
	// MaxText limits the characters of an entry, even of one that is then dropped or refused.
	MaxText int
	// KeepsLines keeps an entry's line ends and spaces. Otherwise each run of them becomes one space.
	KeepsLines    bool
	CanBeOptional bool
	// Repeats means that a field without an entry takes the signer's first entry of its type.
	Repeats bool
	// AnchorSize is the default size of a field that a placeholder makes.
	AnchorSize Size

	// Clean checks text that is not empty, and returns it in the one form in which it is stored. Nil takes any text.
	Clean func(m FieldMembers, text string) (string, error)
	// Compare orders two clean texts, for a type that takes min and max.
	Compare func(a, b string) int
	// Write gives what is drawn for a clean text. Nil draws the text itself.
	Write func(text string, dates DateFormat, in lang.Language) string
	// Fill gives the text of a field with NoInput, from its signer and the time of signing on their own clock.
	Fill func(s *Signer, signedAt time.Time) string
	// AsksIfUnknown makes the field one for text where Fill has nothing to give. The signer is asked once for all such fields.
	AsksIfUnknown bool
	// StandIn gives what a test helper enters, for a signer of this name. A file has none, since it must be stored.
	StandIn func(m FieldMembers, name string) Mark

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
		StandIn:       func(_ FieldMembers, name string) Mark { return Mark{Text: name} },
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
		StandIn:       func(_ FieldMembers, name string) Mark { return Mark{Text: initialsOf(name)} },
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
		Write:       writeDate,
		Name:        lang.T("field_types.date.name"),
		LongName:    lang.T("field_types.date.long_name"),
		Description: lang.T("mark.date"),
	},
	{
		Type: CustomText, Input: TextInput, Control: TextControl, Look: TextLook, MaxText: MaxText, KeepsLines: true, CanBeOptional: true,
		Members:     []Member{ValueMember, ReadOnlyMember, MaxLengthMember},
		AnchorSize:  Size{160, 24},
		StandIn:     standInText,
		Name:        lang.T("field_types.custom_text.name"),
		LongName:    lang.T("field_types.custom_text.long_name"),
		Description: lang.T("mark.text"),
		Prompt:      lang.T("field_types.custom_text.prompt"),
		Missing:     lang.T("field.is_empty"),
	},
	{
		Type: Checkbox, Input: TickInput, Control: CheckboxControl, Look: SquareLook, MaxText: MaxName, CanBeOptional: true,
		Members:     []Member{ValueMember, ReadOnlyMember},
		AnchorSize:  Size{16, 16},
		StandIn:     standInTick,
		Name:        lang.T("field_types.checkbox.name"),
		LongName:    lang.T("field_types.checkbox.long_name"),
		Description: lang.T("mark.ticked"),
		Unticked:    lang.T("mark.unticked"),
		Prompt:      lang.T("field_types.checkbox.prompt"),
		Missing:     lang.T("field.is_unticked"),
	},
	{
		Type: SignerName, Input: NoInput, Control: TextControl, Look: TextLook, MaxText: MaxName, AsksIfUnknown: true,
		AnchorSize:  Size{160, 24},
		Fill:        func(s *Signer, _ time.Time) string { return s.Name },
		StandIn:     standInText,
		Name:        lang.T("field_types.signer_name.name"),
		LongName:    lang.T("field_types.signer_name.long_name"),
		Description: lang.T("mark.name"),
		Prompt:      lang.T("field_types.signer_name.prompt"),
		Missing:     lang.T("field.is_empty"),
	},
	{
		Type: SignerEmail, Input: NoInput, Look: TextLook, MaxText: MaxName,
		AnchorSize:  Size{180, 24},
		Fill:        func(s *Signer, _ time.Time) string { return s.Email },
		Name:        lang.T("field_types.signer_email.name"),
		LongName:    lang.T("field_types.signer_email.long_name"),
		Description: lang.T("mark.email"),
	},
	{
		Type: Radio, Input: TickInput, Control: RadioControl, Look: CircleLook, MaxText: MaxName, CanBeOptional: true,
		Members:     []Member{ValueMember, ReadOnlyMember, OptionMember},
		Needs:       []Member{NameMember, OptionMember},
		AnchorSize:  Size{16, 16},
		StandIn:     standInTick,
		Unticked:    lang.T("mark.not_chosen"),
		Name:        lang.T("field_types.radio.name"),
		LongName:    lang.T("field_types.radio.long_name"),
		Description: lang.T("mark.chosen"),
		Prompt:      lang.T("field_types.radio.prompt"),
		Missing:     lang.T("field.is_not_chosen"),
	},
	{
		Type: DateInput, Input: TextInput, Control: DateControl, Look: DateLook, MaxText: MaxName, CanBeOptional: true,
		Members:     []Member{ValueMember, ReadOnlyMember},
		AnchorSize:  Size{110, 24},
		Clean:       cleanDate,
		Write:       writeDate,
		StandIn:     func(FieldMembers, string) Mark { return Mark{Text: "2000-01-31"} },
		Name:        lang.T("field_types.date_input.name"),
		LongName:    lang.T("field_types.date_input.long_name"),
		Description: lang.T("mark.text"),
		Prompt:      lang.T("field_types.date_input.prompt"),
		Missing:     lang.T("field.is_empty"),
	},
	{
		Type: AttachmentField, Input: FileInput, Look: TextLook, MaxText: MaxName, CanBeOptional: true,
		AnchorSize:  Size{160, 24},
		Name:        lang.T("field_types.attachment.name"),
		LongName:    lang.T("field_types.attachment.long_name"),
		Description: lang.T("mark.attachment"),
		Prompt:      lang.T("field_types.attachment.prompt"),
		Missing:     lang.T("field.has_no_file"),
	},
	{
		Type: Choice, Input: TextInput, Control: SelectControl, Look: TextLook, MaxText: MaxName, CanBeOptional: true,
		Members:     []Member{ValueMember, ReadOnlyMember, OptionsMember},
		Needs:       []Member{OptionsMember},
		AnchorSize:  Size{160, 24},
		Clean:       cleanOption,
		StandIn:     func(m FieldMembers, _ string) Mark { return Mark{Text: m.Options[0]} },
		Name:        lang.T("field_types.choice.name"),
		LongName:    lang.T("field_types.choice.long_name"),
		Description: lang.T("mark.text"),
		Prompt:      lang.T("field_types.choice.prompt"),
		Missing:     lang.T("field.is_not_chosen"),
	},
	{
		Type: Number, Input: TextInput, Control: DecimalControl, Look: TextLook, MaxText: 40, CanBeOptional: true,
		Members:    []Member{ValueMember, ReadOnlyMember, MinMember, MaxMember},
		AnchorSize: Size{110, 24},
		// The digits stay text, so that nothing is rounded and 1234.50 keeps its zero.
		Clean: func(_ FieldMembers, text string) (string, error) {
			digits, negative := strings.CutPrefix(text, "-")
			if !negative {
				digits = strings.TrimPrefix(text, "+")
			}
			whole, decimals, _ := strings.Cut(digits, ".")
			if all := whole + decimals; all == "" || strings.Trim(all, "0123456789") != "" {
				return "", problem.Invalid(lang.T("field.expected_number"))
			}
			digits = strings.TrimSuffix(cmp.Or(strings.TrimLeft(whole, "0"), "0")+"."+decimals, ".")
			if negative && strings.Trim(digits, "0.") != "" {
				return "-" + digits, nil
			}
			return digits, nil
		},
		Compare: func(a, b string) int {
			var x, y big.Rat
			x.SetString(a)
			y.SetString(b)
			return x.Cmp(&y)
		},
		StandIn:     func(m FieldMembers, _ string) Mark { return Mark{Text: cmp.Or(m.Min, m.Max, "1")} },
		Name:        lang.T("field_types.number.name"),
		LongName:    lang.T("field_types.number.long_name"),
		Description: lang.T("mark.text"),
		Prompt:      lang.T("field_types.number.prompt"),
		Missing:     lang.T("field.is_empty"),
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

// Takes reports whether a field of the type can have this member.
func (r FieldRules) Takes(m Member) bool { return m == NameMember || slices.Contains(r.Members, m) }

// OneOfGroup reports whether the fields that share a name are the buttons of one question.
func (r FieldRules) OneOfGroup() bool { return r.Control == RadioControl }

// IsTyped reports whether signers word the entry themselves, and so can shorten one that does not fit.
func (r FieldRules) IsTyped() bool { return r.Control != SelectControl && r.Control != DateControl }

func standInTick(FieldMembers, string) Mark { return Mark{Checked: true} }

func standInText(m FieldMembers, _ string) Mark {
	return Mark{Text: StandInText[:min(len(StandInText), cmp.Or(m.MaxLength, MaxText))]}
}

func initialsOf(name string) string {
	var initials []rune
	for word := range strings.FieldsSeq(name) {
		if i := strings.IndexFunc(word, unicode.IsLetter); i >= 0 {
			initials = append(initials, []rune(word[i:])[0])
		}
	}
	return string(initials)
}
