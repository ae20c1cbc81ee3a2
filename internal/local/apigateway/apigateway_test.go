package apigateway_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/local/apigateway"
	"github.com/paraph/paraph/internal/local/lambdas"
	"github.com/paraph/paraph/internal/topology"
)

func gateway(t *testing.T, functions []topology.Function, handlerOf func(name string) any) *apigateway.Gateway {
	t.Helper()
	runtime := lambdas.New(slog.New(slog.DiscardHandler))
	t.Cleanup(runtime.Stop)
	for _, f := range functions {
		if err := runtime.Add(f, func() (lambda.Handler, error) { return lambda.NewHandler(handlerOf(f.Name)), nil }); err != nil {
			t.Fatal(err)
		}
	}
	return &apigateway.Gateway{Functions: functions, Runtime: runtime, BasePath: "/prod"}
}

// echo answers with the function's name in a header, and the event as the body.
func echo(name string) any {
	return func(event json.RawMessage) (events.APIGatewayProxyResponse, error) {
		return events.APIGatewayProxyResponse{StatusCode: 200, Headers: map[string]string{"Function": name}, Body: string(event)}, nil
	}
}

func function(name, method, path string) topology.Function {
	return topology.Function{Name: name, Timeout: time.Minute, Routes: []topology.Route{{Method: method, Path: path}}}
}

var fallback = function(topology.Fallback, "ANY", "/{proxy+}")

func call(g http.Handler, method, target string, body []byte) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	g.ServeHTTP(response, httptest.NewRequest(method, target, bytes.NewReader(body)))
	return response
}

func TestAParameterThatCannotBeReadIsRefusedAndNotDropped(t *testing.T) {
	g := gateway(t, []topology.Function{fallback}, echo)
	for query, want := range map[string]int{"q=100%": 400, "q=a;b": 400, "q=100%25&r=a%3Bb": 200} {
		if got := call(g, "GET", "/prod/documents?"+query, nil).Code; got != want {
			t.Errorf("%s gave %d, want %d", query, got, want)
		}
	}
}

func TestThePathChoosesBeforeTheMethod(t *testing.T) {
	g := gateway(t, []topology.Function{
		fallback,
		function("get", "GET", "/documents/{id}"),
		function("delete", "DELETE", "/documents/{id}"),
		function("create", "POST", "/documents/new"),
		function("page", "ANY", "/sign/{proxy+}"),
	}, echo)
	for request, want := range map[string]string{
		"GET /documents/7":       "get",
		"GET /documents/7/":      "get",
		"GET /documents/a%2Fb":   "get",
		"DELETE /documents/7":    "delete",
		"PUT /documents/7":       topology.Fallback,
		"POST /documents/new":    "create",
		"GET /documents/new":     topology.Fallback,
		"GET /documents/7/other": topology.Fallback,
		"POST /sign/abc/decline": "page",
		"GET /sign":              topology.Fallback,
		"GET /":                  topology.Fallback,
	} {
		method, path, _ := strings.Cut(request, " ")
		if got := call(g, method, "/prod"+path, nil).Header().Get("Function"); got != want {
			t.Errorf("%s went to %q, want %q", request, got, want)
		}
	}
	for _, outside := range []string{"/documents/7", "/production/documents/7"} {
		if got := call(g, "GET", outside, nil).Code; got != http.StatusNotFound {
			t.Errorf("%s answered %d, want 404", outside, got)
		}
	}
}

func TestTheEventCarriesTheWholeRequest(t *testing.T) {
	g := gateway(t, []topology.Function{fallback, function("put", "PUT", "/documents/{id}")}, echo)
	request := httptest.NewRequest("PUT", "/prod/documents/7?tag=a&tag=b%20c", strings.NewReader("\xff\x00"))
	request.Header["Accept"] = []string{"text/html", "application/json"}
	request.Header.Set("X-Forwarded-For", "198.51.100.9")
	response := httptest.NewRecorder()
	g.ServeHTTP(response, request)

	var event events.APIGatewayProxyRequest
	if err := json.Unmarshal(response.Body.Bytes(), &event); err != nil {
		t.Fatal(err)
	}
	for name, pair := range map[string][2]any{
		"path":       {event.Path, "/documents/7"},
		"resource":   {event.Resource, "/documents/{id}"},
		"parameter":  {event.PathParameters["id"], "7"},
		"query":      {strings.Join(event.MultiValueQueryStringParameters["tag"], "|"), "a|b c"},
		"headers":    {len(event.MultiValueHeaders["Accept"]), 2},
		"body":       {event.Body, "/wA="},
		"base64":     {event.IsBase64Encoded, true},
		"source":     {event.RequestContext.Identity.SourceIP, "192.0.2.1"},
		"stage":      {event.RequestContext.Stage, "prod"},
		"request id": {event.RequestContext.RequestID, response.Header().Get("X-Amzn-Requestid")},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestConcurrentRequestsGetTheirOwnAnswers(t *testing.T) {
	g := gateway(t, []topology.Function{fallback}, echo)
	var clients sync.WaitGroup
	for client := range 16 {
		clients.Go(func() {
			for i := range 25 {
				path := fmt.Sprintf("/%d-%d", client, i)
				if got := call(g, "GET", "/prod"+path, nil).Body.String(); !strings.Contains(got, `"path":"`+path+`"`) {
					t.Errorf("%s got %s", path, got)
				}
			}
		})
	}
	clients.Wait()
}

func TestOnlyAStreamCanBeLargerThanSixMegabytes(t *testing.T) {
	large := make([]byte, 7<<20)
	streaming := function("stream", "GET", "/stream")
	streaming.Streams = true
	g := gateway(t, []topology.Function{fallback, streaming}, func(name string) any {
		if name == "stream" {
			return func() (*events.APIGatewayProxyStreamingResponse, error) {
				return &events.APIGatewayProxyStreamingResponse{StatusCode: 206, Cookies: []string{"a=1", "b=2"}, Body: bytes.NewReader(large)}, nil
			}
		}
		return func() (events.APIGatewayProxyResponse, error) {
			return events.APIGatewayProxyResponse{StatusCode: 200, IsBase64Encoded: true, Body: base64.StdEncoding.EncodeToString(large[:5<<20])}, nil
		}
	})

	streamed := call(g, "GET", "/prod/stream", nil)
	if streamed.Code != 206 || !bytes.Equal(streamed.Body.Bytes(), large) || !slices.Equal(streamed.Header()["Set-Cookie"], []string{"a=1", "b=2"}) {
		t.Errorf("the stream answered %d with %d bytes and %v", streamed.Code, streamed.Body.Len(), streamed.Header())
	}
	if got := call(g, "GET", "/prod/buffered", nil).Code; got != http.StatusBadGateway {
		t.Errorf("5 MB in base64 answered %d, want 502", got)
	}
	if got := call(g, "POST", "/prod/buffered", large[:5<<20]).Code; got != http.StatusRequestEntityTooLarge {
		t.Errorf("a 5 MB request answered %d, want 413", got)
	}
}

func TestAFailingFunctionGivesAProblem(t *testing.T) {
	for name, c := range map[string]struct {
		handler any
		timeout time.Duration
		want    int
	}{
		"error":     {func() error { return errors.New("no") }, time.Minute, 502},
		"panic":     {func() error { panic("no") }, time.Minute, 502},
		"malformed": {func() (string, error) { return "hello", nil }, time.Minute, 502},
		"no status": {func() (struct{}, error) { return struct{}{}, nil }, time.Minute, 502},
		"deadline":  {func(ctx context.Context) error { <-ctx.Done(); return nil }, time.Millisecond, 504},
		"stuck":     {func() error { <-t.Context().Done(); return nil }, time.Millisecond, 504},
	} {
		f := fallback
		f.Timeout = c.timeout
		response := call(gateway(t, []topology.Function{f}, func(string) any { return c.handler }), "GET", "/prod/x", nil)
		if response.Code != c.want || response.Header().Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s answered %d: %s", name, response.Code, response.Body)
		}
	}
}

func TestTheGatewaysOwnErrorIsAPageOnlyForABrowser(t *testing.T) {
	g := gateway(t, []topology.Function{fallback}, func(string) any { return func() error { return errors.New("down") } })
	for accept, want := range map[string]string{
		"text/html,application/xhtml+xml,*/*;q=0.8": "Der Dienst antwortet gerade nicht",
		"application/json":                          `"code":"internal_error"`,
		"*/*":                                       `"code":"internal_error"`,
	} {
		request, response := httptest.NewRequest("GET", "/prod/sign/link", nil), httptest.NewRecorder()
		request.Header.Set("Accept", accept)
		g.ServeHTTP(response, request)
		if response.Code != http.StatusBadGateway || !strings.Contains(response.Body.String(), want) {
			t.Errorf("%s: %d %s", accept, response.Code, response.Body)
		}
	}
}
