package pdfium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"
)

const maxChildren = 2

var shared = newPool(TimeLimit, memoryLimit)

// pool lends out children, and replaces those that it had to kill.
type pool struct {
	timeLimit, pageTimeLimit time.Duration
	memoryLimit              int
	cacheFolder              func() (string, error)
	busy                     chan struct{}
	idle                     chan *child
	// starting admits one start at a time, so that only the first child compiles.
	starting chan struct{}
}

func newPool(timeLimit time.Duration, memoryLimit int) *pool {
	return &pool{timeLimit, PageTimeLimit, memoryLimit, CacheFolder, make(chan struct{}, maxChildren), make(chan *child, maxChildren), make(chan struct{}, 1)}
}

var errChildGone = errors.New("the child process ended")

// ask gives a request a second child if the first one ends, which need not be the file's fault.
func (p *pool) ask(ctx context.Context, r request) (reply, error) {
	select {
	case p.busy <- struct{}{}:
		defer func() { <-p.busy }()
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
	answer, err := p.try(ctx, r)
	if errors.Is(err, errChildGone) {
		answer, err = p.try(ctx, r)
	}
	if errors.Is(err, errChildGone) {
		err = fmt.Errorf("%w: %w", ErrAborted, err)
	}
	return answer, err
}

func (p *pool) try(ctx context.Context, r request) (reply, error) {
	c, err := p.take(ctx)
	if err != nil {
		return reply{}, err
	}
	page := 0
	answer, err := c.exchangeWithin(ctx, p.timeLimit, &r)
	for err == nil && answer.AtPage > 0 {
		page = answer.AtPage
		answer, err = c.exchangeWithin(ctx, p.pageTimeLimit, nil)
	}
	if err == nil {
		p.idle <- c
		err = answer.err()
	}
	if err != nil && page > 0 {
		err = &PageError{page, err}
	}
	return answer, err
}

func (p *pool) take(ctx context.Context) (*child, error) {
	select {
	case c := <-p.idle:
		return c, nil
	case p.starting <- struct{}{}:
		defer func() { <-p.starting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case c := <-p.idle:
		return c, nil
	default:
		return p.startChild(ctx)
	}
}

// child is the parent's end of a child process.
type child struct {
	process *exec.Cmd
	wire    wire
}

func (p *pool) startChild(ctx context.Context) (*child, error) {
	program, err := os.Executable()
	cache, cacheErr := p.cacheFolder()
	if err := errors.Join(err, cacheErr); err != nil {
		return nil, err
	}
	process := exec.Command(program)
	// The child inherits no credentials.
	process.Env = []string{childVariable + "=" + strconv.Itoa(p.memoryLimit), CacheVariable + "=" + cache}
	process.Env = append(process.Env, CompiledVariable+"="+os.Getenv(CompiledVariable))
	process.Env = append(process.Env, fontEnvironment()...)
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	c := &child{process, newWire(out, in)}
	ready, err := c.exchange(ctx, nil)
	if errors.Is(err, errChildGone) { // before it saw any file, so this must not read as a file's fault
		return nil, fmt.Errorf("pdfium: the child did not start: %s", process.ProcessState)
	}
	if err != nil {
		return nil, err
	}
	if err := ready.err(); err != nil {
		c.end()
		return nil, err
	}
	return c, nil
}

func (c *child) exchangeWithin(ctx context.Context, limit time.Duration, r *request) (reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrTimeLimit)
	defer cancel()
	return c.exchange(ctx, r)
}

// exchange sends the request, if there is one, and waits for a reply. After an error the child has ended.
// Killing it is the only way to stop PDFium that does not slow PDFium down.
func (c *child) exchange(ctx context.Context, r *request) (answer reply, err error) {
	spare := context.AfterFunc(ctx, func() { _ = c.process.Process.Kill() })
	if r != nil {
		err = c.wire.send(r)
	}
	if err == nil {
		err = c.wire.receive(&answer)
	}
	switch {
	case !spare():
		c.end()
		return reply{}, context.Cause(ctx)
	case err != nil:
		c.end()
		return reply{}, fmt.Errorf("%w (%s): %w", errChildGone, c.process.ProcessState, err)
	}
	return answer, nil
}

func (c *child) end() {
	_ = c.process.Process.Kill()
	_ = c.process.Wait()
}
