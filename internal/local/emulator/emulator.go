// Package emulator stands in for AWS. Items, objects and work under way are in a journal, in front of kumo, which does the rest in memory.
// kumo runs in a child process of the same binary, because it reads its settings in init and keeps its state in globals.
package emulator

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/buckets"
	"github.com/paraph/paraph/internal/local/table"
	"github.com/paraph/paraph/internal/local/underway"
)

// Options configure an emulator.
type Options struct {
	// DataDir keeps items, objects, keys, secrets and work under way across restarts. If empty, all is in memory.
	// The resources that hold them have to be created at each start.
	DataDir string
	// LambdaURL serves Lambda's Invoke API for Step Functions. If empty, every invocation fails.
	LambdaURL string
}

// Emulator answers AWS calls, at URL and as a handler. A write is in the data folder before it is acknowledged.
type Emulator struct {
	// URL is the endpoint of every emulated service.
	URL string

	kumo    *process
	keys    awsjson.Service
	tables  *table.Tables
	buckets *buckets.Buckets
	work    *underway.Work

	exited     chan struct{}
	markExited func()
	closers    []func() error
	close      func() error
}

// Start returns once the emulator answers. The program's main, or TestMain, must begin with RunIfChild.
func Start(ctx context.Context, o Options) (*Emulator, error) {
	if !canBeChild {
		return nil, errors.New("emulator: main or TestMain must begin with emulator.RunIfChild")
	}
	e := &Emulator{exited: make(chan struct{})}
	e.markExited = sync.OnceFunc(func() { close(e.exited) })
	e.close = sync.OnceValue(func() (err error) {
		for _, closer := range slices.Backward(e.closers) {
			err = errors.Join(err, closer())
		}
		return err
	})
	if err := e.start(ctx, o); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Emulator) start(ctx context.Context, o Options) error {
	dir := folder(o.DataDir)
	j, closeFolder, err := dir.open(ctx)
	if err != nil {
		return err
	}
	e.onClose(closeFolder)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	e.URL = "http://" + listener.Addr().String()
	server := &http.Server{Handler: e, ReadHeaderTimeout: time.Minute}
	e.onClose(func() error {
		// The server knows the listener only if the start got that far.
		defer listener.Close()
		return server.Close()
	})

	if e.kumo, err = e.startKumo(ctx, lambdaVariable+"="+o.LambdaURL); err != nil {
		return err
	}
	if e.keys, err = e.startKeys(ctx, dir.path(keysFolder)); err != nil {
		return err
	}
	if e.work, err = underway.New(j, e.kumo.call, dir != ""); err != nil {
		return err
	}
	if e.buckets, err = buckets.Open(j, dir.path(contentsFolder), e.work, e.kumo.proxy); err != nil {
		return err
	}
	e.tables = table.New(j, e.kumo.call)

	running, stop := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() { e.work.Run(running) })
	e.onClose(func() error {
		stop()
		watcher.Wait()
		return nil
	})
	go func() { _ = server.Serve(listener) }()
	return nil
}

func (e *Emulator) startKumo(ctx context.Context, settings ...string) (*process, error) {
	p, err := startProcess(ctx, append(settings, frontVariable+"="+e.URL)...)
	if err != nil {
		return nil, err
	}
	e.onClose(p.close)
	go func() {
		<-p.exited
		e.markExited()
	}()
	return p, nil
}

func (e *Emulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch service, _, _ := strings.Cut(r.Header.Get(awsjson.TargetHeader), "."); service {
	case "":
		e.buckets.ServeHTTP(w, r)
	case strings.TrimSuffix(table.TargetPrefix, "."):
		awsjson.Service(e.tables.Call).ServeHTTP(w, r)
	case "TrentService", "secretsmanager":
		e.keys.ServeHTTP(w, r)
	default:
		// A long poll has to end with its caller, or it would take a message that nobody gets.
		awsjson.Service(func(target string, body []byte) (awsjson.Answer, error) {
			return e.work.Call(e.kumo.until(r.Context()), target, body)
		}).ServeHTTP(w, r)
	}
}

// Resume takes up the messages, events and executions that were under way when the last run ended.
// Call it once their resources are there again.
func (e *Emulator) Resume() error { return e.work.Resume() }

// Exited is closed when a child process has ended.
func (e *Emulator) Exited() <-chan struct{} { return e.exited }

// Close ends the emulator. A repeat gives the same result.
func (e *Emulator) Close() error { return e.close() }

func (e *Emulator) onClose(closer func() error) { e.closers = append(e.closers, closer) }
