package webhook

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// Ping is the event that the test route sends. Nobody can subscribe to it.
const Ping document.EventType = "webhook.ping"

// EventTypes returns the events that an endpoint can subscribe to.
func EventTypes() []document.EventType {
	return append(defaultEvents(), document.DocumentCancelled, document.SignerViewed, document.SignerForwarded)
}

// defaultEvents are for an endpoint that names none. The list never grows, so no receiver meets a type that it was not written for.
func defaultEvents() []document.EventType {
	return []document.EventType{
		document.DocumentSent, document.DocumentFailed, document.SignerActivated, document.SignerSigned,
		document.SignerDeclined, document.SignerExpired, document.DocumentCompleted,
	}
}

// Event is what a delivery reports. It holds ids and statuses only.
type Event struct {
	ID        string
	Type      document.EventType
	CreatedAt time.Time
	Live      bool
	Data      Data
	// Position orders the events of one commit, which share their time.
	Position int
}

// Data is the envelope's data member.
type Data struct {
	DocumentID  string          `json:"document_id,omitempty"`
	Status      document.Status `json:"status,omitempty"`
	SignerID    string          `json:"signer_id,omitempty"`
	Action      document.Action `json:"action,omitempty"`
	FailureCode problem.Code    `json:"failure_code,omitempty"`
	EndpointID  string          `json:"endpoint_id,omitempty"`
}

// EventID returns the id of the event that reports an audit entry.
func EventID(entryID string) string { return "evt_" + strings.ReplaceAll(entryID, "-", "") }

// NewPing makes a test event for an endpoint.
func NewPing(e *Endpoint, now time.Time) Event {
	return Event{ID: EventID(uuid.NewString()), Type: Ping, CreatedAt: now, Live: true, Data: Data{EndpointID: e.ID}}
}

// AsReported makes an approval a signer.signed, with an action: receivers wait for that event before they go on to the next signer.
func (e Event) AsReported() Event {
	if e.Type == document.SignerApproved {
		e.Type, e.Data.Action = document.SignerSigned, document.ToApprove
	}
	return e
}

// Body returns the envelope, with only those members of Data that belong to the event's type.
func (e Event) Body() string {
	if !strings.HasPrefix(string(e.Type), "signer.") {
		e.Data.SignerID = ""
	}
	if e.Type != document.DocumentFailed {
		e.Data.FailureCode = ""
	}
	body, err := json.Marshal(struct {
		ID        string             `json:"id"`
		Type      document.EventType `json:"type"`
		CreatedAt string             `json:"created_at"`
		Livemode  bool               `json:"livemode"`
		Data      Data               `json:"data"`
	}{e.ID, e.Type, e.CreatedAt.UTC().Format(audit.TimeLayout), e.Live, e.Data})
	if err != nil {
		panic(err) // an envelope holds only strings and a boolean
	}
	return string(body)
}
