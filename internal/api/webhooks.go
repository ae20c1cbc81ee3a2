package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/webhook"
)

// WebhookCreateIn registers an endpoint.
type WebhookCreateIn struct {
	URL    string               `json:"url" doc:"An https URL whose host resolves to public addresses only." example:"https://app.example.com/webhooks"`
	Events []document.EventType `json:"events,omitempty" minItems:"1" enum:"document.sent,document.failed,signer.activated,signer.signed,signer.declined,signer.expired,document.completed,document.cancelled,signer.viewed,signer.forwarded" set:"SubscribableEventType" doc:"If absent, all but document.cancelled, signer.viewed and signer.forwarded." example:"[\"document.completed\"]"`
}

// WebhookUpdateIn changes an endpoint. What is absent stays as it is.
type WebhookUpdateIn struct {
	URL     *string              `json:"url,omitempty" doc:"Pending retries go here too."`
	Events  []document.EventType `json:"events,omitempty" minItems:"1" enum:"document.sent,document.failed,signer.activated,signer.signed,signer.declined,signer.expired,document.completed,document.cancelled,signer.viewed,signer.forwarded" set:"SubscribableEventType" example:"[\"document.completed\"]"`
	Enabled *bool                `json:"enabled,omitempty" doc:"true reactivates the endpoint and resets its count of failures." example:"true"`
}

// WebhookOut is an endpoint, without its secret.
type WebhookOut struct {
	ID                  string               `json:"id" format:"uuid" example:"3c2b1a09-8f7e-4d6c-b5a4-930f1e2d3c4b"`
	URL                 string               `json:"url" example:"https://app.example.com/webhooks"`
	Events              []document.EventType `json:"events" nullable:"false" set:"SubscribableEventType" example:"[\"document.completed\"]"`
	Enabled             bool                 `json:"enabled" example:"true"`
	ConsecutiveFailures int                  `json:"consecutive_failures" doc:"Deliveries in a row that failed for good. The third disables the endpoint." example:"0"`
	CreatedAt           string               `json:"created_at" format:"date-time" example:"2026-03-01T08:00:00.000000+00:00"`
}

// WebhookSecretOut is an endpoint with its new secret.
type WebhookSecretOut struct {
	WebhookOut
	Secret string `json:"secret" doc:"The key of the signatures. It cannot be read again." example:"svc_whsec_..."`
}

// DeliveryOut is one event's way to one endpoint.
type DeliveryOut struct {
	ID             string       `json:"id" format:"uuid" example:"7a6b5c4d-3e2f-5a1b-8c9d-0e1f2a3b4c5d"`
	EventID        string       `json:"event_id" example:"evt_5f0c8e1b2a3d4c6e9b7a1d2c3e4f5a6b"`
	EventType      string       `json:"event_type" set:"EventType" example:"document.completed"`
	Status         string       `json:"status" set:"DeliveryStatus" example:"pending"`
	Attempts       int          `json:"attempts" doc:"How many were made." example:"1"`
	LastStatusCode *int         `json:"last_status_code" doc:"null if the last attempt got no answer." example:"503"`
	LastError      *string      `json:"last_error" doc:"Why the event has not arrived, in English." example:"The endpoint answered with status 503."`
	NextAttemptAt  *string      `json:"next_attempt_at" format:"date-time" example:"2026-03-01T09:01:00.120000+00:00"`
	CreatedAt      string       `json:"created_at" format:"date-time" doc:"The event's time." example:"2026-03-01T09:00:00.000000+00:00"`
	AttemptLog     []AttemptOut `json:"attempt_log" nullable:"false" doc:"Oldest first. The latest 50 at most."`
}

// AttemptOut is one POST to an endpoint.
type AttemptOut struct {
	AttemptedAt string  `json:"attempted_at" format:"date-time" example:"2026-03-01T09:00:00.000000+00:00"`
	StatusCode  *int    `json:"status_code" example:"503"`
	DurationMS  int64   `json:"duration_ms" doc:"In milliseconds." example:"120"`
	Cause       *string `json:"cause" doc:"null after a 2xx." set:"AttemptFailure" example:"status"`
	Error       *string `json:"error" example:"The endpoint answered with status 503."`
}

func webhookOperations() []operation {
	return []operation{
		define(about{
			name: "create-webhook", summary: "Register an endpoint", needs: access.ManageWebhooks, statuses: []int{http.StatusCreated},
			description: "An account can have three. Each gets live and test events from now on. Keep the `secret`.",
			refusals:    []problem.Code{problem.Conflict, problem.WebhookURLRejected},
		}, createWebhook, as(webhookSecretOut)),
		define(about{
			name: "list-webhooks", summary: "List endpoints", needs: access.ManageWebhooks, statuses: []int{http.StatusOK},
			description: "Oldest first, without their secrets.",
		}, listWebhooks, as(func(all webhook.Endpoints) []WebhookOut { return each(all, webhookOut) })),
		define(about{
			name: "get-webhook", summary: "Read an endpoint", needs: access.ManageWebhooks, statuses: []int{http.StatusOK},
			description: "Without its secret.",
		}, getWebhook, as(webhookOut)),
		define(about{
			name: "update-webhook", summary: "Change or reactivate an endpoint", needs: access.ManageWebhooks, statuses: []int{http.StatusOK},
			description: "A disabled endpoint gets no new deliveries, and a retry that falls due meanwhile ends as failed.",
			refusals:    []problem.Code{problem.WebhookURLRejected},
		}, updateWebhook, as(webhookOut)),
		define(about{
			name: "delete-webhook", summary: "Delete an endpoint", needs: access.ManageWebhooks, statuses: []int{http.StatusNoContent},
			description: "Its pending retries and its log go with it.",
		}, deleteWebhook, noContent),
		define(about{
			name: "rotate-webhook-secret", summary: "Replace an endpoint's secret", needs: access.ManageWebhooks, statuses: []int{http.StatusOK},
			description: "The new secret signs every attempt from now on, retries included.",
		}, rotateWebhookSecret, as(webhookSecretOut)),
		define(about{
			name: "test-webhook", summary: "Send a ping", needs: access.ManageWebhooks, statuses: []int{http.StatusAccepted},
			description: "Sends `webhook.ping`, even to a disabled endpoint. Its result counts neither for nor against the endpoint.",
		}, testWebhook, as(deliveryOut)),
		define(about{
			name: "list-deliveries", summary: "Read an endpoint's delivery log", needs: access.ManageWebhooks, statuses: []int{http.StatusOK},
			description: "The last 30 days, newest first, and complete unless `limit` is given. The log can lag a moment behind.",
			headers:     pageHeaders, query: pageQuery(),
		}, listDeliveries, showPage(func(_ *call, d *endpoints.Delivery) DeliveryOut { return deliveryOut(d) })),
		define(about{
			name: "retry-delivery", summary: "Try a delivery again now", needs: access.ManageWebhooks, statuses: []int{http.StatusAccepted},
			description: "One extra attempt at a failed or pending delivery, to an enabled endpoint. " +
				"If it fails, the schedule and the endpoint's count of failures stay as they were.",
			refusals: []problem.Code{problem.Conflict},
		}, retryDelivery, as(deliveryOut)),
	}
}

func (c *call) webhookID() string { return c.ids["webhook_id"] }

func createWebhook(c *call, in WebhookCreateIn) (*webhook.Endpoint, error) {
	return c.Endpoints.Create(c.ctx, c.by, in.URL, in.Events)
}

func listWebhooks(c *call, _ nothing) (webhook.Endpoints, error) {
	return c.Endpoints.List(c.ctx, c.by)
}

func getWebhook(c *call, _ nothing) (*webhook.Endpoint, error) {
	return c.Endpoints.Get(c.ctx, c.by, c.webhookID())
}

func updateWebhook(c *call, in WebhookUpdateIn) (*webhook.Endpoint, error) {
	return c.Endpoints.Update(c.ctx, c.by, c.webhookID(), endpoints.Changes(in))
}

func deleteWebhook(c *call, _ nothing) (*webhook.Endpoint, error) {
	return c.Endpoints.Delete(c.ctx, c.by, c.webhookID())
}

func rotateWebhookSecret(c *call, _ nothing) (*webhook.Endpoint, error) {
	return c.Endpoints.RotateSecret(c.ctx, c.by, c.webhookID())
}

func testWebhook(c *call, _ nothing) (*endpoints.Delivery, error) {
	return c.Endpoints.Ping(c.ctx, c.by, c.webhookID())
}

func listDeliveries(c *call, _ nothing) (*page[*endpoints.Delivery], error) {
	return readPage(c, "/webhooks/"+c.webhookID()+"/deliveries", (*endpoints.Delivery).Cursor,
		func(cursor string, limit int) ([]*endpoints.Delivery, error) {
			_, log, err := c.Endpoints.Deliveries(c.ctx, c.by, c.webhookID(), cursor, limit)
			return log, err
		})
}

func retryDelivery(c *call, _ nothing) (*endpoints.Delivery, error) {
	return c.Endpoints.Retry(c.ctx, c.by, c.webhookID(), c.ids["delivery_id"])
}

func webhookOut(e *webhook.Endpoint) WebhookOut {
	return WebhookOut{ID: e.ID, URL: e.URL, Events: e.Events, Enabled: e.Enabled, ConsecutiveFailures: e.Failures, CreatedAt: timestamp(e.CreatedAt)}
}

func webhookSecretOut(e *webhook.Endpoint) WebhookSecretOut {
	return WebhookSecretOut{webhookOut(e), e.Secret}
}

func deliveryOut(d *endpoints.Delivery) DeliveryOut {
	return DeliveryOut{
		ID: d.ID, EventID: d.EventID, EventType: string(d.EventType), Status: string(d.Status()), Attempts: d.Attempts,
		LastStatusCode: orNull(d.LastAttempt().StatusCode), LastError: orNull(orZero(d.LastFailure()).Detail.In(lang.English)),
		NextAttemptAt: orNull(timestamp(d.NextAttemptAt())), CreatedAt: timestamp(d.CreatedAt), AttemptLog: each(d.History, attemptOut),
	}
}

func attemptOut(a webhook.Attempt) AttemptOut {
	failure := orZero(a.Failure)
	return AttemptOut{
		AttemptedAt: timestamp(a.At), StatusCode: orNull(a.StatusCode), DurationMS: a.Duration.Milliseconds(),
		Cause: orNull(failure.Cause), Error: orNull(failure.Detail.In(lang.English)),
	}
}
