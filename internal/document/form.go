package document

import (
	"slices"

	"github.com/paraph/paraph/internal/problem"
)

// Form is a PDF's own form, or the forms of several files that were joined.
type Form struct {
	// Boxes counts the places to fill.
	Boxes int `json:"boxes"`
	// Fields has one entry for each. It is empty if the form is too large to become fields.
	Fields []FormField `json:"fields,omitempty"`
	// ShownSHA256 and BlankSHA256 name the working file with the form's values and the one without, if these differ.
	ShownSHA256 string `json:"shown_sha256,omitempty"`
	BlankSHA256 string `json:"blank_sha256,omitempty"`
}

// FormField is one box of a form. Those with the same name share their value.
type FormField struct {
	Name string `json:"name"`
	// FullName is the file's own name for the field, if that is too long.
	FullName string    `json:"full_name,omitempty"`
	Label    string    `json:"label,omitempty"`
	Type     FieldType `json:"type"`
	Box
	// Text is what the box shows, or the Option of the button that is on in its group.
	Text      string   `json:"text,omitempty"`
	Option    string   `json:"option,omitempty"`
	Options   []string `json:"options,omitempty"`
	MaxLength int      `json:"max_length,omitempty"`
	Required  bool     `json:"required,omitempty"`
	ReadOnly  bool     `json:"read_only,omitempty"`
	FormBox
	// Fixed means that the page keeps what the box shows, so that it cannot become a field.
	Fixed bool `json:"fixed,omitempty"`
}

var errFormTooLarge = problem.New(problem.Conflict, "form.too_large")

// FormFields returns the boxes of the file's own form, and refuses a form that is too large to become fields.
func (l *Layout) FormFields() ([]FormField, error) {
	switch {
	case l.Form == nil:
		return nil, nil
	case len(l.Form.Fields) == 0:
		return nil, errFormTooLarge.With(l.Form.Boxes, MaxFields)
	}
	return l.Form.Fields, nil
}

// unfilledBoxes returns the size of a form in which something is left to fill, and otherwise 0.
func (l *Layout) unfilledBoxes() int {
	if l.Form == nil {
		return 0
	}
	open := slices.ContainsFunc(l.Form.Fields, func(f FormField) bool { return f.Text == "" && !f.ReadOnly && !f.Fixed })
	if open || len(l.Form.Fields) == 0 {
		return l.Form.Boxes
	}
	return 0
}

// Value returns what the box holds, as the API gives it: a boolean for a checkbox, and otherwise a string or nil.
func (f FormField) Value() any {
	switch rules, err := f.Type.Rules(); {
	case err == nil && rules.Input == TickInput && !rules.OneOfGroup():
		return f.Text != ""
	case f.Text == "":
		return nil
	}
	return f.Text
}

// OptionsOf returns what can be chosen in the list or the group of buttons of this name.
func OptionsOf(boxes []FormField, name string) (options []string) {
	for _, box := range boxes {
		switch {
		case box.Name != name:
		case box.Option == "":
			return box.Options
		default:
			options = append(options, box.Option)
		}
	}
	return options
}
