package faults

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/middleware"
)

const (
	failedBefore = "calls failed before taking effect"
	failedAfter  = "calls failed after taking effect"
	throttled    = "calls throttled"
	// pastRetries ends the name of those that the SDK's retries did not absorb.
	pastRetries = ", seen by Paraph's code"
)

// injected is in the text of every error that the layer causes.
const injected = "injected fault"

var errInjected = errors.New(injected + ": connection reset")

// callFault strikes a call's first attempt or, if it is lasting, all of them.
type callFault struct {
	kind    string
	lasting bool
}

// call is one SDK call, over all its attempts.
type call struct {
	callFault
	attempts int
}

type callKey struct{}

// changeAWS puts the failing layer between a function's SDK and the stack's gateway.
func (l *layer) changeAWS(_ string, cfg *aws.Config) {
	cfg.HTTPClient = failingClient{l}
	cfg.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.RateLimiter = ratelimit.None
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return time.Millisecond, nil })
		})
	}
	cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(s *middleware.Stack) error {
		return s.Initialize.Add(middleware.InitializeMiddlewareFunc("follow a call", l.follow), middleware.Before)
	})
}

func (l *layer) follow(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	c := &call{}
	out, metadata, err := next.HandleInitialize(context.WithValue(ctx, callKey{}, c), in)
	if _, exhausted := errors.AsType[*retry.MaxAttemptsError](err); exhausted && c.kind != "" {
		l.counts.add(c.kind + pastRetries)
	}
	return out, metadata, err
}

type failingClient struct{ *layer }

func (f failingClient) Do(request *http.Request) (*http.Response, error) {
	c := request.Context().Value(callKey{}).(*call)
	c.attempts++
	first := c.attempts == 1
	if lifeOf(request.Context()).endsBefore(first) {
		return nil, errInjected
	}
	if first && f.active.Load() {
		f.counts.add("calls")
		if c.callFault = f.calls.draw(); c.kind != "" {
			f.counts.add(c.kind)
		}
	}
	switch {
	case c.kind == "" || !first && !c.lasting:
		return f.send(request)
	case c.kind == throttled:
		return throttle(request), nil
	case c.kind == failedAfter && first:
		if response, err := f.send(request); err == nil {
			_ = response.Body.Close()
		}
	}
	return nil, errInjected
}

// send calls the gateway without a socket, which would take a fifth of a run's time.
func (f failingClient) send(request *http.Request) (*http.Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	// As in a server, the gateway's work is not ended with its caller's.
	received := request.Clone(context.Background())
	received.Host, received.RequestURI = request.URL.Host, request.URL.RequestURI()
	if received.Body == nil {
		received.Body = http.NoBody
	}
	answer := httptest.NewRecorder()
	f.gateway.ServeHTTP(answer, received)
	response := answer.Result()
	response.Request = request
	return response, nil
}

func throttle(request *http.Request) *http.Response {
	status, body := http.StatusBadRequest, `{"__type":"ThrottlingException","message":"injected fault"}`
	if awsmiddleware.GetServiceID(request.Context()) == s3.ServiceID {
		status, body = http.StatusServiceUnavailable, `<Error><Code>SlowDown</Code><Message>injected fault</Message></Error>`
	}
	return &http.Response{
		StatusCode: status, Header: http.Header{}, Request: request,
		Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}
}
