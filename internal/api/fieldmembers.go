package api

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/document"
)

// fieldValue is a string or a boolean. A request may also give a number, which stands for the string of its digits.
type fieldValue struct {
	text    string
	checked bool
}

// Schema lists the types that a request may give.
func (fieldValue) Schema(huma.Registry) *huma.Schema {
	return oneOf(huma.TypeString, huma.TypeBoolean, huma.TypeNumber)
}

// UnmarshalJSON reads a value that has been checked against the schema.
func (v *fieldValue) UnmarshalJSON(data []byte) error {
	if bytes.Equal(data, []byte("true")) || bytes.Equal(data, []byte("false")) {
		return json.Unmarshal(data, &v.checked)
	}
	return (*decimal)(&v.text).UnmarshalJSON(data)
}

// decimal is a number as it was written, in a string or not, so that no digit is lost to floating point.
type decimal string

// Schema lists the types that a request may give.
func (decimal) Schema(huma.Registry) *huma.Schema { return oneOf(huma.TypeNumber, huma.TypeString) }

// UnmarshalJSON reads a value that has been checked against the schema.
func (d *decimal) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*string)(d))
	}
	*d = decimal(data)
	return nil
}

func oneOf(types ...string) *huma.Schema {
	return &huma.Schema{OneOf: each(types, func(t string) *huma.Schema { return &huma.Schema{Type: t} })}
}

// FieldMembersIn is what a field starts with, and what it takes. In a change, an empty member removes the one that is there.
type FieldMembersIn struct {
	Value     *fieldValue `json:"value,omitempty" doc:"What the field starts with: text, one of the options, a number as 1234.50 or a date as 2027-03-02. A boolean for a checkbox. For a radio button true, or the option that its group starts with."`
	ReadOnly  *bool       `json:"read_only,omitempty" doc:"The signer sees the value and cannot change it."`
	MaxLength *int        `json:"max_length,omitempty" minimum:"0" maximum:"1000" doc:"For custom_text: the most characters. 0 sets no limit of its own."`
	Options   []string    `json:"options,omitempty" nullable:"false" maxItems:"300" doc:"For a choice, which needs them. Each has at most 255 characters."`
	Option    *string     `json:"option,omitempty" doc:"For a radio button, which needs it: the value of its group if this one is chosen."`
	Min       *decimal    `json:"min,omitempty" doc:"For a number."`
	Max       *decimal    `json:"max,omitempty" doc:"For a number."`
}

// over returns the members that a field has, with those that are given in their place.
func (in FieldMembersIn) over(m document.FieldMembers) document.FieldMembers {
	if in.Value != nil {
		m.Value, m.Checked = in.Value.text, in.Value.checked
	}
	if in.Options != nil {
		m.Options = append([]string(nil), in.Options...)
	}
	m.ReadOnly, m.MaxLength, m.Option = *cmp.Or(in.ReadOnly, &m.ReadOnly), *cmp.Or(in.MaxLength, &m.MaxLength), *cmp.Or(in.Option, &m.Option)
	m.Min, m.Max = *cmp.Or((*string)(in.Min), &m.Min), *cmp.Or((*string)(in.Max), &m.Max)
	return m
}

// FieldMembersOut has each member only if it was given.
type FieldMembersOut struct {
	Name      string      `json:"name,omitempty"`
	Value     statedValue `json:"value,omitzero" doc:"What the field starts with: a string, or true for a box that starts ticked. What the signer entered is in /values."`
	ReadOnly  bool        `json:"read_only,omitempty"`
	MaxLength int         `json:"max_length,omitempty"`
	Options   []string    `json:"options,omitempty" nullable:"false"`
	Option    string      `json:"option,omitempty"`
	Min       exactNumber `json:"min,omitempty"`
	Max       exactNumber `json:"max,omitempty"`
}

// statedValue is a shownValue that is left out where that would be null.
type statedValue struct{ shownValue }

// Schema says what is written.
func (statedValue) Schema(huma.Registry) *huma.Schema {
	return oneOf(huma.TypeString, huma.TypeBoolean)
}

// exactNumber is written as a JSON number with the digits that it has.
type exactNumber string

// Schema says what is written.
func (exactNumber) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeNumber} }

// MarshalJSON writes the digits.
func (n exactNumber) MarshalJSON() ([]byte, error) { return json.Marshal(json.Number(n)) }

func membersOut(m document.FieldMembers) FieldMembersOut {
	return FieldMembersOut{
		Name: m.Name, Value: statedValue{shownValue{m.StatedValue()}}, ReadOnly: m.ReadOnly, MaxLength: m.MaxLength, Options: m.Options, Option: m.Option,
		Min: exactNumber(m.Min), Max: exactNumber(m.Max),
	}
}
