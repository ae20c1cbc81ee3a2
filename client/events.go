package client

import "time"

// EventType names what happened. The service may add others.
type EventType string

// The event types. An endpoint can subscribe to all but EventPing, which only [Client.PingWebhook] sends.
// It gets EventDocumentCancelled, EventSignerViewed and EventSignerForwarded only if it names them.
const (
	EventDocumentSent      EventType = "document.sent"
	EventDocumentFailed    EventType = "document.failed"
	EventDocumentCompleted EventType = "document.completed"
	EventDocumentCancelled EventType = "document.cancelled"
	EventSignerActivated   EventType = "signer.activated"
	EventSignerViewed      EventType = "signer.viewed"
	EventSignerSigned      EventType = "signer.signed"
	EventSignerDeclined    EventType = "signer.declined"
	EventSignerExpired     EventType = "signer.expired"
	EventSignerForwarded   EventType = "signer.forwarded"
	EventPing              EventType = "webhook.ping"
)

// Event is the body of a webhook delivery. It can arrive more than once, always with the same ID, and out of order.
type Event struct {
	ID        string    `json:"id"`
	Type      EventType `json:"type"`
	CreatedAt time.Time `json:"created_at"`
	// Livemode is false for a test document.
	Livemode bool      `json:"livemode"`
	Data     EventData `json:"data"`
}

// EventData says what an event is about. A member that does not apply is empty.
type EventData struct {
	DocumentID string `json:"document_id,omitempty"`
	// Status is the document's at the time of the event. [Client.Document] has the current one.
	Status Status `json:"status,omitempty"`
	// SignerID is set in a signer's events.
	SignerID string `json:"signer_id,omitempty"`
	// Action is [ActionApprove] in the [EventSignerSigned] of an approver.
	Action Action `json:"action,omitempty"`
	// FailureCode is set in [EventDocumentFailed].
	FailureCode Code `json:"failure_code,omitempty"`
	// EndpointID is all that [EventPing] has.
	EndpointID string `json:"endpoint_id,omitempty"`
}
