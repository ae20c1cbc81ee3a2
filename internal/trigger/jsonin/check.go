package jsonin

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
)

// check adds the faults of a value that the reader has built. Members are taken in order of name.
func (f *faults) check(registry huma.Registry, schema *huma.Schema, value any, at place) {
	schema = resolve(registry, schema)
	if len(*f) >= maxFaults || value == nil && schema.Nullable {
		return
	}
	if len(schema.OneOf) > 0 {
		f.checkOneOf(schema.OneOf, value, at)
		return
	}
	if !hasType(value, schema.Type) {
		f.add(at, "type_error", lang.T("input.expected").With(schema.Type))
		return
	}
	switch value := value.(type) {
	case map[string]any:
		f.checkObject(registry, schema, value, at)
	case []any:
		if schema.MinItems != nil && len(value) < *schema.MinItems {
			f.add(at, "too_short", lang.T("input.at_least_entries").With(*schema.MinItems))
		}
		for i, item := range value {
			f.check(registry, schema.Items, item, at.below(i))
		}
	default:
		f.checkScalar(registry, schema, value, at)
	}
}

// checkOneOf is for a member that takes several scalar types.
func (f *faults) checkOneOf(choices []*huma.Schema, value any, at place) {
	var types []string
	for _, choice := range choices {
		if hasType(value, choice.Type) {
			return
		}
		types = append(types, choice.Type)
	}
	f.add(at, "type_error", lang.T("input.expected").With(strings.Join(types, ", ")))
}

func hasType(value any, wanted string) bool {
	switch value := value.(type) {
	case map[string]any:
		return wanted == huma.TypeObject
	case []any:
		return wanted == huma.TypeArray
	case string:
		return wanted == huma.TypeString
	case bool:
		return wanted == huma.TypeBoolean
	case json.Number:
		return wanted == huma.TypeNumber
	case float64:
		return wanted == huma.TypeNumber || wanted == huma.TypeInteger && value == math.Trunc(value)
	}
	return false
}

func (f *faults) checkObject(registry huma.Registry, schema *huma.Schema, members map[string]any, at place) {
	if free, isMap := schema.AdditionalProperties.(*huma.Schema); isMap {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			f.check(registry, free, members[name], at.below(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if value, given := members[name]; given {
			f.check(registry, schema.Properties[name], value, at.below(name))
		} else if slices.Contains(schema.Required, name) {
			f.add(at.below(name), "missing", lang.T("input.a_value_is_required"))
		}
	}
}

func (f *faults) checkScalar(registry huma.Registry, schema *huma.Schema, value any, at place) {
	before := len(*f)
	switch value := value.(type) {
	case float64:
		f.checkNumber(schema, value, at)
	case string:
		f.checkString(schema, value, at)
	}
	if len(schema.Enum) > 0 && !slices.ContainsFunc(schema.Enum, func(allowed any) bool { return fmt.Sprint(allowed) == fmt.Sprint(value) }) {
		f.add(at, "enum", lang.T("input.expected_one_these_values").With(joined(schema.Enum, ", ")))
	}
	if len(*f) > before {
		return
	}
	// A keyword that has no message of its own here still holds.
	var result huma.ValidateResult
	huma.Validate(registry, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
	if len(result.Errors) > 0 {
		f.add(at, "value_error", lang.T("input.value_does_not_match"))
	}
}

func (f *faults) checkNumber(schema *huma.Schema, number float64, at place) {
	if bound := schema.Minimum; bound != nil && number < *bound {
		f.add(at, "greater_than_equal", lang.T("input.value_must_at_least").With(*bound))
	}
	if bound := schema.ExclusiveMinimum; bound != nil && number <= *bound {
		f.add(at, "greater_than", lang.T("input.value_must_greater_than").With(*bound))
	}
	if bound := schema.Maximum; bound != nil && number > *bound {
		f.add(at, "less_than_equal", lang.T("input.value_must_at_most").With(*bound))
	}
}

func (f *faults) checkString(schema *huma.Schema, text string, at place) {
	if bound := schema.MinLength; bound != nil && utf8.RuneCountInString(text) < *bound {
		f.add(at, "string_too_short", lang.T("input.at_least_characters").With(*bound))
	}
	if bound := schema.MaxLength; bound != nil && utf8.RuneCountInString(text) > *bound {
		f.add(at, "string_too_long", lang.T("input.at_most_characters").With(*bound))
	}
	if schema.Format == "uuid" && uuid.Validate(text) != nil {
		f.add(at, "uuid_parsing", lang.T("input.expected_a_uuid"))
	}
}

func joined(values []any, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return strings.Join(texts, separator)
}
