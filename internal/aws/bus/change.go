// Package bus carries messages between functions: committed changes over EventBridge, and due work over SQS.
// A message can be lost, repeated or overtaken. The table makes up for the first, and consumers for the rest.
package bus

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/webhook"
)

// Change is one commit, as its consumers see it. It holds no name, address or link.
type Change struct {
	Format      int             `json:"format"`
	DocumentID  string          `json:"document_id"`
	AccountID   string          `json:"account_id"`
	Mode        account.Mode    `json:"mode"`
	Version     int             `json:"version"`
	CommittedAt time.Time       `json:"committed_at"`
	Status      document.Status `json:"status"`
	FailureCode problem.Code    `json:"failure_code,omitempty"`
	Events      []Event         `json:"events"`
	// For names the functions that want this change. The bus's rules match on it.
	For map[string]bool `json:"for"`
}

// Event is one thing that happened. Its ID is that of its audit entry, and so is fixed at the commit.
type Event struct {
	ID       string             `json:"id"`
	Type     document.EventType `json:"type"`
	SignerID string             `json:"signer_id,omitempty"`
}

// interests says which function wants which events.
var interests = map[string][]document.EventType{
	topology.WorkflowWake: {
		document.DocumentSent, document.SignerSigned, document.SignerDeclined, document.SignerExpired,
		document.DocumentArchived, document.DocumentDeleted, document.DocumentCancelled, document.SignerCorrected, document.SignerReopened,
		document.SignerApproved, document.SignerForwarded,
	},
	// An approval is reported as signer.signed.
	topology.Webhook: append(webhook.EventTypes(), document.SignerApproved),
	topology.Mail: {
		document.SignerInvited, document.SignerReminded, document.DocumentCompleted, document.SignerDeclined, document.SignerExpired,
		document.DocumentCancelled, document.CodeRequested, document.LinkRequested, document.SignerForwarded, document.HostCalled,
	},
}

// NewChange describes the commit that brought a document to its present version. reindex says that it changed what the document is found by.
func NewChange(d *document.Document, entries []audit.Entry, reindex bool) Change {
	c := Change{
		Format: format.Change.Current(), DocumentID: d.ID, AccountID: d.AccountID, Mode: d.Mode, Version: d.Version,
		CommittedAt: d.UpdatedAt, Status: d.Status, For: map[string]bool{},
	}
	if d.Failure != nil {
		c.FailureCode = d.Failure.Code
	}
	for _, entry := range entries {
		e := Event{ID: entry.ID, Type: document.EventType(entry.Event), SignerID: entry.SignerID}
		c.Events = append(c.Events, e)
		for function, wanted := range interests {
			if slices.Contains(wanted, e.Type) {
				c.For[function] = true
			}
		}
	}
	if reindex {
		c.For[topology.SearchIndex] = true
	}
	if slices.ContainsFunc(c.Events, func(e Event) bool { return bringsNewPages(d, e.Type) }) {
		c.For[topology.Inspect] = true
	}
	if d.Mode == account.Test {
		delete(c.For, topology.Mail)
	}
	return c
}

// bringsNewPages reports whether somebody is about to see pages that may not be drawn yet.
func bringsNewPages(d *document.Document, event document.EventType) bool {
	if d.IsTemplate() {
		return event == document.DocumentCreated && d.Reuse.Frozen == nil
	}
	return d.Status == document.Pending && (event == document.SignerActivated || event == document.SignerSigned)
}

// Acknowledgers returns the consumers that the outbox waits for. The workflow is not one: a document that needs it
// is due in its own right. Nor is inspection: a page that it has not drawn is drawn when it is asked for.
func (c Change) Acknowledgers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.For)), func(name string) bool {
		return name == topology.WorkflowWake || name == topology.Inspect
	})
}

// Bus is Paraph's event bus.
type Bus struct {
	client *eventbridge.Client
	name   string
}

// New opens a bus.
func New(cfg aws.Config, name string) *Bus {
	return &Bus{client: eventbridge.NewFromConfig(cfg), name: name}
}

// Publish puts a change on the bus, unless nobody wants it.
func (b *Bus) Publish(ctx context.Context, c Change) error {
	if len(c.For) == 0 {
		return nil
	}
	c.Format = format.Change.Current() // one from the outbox may have been upgraded
	detail, err := json.Marshal(c)
	if err != nil {
		return fmt.Errorf("encode a change: %w", err)
	}
	out, err := b.client.PutEvents(ctx, &eventbridge.PutEventsInput{Entries: []types.PutEventsRequestEntry{{
		EventBusName: &b.name, Source: new(topology.EventSource), DetailType: new(topology.ChangeDetailType), Detail: new(string(detail)),
	}}})
	if err != nil {
		return fmt.Errorf("publish a change: %w", err)
	}
	if out.FailedEntryCount > 0 {
		return fmt.Errorf("publish a change: the event was refused: %s", aws.ToString(out.Entries[0].ErrorCode))
	}
	return nil
}
