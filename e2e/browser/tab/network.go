package tab

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/paraph/paraph/e2e/rig"
)

// badNetwork stands between a tab and the server, from the first time that a test asks for trouble.
type badNetwork struct {
	sync.Mutex
	start    sync.Once
	latency  time.Duration
	troubles []*Trouble
	// pages is locked while no new page may arrive.
	pages sync.RWMutex
}

// Trouble waits for one request: the next with its method whose URL contains its part.
type Trouble struct {
	tab             *Tab
	method, part    string
	stage           fetch.RequestStage
	lost            bool
	struck, release chan struct{}
}

// Latency delays every answer from now on. The server still acts at once. Zero ends it.
func (b *Tab) Latency(d time.Duration) {
	b.t.Helper()
	b.intercept()
	b.net.Lock()
	defer b.net.Unlock()
	b.net.latency = d
}

// DropAnswer lets the server act on a request, and then breaks the connection.
func (b *Tab) DropAnswer(method, part string) *Trouble {
	b.t.Helper()
	return b.expect(Trouble{method: method, part: part, stage: fetch.RequestStageResponse, lost: true})
}

// DropRequest breaks the connection before a request reaches the server.
func (b *Tab) DropRequest(method, part string) *Trouble {
	b.t.Helper()
	return b.expect(Trouble{method: method, part: part, stage: fetch.RequestStageRequest, lost: true})
}

// HangAnswer lets the server act on a request, and holds the answer back until Release.
func (b *Tab) HangAnswer(method, part string) *Trouble {
	b.t.Helper()
	return b.expect(Trouble{method: method, part: part, stage: fetch.RequestStageResponse})
}

// HangRequest keeps a request from the server until Release.
func (b *Tab) HangRequest(method, part string) *Trouble {
	b.t.Helper()
	return b.expect(Trouble{method: method, part: part, stage: fetch.RequestStageRequest})
}

// Wait waits until the request has been caught.
func (t *Trouble) Wait() {
	t.tab.t.Helper()
	select {
	case <-t.struck:
	case <-time.After(patience):
		t.tab.t.Fatalf("gave up waiting for a %s of %s", t.method, t.part)
	}
}

// Release lets what hangs go on.
func (t *Trouble) Release() { close(t.release) }

// holdPages keeps every new page from arriving until release. Chromium never answers input that meets a change of page.
func (b *Tab) holdPages() (release func()) {
	b.t.Helper()
	b.intercept()
	b.net.pages.Lock()
	return b.net.pages.Unlock
}

func (b *Tab) expect(t Trouble) *Trouble {
	b.t.Helper()
	b.intercept()
	t.tab, t.struck, t.release = b, make(chan struct{}), make(chan struct{})
	b.net.Lock()
	defer b.net.Unlock()
	b.net.troubles = append(b.net.troubles, &t)
	return &t
}

func (b *Tab) intercept() {
	b.t.Helper()
	b.net.start.Do(func() {
		rig.Must(b.t, chromedp.Listen(b.ctx, func(event any) {
			if paused, ok := event.(*fetch.EventRequestPaused); ok {
				go b.carry(paused)
			}
		}))
		Call(b, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{
			{RequestStage: fetch.RequestStageRequest}, {RequestStage: fetch.RequestStageResponse},
		}})
	})
}

// carry ignores errors, because the page may have given up on the request by then.
func (b *Tab) carry(paused *fetch.EventRequestPaused) {
	trouble, delay := b.net.meet(paused)
	time.Sleep(delay)
	if paused.ResourceType == network.ResourceTypeDocument {
		b.net.pages.RLock()
		defer b.net.pages.RUnlock()
	}
	if trouble != nil && trouble.lost {
		_, _ = try(b, command(fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonConnectionReset}))
		close(trouble.struck)
		return
	}
	if trouble != nil {
		close(trouble.struck)
		select {
		case <-trouble.release:
		case <-b.ctx.Done():
		}
	}
	_, _ = try(b, command(fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID}))
}

// meet returns the delay for a request or its answer, and uses up the trouble that waits for it, if any.
func (n *badNetwork) meet(paused *fetch.EventRequestPaused) (trouble *Trouble, delay time.Duration) {
	n.Lock()
	defer n.Unlock()
	stage := fetch.RequestStageRequest
	if paused.ResponseStatusCode != 0 || paused.ResponseErrorReason != "" {
		stage, delay = fetch.RequestStageResponse, n.latency
	}
	if i := slices.IndexFunc(n.troubles, func(t *Trouble) bool {
		return t.stage == stage && t.method == paused.Request.Method && strings.Contains(paused.Request.URL, t.part)
	}); i >= 0 {
		trouble = n.troubles[i]
		n.troubles = slices.Delete(n.troubles, i, i+1)
	}
	return trouble, delay
}
