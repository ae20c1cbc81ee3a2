// Package api is the integrator's HTTP API: a request in, a use case called, a response out.
package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/paraph/paraph/internal/api/reference"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/keys"
	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/app/testmode"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/trigger/jsonin"
	"github.com/paraph/paraph/internal/web/missing"
)

const maxBodyMB = 1

// Services are the use cases that the API calls.
type Services struct {
	Keys        *keys.Service
	Idempotency *idempotency.Service
	Documents   *documents.Service
	Templates   *templates.Service
	PublicLinks *publiclinks.Service
	Batches     *batches.Service
	Endpoints   *endpoints.Service
	TestMode    *testmode.Service
}

// bodies returns the type of each route's body.
func bodies() map[string]reflect.Type {
	routes := map[string]topology.Route{}
	for _, function := range topology.APIFunctions() {
		routes[function.Name] = function.Routes[0]
	}
	types := map[string]reflect.Type{}
	for _, group := range groups() {
		for _, op := range group.operations {
			route := routes[op.name]
			types[route.Method+" "+strings.TrimPrefix(route.Path, topology.APIPrefix)] = op.in
		}
	}
	return types
}

func findOperation(name string) (operation, error) {
	for _, group := range groups() {
		if i := slices.IndexFunc(group.operations, func(op operation) bool { return op.name == name }); i >= 0 {
			return group.operations[i], nil
		}
	}
	return operation{}, fmt.Errorf("api: there is no operation %q", name)
}

// Handler serves the one route of the function that the settings name.
func Handler(s settings.Settings, services Services) (http.Handler, error) {
	function, _ := topology.Find(s.Function)
	if function.Name == topology.Fallback {
		return missing.ForBrowsers(s, http.HandlerFunc(fallback)), nil
	}
	answer, err := answerer(function, s, services)
	if err != nil {
		return nil, err
	}
	route := function.Routes[0]
	// A ServeMux would answer a path with "//" or ".." by a redirect that leaves the base URL.
	handler := func(w http.ResponseWriter, r *http.Request) {
		if r.Method != route.Method || !matches(route.Path, r.URL.EscapedPath()) {
			fallback(w, r)
			return
		}
		r.Pattern = route.Method + " " + route.Path
		w.Header().Set("Cache-Control", "no-store")
		if success, err := answer(r, w.Header()); err != nil {
			gateway.Fail(w, r, err)
		} else {
			write(w, success)
		}
	}
	return http.HandlerFunc(handler), nil
}

// answerFunc answers a request. If it fails, it can add to the header of the refusal.
type answerFunc func(r *http.Request, refusal http.Header) (*reply, error)

func answerer(function topology.Function, s settings.Settings, services Services) (answerFunc, error) {
	switch function.Name {
	case topology.OpenAPI:
		return publish(http.Header{"Content-Type": {jsonType}}, func() ([]byte, error) { return OpenAPI(s.BaseURL, s.Prefix) }), nil
	case topology.Reference:
		return publish(reference.Header(), func() ([]byte, error) { return reference.Page(s, Describe(s.BaseURL)) }), nil
	}
	op, err := findOperation(function.Name)
	return func(r *http.Request, refusal http.Header) (*reply, error) {
		c := &call{Services: services, baseURL: s.BaseURL, ctx: r.Context(), request: r}
		success, err := op.serve(c, function.Routes[0])
		if err != nil {
			c.ignored.Report(refusal)
		}
		return success, err
	}, err
}

// publish answers with a body that only a deployment changes. It is built for the first request, and not at the start.
func publish(header http.Header, build func() ([]byte, error)) answerFunc {
	header.Set("Cache-Control", "public, max-age=300")
	once := sync.OnceValues(build)
	return func(*http.Request, http.Header) (*reply, error) {
		body, err := once()
		return &reply{Status: http.StatusOK, Header: header, Body: body}, err
	}
}

// call is one request on its way through an operation.
type call struct {
	Services
	baseURL string
	ctx     context.Context
	request *http.Request
	by      access.Caller
	// ids holds the path's parameters, in canonical form.
	ids  map[string]string
	body []byte
	// ignored names the members and query parameters that have no effect.
	ignored jsonin.Ignored
}

func (c *call) documentID() string { return c.ids["document_id"] }

func (c *call) signerID() string { return c.ids["signer_id"] }

// within is what the request's unknown members are judged against.
func (c *call) within() jsonin.Interface {
	return jsonin.Interface{Bodies: bodies, Mode: string(c.by.Mode())}
}

// language is German unless the request prefers English.
func (c *call) language() lang.Language {
	return lang.OfAPI(c.request.Header.Get("Accept-Language"))
}

// serve refuses a request for the first of these that is wrong: key, plan, rate, scope, mode, path, query, idempotency key, body.
func (op operation) serve(c *call, route topology.Route) (*reply, error) {
	var err error
	origin := access.Origin{IPAddress: c.request.RemoteAddr, UserAgent: c.request.UserAgent()}
	if c.by, err = c.Keys.Authenticate(c.ctx, bearer(c.request), origin); err != nil {
		return nil, err
	}
	if err := c.by.Check(op.needs); err != nil {
		return nil, err
	}
	if c.ids, err = pathIDs(c.request, route); err != nil {
		return nil, err
	}
	if c.ignored, err = op.checkQuery(c); err != nil {
		return nil, problem.Within(err, "query")
	}
	if c.body, err = jsonin.Read(c.request, cmp.Or(op.bodyMB, maxBodyMB)); err != nil {
		return nil, err
	}
	if route.Method == http.MethodPost {
		return op.runOnce(c)
	}
	return op.run(c)
}

// bearer returns the key in an Authorization header, whose scheme can be in any case.
func bearer(r *http.Request) string {
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		return ""
	}
	return words[1]
}
