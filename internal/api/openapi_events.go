package api

import (
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/webhook"
)

// DocumentEventData is the data of an event about a whole document.
type DocumentEventData struct {
	DocumentID string `json:"document_id" format:"uuid" example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	Status     string `json:"status" set:"DocumentStatus" doc:"The document's, at the time of the event." example:"pending"`
}

// FailureEventData is the data of document.failed.
type FailureEventData struct {
	DocumentEventData
	FailureCode string `json:"failure_code" set:"ErrorCode" doc:"The document's failure_detail says more." example:"pdf_unusable"`
}

// SignerEventData is the data of an event about one signer.
type SignerEventData struct {
	DocumentEventData
	SignerID string `json:"signer_id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
}

// SignedEventData is the data of signer.signed.
type SignedEventData struct {
	SignerEventData
	Action string `json:"action,omitempty" set:"SignerAction" doc:"approve for an approver, and otherwise absent."`
}

// PingEventData is the data of webhook.ping.
type PingEventData struct {
	EndpointID string `json:"endpoint_id" format:"uuid" example:"3c2b1a09-8f7e-4d6c-b5a4-930f1e2d3c4b"`
}

// event describes one type of webhook. Its status is the document's in the example.
type event struct {
	name                 document.EventType
	data                 any
	status               document.Status
	summary, description string
}

func events() []event {
	const onRequest = " An endpoint gets this only if its `events` name it."
	return []event{
		{document.DocumentSent, DocumentEventData{}, document.Pending, "A document is sent", "It has turned `pending`."},
		{document.DocumentFailed, FailureEventData{}, document.Failed, "A document cannot be sent", "Its file or one of its fields proved unusable after sending was requested."},
		{document.DocumentCompleted, DocumentEventData{}, document.Signed, "A document is sealed", "Everyone has signed, and the sealed PDF can be downloaded."},
		{document.DocumentCancelled, DocumentEventData{}, document.Cancelled, "A document is cancelled",
			"By the account, or because a public link's visitor did not sign in time." + onRequest},
		{document.SignerActivated, SignerEventData{}, document.Pending, "A signer's turn begins",
			"Reminders, new links, corrections, forwards and reopening do not repeat it."},
		{document.SignerViewed, SignerEventData{}, document.Pending, "A signer opens the document", "The first time, and again after a correction or a forward." + onRequest},
		{document.SignerSigned, SignedEventData{}, document.Pending, "A signer signs or approves", "After the last signer, wait for `document.completed` before you download."},
		{document.SignerForwarded, SignerEventData{}, document.Pending, "A signer hands their turn on", "The signer keeps their id, and has a new address." + onRequest},
		{document.SignerDeclined, SignerEventData{}, document.Declined, "A signer declines", "The document ends, and nobody else is invited."},
		{document.SignerExpired, SignerEventData{}, document.Pending, "A signer's deadline passes", "The document waits until you reopen the signer or cancel it."},
		{webhook.Ping, PingEventData{}, "", "A test of the endpoint", "Sent by `POST /webhooks/{webhook_id}/test`. It cannot be subscribed to."},
	}
}

const (
	eventsTag   = "Events"
	aboutEvents = "What Paraph posts to your webhook endpoints. Check `Svc-Signature`, store the event, answer 2xx, and do the work afterwards.\n\n" +
		"An event can arrive twice, with the same `id`, and out of order. Answer 2xx to a `type` that you do not know. " +
		"The schema `WebhookEvent` is any one of them."
	exampleEventID = "evt_6f1c0a52d3b84e7f9a10c2d4e6f80b13"
)

// describeEvents adds the webhooks. The union of their bodies is the callback of the call that registers an endpoint.
func describeEvents(description *huma.OpenAPI) {
	description.Tags = append(description.Tags, &huma.Tag{Name: eventsTag, Description: aboutEvents})
	answers := map[string]*huma.Response{}
	for _, answer := range eventAnswers() {
		description.Components.Responses[answer.name] = &huma.Response{Description: answer.meaning}
		answers[answer.statuses] = &huma.Response{Ref: responsesPath + answer.name}
	}
	description.Webhooks = map[string]*huma.PathItem{}
	schemas := description.Components.Schemas
	union := &huma.Schema{
		Description:   "The body of any webhook. Its `type` says which.",
		Discriminator: &huma.Discriminator{PropertyName: "type", Mapping: map[string]string{}},
	}
	for _, e := range events() {
		schemas.Map()[e.schemaName()] = e.envelope(schemas)
		body := schemaRef(e.schemaName())
		union.OneOf, union.Discriminator.Mapping[string(e.name)] = append(union.OneOf, body), body.Ref
		content := jsonContent(schemas, body, false)
		if e.status != "" {
			content[jsonType].Example.(map[string]any)["data"].(map[string]any)["status"] = e.status
		}
		description.Webhooks[string(e.name)] = &huma.PathItem{Post: &huma.Operation{
			OperationID: "on-" + strings.ReplaceAll(string(e.name), ".", "-"), Tags: []string{eventsTag}, Summary: e.summary, Description: e.description,
			Security: noKey(), Parameters: eventHeaders(), RequestBody: &huma.RequestBody{Required: true, Content: content}, Responses: answers,
		}}
	}
	schemas.Map()["WebhookEvent"] = union
	description.Paths["/webhooks"].Post.Callbacks = map[string]map[string]*huma.PathItem{"event": {"{$request.body#/url}": {Post: &huma.Operation{
		OperationID: "on-event", Summary: "Any event", Description: "One request for each event that the endpoint has asked for.",
		Security: noKey(), Parameters: eventHeaders(), Responses: answers,
		RequestBody: &huma.RequestBody{Required: true, Content: jsonContent(schemas, schemaRef("WebhookEvent"), false)},
	}}}}
}

// schemaName is SignerSignedEvent for signer.signed.
func (e event) schemaName() string {
	words := each(strings.Split(string(e.name), "."), func(word string) string { return strings.ToUpper(word[:1]) + word[1:] })
	return strings.Join(words, "") + "Event"
}

func (e event) envelope(schemas huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeObject, Description: e.summary + ".", Required: []string{"id", "type", "created_at", "livemode", "data"},
		Properties: map[string]*huma.Schema{
			"id":         {Type: huma.TypeString, Description: "The same in every attempt: skip one that you have seen.", Examples: []any{exampleEventID}},
			"type":       {Type: huma.TypeString, Const: string(e.name), Examples: []any{string(e.name)}},
			"created_at": {Type: huma.TypeString, Format: "date-time", Examples: []any{"2026-03-02T09:00:00.123456+00:00"}},
			"livemode":   {Type: huma.TypeBoolean, Description: "False for a test document.", Examples: []any{true}},
			"data":       schemas.Schema(reflect.TypeOf(e.data), true, ""),
		},
	}
}

func eventHeaders() []*huma.Param {
	return []*huma.Param{
		{
			Name: "Svc-Signature", In: "header", Required: true, Schema: &huma.Schema{Type: huma.TypeString, Pattern: "^t=[0-9]+(,v1=[0-9a-f]{64})+$"},
			Description: "`t` is the time of this attempt, in seconds since 1970. `v1` is the HMAC-SHA256 of `<t>.<body>` in lower-case hex, " +
				"with the endpoint's whole secret as the key. Take the body's bytes as they arrived, compare with every `v1` in constant time, " +
				"and refuse a `t` that is more than 5 minutes from your clock.",
			Example: "t=1772442001,v1=b83a0e6f25d97c41a0f3e8b6d2c59174e6a8d03f5b1c72e9f4d6a0b83c5e1f70",
		},
		{Name: "Svc-Event-Id", In: "header", Required: true, Schema: anyString(), Description: "The body's `id`. It is not signed.", Example: exampleEventID},
		{Name: "Svc-Event-Type", In: "header", Required: true, Schema: schemaRef("EventType"), Description: "The body's `type`. It is not signed."},
	}
}

// eventAnswer is what Paraph makes of a receiver's status.
type eventAnswer struct{ statuses, name, meaning string }

func eventAnswers() []eventAnswer {
	return []eventAnswer{
		{"2XX", "EventDelivered", "Delivered, if it comes within 15 seconds. The body is ignored."},
		{"3XX", "EventRedirected", "The delivery has failed. Redirects are not followed."},
		{"4XX", "EventRefused", "The delivery has failed, but 408 and 429 are tried again. Three failed deliveries in a row disable the endpoint."},
		{"5XX", "EventRetried", "Tried again, as is no answer: eight attempts in about 24 hours."},
	}
}
