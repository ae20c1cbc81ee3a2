package api

import (
	"bytes"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/paraph/paraph/internal/problem"
)

func orFatal[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestKinOpenAPIAcceptsTheDescription(t *testing.T) {
	validate := func(described []byte) error {
		return orFatal(openapi3.NewLoader().LoadFromData(described))(t).Validate(t.Context())
	}
	described := orFatal(OpenAPI("https://sign.example.com", "svc"))(t)
	if err := validate(described); err != nil {
		t.Errorf("the description is not valid OpenAPI 3.1: %v", err)
	}
	if validate(bytes.Replace(described, []byte(`"in":"path"`), []byte(`"in":"nowhere"`), 1)) == nil {
		t.Error("the validator accepts a broken description too")
	}
}

func TestEveryExamplePassesItsSchema(t *testing.T) {
	described := orFatal(OpenAPI("https://sign.example.com", "svc"))(t)
	whole := orFatal(jsonschema.UnmarshalJSON(bytes.NewReader(described)))(t).(map[string]any)
	shared := whole["components"].(map[string]any)["examples"].(map[string]any)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("urn:openapi", whole); err != nil {
		t.Fatal(err)
	}
	check := func(pointer string, value any) {
		if err := orFatal(compiler.Compile("urn:openapi#" + pointer))(t).Validate(value); err != nil {
			t.Errorf("%s: %v", pointer, err)
		}
	}
	eachObject(whole, "", func(pointer string, object map[string]any) {
		switch examples := object["examples"].(type) {
		case []any:
			for _, value := range examples {
				check(pointer, value)
			}
		case map[string]any:
			if object["schema"] == nil {
				return
			}
			for _, reference := range examples {
				name := path.Base(reference.(map[string]any)["$ref"].(string))
				check(pointer+"/schema", shared[name].(map[string]any)["value"])
			}
		default:
			if strings.HasSuffix(pointer, "json") {
				check(pointer+"/schema", object["example"])
			}
		}
	})
}

// eachObject visits an object and those within it, each with its JSON pointer.
func eachObject(object map[string]any, pointer string, visit func(string, map[string]any)) {
	visit(pointer, object)
	for name, value := range object {
		if inner, ok := value.(map[string]any); ok {
			eachObject(inner, pointer+"/"+url.PathEscape(strings.ReplaceAll(name, "/", "~1")), visit)
		}
	}
}

func TestEveryCodeHasAMeaning(t *testing.T) {
	for _, code := range problem.Codes() {
		if meanings()[code] == "" {
			t.Errorf("%s has no meaning", code)
		}
	}
}
