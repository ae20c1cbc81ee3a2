package local

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/queues"
	"github.com/paraph/paraph/internal/topology"
)

// startWorkers starts a poller for each queue and a timer for each schedule.
func (s *Stack) startWorkers() {
	ctx, cancel := context.WithCancel(context.Background())
	var workers sync.WaitGroup
	client := sqs.NewFromConfig(s.aws)
	for _, f := range topology.Functions() {
		if f.Queue != nil {
			poller := &queues.Poller{
				SQS: client, URL: s.Settings.QueueURLPrefix + f.Name, Function: f,
				Runtime: s.runtime, Log: s.log, FirstRetry: 50 * time.Millisecond,
				// The embedded emulator keeps held messages by itself.
				Durable: s.options.DataDir != "" && s.options.AWSEndpoint != "",
			}
			if f.Name == topology.Webhook {
				poller.Batches = webhookBatches
			}
			s.pollers = append(s.pollers, poller)
			workers.Go(func() { poller.Run(ctx) })
		}
		if f.Schedule > 0 && !s.options.NoSweeper {
			workers.Go(func() { s.runOnSchedule(ctx, f) })
		}
	}
	s.onClose(func() error {
		cancel()
		s.runtime.Stop()
		workers.Wait()
		return nil
	})
}

// runOnSchedule also runs the function at once, so that a restart picks up what was left.
func (s *Stack) runOnSchedule(ctx context.Context, f topology.Function) {
	ticks := time.Tick(f.Schedule)
	for {
		// The runtime logs a failure, and the next tick is the retry.
		_ = s.invokeScheduled(ctx, f)
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// Sweep runs every scheduled function now, and returns when they have.
func (s *Stack) Sweep(ctx context.Context) error {
	var errs []error
	for _, f := range topology.Functions() {
		if f.Schedule > 0 {
			errs = append(errs, s.invokeScheduled(ctx, f))
		}
	}
	return errors.Join(errs...)
}

func (s *Stack) invokeScheduled(ctx context.Context, f topology.Function) error {
	payload, err := json.Marshal(events.EventBridgeEvent{
		Version: "0", ID: uuid.NewString(), Source: "aws.events", DetailType: "Scheduled Event",
		AccountID: emulator.Account, Region: emulator.Region,
		Time: s.Now().UTC().Truncate(time.Second), Detail: json.RawMessage("{}"),
	})
	if err != nil {
		return err
	}
	_, err = s.runtime.Invoke(ctx, f.Name, payload)
	return err
}

// Idle returns once the queues are empty and no function has run for a moment. That moment covers what cannot be seen:
// an event on its way to a queue, an execution between two steps. It does not wait for a delayed message,
// nor for the state machine's pause before it retries a failed step.
func (s *Stack) Idle(ctx context.Context) error {
	const quietChecks, interval = 5, 20 * time.Millisecond
	before, _ := s.runtime.Activity()
	for quiet := 0; quiet < quietChecks; {
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return ctx.Err()
		}
		empty, err := s.queuesEmpty(ctx)
		if err != nil {
			return err
		}
		started, running := s.runtime.Activity()
		if quiet++; !empty || running || started != before {
			quiet, before = 0, started
		}
	}
	return nil
}

func (s *Stack) queuesEmpty(ctx context.Context) (bool, error) {
	for _, poller := range s.pollers {
		if empty, err := poller.Empty(ctx); !empty {
			return false, err
		}
	}
	return true, nil
}
