package api

import (
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/trigger/jsonin"
)

const schemasPath = "#/components/schemas/"

func schemaRef(name string) *huma.Schema { return &huma.Schema{Ref: schemasPath + name} }

func anyString() *huma.Schema { return &huma.Schema{Type: huma.TypeString} }

func wholeNumber(least, most float64) *huma.Schema {
	return &huma.Schema{Type: huma.TypeInteger, Minimum: &least, Maximum: &most}
}

// refineMembers turns the schemas that check requests into those that make good generated types.
func refineMembers(schemas huma.Registry) {
	jsonin.AllowUnknownMembers(schemas)
	for name, object := range schemas.Map() {
		source := schemas.TypeFromRef(schemasPath + name)
		if source == nil {
			continue
		}
		for _, field := range reflect.VisibleFields(source) {
			memberName, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			member := object.Properties[memberName]
			if member == nil {
				continue
			}
			if member.Type == huma.TypeArray && !slices.Contains(object.Required, memberName) {
				member.Nullable = false
			}
			if set, found := field.Tag.Lookup("set"); found {
				referToSet(member, set)
			}
		}
	}
	schemas.Map()["InvalidValue"].Properties["loc"].Items = oneOf(huma.TypeString, huma.TypeInteger)
}

// referToSet replaces a string, or the items of a list. The tag is a set's name, and ",empty" if the empty string is allowed too.
func referToSet(member *huma.Schema, tag string) {
	name, orEmpty := strings.CutSuffix(tag, ",empty")
	named := schemaRef(name)
	switch {
	case member.Items != nil:
		member.Items = named
		return
	case member.Nullable:
		named = &huma.Schema{OneOf: []*huma.Schema{named, {Type: "null"}}}
	case orEmpty:
		named = &huma.Schema{OneOf: []*huma.Schema{named, {Type: huma.TypeString, Enum: []any{""}}}}
	}
	named.Description = member.Description
	*member = *named
}
