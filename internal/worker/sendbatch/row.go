package sendbatch

import (
	"context"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// mailShare is the part of the mail service's rate that batches may use.
	mailShare = 0.5
	// longestWait for a row's moment keeps a turn within its function's time.
	longestWait = 5 * time.Second
	// holdTime has a held batch looked at by each sweep.
	holdTime = 30 * time.Second
)

var errSenderLeft = problem.New(problem.NotFound, "batch.sender_left")

var erased = document.Failure{Code: problem.NotFound, Detail: lang.T("batch.row_erased")}

// caller is whoever started the batch, with the account as it is now.
func (t *turn) caller(ctx context.Context) (access.Caller, error) {
	a, err := t.Store.Account(ctx, t.batch.AccountID)
	if errors.Is(err, store.ErrNotFound) {
		return access.Caller{}, batch.ErrNotFound
	}
	return access.Resumed(a, t.batch.Owner, t.batch.Actor), err
}

// sendNext sends or fails the next row, or else holds or abandons the batch for what would refuse any row.
func (t *turn) sendNext(ctx context.Context) error {
	err := t.open(ctx)
	if err == nil {
		err = t.sendRow(ctx)
	}
	refusal, isRefusal := errors.AsType[*problem.Error](err)
	if !isRefusal || errors.Is(err, batch.ErrNotFound) {
		return err
	}
	b, cause := t.batch, document.Failure{Code: refusal.Code, Detail: refusal.Message()}
	switch refusal.Code {
	case problem.QuotaExceeded: // waiting would take until next month
		b.Abandon(document.Failure{Code: refusal.Code, Detail: lang.T("batch.quota_used_up")})
	case problem.NotFound:
		b.Abandon(cause)
	default:
		b.Hold(cause, t.Now())
	}
	if b.Status == batch.Held {
		return t.end(ctx, t.Now().Add(holdTime))
	}
	return t.Store.SaveBatch(ctx, b)
}

// open reads the batch's template at the turn's first row. It reads the account for each, so that one which is being erased gains no document.
func (t *turn) open(ctx context.Context) error {
	by, err := t.caller(ctx)
	if err == nil {
		err = t.checkSender(ctx, by.Account())
	}
	if err != nil || t.sender != nil {
		return err
	}
	sender, err := t.Templates.OpenFrozen(ctx, by, t.batch.FrozenID())
	if err != nil {
		return err
	}
	if t.batch.Status == batch.Held { // a look at the counters saves copying files for a commit that would be refused
		err := t.Store.CheckRoom(ctx, by.Account(), t.batch.Owner, 1)
		if held := t.batch.Reason; problem.Is(err, held.Code) {
			return &problem.Error{Code: held.Code, Detail: held.Detail}
		}
	}
	t.sender = sender
	return nil
}

// checkSender ends a batch whose member may no longer send, since each document would ask in their name.
func (t *turn) checkSender(ctx context.Context, a *account.Account) error {
	if t.batch.ViaAPI {
		return nil
	}
	m, err := t.Store.Member(ctx, a, t.batch.SenderID())
	if errors.Is(err, store.ErrNotFound) || err == nil && (m.Invited || !access.AsMember(a, m, access.Origin{}).May(access.WriteAndSend)) {
		return errSenderLeft
	}
	return err
}

func (t *turn) sendRow(ctx context.Context) error {
	part, err := t.Store.NextPart(ctx, t.batch)
	if err != nil {
		return err
	}
	row := part.Rows[0]
	if row.Use == nil {
		return t.failRow(ctx, part, erased)
	}
	checked, err := t.sender.Check(*row.Use)
	if refusal, isRefusal := errors.AsType[*problem.Error](err); isRefusal { // a release can have changed the rules
		return t.failRow(ctx, part, document.Failure{Code: refusal.Code, Detail: refusal.Message()})
	}
	if err != nil {
		return err
	}
	if ready, err := t.pace(ctx, checked); !ready {
		return err
	}
	next := *t.batch
	taken := t.Store.TakeRow(&next, part)
	next.Made(checked.Preparing())
	d, err := t.sender.Send(ctx, *row.Use, templates.Order{DocumentID: row.DocumentID, Writes: []store.Write{t.Store.BatchWrite(&next), taken}})
	if err != nil {
		return err
	}
	if d.Deletion != nil { // the id was erased before it had a document, so nothing was written
		return t.failRow(ctx, part, erased)
	}
	t.batch = &next
	return nil
}

func (t *turn) failRow(ctx context.Context, part *store.Part, cause document.Failure) error {
	b := t.batch
	taken, failure := t.Store.TakeRow(b, part), t.Store.FailureWrite(b, batch.Failure{Index: b.Next, Cause: cause})
	b.Refused()
	return t.Store.SaveBatch(ctx, b, taken, failure)
}

// pace waits until the document's first invitations fit into the rate that all batches share, and reports whether they do now.
func (t *turn) pace(ctx context.Context, d *document.Document) (ready bool, _ error) {
	mails := len(d.OnTurn())
	if d.Preparing() { // nobody has the turn yet
		mails = len(d.Signers)
	}
	span := time.Duration(float64(mails) / (t.MailRate * mailShare) * float64(time.Second))
	wait, err := t.Store.Pace(ctx, span, longestWait)
	if err != nil {
		return false, err
	}
	pause(ctx, min(wait, longestWait))
	return wait <= longestWait, nil
}
