// Package deliver turns changes into webhook deliveries, and attempts them.
package deliver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/remote/post"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
	"github.com/paraph/paraph/internal/webhook"
)

// clockSlack is how early a nudge can come and still be waited out. An earlier one is left to the sweeper.
const clockSlack = 2 * time.Second

// Deps is what deliveries need.
type Deps struct {
	Store   *store.Store
	Keyring *keyring.Keyring
	Poster  *post.Poster
	// Queues is asked for only when an endpoint is disabled, to hurry the mail that says so.
	Queues func() *bus.Queues
	Now    func() time.Time
	// Prefix stands for the service in headers.
	Prefix string
}

// worker never feeds its own queue. Every retry starts from the sweeper, so Lambda sees no recursion to stop.
type worker struct{ Deps }

// Handler handles the changes and nudges on the webhook queue.
func Handler(deps Deps) lambda.Handler {
	w := worker{deps}
	return queue.Handlers{Change: w.onChange, Nudge: w.onNudge}.Handler()
}

// onChange stores the deliveries before it acknowledges the change. From then on the table answers for them.
func (w worker) onChange(ctx context.Context, c bus.Change) error {
	deliveries, err := w.deliveriesOf(ctx, c)
	if err != nil {
		return fmt.Errorf("finding the endpoints for a change: %w", err)
	}
	for _, d := range deliveries {
		err := w.Store.SaveDelivery(ctx, store.System, &store.Delivery{Delivery: *d})
		if err != nil && !errors.Is(err, store.ErrConflict) {
			return fmt.Errorf("storing delivery %s: %w", d.ID, err)
		}
	}
	err = w.Store.Acknowledge(ctx, c, topology.Webhook)
	var attempts errgroup.Group
	for _, d := range deliveries {
		attempts.Go(func() error { return w.onNudge(ctx, d.ID) })
	}
	return errors.Join(err, attempts.Wait())
}

func (w worker) deliveriesOf(ctx context.Context, c bus.Change) ([]*webhook.Delivery, error) {
	endpoints, err := w.Store.Endpoints(ctx, c.AccountID)
	if err != nil || len(endpoints) == 0 {
		return nil, err
	}
	owner, err := w.Store.Account(ctx, c.AccountID)
	if err != nil || owner.Plan != account.Paid {
		return nil, err
	}
	now := w.Now()
	var deliveries []*webhook.Delivery
	for i, happened := range c.Events {
		event := webhook.Event{
			ID: webhook.EventID(happened.ID), Type: happened.Type, CreatedAt: c.CommittedAt, Position: i, Live: c.Mode == account.Live,
			Data: webhook.Data{DocumentID: c.DocumentID, Status: c.Status, SignerID: happened.SignerID, FailureCode: c.FailureCode},
		}.AsReported()
		for _, e := range endpoints {
			if e.Wants(event) {
				deliveries = append(deliveries, webhook.NewDelivery(e, event, now))
			}
		}
	}
	if len(deliveries) == 0 {
		return nil, nil
	}
	// A change that waited in the queue must not put back what an erasure has removed.
	if erased, err := w.Store.WasErased(ctx, c.DocumentID); erased || err != nil {
		return nil, err
	}
	return deliveries, nil
}

func (w worker) onNudge(ctx context.Context, id string) error {
	d, err := w.Store.Delivery(ctx, id)
	if errors.Is(err, webhook.ErrNoDelivery) {
		return nil
	}
	if err != nil || d.Due().IsZero() {
		return err
	}
	early := d.Due().Sub(w.Now())
	if early > clockSlack {
		return nil
	}
	time.Sleep(early)
	// A conflict means that another function has taken the attempt.
	if err := w.attempt(ctx, d); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// attempt reads the endpoint as it is now, so a new URL or secret holds for retries too.
func (w worker) attempt(ctx context.Context, d *store.Delivery) error {
	owner, err := w.Store.Account(ctx, d.AccountID)
	if err != nil {
		return fmt.Errorf("reading the account of delivery %s: %w", d.ID, err)
	}
	e, err := w.Store.Endpoint(ctx, d.AccountID, d.EndpointID)
	if err != nil && !errors.Is(err, webhook.ErrNoEndpoint) {
		return fmt.Errorf("reading endpoint %s: %w", d.EndpointID, err)
	}
	if why := d.Obstacle(owner, e); why != nil {
		d.End(why)
		return w.Store.SaveDelivery(ctx, store.System, d)
	}
	secret, err := w.Keyring.Decrypt(ctx, e.EncryptedSecret, e.SecretLabel())
	if err != nil {
		return fmt.Errorf("decrypting the secret of endpoint %s: %w", d.EndpointID, err)
	}
	now := w.Now()
	d.Claim(now)
	if err := w.Store.SaveDelivery(ctx, store.System, d); err != nil {
		return fmt.Errorf("claiming an attempt at delivery %s: %w", d.ID, err)
	}
	return w.record(ctx, d, now, w.Poster.Post(ctx, post.Message{
		URL: e.URL, Secret: string(secret), Prefix: w.Prefix,
		EventID: d.EventID, EventType: string(d.EventType), Body: []byte(d.Body),
	}))
}

func (w worker) record(ctx context.Context, d *store.Delivery, startedAt time.Time, result post.Result) error {
	attempt := webhook.Attempt{At: startedAt, Duration: result.Duration.Truncate(time.Millisecond), StatusCode: result.StatusCode}
	if result.Outcome() != post.Delivered {
		attempt.Failure = &webhook.Failure{Cause: string(result.Cause), Detail: result.Detail}
		slog.InfoContext(ctx, "a webhook attempt failed", "delivery_id", d.ID, "cause", result.Cause, "status", result.StatusCode)
		telemetry.Count(ctx, topology.WebhookFailures)
	}
	notice, err := w.Store.RecordAttempt(ctx, d, attempt, result.Outcome() == post.Retry)
	if err == nil && notice != nil {
		slog.WarnContext(ctx, "a webhook endpoint was disabled", "account_id", d.AccountID, "endpoint_id", d.EndpointID)
		w.Queues().Hurry(ctx, topology.Mail, notice.ID)
	}
	return err
}
