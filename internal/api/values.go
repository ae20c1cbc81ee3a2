package api

import (
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// ValueOut is what a signer left in one field, or in one group of radio buttons.
type ValueOut struct {
	FieldID   string        `json:"field_id" format:"uuid" doc:"For a radio group: the chosen button, or else the first." example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Name      *string       `json:"name" example:"iban"`
	Label     *string       `json:"label" example:"IBAN"`
	FieldType fieldTypeName `json:"field_type" set:"FieldType" example:"custom_text"`
	SignerID  string        `json:"signer_id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
	Value     shownValue    `json:"value" doc:"A string as the link takes it, a boolean for a checkbox, a radio group's option or an attachment's filename. Null for an empty field and for a picture."`
}

// shownValue is a string, a boolean or nil.
type shownValue struct{ value any }

// Schema lists those types.
func (shownValue) Schema(huma.Registry) *huma.Schema {
	schema := oneOf(huma.TypeString, huma.TypeBoolean, "null")
	schema.Examples = []any{"DE02120300000000202051"}
	return schema
}

// MarshalJSON writes the bare value.
func (v shownValue) MarshalJSON() ([]byte, error) { return json.Marshal(v.value) }

func valuesOperation() operation {
	return define(about{
		name: "get-values", summary: "Read what the signers entered", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
		description: "A row for each field of the signers who have signed, in signing order. A radio group is one row.",
	}, getValues, as(valuesOut))
}

func getValues(c *call, _ nothing) ([]document.Value, error) {
	d, err := getDocument(c, nothing{})
	if err != nil {
		return nil, err
	}
	return c.Documents.Values(c.ctx, c.by, d)
}

func valuesOut(values []document.Value) []ValueOut {
	return each(values, func(v document.Value) ValueOut {
		f := v.Field
		return ValueOut{FieldID: f.ID, Name: orNull(f.Name), Label: orNull(f.Label), FieldType: fieldTypeName(f.Type), SignerID: f.SignerID, Value: shownValue{v.Value}}
	})
}
