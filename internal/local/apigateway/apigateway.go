// Package apigateway turns HTTP requests into the proxy events of an API Gateway REST API, and the answers back.
package apigateway

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/lambdas"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

// Gateway serves the routes of Functions, which must include topology.Fallback.
type Gateway struct {
	Functions []topology.Function
	Runtime   *lambdas.Runtime
	// BasePath is empty, or a stage such as "/prod". Functions see paths without it.
	BasePath string
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	requestID := uuid.NewString()
	w.Header().Set("X-Amzn-Requestid", requestID)

	path, inStage := strings.CutPrefix(r.URL.EscapedPath(), g.BasePath)
	if path == "" {
		path = "/"
	}
	if !inStage || path[0] != '/' {
		refuse(w, r, http.StatusNotFound, problem.NotFound, "Every address of this service starts with "+g.BasePath+"/.")
		return
	}
	// Go drops a parameter with a stray % or ;, so a list would lose its filter. API Gateway does not pass one on whole either.
	if _, err := url.ParseQuery(r.URL.RawQuery); err != nil {
		refuse(w, r, http.StatusBadRequest, problem.BadRequest, "In a query, write % as %25 and ; as %3B.")
		return
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, lambdas.MaxPayload+1))
	if err != nil {
		refuse(w, r, http.StatusBadRequest, problem.BadRequest, "The request's body ended early.")
		return
	}

	target := route(g.Functions, r.Method, path)
	event := newEvent(r, path, body, target)
	event.RequestContext.RequestID = requestID
	event.RequestContext.Stage = strings.TrimPrefix(g.BasePath, "/")

	answer, err := g.invoke(r, target.function, event)
	switch {
	case errors.Is(err, lambdas.ErrEventTooLarge):
		refuse(w, r, http.StatusRequestEntityTooLarge, problem.PayloadTooLarge, "The request is too large.")
	case errors.Is(err, lambdas.ErrTimeout):
		refuse(w, r, http.StatusGatewayTimeout, problem.Internal, "The request took too long.")
	case err != nil:
		refuse(w, r, http.StatusBadGateway, problem.Internal, "The function "+target.function.Name+" failed: "+firstLine(err))
	default:
		answer.write(w)
	}
}

func (g *Gateway) invoke(r *http.Request, f topology.Function, event events.APIGatewayProxyRequest) (*response, error) {
	payload, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	output, err := g.Runtime.Invoke(r.Context(), f.Name, payload)
	if err != nil {
		return nil, err
	}
	if f.Streams {
		return parseStream(output)
	}
	return parseBuffered(output)
}

// newEvent encodes every body, as an API does whose binary media types are */*.
func newEvent(r *http.Request, path string, body []byte, target match) events.APIGatewayProxyRequest {
	sourceIP, _, _ := net.SplitHostPort(r.RemoteAddr)
	headers := r.Header.Clone()
	headers.Del("Content-Length")
	headers.Set("Host", r.Host)
	headers.Set("X-Forwarded-Proto", "http")
	headers.Set("X-Forwarded-For", strings.Join(append(headers.Values("X-Forwarded-For"), sourceIP), ", "))

	event := events.APIGatewayProxyRequest{
		Resource:          target.resource,
		Path:              path,
		HTTPMethod:        r.Method,
		Headers:           lastValues(headers),
		MultiValueHeaders: headers,
		PathParameters:    target.parameters,
		Body:              base64.StdEncoding.EncodeToString(body),
		IsBase64Encoded:   len(body) > 0,
		RequestContext: events.APIGatewayProxyRequestContext{
			AccountID:        emulator.Account,
			APIID:            "local",
			DomainName:       r.Host,
			HTTPMethod:       r.Method,
			Path:             r.URL.EscapedPath(),
			Protocol:         r.Proto,
			ResourcePath:     target.resource,
			RequestTimeEpoch: time.Now().UnixMilli(),
			Identity:         events.APIGatewayRequestIdentity{SourceIP: sourceIP, UserAgent: r.UserAgent()},
		},
	}
	if query := r.URL.Query(); len(query) > 0 {
		event.QueryStringParameters = lastValues(query)
		event.MultiValueQueryStringParameters = query
	}
	return event
}

func lastValues(all map[string][]string) map[string]string {
	last := make(map[string]string, len(all))
	for name, values := range all {
		last[name] = values[len(values)-1]
	}
	return last
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
