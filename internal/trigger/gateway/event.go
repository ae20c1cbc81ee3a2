package gateway

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/awslabs/aws-lambda-go-api-proxy/core"
)

// This is the only file that uses aws-lambda-go-api-proxy, which is archived upstream.

// requestOf makes the request that an event stands for. If it is not readable, the request has only its headers and raw path.
// The library prints an address that it cannot parse, which can hold a link, so it is given only one that net/url has parsed.
func requestOf(ctx context.Context, event events.APIGatewayProxyRequest) (r *http.Request, readable bool) {
	var accessor core.RequestAccessor
	address := "https://" + event.RequestContext.DomainName + "/" + strings.TrimPrefix(event.Path, "/")
	if _, err := http.NewRequest(event.HTTPMethod, address, nil); err == nil {
		if r, err := accessor.EventToRequest(event); err == nil {
			r.URL.RawQuery = r.URL.Query().Encode() // the library joins a map, in an order that changes with each request
			return r.WithContext(ctx), true
		}
	}
	r, _ = accessor.EventToRequest(events.APIGatewayProxyRequest{Headers: event.Headers, MultiValueHeaders: event.MultiValueHeaders}) // a GET of "/"
	r.URL = &url.URL{Path: event.Path}
	return r.WithContext(ctx), false
}

// response holds the whole answer before its first byte leaves, so that a late failure can still be a 500.
type response struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *response) Header() http.Header { return r.header }

func (r *response) WriteHeader(status int) { r.status = status }

func (r *response) Write(part []byte) (int, error) { return r.body.Write(part) }

func (r *response) streamed() *events.APIGatewayProxyStreamingResponse {
	if r.body.Len() == 0 {
		r.body.WriteByte('\n') // an empty streamed body can hang the gateway
	}
	return &events.APIGatewayProxyStreamingResponse{StatusCode: r.status, MultiValueHeaders: r.header, Body: &r.body}
}

func (r *response) buffered() events.APIGatewayProxyResponse {
	w := core.NewProxyResponseWriter()
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = r.body.WriteTo(w)          // the writer is a buffer
	answer, _ := w.GetProxyResponse() // it fails only without a status
	return answer
}
