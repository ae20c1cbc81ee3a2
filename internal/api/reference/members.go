package reference

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// member is a parameter, or a member of an object.
type member struct {
	Name, Type, Description string
	Required                bool
	Limits                  []string
	Values                  []any
	Members                 []member
}

func resolve(api *huma.OpenAPI, schema *huma.Schema) *huma.Schema {
	if schema.Ref == "" {
		return schema
	}
	return api.Components.Schemas.SchemaFromRef(schema.Ref)
}

// members lists those of an object, or of an array's items. The required ones come first.
func members(api *huma.OpenAPI, schema *huma.Schema) []member {
	schema = resolve(api, schema)
	if schema.Items != nil {
		return members(api, schema.Items)
	}
	var all []member
	for _, name := range schema.Required {
		all = append(all, showMember(api, name, schema.Properties[name], true))
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if !slices.Contains(schema.Required, name) {
			all = append(all, showMember(api, name, schema.Properties[name], false))
		}
	}
	return all
}

func showMember(api *huma.OpenAPI, name string, schema *huma.Schema, required bool) member {
	return member{
		Name: name, Type: typeName(api, schema), Description: schema.Description, Required: required,
		Limits: limits(schema), Values: schema.Enum, Members: members(api, schema),
	}
}

func typeName(api *huma.OpenAPI, schema *huma.Schema) string {
	schema = resolve(api, schema)
	name := cmp.Or(schema.Type, "value")
	switch {
	case len(schema.OneOf) > 0:
		var choices []string
		for _, choice := range schema.OneOf {
			choices = append(choices, choice.Type)
		}
		name = strings.Join(choices, " or ")
	case schema.Items != nil:
		name = "array of " + typeName(api, schema.Items) + "s"
	case schema.Type == "string" && schema.Format != "":
		name = schema.Format
	}
	if schema.Nullable {
		name += " or null"
	}
	return name
}

func limits(s *huma.Schema) []string {
	all := slices.Concat(
		limit("at least %v", s.Minimum), limit("more than %v", s.ExclusiveMinimum), limit("at most %v", s.Maximum),
		limit("length at least %v", s.MinLength), limit("length at most %v", s.MaxLength),
		limit("at least %v", s.MinItems), limit("at most %v items", s.MaxItems),
	)
	if s.Default != nil {
		all = append(all, fmt.Sprintf("default %v", s.Default))
	}
	return all
}

func limit[N int | float64](format string, bound *N) []string {
	if bound == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, *bound)}
}
