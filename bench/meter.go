package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/internal/topology"
)

// logBytesPerInvocation is an allowance for Lambda's own three lines, the access log and a metric.
const logBytesPerInvocation = 1024

// work is what functions have done, whatever its price.
type work struct {
	calls int
	took  time.Duration
}

// meter turns what a stack's functions do into a bill.
type meter struct {
	mu        sync.Mutex
	used      bill
	itemsRead int
	work      work
	// leftOut names the functions whose calls and invocations do not count.
	leftOut []string
	// items holds what was last put under each key, since the price of a write depends on what it replaces.
	items    map[string]tableItem
	unpriced error
}

func newMeter() *meter { return &meter{used: bill{}, items: map[string]tableItem{}} }

// take returns what was used since the last call. It fails if there was a call that the meter has no price for.
func (m *meter) take() (used bill, itemsRead int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	used, itemsRead = m.used, m.itemsRead
	m.used, m.itemsRead = bill{}, 0
	return used, itemsRead, m.unpriced
}

// takeWork returns the work since its last call.
func (m *meter) takeWork() (done work) {
	m.mu.Lock()
	defer m.mu.Unlock()
	done, m.work = m.work, work{}
	return done
}

func (m *meter) leaveOut(functions ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.leftOut = functions
}

func (m *meter) counts(function string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !slices.Contains(m.leftOut, function)
}

func (m *meter) attach(function string, cfg *aws.Config) {
	count := middleware.InitializeMiddlewareFunc("meter", func(
		ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
	) (middleware.InitializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleInitialize(ctx, in)
		if m.counts(function) {
			m.called(in.Parameters, out.Result, err == nil)
		}
		return out, metadata, err
	})
	cfg.APIOptions = append(cfg.APIOptions, func(s *middleware.Stack) error { return s.Initialize.Add(count, middleware.Before) })
}

// called counts a pre-signed URL as used once.
func (m *meter) called(input, output any, succeeded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.work.calls++
	if m.calledTable(input, output, succeeded) {
		return
	}
	switch input := input.(type) {
	case *s3.PutObjectInput, *s3.CopyObjectInput, *s3.ListObjectsV2Input:
		m.used[objectWrites]++
	case *s3.GetObjectInput, *s3.HeadObjectInput, *s3.GetObjectTaggingInput:
		m.used[objectReads]++
	case *eventbridge.PutEventsInput:
		m.used[busEvents] += float64(len(input.Entries))
	case *sesv2.SendEmailInput:
		m.used[sentMails]++
		// The whole mail as it is encoded, which is the most that the price of attachments can apply to.
		m.used[mailData] += float64(len(input.Content.Raw.Data)) / gigabyte
	case *kms.SignInput:
		m.used[keyRequests]++
	case *secretsmanager.GetSecretValueInput:
		m.used[secretRequests]++
	case *sfn.StartExecutionInput:
		// The start, and the final state.
		m.used[stateTransitions] += 2
	case *sqs.GetQueueAttributesInput:
		m.used[queueRequests]++
	case *sqs.SendMessageInput:
		// A message is counted when it arrives.
	case *s3.DeleteObjectInput, *sfn.SendTaskSuccessInput, *sfn.DescribeExecutionInput:
		// These are free.
	default:
		m.unpriced = errors.Join(m.unpriced, fmt.Errorf("there is no price for %T", input))
	}
}

func (m *meter) wrap(function string, handler lambda.Handler) lambda.Handler {
	return meteredHandler{m, function, handler}
}

type meteredHandler struct {
	meter    *meter
	function string
	handler  lambda.Handler
}

func (h meteredHandler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	start := time.Now()
	response, err := h.handler.Invoke(ctx, payload)
	if h.meter.counts(h.function) {
		h.meter.invoked(h.function, payload, time.Since(start))
	}
	return response, err
}

func (m *meter) invoked(function string, payload []byte, took time.Duration) {
	f, _ := topology.Find(function)
	var event struct {
		Records []json.RawMessage
		Step    string
	}
	err := json.Unmarshal(payload, &event)

	m.mu.Lock()
	defer m.mu.Unlock()
	m.unpriced = errors.Join(m.unpriced, err)
	m.work.took += took
	m.used[lambdaRequests]++
	m.used[lambdaTime] += math.Ceil(took.Seconds()*1000) / 1000 * float64(f.MemoryMB) / 1024
	m.used[logData] += float64(logBytesPerInvocation) / gigabyte
	switch {
	case len(f.Routes) > 0:
		m.used[gatewayRequests]++
	case f.Queue != nil:
		// Each message is sent, received and deleted.
		m.used[queueRequests] += 3 * float64(len(event.Records))
	case function == topology.Seal || function == topology.WorkflowStep:
		m.used[stateTransitions] += statesOfTask(event.Step)
	}
}

// statesOfTask counts a task and the choice that follows it, if one does: the emulator's history holds no states.
func statesOfTask(step string) float64 {
	switch step {
	case "read", "invite", "remind", "expire":
		return 2
	}
	return 1
}
