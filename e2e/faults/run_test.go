package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/webhook"
)

const (
	accounts       = 4
	clientsAtATime = 8
	// A round moves the clock past an idempotency lease and a webhook lease. Three move it past a stall and a mail's claim.
	roundTime    = 2 * time.Minute
	faultyRounds = 30
	// quietRounds are granted after the faults in any case. They are an hour each, the longest wait before a retry.
	quietRounds = 6
	// tombstoneTime outlasts a deleted document's tombstone.
	tombstoneTime = 27 * time.Hour
)

// run is a number of documents on one stack.
type run struct {
	t        *testing.T
	stack    *rig.Stack
	layer    *layer
	receiver *rig.Receiver
	random   *rand.Rand
	counts   *tally
	stories  []*story
	sweeper  bool
	// batch is nil in a run without one.
	batch *batchStory
	// rounds is how long the faults may last.
	rounds int

	mu       sync.Mutex
	findings map[invariant][]string
}

func newRun(t *testing.T, random *rand.Rand, documents int, sweeper bool, counts *tally) *run {
	r := &run{t: t, random: random, counts: counts, sweeper: sweeper, rounds: faultyRounds, findings: map[invariant][]string{}}
	r.layer, r.receiver = newLayer(random, counts), rig.NewReceiver(t)
	// The run starts each sweep itself, since the schedule follows the wall clock.
	r.stack = rig.Own(t, local.Options{NoSweeper: true, AllowLocalWebhooks: true, ChangeAWS: r.layer.changeAWS, WrapHandler: r.layer.wrap})
	var owners []*rig.Account
	for range accounts {
		owner := r.stack.NewAccount()
		owner.Live.Post("/webhooks", rig.J{"url": r.receiver.URL, "events": webhook.EventTypes()}).Expect(http.StatusCreated)
		owners = append(owners, owner)
	}
	for n := range documents {
		r.stories = append(r.stories, r.newStory(n, owners[random.IntN(accounts)]))
	}
	return r
}

// play runs the stories under faults, ends the faults, lets time pass, and returns what is wrong then.
// patience is wall time for the state machine's pauses between retries, which the stack's clock does not shorten.
func (r *run) play(patience time.Duration) map[invariant][]string {
	r.layer.start(r.stack.Backend())
	for round := 0; round < r.rounds && r.unfinished() > 0; round++ {
		r.faultyRound()
	}
	r.layer.active.Store(false)
	r.t.Logf("the faults end with %d of %d stories unfinished", r.unfinished(), len(r.all()))

	deadline := time.Now().Add(patience)
	for round := 0; r.unfinished() > 0 || len(r.due()) > 0; round++ {
		if round < quietRounds {
			r.quietRound(time.Hour)
		} else if time.Now().Before(deadline) {
			r.quietRound(time.Minute)
		} else {
			break
		}
	}
	r.quietRound(tombstoneTime)
	r.check()
	return r.findings
}

// faultyRound lets the clients, a sweep and the messages that were held back run into each other.
func (r *run) faultyRound() {
	var sweep sync.WaitGroup
	if r.sweeper {
		sweep.Go(func() {
			if r.stack.Sweep(r.t.Context()) != nil {
				r.counts.add("sweeps that failed")
			}
		})
	}
	rig.Must(r.t, r.layer.release(r.t.Context()))
	r.each(r.all(), (*story).proceed)
	sweep.Wait()

	// Work may straddle the clock's move, except an inspection: a slow machine alone must not use up a file's retries.
	brief, cancel := context.WithTimeout(r.t.Context(), time.Second)
	defer cancel()
	_ = r.stack.Idle(brief)
	r.layer.inspecting.Lock()
	defer r.layer.inspecting.Unlock()
	rig.Must(r.t, r.stack.MoveClock(roundTime))
}

func (r *run) quietRound(d time.Duration) {
	rig.Must(r.t, r.layer.release(r.t.Context()))
	r.each(r.all(), (*story).proceed)
	r.stack.Settle()
	rig.Must(r.t, r.stack.MoveClock(d))
	if r.sweeper {
		rig.Must(r.t, r.stack.Sweep(r.t.Context()))
	}
	r.stack.Settle()
}

// all returns the documents' stories and the batch's.
func (r *run) all() []*story {
	if r.batch == nil {
		return r.stories
	}
	return append(slices.Clip(r.stories), r.batch.story)
}

func (r *run) each(stories []*story, do func(*story)) {
	var clients errgroup.Group
	clients.SetLimit(clientsAtATime)
	for _, s := range stories {
		clients.Go(func() error {
			do(s)
			return nil
		})
	}
	rig.Must(r.t, clients.Wait())
}

func (r *run) unfinished() (n int) {
	for _, s := range r.all() {
		if len(s.steps) > 0 {
			n++
		}
	}
	return n
}

// due lists the documents that are overdue, and the events, mails and deliveries that wait for any time at all.
func (r *run) due() (all []store.Due) {
	table, now := r.stack.Backend().Store, r.stack.Now()
	for shard := range store.DueShards {
		for due, err := range table.DueUntil(r.t.Context(), shard, now.AddDate(1, 0, 0)) {
			rig.Must(r.t, err)
			all = append(all, due)
		}
	}
	return slices.DeleteFunc(all, func(due store.Due) bool { return due.Kind == store.DocumentKind && due.At.After(now) })
}

func (r *run) find(broken invariant, format string, values ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.findings[broken] = append(r.findings[broken], fmt.Sprintf(format, values...))
}
