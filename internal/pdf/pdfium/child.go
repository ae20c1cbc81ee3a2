package pdfium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"

	library "github.com/klippa-app/go-pdfium"
	refusals "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

// childVariable makes a process a child. Its value is the memory limit in bytes, or compileOnly.
const childVariable = "PARAPH_PDFIUM_CHILD"

// compileOnly has the process fill its cache folder and end, as when an image is built.
const compileOnly = "compile"

// init takes over a child before main or any test can run.
func init() {
	task := os.Getenv(childVariable)
	if task == compileOnly {
		if _, err := compileInto(os.Getenv(CacheVariable), &memory{}); err != nil {
			fmt.Fprintln(os.Stderr, "compile PDFium:", err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	limit, err := strconv.Atoi(task)
	if err != nil {
		return
	}
	if err := serve(limit); err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(memoryLimit int) error {
	// Ctrl-C reaches the whole process group, and must not look like a crash while the parent finishes its work.
	signal.Ignore(os.Interrupt)
	incoming := make(chan request)
	parent := newWire(os.Stdin, os.Stdout)
	go receive(parent, incoming)

	send := func(r reply) error { return parent.send(&r) }
	m := &memory{limit: uint64(memoryLimit)}
	announce := func(page int) error {
		if err := m.check(); err != nil {
			return err
		}
		return send(reply{AtPage: page})
	}
	engines, err := load(m)
	if err == nil {
		err = limitGrowth(memoryLimit + ownMemory)
	}
	if err != nil {
		return send(failed(err))
	}
	debug.SetMemoryLimit(ownMemory)
	atRest := heldMemory()
	for err = send(reply{}); err == nil; {
		answer, failure := handle(engines, <-incoming, announce)
		if failure = cmp.Or(m.check(), failure); failure != nil {
			answer = failed(classify(failure))
		}
		m.denied = false
		err = send(answer)
		if heldMemory() > atRest+spareMemory {
			debug.FreeOSMemory()
		}
	}
	return err
}

// receive ends the process when the parent ends, even in the middle of a request.
func receive(parent wire, incoming chan<- request) {
	for {
		var r request
		if parent.receive(&r) != nil {
			os.Exit(0)
		}
		incoming <- r
	}
}

func handle(engines library.Pool, r request, announce func(page int) error) (answer reply, err error) {
	if r.Kind == pingRequest {
		return answer, nil
	}
	engine, err := engines.GetInstanceWithContext(context.Background())
	if err != nil {
		return answer, err
	}
	// Dropping the whole instance frees everything that the request opened, even after a trap.
	defer func() { _ = engine.Kill() }()
	f := file{engine: engine}
	if r.Kind != renderRequest && r.Kind != partRequest && r.Kind != surveyRequest {
		r.File, f.labelled = labelLayers(r.File)
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &r.File})
	if err != nil {
		return answer, err
	}
	f.document = opened.Document
	switch r.Kind {
	case findRequest:
		answer, err = f.find(r)
	case textRequest:
		answer.Text, err = f.text(r.Page)
	case renderRequest:
		if r.Raw {
			answer.Pixels, err = f.pixels(r.Page, r.Width)
		} else {
			answer.PNG, err = f.render(r.Page, r.Width)
		}
	case partRequest:
		answer.Pixels, err = f.part(r.Page, r.Part, r.Width)
	case linesRequest:
		answer, err = f.read(r.Page, r.Query.Pattern)
	case textsRequest:
		answer.Texts, err = f.texts(r.Span, r.Query.Pattern)
	case surveyRequest:
		answer.Glances, err = f.survey(r.Plan, announce)
	default:
		err = fmt.Errorf("unknown request %d", r.Kind)
	}
	return answer, err
}

// classify tells PDFium's refusals from its traps. It traps when it is denied memory.
func classify(err error) error {
	is := func(target error) bool { return errors.Is(err, target) }
	switch {
	case is(ErrTooManyPages):
		return err
	case is(refusals.ErrPassword) || is(refusals.ErrSecurity):
		return errors.Join(ErrEncrypted, err)
	case slices.ContainsFunc([]error{refusals.ErrUnknown, refusals.ErrFile, refusals.ErrFormat, refusals.ErrPage}, is):
		return errors.Join(ErrUnreadable, err)
	default:
		return errors.Join(ErrAborted, err)
	}
}
