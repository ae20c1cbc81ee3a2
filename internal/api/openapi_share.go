package api

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// shareRepeatedParts moves parameters, headers and the examples of answers into the components, once each.
func shareRepeatedParts(description *huma.OpenAPI) {
	shared := description.Components
	shared.Parameters, shared.Headers = map[string]*huma.Param{}, map[string]*huma.Header{}
	for _, op := range operationsOf(description) {
		for i, param := range op.Parameters {
			variant := op.OperationID
			if param.In == "header" && param.Required {
				variant = "required"
			}
			op.Parameters[i] = &huma.Param{Ref: "#/components/parameters/" + share(shared.Parameters, param, param.Name, variant)}
		}
		for _, status := range slices.Sorted(maps.Keys(op.Responses)) {
			response := op.Responses[status]
			for name, header := range response.Headers {
				response.Headers[name] = &huma.Header{Ref: "#/components/headers/" + share(shared.Headers, header, name, op.OperationID)}
			}
			if media := response.Content[jsonType]; media != nil {
				name := share(shared.Examples, &huma.Example{Value: media.Example}, nameOf(media.Schema), op.OperationID+"-"+status)
				media.Example, media.Examples = nil, map[string]*huma.Example{"example": {Ref: "#/components/examples/" + name}}
			}
		}
	}
}

// share stores a part under its name, unless an equal one is there. If a different one has the name, the variant is added to it.
func share[T any](parts map[string]T, part T, name, variant string) string {
	for _, known := range slices.Sorted(maps.Keys(parts)) {
		if strings.HasPrefix(known, name) && reflect.DeepEqual(parts[known], part) {
			return known
		}
	}
	if _, taken := parts[name]; taken {
		name += "-" + variant
	}
	parts[name] = part
	return name
}

func nameOf(schema *huma.Schema) string {
	if schema.Items != nil {
		return nameOf(schema.Items) + "List"
	}
	return path.Base(schema.Ref)
}

// operationsOf returns those of the paths and then those of the webhooks, in a fixed order.
func operationsOf(description *huma.OpenAPI) []*huma.Operation {
	var all []*huma.Operation
	for _, items := range []map[string]*huma.PathItem{description.Paths, description.Webhooks} {
		for _, name := range slices.Sorted(maps.Keys(items)) {
			item := items[name]
			all = append(all, item.Get, item.Post, item.Put, item.Patch, item.Delete)
		}
	}
	return slices.DeleteFunc(all, func(op *huma.Operation) bool { return op == nil })
}
