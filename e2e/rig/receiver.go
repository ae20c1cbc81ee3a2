package rig

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	stdlog "log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// receiverCertificate is the one that every Receiver shows. With httptest's own, which is RSA, a handshake costs as much as the rest of a delivery.
var receiverCertificate = sync.OnceValue(func() tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err)
	}
	template := &x509.Certificate{
		DNSNames: []string{"example.com", "*.example.com"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		NotBefore: time.Unix(0, 0), NotAfter: time.Now().AddDate(100, 0, 0),
	}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		panic(err)
	}
	leaf, err := x509.ParseCertificate(encoded)
	if err != nil {
		panic(err)
	}
	return tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key, Leaf: leaf}
})

func receiverRoots() *x509.CertPool {
	roots := x509.NewCertPool()
	roots.AddCert(receiverCertificate().Leaf)
	return roots
}

// Receiver is an integrator's webhook endpoint: a TLS server on loopback that every stack of this package trusts.
// A stack of a test's own reaches it with AllowLocalWebhooks.
type Receiver struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	answer   http.HandlerFunc
	received []Received
}

// Received is one request to a Receiver.
type Received struct {
	Method, Path string
	Header       http.Header
	Body         []byte
}

// NewReceiver starts a receiver that answers 204.
func NewReceiver(t testing.TB) *Receiver {
	r := (&Receiver{t: t}).Answer(http.StatusNoContent)
	server := httptest.NewUnstartedServer(http.HandlerFunc(r.serve))
	server.Config.ErrorLog = stdlog.New(log(), "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{receiverCertificate()}}
	server.StartTLS()
	t.Cleanup(server.Close)
	r.URL = server.URL + "/hook"
	return r
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	r.mu.Lock()
	r.received = append(r.received, Received{request.Method, request.URL.Path, request.Header, body})
	answer := r.answer
	r.mu.Unlock()
	answer(w, request)
}

// Handle sets how further requests are answered.
func (r *Receiver) Handle(answer http.HandlerFunc) *Receiver {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
	return r
}

// Answer sets the status of further answers.
func (r *Receiver) Answer(status int) *Receiver {
	return r.Handle(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// Hang leaves further requests unanswered until the sender gives up, the test ends or release is called.
func (r *Receiver) Hang() (release func()) {
	held, release := context.WithCancel(r.t.Context())
	r.Handle(func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-held.Done():
		case <-request.Context().Done():
			panic(http.ErrAbortHandler)
		}
	})
	return release
}

// Received returns the requests so far, oldest first.
func (r *Receiver) Received() []Received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.received)
}

// Await waits for the nth request, counting from 1.
func (r *Receiver) Await(n int) Received {
	r.t.Helper()
	Eventually(r.t, fmt.Sprintf("webhook request %d", n), func() bool { return len(r.Received()) >= n })
	return r.Received()[n-1]
}

// SignedWith checks the signature as the API's documentation describes it, with none of Paraph's code.
func (r Received) SignedWith(secret string) bool {
	header := r.Header.Get("Svc-Signature")
	seconds, _, _ := strings.Cut(strings.TrimPrefix(header, "t="), ",")
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(seconds + "." + string(r.Body)))
	return header == fmt.Sprintf("t=%s,v1=%x", seconds, mac.Sum(nil))
}

// Webhook is an endpoint as its owner handles it.
type Webhook struct {
	ID, Secret string
	// Path is "/webhooks/" and the id.
	Path  string
	Owner *Caller
}

// Webhook registers an endpoint for some events, or for all if none is named.
func (c *Caller) Webhook(url string, events ...string) *Webhook {
	c.t.Helper()
	r := c.Post("/webhooks", J{"url": url, "events": events}).Expect(http.StatusCreated)
	return &Webhook{ID: r.Text("id"), Secret: r.Text("secret"), Path: "/webhooks/" + r.Text("id"), Owner: c}
}

// Change patches the endpoint.
func (w *Webhook) Change(changes J) *Response {
	w.Owner.t.Helper()
	return w.Owner.Do(http.MethodPatch, w.Path, changes)
}

// Ping sends a ping, and returns the id of its delivery.
func (w *Webhook) Ping() string {
	w.Owner.t.Helper()
	return w.Owner.Post(w.Path+"/test", nil).Expect(http.StatusAccepted).Text("id")
}

// Log returns the delivery log as it is now.
func (w *Webhook) Log() *Response {
	w.Owner.t.Helper()
	return w.Owner.Get(w.Path + "/deliveries").Expect(http.StatusOK)
}

// AwaitLog waits until the log has this many deliveries, and the newest this many attempts.
func (w *Webhook) AwaitLog(deliveries, attempts int) (r *Response) {
	w.Owner.t.Helper()
	Eventually(w.Owner.t, fmt.Sprintf("attempt %d of delivery %d", attempts, deliveries), func() bool {
		r = w.Log()
		return len(r.List("")) == deliveries && r.Get("0.attempts") == float64(attempts)
	})
	return r
}
