package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const apiPath = "/api/v1"

// Client holds one API key. Change its fields only before the first call; from then on it is safe for concurrent use.
type Client struct {
	// HTTP makes every request, those to the storage too. Its timeout applies to each attempt.
	HTTP *http.Client
	// Language is sent as Accept-Language, and chooses the language of [Error.Detail]. The service's default is German.
	Language string
	// Retry governs requests that fail with the class [RetryWithBackoff].
	Retry RetryPolicy
	// PollInterval is the longest pause between two looks at a document while waiting.
	PollInterval time.Duration

	baseURL string
	key     string
}

// New returns a client for the service at baseURL, which may be given with or without /api/v1.
func New(baseURL, key string) (*Client, error) {
	baseURL = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(baseURL), "/"), apiPath)
	parsed, err := url.Parse(baseURL)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") || strings.ContainsAny(baseURL, "?#") {
		// The value is not quoted, because it may be the key or hold a password.
		return nil, errors.New("the service address is not of the form https://host or https://host/stage")
	}
	key = strings.TrimSpace(key)
	if key == "" {
		return nil, errors.New("the API key is empty")
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the API key contains a space or another character that no key has")
	}
	return &Client{
		HTTP: &http.Client{
			Timeout: 10 * time.Minute,
			// Following a redirect would turn a POST into a GET.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		Retry:        RetryPolicy{Attempts: 5, FirstDelay: 250 * time.Millisecond, MaxDelay: 30 * time.Second},
		PollInterval: 2 * time.Second,
		baseURL:      baseURL,
		key:          key,
	}, nil
}

// BaseURL returns the service's address, without /api/v1.
func (c *Client) BaseURL() string { return c.baseURL }

// Option changes one POST.
type Option func(http.Header)

// IdempotencyKey replaces the random key of a POST. With a key of your own, such as an order number,
// a call can be repeated safely for 24 hours, even after your program has restarted.
func IdempotencyKey(key string) Option {
	return func(header http.Header) { header.Set("Idempotency-Key", key) }
}

type request struct {
	method string
	url    string
	header http.Header
	body   []byte
	// refusal turns an answer that is not 2xx into an error.
	refusal func(*http.Response, []byte) error
}

type response struct {
	header http.Header
	body   []byte
}

// call makes an API request and decodes the JSON that it answers with.
func call[T any](ctx context.Context, c *Client, method, path string, in any, options ...Option) (T, error) {
	answer, err := c.api(ctx, method, path, in, options...)
	if err != nil {
		var none T
		return none, err
	}
	return decode[T](answer)
}

func decode[T any](answer response) (T, error) {
	var out T
	if err := json.Unmarshal(answer.body, &out); err != nil {
		return out, fmt.Errorf("the answer (%s) is not the API's JSON: %w", answer.header.Get("Content-Type"), err)
	}
	return out, nil
}

func (c *Client) api(ctx context.Context, method, path string, in any, options ...Option) (response, error) {
	// A proxy would resolve such a segment, and so turn the request into one for another resource.
	for segment := range strings.SplitSeq(path[1:], "/") {
		if segment == "" || segment == "." || segment == ".." {
			return response{}, fmt.Errorf("%q is not an id", segment)
		}
	}
	r := request{method: method, url: c.baseURL + apiPath + path, header: http.Header{}, refusal: apiError}
	r.header.Set("Authorization", "Bearer "+c.key)
	// An error that the gateway makes itself takes its type from this.
	r.header.Set("Accept", "application/problem+json, */*")
	if c.Language != "" {
		r.header.Set("Accept-Language", c.Language)
	}
	if method == http.MethodPost {
		r.header.Set("Idempotency-Key", rand.Text())
	}
	for _, option := range options {
		option(r.header)
	}
	if csv, isCSV := in.(csvBody); isCSV {
		r.body = csv
		r.header.Set("Content-Type", "text/csv; charset=utf-8")
	} else if in != nil {
		body, err := json.Marshal(in)
		if err != nil {
			return response{}, err
		}
		r.body = body
		r.header.Set("Content-Type", "application/json")
	}
	return c.do(ctx, r)
}

// attempt reads the whole answer, so that a download that breaks off is repeated and never returned in part.
func (c *Client) attempt(ctx context.Context, r request) (response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return response{}, fmt.Errorf("build the request: %w", withoutURL(err))
	}
	outgoing.Header = r.header.Clone()
	answer, err := c.HTTP.Do(outgoing)
	if err != nil {
		return response{}, &NetworkError{Host: outgoing.URL.Host, Err: withoutURL(err)}
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil {
		return response{}, &NetworkError{Host: outgoing.URL.Host, Err: err}
	}
	if answer.StatusCode/100 != 2 {
		return response{}, r.refusal(answer, body)
	}
	return response{header: answer.Header, body: body}, nil
}

// withoutURL keeps pre-signed URLs, which are secrets, out of error messages.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

// documentPath joins a document's path with further segments, each of which stays one segment.
func documentPath(id string, segments ...string) string {
	path := "/documents/" + url.PathEscape(id)
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}
