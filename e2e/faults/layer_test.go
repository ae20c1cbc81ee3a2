package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/topology"
)

const (
	messages, s3Events          = "messages ", "S3 events "
	dropped, doubled, reordered = "dropped", "doubled", "reordered"
	died                        = "functions died midway"
	stopped                     = "executions stopped"
)

// everyFault names the counts that a run must not leave at zero.
var everyFault = []string{
	failedBefore + pastRetries, failedAfter + pastRetries, throttled + pastRetries,
	messages + dropped, messages + doubled, messages + reordered,
	s3Events + dropped, s3Events + doubled, s3Events + reordered,
	died, stopped,
}

var errDied = errors.New(injected + ": the function died")

// layer injects one stack's faults while it is active.
type layer struct {
	counts *tally
	active atomic.Bool

	calls  *deck[callFault]
	routes map[string]*deck[string]
	// deaths holds the number of the call that an invocation does not live to make.
	deaths *deck[int64]
	stops  *deck[bool]

	gateway http.Handler
	backend *backend.Backend
	sqs     *sqs.Client
	sfn     *sfn.Client

	// preparing is held for reading by each running scan, conversion and inspection.
	preparing sync.RWMutex
	mu        sync.Mutex
	held      []*sqs.SendMessageInput
}

func newLayer(seeds *rand.Rand, counts *tally) *layer {
	var callFaults []callFault
	for _, kind := range []string{failedBefore, failedAfter, throttled} {
		callFaults = append(callFaults, callFault{kind, false}, callFault{kind, true})
	}
	return &layer{
		counts: counts,
		calls:  newDeck(seeds, 10*len(callFaults), callFaults...),
		routes: map[string]*deck[string]{
			messages: newDeck(seeds, 30, dropped, doubled, reordered),
			s3Events: newDeck(seeds, 30, dropped, doubled, reordered),
		},
		deaths: newDeck[int64](seeds, 160, 2, 3, 4, 5, 6, 7, 8, 9),
		stops:  newDeck(seeds, 20, true),
	}
}

// start begins the faults. The layer's own calls go through b, and so do not fail.
func (l *layer) start(b *backend.Backend) {
	l.backend, l.sqs, l.sfn = b, sqs.NewFromConfig(b.AWS), sfn.NewFromConfig(b.AWS)
	l.active.Store(true)
}

// life is one invocation's. With a fatalCall of zero it does not end early.
type life struct {
	fatalCall int64
	calls     atomic.Int64
}

type lifeKey struct{}

func lifeOf(ctx context.Context) *life {
	if l, found := ctx.Value(lifeKey{}).(*life); found {
		return l
	}
	return &life{}
}

func (l *life) endsBefore(newCall bool) bool {
	if newCall {
		l.calls.Add(1)
	}
	return l.ended()
}

func (l *life) ended() bool { return l.fatalCall > 0 && l.calls.Load() >= l.fatalCall }

type failingFunction struct {
	*layer
	name    string
	queued  bool
	handler lambda.Handler
}

func (l *layer) wrap(name string, handler lambda.Handler) lambda.Handler {
	queued := slices.ContainsFunc(topology.Functions(), func(f topology.Function) bool { return f.Name == name && f.Queue != nil })
	return failingFunction{l, name, queued, handler}
}

func (f failingFunction) Invoke(ctx context.Context, payload []byte) (response []byte, err error) {
	if f.name == topology.Scan || f.name == topology.Convert || f.name == topology.Inspect {
		f.preparing.RLock()
		defer f.preparing.RUnlock()
	}
	if !f.active.Load() {
		return f.handler.Invoke(ctx, payload)
	}
	if f.queued {
		payload, err = f.misroute(payload)
	} else if f.name == topology.WorkflowStep && f.stops.draw() {
		err = f.stopExecution(ctx, payload)
	}
	if err != nil {
		return nil, err
	}
	invocation := &life{fatalCall: f.deaths.draw()}
	response, err = f.handler.Invoke(context.WithValue(ctx, lifeKey{}, invocation), payload)
	if invocation.ended() {
		f.counts.add(died)
		return nil, errDied
	}
	return response, err
}

// misroute takes messages out of a batch, which the queue then counts as handled, and keeps some to send later.
func (f failingFunction) misroute(payload []byte) ([]byte, error) {
	var batch events.SQSEvent
	if err := json.Unmarshal(payload, &batch); err != nil {
		return nil, err
	}
	batch.Records = slices.DeleteFunc(batch.Records, func(m events.SQSMessage) bool {
		source := messages
		if strings.Contains(m.Body, `"aws:s3"`) {
			source = s3Events
		}
		fault := f.routes[source].draw()
		if fault != "" {
			f.counts.add(source + fault)
		}
		if fault == doubled || fault == reordered {
			f.hold(&sqs.SendMessageInput{QueueUrl: new(f.backend.Settings.QueueURLPrefix + f.name), MessageBody: &m.Body})
		}
		return fault == dropped || fault == reordered
	})
	return json.Marshal(batch)
}

func (l *layer) hold(message *sqs.SendMessageInput) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = append(l.held, message)
}

// release sends the held messages, newest first.
func (l *layer) release(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range slices.Backward(l.held) {
		if _, err := l.sqs.SendMessage(ctx, message); err != nil {
			return err
		}
	}
	l.held = nil
	return nil
}

// stopExecution stops the execution whose step is about to run.
func (l *layer) stopExecution(ctx context.Context, payload []byte) error {
	var step struct {
		Plan struct {
			DocumentID string `json:"document_id"`
			Generation int
		}
	}
	if err := json.Unmarshal(payload, &step); err != nil {
		return err
	}
	prefix := strings.Replace(l.backend.Settings.StateMachineARN, ":stateMachine:", ":execution:", 1)
	arn := fmt.Sprintf("%s:%s-%d", prefix, step.Plan.DocumentID, step.Plan.Generation)
	_, err := l.sfn.StopExecution(ctx, &sfn.StopExecutionInput{ExecutionArn: &arn})
	if err == nil {
		l.counts.add(stopped)
	}
	return err
}
