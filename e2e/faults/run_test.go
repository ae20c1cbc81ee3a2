package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/lang"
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
	// lateRounds, of a minute each, wait out the state machine's pauses between retries, which the stack's clock does not shorten.
	// They are counted and not timed, so that a busy machine gets as far as a quiet one.
	lateRounds, latePause = 240, 500 * time.Millisecond
	// restLimit only ends a stack that hangs.
	restLimit = 30 * time.Minute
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
	s3       *s3.Client
	// language counts the languages that were given out.
	language int
	// office is nil until a story needs a template.
	office *office
	// sampled is the story whose seal pyHanko checks too, if any.
	sampled *story
	// begun is set when the faults begin, and checking when the checks do.
	begun, checking bool
	// batch is nil in a run without one.
	batch *batchStory
	// rounds is how long the faults may last.
	rounds int

	mu       sync.Mutex
	findings map[invariant][]string
}

func newRun(t *testing.T, random *rand.Rand, kinds []kind, sweeper bool, counts *tally) *run {
	r := &run{t: t, random: random, counts: counts, sweeper: sweeper, rounds: faultyRounds, findings: map[invariant][]string{}}
	r.layer, r.receiver = newLayer(random, counts), rig.NewReceiver(t)
	// The run starts each sweep itself, since the schedule follows the wall clock.
	r.stack = rig.Own(t, local.Options{NoSweeper: true, AllowLocalWebhooks: true, ChangeAWS: r.layer.changeAWS, WrapHandler: r.layer.wrap})
	r.layer.gateway, r.s3 = r.stack.AWSGateway, r.stack.S3()
	r.language = random.IntN(len(lang.All()))
	var owners []*rig.Account
	for range accounts {
		owner := r.stack.NewAccount()
		owner.Live.Post("/webhooks", rig.J{"url": r.receiver.URL, "events": webhook.EventTypes()}).Expect(http.StatusCreated)
		owners = append(owners, owner)
	}
	for n, k := range kinds {
		r.stories = append(r.stories, r.newStory(n, k, owners[random.IntN(accounts)]))
	}
	return r
}

// play runs the stories under faults, ends the faults, lets time pass, and returns what is wrong then.
func (r *run) play() map[invariant][]string {
	r.startEarly()
	r.begun = true
	r.layer.start(r.stack.Backend())
	for round := 0; round < r.rounds && r.unfinished() > 0; round++ {
		r.faultyRound()
	}
	r.layer.active.Store(false)
	r.counts.addMany("stories still under way when the faults ended", r.unfinished())

	r.finish(time.Hour, quietRounds)
	r.quietRound(tombstoneTime)
	r.finish(time.Minute, 0)
	r.check()
	return r.findings
}

// startEarly sends the documents that wait for a day, and lets it pass with no sweep. Their time thus comes under faults.
// Later, so long a step would outlast the other stories' idempotency keys and mail retries.
func (r *run) startEarly() {
	early := slices.DeleteFunc(slices.Clone(r.stories), func(s *story) bool { return !s.startsEarly })
	if len(early) == 0 {
		return
	}
	for round := 0; round < lateRounds && slices.ContainsFunc(early, func(s *story) bool { return !s.waitsForTheDay }); round++ {
		r.each(early, (*story).proceed)
		r.settle()
	}
	rig.Must(r.t, r.stack.MoveClock(rig.Day))
}

// finish plays rounds without faults until nothing is left to do: some of this length, and then the late ones.
func (r *run) finish(length time.Duration, rounds int) {
	for round := 0; r.unfinished() > 0 || len(r.due()) > 0; round++ {
		switch {
		case round < rounds:
			r.quietRound(length)
		case r.sweeper && round < rounds+lateRounds:
			time.Sleep(latePause)
			r.quietRound(time.Minute)
		default:
			return
		}
	}
}

// faultyRound lets the clients, a sweep and the messages that were held back run into each other.
func (r *run) faultyRound() {
	var sweep sync.WaitGroup
	sweep.Go(r.sweep)
	rig.Must(r.t, r.layer.release(r.t.Context()))
	r.each(r.all(), (*story).proceed)
	sweep.Wait()

	// Work may straddle the clock's move, except preparation: a slow machine alone must not use up a file's retries.
	brief, cancel := context.WithTimeout(r.t.Context(), time.Second)
	defer cancel()
	_ = r.stack.Idle(brief)
	r.layer.preparing.Lock()
	defer r.layer.preparing.Unlock()
	rig.Must(r.t, r.stack.MoveClock(roundTime))
}

func (r *run) quietRound(d time.Duration) {
	rig.Must(r.t, r.layer.release(r.t.Context()))
	r.each(r.all(), (*story).proceed)
	r.settle()
	rig.Must(r.t, r.stack.MoveClock(d))
	r.sweep()
	r.settle()
}

// sweep may fail, also for lack of time on a busy machine. What it leaves stays due.
func (r *run) sweep() {
	if r.sweeper && r.stack.Sweep(r.t.Context()) != nil {
		r.counts.add("sweeps that failed")
	}
}

func (r *run) settle() {
	ctx, cancel := context.WithTimeout(r.t.Context(), restLimit)
	defer cancel()
	rig.Must(r.t, r.stack.Idle(ctx))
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
			// A panic would end every other stack too.
			defer func() {
				if cause := recover(); cause != nil {
					s.find(reachesItsEnd, "panic: %v\n%s", cause, debug.Stack())
					s.steps = nil
				}
			}()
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
	table, now := r.layer.backend.Store, r.stack.Now()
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
