package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// FormIn turns the boxes of the PDF's own form into fields.
type FormIn struct {
	Signer int                     `json:"signer,omitempty" minimum:"1" doc:"Who fills the form, by place in the signing order. 1 if absent."`
	Fields map[string]FormChangeIn `json:"fields,omitempty" doc:"Changes to single fields, by the names that GET /form gives."`
}

// FormChangeIn replaces what the PDF says of a field.
type FormChangeIn struct {
	Signer   int         `json:"signer,omitempty" minimum:"1" doc:"By place in the signing order."`
	Value    *fieldValue `json:"value,omitempty" doc:"What the field starts with: a string, a boolean for a checkbox, or the chosen option of radio buttons."`
	ReadOnly *bool       `json:"read_only,omitempty"`
	Required *bool       `json:"required,omitempty" doc:"If absent, the field is optional unless the PDF requires it."`
	Label    *string     `json:"label,omitempty" doc:"At most 255 characters."`
}

func (in *FormIn) use() *document.FormUse {
	if in == nil {
		return nil
	}
	use := &document.FormUse{Signer: cmp.Or(in.Signer, 1), Fields: map[string]document.FormChange{}}
	for name, change := range in.Fields {
		use.Fields[name] = change.change()
	}
	return use
}

func (in FormChangeIn) change() document.FormChange {
	change := document.FormChange{Signer: in.Signer, ReadOnly: in.ReadOnly, Required: in.Required, Label: in.Label}
	switch {
	case in.Value == nil:
	case in.Value.checked:
		change.Value = true
	default:
		change.Value = in.Value.text
	}
	return change
}

// FormFieldOut is one box of the PDF's own form. Those with the same name share their value.
type FormFieldOut struct {
	Name      string        `json:"name" example:"iban"`
	Label     *string       `json:"label" example:"IBAN"`
	FieldType fieldTypeName `json:"field_type" set:"FieldType" example:"custom_text"`
	Page      int           `json:"page" doc:"Counts from 1, through all of the document's files." example:"1"`
	X         float64       `json:"x" doc:"From the left edge of the page to that of the box, in points (1/72 inch)." example:"72"`
	Y         float64       `json:"y" doc:"From the top edge of the page down to that of the box, in points." example:"300"`
	Width     float64       `json:"width" doc:"In points." example:"180"`
	Height    float64       `json:"height" doc:"In points." example:"20"`
	Value     shownValue    `json:"value" doc:"A string or null, a boolean for a checkbox, and the group's chosen option for a radio button."`
	Options   []string      `json:"options" doc:"The entries of a choice, or the options of a radio button's group. Otherwise null."`
	Option    string        `json:"option,omitempty" doc:"A radio button's own."`
	MaxLength int           `json:"max_length,omitempty"`
	Required  bool          `json:"required" example:"false"`
	ReadOnly  bool          `json:"read_only" example:"false"`
	Fixed     bool          `json:"fixed,omitempty" doc:"The box stays as it shows and becomes no field, such as a value under an earlier signature."`
}

func formOperations() []operation {
	return []operation{
		define(about{
			name: "get-form", summary: "List the PDF's own form", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "One entry for each box that could be filled. Send with `form` to make fields of them.",
			refusals:    slices.Concat([]problem.Code{problem.NotReady, problem.Conflict}, unusableFile),
		}, getForm, as(formOut)),
	}
}

func getForm(c *call, _ nothing) ([]document.FormField, error) {
	return c.Documents.Form(c.ctx, c.by, c.documentID())
}

func formOut(boxes []document.FormField) []FormFieldOut {
	return each(boxes, func(f document.FormField) FormFieldOut {
		return FormFieldOut{
			Name: f.Name, Label: orNull(f.Label), FieldType: fieldTypeName(f.Type), Page: f.Page, X: f.X, Y: f.Y, Width: f.Width, Height: f.Height,
			Value: shownValue{f.Value()}, Options: document.OptionsOf(boxes, f.Name), Option: f.Option, MaxLength: f.MaxLength,
			Required: f.Required, ReadOnly: f.ReadOnly || f.Fixed, Fixed: f.Fixed,
		}
	})
}
