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

// Describe returns the API's OpenAPI document, made from the same operations and types that serve it.
func Describe(baseURL string) *huma.OpenAPI {
	schemas := jsonin.NewRegistry()
	description := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Paraph API", Version: "1.0.0", License: &huma.License{Name: "MIT", Identifier: "MIT"},
			Description: "Upload a PDF or DOCX, name its signers in order, and get back a sealed PDF with its audit trail. " +
				"A request gets a 422 for a member that is misspelt, is given twice or belongs elsewhere, and for a `mode` other than the key's. " +
				"Other unknown members are ignored, and named in the `Paraph-Ignored` header.",
		},
		Servers:  []*huma.Server{{URL: baseURL + topology.APIPrefix}},
		Security: []map[string][]string{{"apiKey": {}}},
		Components: &huma.Components{
			Schemas:  schemas,
			Examples: refusalExamples(),
			SecuritySchemes: map[string]*huma.SecurityScheme{
				"apiKey": {Type: "http", Scheme: "bearer", Description: "A live or a test key. It decides the mode of all that is seen and made."},
			},
		},
	}
	for _, group := range groups() {
		description.Tags = append(description.Tags, &huma.Tag{Name: group.name})
		for i, op := range group.operations {
			described := op.describe(schemas)
			described.Tags = []string{group.name}
			described.Metadata = map[string]any{reference.Position: i}
			description.AddOperation(described)
		}
	}
	jsonin.AllowUnknownMembers(schemas)
	listLanguages(schemas)
	return description
}

// OpenAPI returns Describe's document as JSON.
func OpenAPI(baseURL string) ([]byte, error) {
	encoded, err := json.MarshalIndent(Describe(baseURL), "", "  ")
	return append(encoded, '\n'), err
}

func (op operation) describe(schemas huma.Registry) *huma.Operation {
	function, _ := topology.Find(op.name)
	route := function.Routes[0]
	described := &huma.Operation{
		OperationID: op.name, Method: route.Method, Path: strings.TrimPrefix(route.Path, topology.APIPrefix),
		Summary: op.summary, Description: op.description,
		Security:   []map[string][]string{{"apiKey": each(op.needs.Scopes, func(s account.Scope) string { return string(s) })}},
		Parameters: op.describeParameters(schemas, route),
		Responses:  map[string]*huma.Response{},
	}
	if op.in != reflect.TypeFor[nothing]() {
		body := schemas.Schema(op.in, true, "")
		described.RequestBody = &huma.RequestBody{
			Required: len(schemas.SchemaFromRef(body.Ref).Required) > 0,
			Content:  jsonContent(schemas, body, true),
		}
		if reflect.PointerTo(op.in).Implements(reflect.TypeFor[csvTaker]()) {
			described.RequestBody.Content["text/csv"] = &huma.MediaType{Schema: &huma.Schema{Type: "string"}, Example: "email,name\nada@example.com,Ada\n"}
		}
	}
	for _, status := range op.statuses {
		described.Responses[strconv.Itoa(status)] = op.describeSuccess(schemas, route, status)
	}
	op.describeRefusals(schemas, route, described.Responses)
	return described
}

func (op operation) describeParameters(schemas huma.Registry, route topology.Route) []*huma.Param {
	var all []*huma.Param
	for _, name := range parameters(route.Path) {
		all = append(all, &huma.Param{
			Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: "string", Format: "uuid"},
			Description: "The id of the " + strings.TrimSuffix(name, "_id") + ".",
		})
	}
	for _, q := range op.query {
		param := &huma.Param{Name: q.name, In: "query", Description: q.description, Schema: schemas.Schema(reflect.TypeOf(q.schema), false, "")}
		if q.isMap() {
			param.Style, param.Explode = "deepObject", new(true)
		}
		all = append(all, param)
	}
	if route.Method == http.MethodPost {
		all = append(all, &huma.Param{
			Name: "Idempotency-Key", In: "header", Required: op.needsIdempotencyKey,
			Description: "For 24 hours, the same key with the same request gets the first successful answer again.",
			Schema:      &huma.Schema{Type: "string", MinLength: new(1), MaxLength: new(maxIdempotencyKey), Pattern: printable.String()},
		})
	}
	return all
}

func header(description string) *huma.Header {
	return &huma.Header{Description: description, Schema: &huma.Schema{Type: "string"}}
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
		response.Content = map[string]*huma.MediaType{}
		for _, mediaType := range mediaTypes {
			response.Content[mediaType] = &huma.MediaType{Schema: &huma.Schema{Type: "string", Format: "binary"}}
		}
	default:
		schema := schemas.Schema(op.out, true, "")
		schema.Nullable = false
		response.Content = jsonContent(schemas, schema, false)
		op.adjustExample(response.Content["application/json"].Example, status)
	}
	return response
}

// codes returns every code that the operation can answer with.
func (op operation) codes(route topology.Route) []problem.Code {
	codes := append([]problem.Code{
		problem.Unauthenticated, problem.PlanRequired, problem.RateLimited, problem.PayloadTooLarge, problem.ValidationError, problem.Internal,
	}, op.refusals...)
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
	slices.Sort(codes)
	return slices.Compact(codes)
}

// describeRefusals adds a response for each status, with its codes as a list in x-codes.
func (op operation) describeRefusals(schemas huma.Registry, route topology.Route, responses map[string]*huma.Response) {
	byStatus := map[int][]string{}
	for _, code := range op.codes(route) {
		byStatus[code.Status()] = append(byStatus[code.Status()], string(code))
	}
	for status, codes := range byStatus {
		media := &huma.MediaType{Schema: schemas.Schema(reflect.TypeFor[problem.Problem](), true, ""), Examples: map[string]*huma.Example{}}
		for _, code := range codes {
			media.Examples[code] = &huma.Example{Ref: "#/components/examples/" + code}
		}
		response := &huma.Response{
			Description: http.StatusText(status) + ": " + strings.Join(codes, ", "),
			Content:     map[string]*huma.MediaType{problem.ContentType: media},
			Extensions:  map[string]any{"x-codes": codes},
		}
		if slices.Contains(codes, string(problem.RateLimited)) || slices.Contains(codes, string(problem.IdempotencyKeyInUse)) {
			response.Headers = map[string]*huma.Header{"Retry-After": header("Seconds to wait, where waiting helps.")}
		}
		responses[strconv.Itoa(status)] = response
	}
}

func jsonContent(schemas huma.Registry, schema *huma.Schema, isRequest bool) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"application/json": {Schema: schema, Example: example(schemas, schema, isRequest)}}
}
