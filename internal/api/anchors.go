package api

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/document"
)

// AnchorsIn turns placeholders such as {{svc:signature:1}} into fields.
type AnchorsIn struct {
	Sizes  AnchorSizesIn            `json:"sizes,omitempty" doc:"Field sizes in place of the defaults."`
	Fields map[string]AnchorFieldIn `json:"fields,omitempty" maxProperties:"100" doc:"Further members for the placeholders of each name, as in {{svc:custom_text:1:name=iban}}. A name that no placeholder has is refused."`
}

// AnchorFieldIn is what a placeholder has no room for.
type AnchorFieldIn struct {
	Label    string `json:"label,omitempty" doc:"At most 255 characters."`
	Required *bool  `json:"required,omitempty" doc:"If given, it overrules the placeholder's :optional."`
	FieldMembersIn
}

// AnchorSizesIn has a member for each field type. It is a struct because only those get a named schema.
type AnchorSizesIn struct {
	byType map[document.FieldType]document.Size
}

// TransformSchema adds the members.
func (AnchorSizesIn) TransformSchema(registry huma.Registry, schema *huma.Schema) *huma.Schema {
	for _, rules := range document.FieldTypes() {
		member := registry.Schema(reflect.TypeFor[AnchorSizeIn](), true, "")
		member.Description = fmt.Sprintf("%g by %g points if absent.", rules.AnchorSize.Width, rules.AnchorSize.Height)
		schema.Properties[string(rules.Type)] = member
	}
	return schema
}

// UnmarshalJSON reads the members, which have been checked against the schema.
func (in *AnchorSizesIn) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &in.byType) }

// AnchorSizeIn is in points. A side that is absent keeps its default.
type AnchorSizeIn struct {
	Width  float64 `json:"width,omitempty" minimum:"1" maximum:"1000" doc:"In points (1/72 inch)."`
	Height float64 `json:"height,omitempty" minimum:"1" maximum:"1000" doc:"In points."`
}

func (in *AnchorsIn) anchors() *document.Anchors {
	if in == nil {
		return nil
	}
	anchors := &document.Anchors{Sizes: in.Sizes.byType, Fields: map[string]document.AnchorMembers{}}
	for name, f := range in.Fields {
		anchors.Fields[name] = document.AnchorMembers{Label: f.Label, Required: f.Required, FieldMembers: f.over(document.FieldMembers{})}
	}
	return anchors
}
