package clients

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
)

// stage is the path below which a proxy serves the API. The stack itself has none, so its own links lead past the proxy.
const stage = "/prod"

// proxy stands between a client and the stack: in front of the API, and on another port in front of the storage.
type proxy struct {
	api, storage *httptest.Server

	mu       sync.Mutex
	faults   map[route][]fault
	requests []proxied
}

// route is a method and the end of a path.
type route struct{ method, suffix string }

func (r route) matches(request *http.Request) bool {
	return request.Method == r.method && strings.HasSuffix(request.URL.Path, r.suffix)
}

type proxied struct {
	*http.Request
	arrived   time.Time
	toStorage bool
}

// fault answers one request. forward has the stack carry it out, and returns the stack's answer.
type fault func(w http.ResponseWriter, forward func() *httptest.ResponseRecorder)

// newProxy returns a proxy that, when the test ends, checks what must hold for every request of a client with this key.
func newProxy(t *testing.T, stack *rig.Stack, key string) *proxy {
	p := &proxy{faults: map[route][]fault{}}
	p.storage = httptest.NewServer(p.handler(t, stack.AWSEndpoint, true))
	p.api = httptest.NewServer(p.handler(t, stack.BaseURL, false, stack.AWSEndpoint, p.storage.URL))
	t.Cleanup(func() {
		p.api.Close()
		p.storage.Close()
		for _, r := range p.requests {
			if r.toStorage && (r.Header.Get("Authorization") != "" || strings.Contains(fmt.Sprint(r.URL, r.Header), key)) {
				t.Error("the API key reached the storage")
			}
			if r.toStorage && r.Method == http.MethodPut && r.ContentLength <= 0 {
				t.Error("an upload has no Content-Length, which S3 needs")
			}
			if !r.toStorage && !strings.HasPrefix(r.URL.Path, stage+"/api/v1/") {
				t.Errorf("%s %s is not below the base URL", r.Method, r.URL.Path)
			}
		}
		for route, left := range p.faults {
			if len(left) > 0 {
				t.Errorf("%d more requests to %v were expected", len(left), route)
			}
		}
	})
	return p
}

// handler forwards to an origin. In its answers, it replaces each of the old texts with the new one after it.
func (p *proxy) handler(t *testing.T, origin string, toStorage bool, oldNew ...string) http.HandlerFunc {
	target, err := url.Parse(origin)
	rig.Must(t, err)
	upstream := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Path, r.Out.URL.RawPath = strings.TrimPrefix(r.In.URL.Path, stage), strings.TrimPrefix(r.In.URL.RawPath, stage)
		r.Out.Header.Del("Accept-Encoding")
		r.SetURL(target)
	}}
	replacer := strings.NewReplacer(oldNew...)
	return func(w http.ResponseWriter, r *http.Request) {
		// Closing a connection with a body unread would reset it, and the client might never see the answer.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.admit(proxied{r, time.Now(), toStorage})(w, func() *httptest.ResponseRecorder {
			answer := httptest.NewRecorder()
			upstream.ServeHTTP(answer, r)
			answer.Body = bytes.NewBufferString(replacer.Replace(answer.Body.String()))
			return answer
		})
	}
}

// admit notes a request, and returns how it is to be answered.
func (p *proxy) admit(r proxied) fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, r)
	for route, queue := range p.faults {
		if route.matches(r.Request) && len(queue) > 0 {
			p.faults[route] = queue[1:]
			return queue[0]
		}
	}
	return passOn
}

// on gives the next requests to a route one fault each.
func (p *proxy) on(r route, faults ...fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults[r] = append(p.faults[r], faults...)
}

// seen returns the requests to a route so far, oldest first.
func (p *proxy) seen(r route) []proxied {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.requests), func(request proxied) bool { return !r.matches(request.Request) })
}

func writeAnswer(w http.ResponseWriter, answer *httptest.ResponseRecorder, declared, sent int) {
	maps.Copy(w.Header(), answer.Header())
	w.Header().Set("Content-Length", strconv.Itoa(declared))
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes()[:sent])
}

func passOn(w http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	answer := forward()
	writeAnswer(w, answer, answer.Body.Len(), answer.Body.Len())
}

// loseAnswer closes the connection once the stack has done the work.
func loseAnswer(_ http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	forward()
	panic(http.ErrAbortHandler)
}

// breakOff closes the connection in the middle of the body.
func breakOff(w http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	answer := forward()
	writeAnswer(w, answer, answer.Body.Len(), answer.Body.Len()/2)
}

// cutShort passes off half the body as the whole.
func cutShort(w http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
	answer := forward()
	writeAnswer(w, answer, answer.Body.Len()/2, answer.Body.Len()/2)
}

// answerWith answers in the stack's place. Headers come as name, value, name, value.
func answerWith(status int, contentType, body string, headers ...string) fault {
	return func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		w.Header().Set("Content-Type", contentType)
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// replay gives an answer that the stack gave earlier.
func replay(earlier *rig.Response) fault {
	return answerWith(earlier.Status, earlier.Header.Get("Content-Type"), string(earlier.Body))
}

func problemAnswer(status int, code string, headers ...string) fault {
	body := fmt.Sprintf(`{"type": "about:blank", "title": %q, "status": %d, "code": %q, "detail": "Not now.", "instance": "urn:request:1"}`, http.StatusText(status), status, code)
	return answerWith(status, "application/problem+json", body, headers...)
}

func gatewayPage(status int, headers ...string) fault {
	return answerWith(status, "text/html", "<html><body><h1>"+http.StatusText(status)+"</h1></body></html>", headers...)
}
