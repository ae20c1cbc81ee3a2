package emulator

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/local/awsjson"
)

// process is kumo in a child process. It ends when its parent does, however the parent ends.
type process struct {
	call  awsjson.Service
	proxy http.Handler

	url       string
	transport *http.Transport
	lifeline  io.Closer
	exited    chan struct{}
	exit      error
}

// startProcess returns once kumo answers. The settings are entries of its environment.
func startProcess(ctx context.Context, settings ...string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self)
	child.Env = append(childEnvironment(), settings...)
	child.Stderr = os.Stderr
	lifeline, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, fmt.Errorf("start the emulator: %w", err)
	}

	p := &process{transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}, lifeline: lifeline, exited: make(chan struct{})}
	ready := make(chan string, 1)
	go func() {
		watchOutput(output, ready)
		p.exit = child.Wait()
		close(p.exited)
	}()
	select {
	case address := <-ready:
		p.url = address
		// A call that is never cancelled has a known outcome even if its caller has left.
		p.call = p.until(context.Background())
		p.proxy = Forwarder(&url.URL{Scheme: "http", Host: strings.TrimPrefix(address, "http://")}, p.transport)
		return p, nil
	case <-p.exited:
		return nil, errors.Join(errors.New("the emulator ended before it was ready"), p.exit)
	case <-ctx.Done():
		return nil, errors.Join(ctx.Err(), p.close())
	}
}

// until is kumo for calls that end with ctx.
func (p *process) until(ctx context.Context) awsjson.Service {
	return awsjson.At(ctx, p.url, p.transport)
}

// Forwarder passes requests on to an emulator.
func Forwarder(upstream *url.URL, transport http.RoundTripper) http.Handler {
	proxy := &httputil.ReverseProxy{
		Transport: transport,
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(upstream)
			// Signatures cover the host.
			p.Out.Host = p.In.Host
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			awsjson.Refusal(http.StatusBadGateway, "BadGateway", err.Error()).Write(w)
		},
	}
	// An emulator can answer before the body's end has been read, and net/http would then close the body under the proxy.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	})
}

func (p *process) close() error {
	p.lifeline.Close()
	<-p.exited
	p.transport.CloseIdleConnections()
	if p.exit != nil {
		return fmt.Errorf("emulator: %w", p.exit)
	}
	return nil
}

func childEnvironment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "KUMO_") || strings.HasPrefix(entry, "AWS_")
	})
	return append(inherited,
		childVariable+"=1",
		// In a build with -race, kumo's own races, such as on a secret's time of last access, must not fail Paraph's tests.
		// Nor need each emulator wait a second when it ends.
		"GORACE=exitcode=0 atexit_sleep_ms=0",
	)
}

// watchOutput reports the child's address and drops kumo's log.
func watchOutput(output io.Reader, ready chan<- string) {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url, found := strings.CutPrefix(lines.Text(), readyPrefix); found {
			ready <- url
			break
		}
	}
	_, _ = io.Copy(io.Discard, output)
}
