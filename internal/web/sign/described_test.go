package sign

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/trigger/jsonin"
)

// The OpenAPI document is made by the API's program, which cannot link this package. So it has copies of these routes and bodies.

type describedSchema struct {
	Ref        string `json:"$ref"`
	Items      *describedSchema
	Properties map[string]describedSchema
	Required   []string
	MaxItems   *int
	Minimum    *float64
}

type description struct {
	Paths map[string]map[string]struct {
		RequestBody struct {
			Content map[string]struct{ Schema describedSchema }
		}
	}
	Components struct{ Schemas map[string]describedSchema }
}

func readDescription(t *testing.T) (d description) {
	text, err := os.ReadFile("../../../docs/openapi.json")
	if err == nil {
		err = json.Unmarshal(text, &d)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestOpenAPIDocumentHasEveryRouteOfALink(t *testing.T) {
	var served, described []string
	files, _ := filepath.Glob("*.go") // the pattern is well-formed
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`mux\.Handle(?:Func)?\("([A-Z]+ /sign/\{token\}[^"]*)"`).FindAllSubmatch(source, -1) {
			served = append(served, strings.Replace(string(match[1]), "{id}", "{attachment_id}", 1))
		}
	}
	for route, methods := range readDescription(t).Paths {
		for method := range methods {
			if strings.HasPrefix(route, "/sign/") {
				described = append(described, strings.ToUpper(method)+" "+route)
			}
		}
	}
	slices.Sort(served)
	slices.Sort(described)
	if !slices.Equal(served, described) {
		t.Errorf("a link serves\n%q\nand internal/api describes\n%q", served, described)
	}
}

func TestOpenAPIDocumentHasTheBodiesThatALinkTakes(t *testing.T) {
	d, registry, bodies := readDescription(t), jsonin.NewRegistry(), linkBodies()
	bodies["POST /sign/{token}/check"] = reflect.TypeFor[typedIn]()
	for route, body := range bodies {
		described := d.Paths[strings.TrimPrefix(route, "POST ")]["post"].RequestBody.Content["application/json"].Schema
		d.wantSame(t, route, described, registry, registry.Schema(body, true, ""))
	}
}

func (d description) wantSame(t *testing.T, place string, described describedSchema, registry huma.Registry, taken *huma.Schema) {
	if taken.Ref != "" {
		described, taken = d.Components.Schemas[path.Base(described.Ref)], registry.SchemaFromRef(taken.Ref)
	}
	got := []any{slices.Sorted(maps.Keys(described.Properties)), described.Required, described.MaxItems, described.Minimum, described.Items != nil}
	want := []any{slices.Sorted(maps.Keys(taken.Properties)), taken.Required, taken.MaxItems, taken.Minimum, taken.Items != nil}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is described as %v, and takes %v", place, got, want)
		return
	}
	if taken.Items != nil {
		d.wantSame(t, place+"[]", *described.Items, registry, taken.Items)
	}
	for name, member := range taken.Properties {
		d.wantSame(t, place+" "+name, described.Properties[name], registry, member)
	}
}
