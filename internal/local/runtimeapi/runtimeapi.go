// Package runtimeapi runs a function's binary as Lambda does: a process that fetches events from the Runtime API,
// here on a loopback port, and posts its answers there.
package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/topology"
)

const invocations = "/2018-06-01/runtime/invocation/"

// Process is one running instance of a function. It takes one event at a time.
type Process struct {
	function topology.Function
	command  *exec.Cmd
	server   *http.Server
	events   chan []byte
	outcomes chan outcome
	exited   chan struct{}
	// ready is closed by markReady, when the process first asks for an event.
	ready     chan struct{}
	markReady func()
}

// Response is what a function posted as its answer.
type Response struct {
	ContentType string
	Body        []byte
}

type outcome struct {
	Response
	err error
}

// Start starts a binary with the given environment, Lambda's own variables and nothing else. Its output goes to log.
func Start(binary string, f topology.Function, environment map[string]string, log io.Writer) (*Process, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Process{
		function: f, command: exec.Command(binary),
		events: make(chan []byte, 1), outcomes: make(chan outcome, 1), exited: make(chan struct{}), ready: make(chan struct{}),
	}
	p.markReady = sync.OnceFunc(func() { close(p.ready) })
	p.command.Stdout, p.command.Stderr, p.command.WaitDelay = log, log, time.Second
	p.command.Env = []string{
		"AWS_LAMBDA_RUNTIME_API=" + listener.Addr().String(),
		"AWS_LAMBDA_FUNCTION_NAME=" + f.Name,
		"AWS_LAMBDA_FUNCTION_VERSION=$LATEST",
		"AWS_LAMBDA_FUNCTION_MEMORY_SIZE=" + strconv.Itoa(f.MemoryMB),
		"PATH=/usr/local/bin:/usr/bin:/bin:/opt/bin",
		"LANG=en_US.UTF-8",
		"TZ=:UTC",
	}
	for name, value := range f.GoEnvironment() {
		p.command.Env = append(p.command.Env, name+"="+value)
	}
	for name, value := range environment {
		p.command.Env = append(p.command.Env, name+"="+value)
	}
	if err := p.command.Start(); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+invocations+"next", p.serveNext)
	mux.HandleFunc("POST "+invocations+"{id}/{outcome}", p.serveOutcome)
	p.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }()
	go func() {
		_ = p.command.Wait()
		close(p.exited)
	}()
	return p, nil
}

// Ready waits until the process has started, and asks for its first event.
func (p *Process) Ready(ctx context.Context) error {
	select {
	case <-p.ready:
		return nil
	case <-p.exited:
		return fmt.Errorf("%s did not start: %s", p.function.Name, p.command.ProcessState)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Invoke hands the function an event and waits for its answer. Once ctx has ended, only Close is of use.
func (p *Process) Invoke(ctx context.Context, event []byte) (Response, error) {
	p.events <- event
	select {
	case result := <-p.outcomes:
		return result.Response, result.err
	case <-p.exited:
		return Response{}, fmt.Errorf("%s ended without an answer: %s", p.function.Name, p.command.ProcessState)
	case <-ctx.Done():
		return Response{}, ctx.Err()
	}
}

// Close ends the process. Its log is complete when Close returns.
func (p *Process) Close() error {
	// Kill fails only for a process that has ended already.
	_ = p.command.Process.Kill()
	<-p.exited
	return p.server.Close()
}

func (p *Process) serveNext(w http.ResponseWriter, r *http.Request) {
	p.markReady()
	select {
	case event := <-p.events:
		deadline := time.Now().Add(p.function.Timeout)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", uuid.NewString())
		w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(deadline.UnixMilli(), 10))
		w.Header().Set("Lambda-Runtime-Invoked-Function-Arn", "arn:aws:lambda:us-east-1:000000000000:function:"+p.function.Name)
		_, _ = w.Write(event)
	case <-r.Context().Done():
	}
}

// serveOutcome also looks at the trailer, which is where a function reports an error in the middle of a stream.
func (p *Process) serveOutcome(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if r.PathValue("outcome") != "response" {
		err = fmt.Errorf("%s failed: %s", p.function.Name, body)
	} else if kind := r.Trailer.Get("Lambda-Runtime-Function-Error-Type"); kind != "" {
		err = fmt.Errorf("%s broke off its answer: %s", p.function.Name, kind)
	}
	w.WriteHeader(http.StatusAccepted)
	p.outcomes <- outcome{Response{r.Header.Get("Content-Type"), body}, err}
}
