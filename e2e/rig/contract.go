package rig

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

// contract is the OpenAPI document, checked with a validator that the API itself does not use.
type contract struct {
	Paths    map[string]map[string]describedOperation
	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

type describedOperation struct {
	Codes     []string `json:"x-codes"`
	Responses map[string]struct {
		Content map[string]any
	}
}

const contractURL = "urn:paraph:openapi"

var (
	theContract  contract
	loadContract sync.Once
)

// contract fetches the document once: every stack of one build serves the same paths and schemas.
func (s *Stack) contract() *contract {
	loadContract.Do(func() {
		served := Request(s.t, http.MethodGet, s.BaseURL+topology.APIPrefix+"/openapi.json", nil).Expect(http.StatusOK)
		served.Into(&theContract)
		whole, err := jsonschema.UnmarshalJSON(bytes.NewReader(served.Body))
		Must(s.t, err)
		theContract.compiler = jsonschema.NewCompiler()
		theContract.compiler.AssertFormat()
		Must(s.t, theContract.compiler.AddResource(contractURL, whole))
	})
	return &theContract
}

// template finds the documented path that a request's path matches. A fixed segment wins over a parameter.
func (c *contract) template(path string) (best string) {
	for template := range c.Paths {
		matches := slices.EqualFunc(strings.Split(template, "/"), strings.Split(path, "/"), func(want, got string) bool {
			return want == got || strings.HasPrefix(want, "{") && got != ""
		})
		if matches && (best == "" || strings.Count(template, "{") < strings.Count(best, "{")) {
			best = template
		}
	}
	return best
}

func (c *contract) check(method, path string, r *Response) error {
	template, method, status := c.template(path), strings.ToLower(method), strconv.Itoa(r.Status)
	operation, documented := c.Paths[template][method]
	if !documented {
		if r.Status != http.StatusNotFound && r.Status != http.StatusMethodNotAllowed {
			return fmt.Errorf("the operation is not documented")
		}
		return c.validate(r.Body, "components", "schemas", "Problem")
	}
	response, documented := operation.Responses[status]
	mediaType := r.Header.Get("Content-Type")
	switch {
	case !documented:
		return fmt.Errorf("the status is not documented")
	case r.Status >= http.StatusBadRequest && (mediaType != problem.ContentType || !slices.Contains(operation.Codes, r.Text("code"))):
		return fmt.Errorf("the code is not documented")
	case r.Status >= http.StatusBadRequest:
		return c.validate(r.Body, "components", "schemas", "Problem")
	case len(response.Content) == 0 && len(r.Body) == 0:
		return nil
	case response.Content[mediaType] == nil:
		return fmt.Errorf("the type %q is not documented", mediaType)
	case !strings.HasSuffix(mediaType, "json"):
		return nil
	}
	return c.validate(r.Body, "paths", template, method, "responses", status, "content", mediaType, "schema")
}

// validate checks a body against the schema at a place in the document.
func (c *contract) validate(body []byte, place ...string) error {
	pointer := ""
	for _, step := range place {
		pointer += "/" + url.PathEscape(strings.ReplaceAll(step, "/", "~1"))
	}
	c.mu.Lock()
	schema, err := c.compiler.Compile(contractURL + "#" + pointer)
	c.mu.Unlock()
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
