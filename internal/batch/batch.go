// Package batch holds the rules of a batch: many documents from one template, sent one row after another.
// It knows nothing of AWS and has no clock.
package batch

import (
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// MaxRows is the most that one batch can have.
	MaxRows = 5000
	// MaxPreparing is how many of a batch's documents may be converted and inspected at a time.
	MaxPreparing = 2
	// MaxHoldDays is how long a batch waits for room. Whoever sent it would not expect an invitation to go out later.
	MaxHoldDays = 3

	// storingTime outlasts the request that stores the rows.
	storingTime = 5 * time.Minute
)

// ErrNotFound is also the answer for another account's batch, and for one of the other mode.
var ErrNotFound = problem.New(problem.NotFound, "batch.not_found")

// Status is where a batch stands.
type Status string

// The statuses.
const (
	// Storing is a batch whose request has not succeeded. Nobody sees it.
	Storing   Status = "storing"
	Sending   Status = "sending"
	Held      Status = "held"
	Completed Status = "completed"
	Stopped   Status = "stopped"
)

// Batch is how far the sending has come. It holds nothing of a signer. Its JSON form is a stored format.
type Batch struct {
	ID string `json:"id"`
	document.Owner
	TemplateID   string `json:"template_id"`
	TemplateName string `json:"template_name"`
	// Actor stands in the audit trail of each document.
	Actor     audit.Actor `json:"actor,omitzero"`
	Status    Status      `json:"status"`
	CreatedAt time.Time   `json:"created_at"`

	Total int `json:"total"`
	// Next is the index of the first row that is still queued.
	Next int `json:"next"`
	// Failures counts the rows before Next that have failed.
	Failures int `json:"failures,omitempty"`
	// Preparing has the indexes of the rows whose documents are made and not yet sent.
	Preparing []int `json:"preparing,omitempty"`
	// Reason is why the batch is held. Once it has ended, it is why the rows from Next on were not sent.
	Reason    *document.Failure `json:"reason,omitempty"`
	HeldSince time.Time         `json:"held_since,omitzero"`

	// Parts is how many items the rows were stored in, and Part the one that holds the row at Next.
	Parts int `json:"parts"`
	Part  int `json:"part,omitempty"`
	// DueAt is when the batch next needs a turn. It is zero once the rows and the copy of the template are removed.
	DueAt   time.Time `json:"due_at,omitzero"`
	Version int       `json:"-"`
}

// New makes a batch that is removed again unless Start follows.
func New(owner document.Owner, by audit.Actor, templateID, templateName string, total int, now time.Time) *Batch {
	return &Batch{
		ID: uuid.NewString(), Owner: owner, Actor: by, TemplateID: templateID, TemplateName: templateName,
		Status: Storing, CreatedAt: now, Total: total, DueAt: now.Add(storingTime),
	}
}

// Start is for a batch whose rows are all stored.
func (b *Batch) Start(now time.Time) { b.Status, b.DueAt = Sending, now }

// DocumentID follows from the row's place, so no repeat can make a second document of it.
func (b *Batch) DocumentID(index int) string { return b.derivedID(strconv.Itoa(index)) }

// FrozenID is the id of the batch's own copy of its template.
func (b *Batch) FrozenID() string { return b.derivedID("template") }

func (b *Batch) derivedID(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(b.ID+"/"+name)).String()
}

// Gone reports whether nobody is to see the batch.
func (b *Batch) Gone(time.Time) bool { return b.Status == Storing }

// Running reports whether the batch has not ended.
func (b *Batch) Running() bool { return b.Status == Sending || b.Status == Held }

// Queued counts the rows that are still to get a document.
func (b *Batch) Queued() int {
	if b.Status != Held && b.Reason != nil {
		return 0
	}
	return b.Total - b.Next
}

// Sent counts the rows whose documents have gone to their signers.
func (b *Batch) Sent() int { return b.Next - b.Failures - len(b.Preparing) }

// Failed counts the rows that will not be sent, whether for a fault or a stop.
func (b *Batch) Failed() int { return b.Total - b.Queued() - len(b.Preparing) - b.Sent() }

// Made notes that the next row has its document, which may have to be prepared before it is sent.
func (b *Batch) Made(preparing bool) {
	if preparing {
		b.Preparing = append(slices.Clip(b.Preparing), b.Next)
	}
	b.advance()
}

// Refused notes that the next row gets no document.
func (b *Batch) Refused() {
	b.Failures++
	b.advance()
}

func (b *Batch) advance() {
	b.Next++
	b.Status, b.Reason, b.HeldSince = Sending, nil, time.Time{}
	b.settle()
}

// Prepared notes that a row's document is sent, or has failed.
func (b *Batch) Prepared(index int, failed bool) {
	b.Preparing = slices.DeleteFunc(slices.Clone(b.Preparing), func(i int) bool { return i == index })
	if failed {
		b.Failures++
	}
	b.settle()
}

func (b *Batch) settle() {
	if b.Running() && b.Queued() == 0 && len(b.Preparing) == 0 {
		b.Status = Completed
	}
}

// Hold has the batch wait for room under a limit. One that has waited too long is abandoned.
func (b *Batch) Hold(why document.Failure, now time.Time) {
	if b.HeldSince.IsZero() {
		b.HeldSince = now
	}
	b.Status, b.Reason = Held, &why
	if !now.Before(b.HeldSince.AddDate(0, 0, MaxHoldDays)) {
		b.Abandon(document.Failure{Code: why.Code, Detail: lang.T("batch.held_too_long").With(MaxHoldDays, why.Detail)})
	}
}

// Abandon fails all rows that are still queued.
func (b *Batch) Abandon(why document.Failure) {
	b.Status, b.Reason, b.HeldSince = Sending, &why, time.Time{}
	b.settle()
}

// Stop leaves the queued rows unsent, and reports whether there were any.
func (b *Batch) Stop(now time.Time) bool {
	if b.Queued() == 0 {
		return false
	}
	b.Status, b.HeldSince, b.DueAt = Stopped, time.Time{}, now
	b.Reason = &document.Failure{Code: problem.Conflict, Detail: lang.T("batch.stopped")}
	return true
}

// Cleared notes that the rows and the copy of the template are removed, which leaves nothing to do.
func (b *Batch) Cleared() { b.DueAt, b.Actor = time.Time{}, audit.Actor{} }
