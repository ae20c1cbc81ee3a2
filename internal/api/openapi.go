package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/api/reference"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/jsonin"
)

// OpenAPI returns the whole OpenAPI document as JSON, with the operator's identifier prefix in place of "svc".
func OpenAPI(baseURL, prefix string) ([]byte, error) {
	description := Describe(baseURL)
	describeKeyless(description, baseURL)
	describeEvents(description)
	refineMembers(description.Components.Schemas)
	shareRepeatedParts(description)

	encoded, err := json.Marshal(description)
	// The base URL stands for itself, so that one that holds "svc_" stays as it is.
	prefixed := strings.NewReplacer(baseURL, baseURL, "svc_", prefix+"_", "{{svc:", "{{"+prefix+":", "Svc-", http.CanonicalHeaderKey(prefix+"-"))
	return []byte(prefixed.Replace(string(encoded))), err
}

// Describe returns the calls that take an API key, made from the same operations and types that serve them.
// Parameters and examples stand in each operation, where OpenAPI makes references of them.
func Describe(baseURL string) *huma.OpenAPI {
	schemas := jsonin.NewRegistry()
	description := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Paraph API", Version: "1.0.0", License: &huma.License{Name: "MIT", Identifier: "MIT"},
			Description: "Upload a PDF or DOCX, name its signers in order, and get back a sealed PDF with its audit trail.\n\n" +
				"A request gets a 422 for a member that is misspelt, is given twice or belongs elsewhere, and for a `mode` other than the key's. " +
				"Other unknown members are ignored, and named in the `Paraph-Ignored` header. A member that is null counts as absent.\n\n" +
				"Answers can gain members, and enums can gain values: ignore what you do not know.",
		},
		Servers:  []*huma.Server{{URL: baseURL + topology.APIPrefix, Description: "For the calls that take an API key."}},
		Security: []map[string][]string{{"apiKey": {}}},
		Components: &huma.Components{
			Schemas:  schemas,
			Examples: map[string]*huma.Example{},
			SecuritySchemes: map[string]*huma.SecurityScheme{
				"apiKey": {Type: "http", Scheme: "bearer", Description: "A live or a test key. It decides the mode of all that is seen and made."},
			},
		},
	}
	describeSets(schemas)
	describeRefusals(description.Components)
	for _, group := range groups() {
		description.Tags = append(description.Tags, &huma.Tag{Name: group.name, Description: group.description})
		for i, op := range group.operations {
			described := op.describe(schemas)
			described.Tags = []string{group.name}
			described.Metadata = map[string]any{reference.Position: i}
			description.AddOperation(described)
		}
	}
	return description
}

func (op operation) describe(schemas huma.Registry) *huma.Operation {
	function, _ := topology.Find(op.name)
	route := function.Routes[0]
	described := &huma.Operation{
		OperationID: op.name, Method: route.Method, Path: strings.TrimPrefix(route.Path, topology.APIPrefix),
		Summary: op.summary, Description: op.description,
		Security:   []map[string][]string{{"apiKey": each(op.needs.Scopes, func(s account.Scope) string { return string(s) })}},
		Parameters: op.describeParameters(route),
		Responses:  map[string]*huma.Response{},
	}
	if op.in != reflect.TypeFor[nothing]() {
		described.RequestBody = describeBody(schemas, op.in)
		if reflect.PointerTo(op.in).Implements(reflect.TypeFor[csvTaker]()) {
			described.RequestBody.Content["text/csv"] = &huma.MediaType{Schema: anyString(), Example: "email,name\nada@example.com,Ada\n"}
		}
	}
	for _, status := range op.statuses {
		described.Responses[strconv.Itoa(status)] = op.describeSuccess(schemas, route, status)
	}
	addRefusals(described, op.codes(route))
	return described
}

func describeBody(schemas huma.Registry, in reflect.Type) *huma.RequestBody {
	body := schemas.Schema(in, true, "")
	return &huma.RequestBody{Required: len(schemas.SchemaFromRef(body.Ref).Required) > 0, Content: jsonContent(schemas, body, true)}
}

func describeQuery(query []queryParameter) []*huma.Param {
	return each(query, func(q queryParameter) *huma.Param {
		param := &huma.Param{Name: q.name, In: "query", Description: q.description, Schema: q.schema}
		switch q.schema.Type {
		case huma.TypeObject:
			param.Style, param.Explode = "deepObject", new(true)
		case huma.TypeArray:
			param.Style, param.Explode = "form", new(false)
		}
		return param
	})
}

func idParameter(name string) *huma.Param {
	return &huma.Param{
		Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString, Format: "uuid"},
		Description: "The id of the " + strings.TrimSuffix(name, "_id") + ".",
	}
}

func (op operation) describeParameters(route topology.Route) []*huma.Param {
	all := append(each(parameters(route.Path), idParameter), describeQuery(op.query)...)
	if route.Method == http.MethodPost {
		all = append(all, &huma.Param{
			Name: "Idempotency-Key", In: "header", Required: op.needsIdempotencyKey,
			Description: "For 24 hours, the same key with the same request gets the first successful answer again.",
			Schema:      &huma.Schema{Type: huma.TypeString, MinLength: new(1), MaxLength: new(maxIdempotencyKey), Pattern: printable.String()},
		})
	}
	return append(all, &huma.Param{
		Name: "Accept-Language", In: "header", Schema: anyString(), Example: "en",
		Description: "Texts for people, such as an error's `detail`, are in German unless this prefers English.",
	})
}

func header(description string) *huma.Header {
	return &huma.Header{Description: description, Schema: anyString()}
}

func (op operation) describeSuccess(schemas huma.Registry, route topology.Route, status int) *huma.Response {
	response := &huma.Response{Description: http.StatusText(status), Headers: map[string]*huma.Header{}}
	response.Headers[jsonin.IgnoredHeader] = header("The request's unknown members and query parameters, if it had any.")
	for name, description := range op.headers {
		response.Headers[name] = header(description)
	}
	if route.Method == http.MethodPost {
		response.Headers["Idempotent-Replayed"] = header("true if this is the stored answer to an earlier request.")
	}
	switch mediaTypes, isFile := fileTypes[op.out]; {
	case op.out == reflect.TypeFor[nothing]():
	case isFile:
		response.Content = fileContent(mediaTypes)
	default:
		schema := schemas.Schema(op.out, true, "")
		schema.Nullable = false
		response.Content = jsonContent(schemas, schema, false)
		op.adjustExample(response.Content[jsonType].Example, status)
	}
	return response
}

// codes returns every code that the operation can answer with.
func (op operation) codes(route topology.Route) []problem.Code {
	codes := slices.Concat([]problem.Code{
		problem.Unauthenticated, problem.PlanRequired, problem.RateLimited, problem.PayloadTooLarge, problem.ValidationError, problem.Internal,
	}, op.refusals)
	if len(op.needs.Scopes) > 0 {
		codes = append(codes, problem.InsufficientScope)
	}
	if len(parameters(route.Path)) > 0 {
		codes = append(codes, problem.NotFound)
	}
	if route.Method == http.MethodPost {
		codes = append(codes, problem.IdempotencyKeyInvalid, problem.IdempotencyKeyReused, problem.IdempotencyKeyInUse)
	}
	if op.needsIdempotencyKey {
		codes = append(codes, problem.IdempotencyKeyRequired)
	}
	return codes
}

const jsonType = "application/json"

func jsonContent(schemas huma.Registry, schema *huma.Schema, isRequest bool) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{jsonType: {Schema: schema, Example: example(schemas, schema, isRequest)}}
}

func fileContent(mediaTypes []string) map[string]*huma.MediaType {
	content := map[string]*huma.MediaType{}
	for _, mediaType := range mediaTypes {
		content[mediaType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	}
	return content
}
