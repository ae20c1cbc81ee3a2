package dashboard

import (
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/report"
)

type documentDetail struct {
	*document.Document
	Standing
	Back     listLink
	People   []signerRow
	Timeline []report.Step
	// Values is what the signers entered, unless ValuesUnreadable.
	Values           []signerValues
	ValuesUnreadable bool
	// SealCause is set while the seal is failing.
	SealCause lang.Text
	// KeptUntil is zero for a document that stays. MayBeLocked says that the archive can keep it longer.
	KeptUntil   time.Time
	MayBeLocked bool

	HasFile, MayChange, MayEdit, MayCancel, MayArchive, MayDelete bool
}

type signerRow struct {
	*document.Signer
	State     *badge
	MailCause lang.Text
	// Parallel is whether a neighbour is on turn at the same time.
	Parallel bool
	// LastDeadline is zero unless automatic reminders will move the deadline.
	LastDeadline time.Time

	// HostedBy is nil unless the signer of a sent document takes part in person.
	HostedBy *document.Person

	OnTurn, MayRemind, MayCorrect, MayReopen, MayHandOver bool
}

func (q *request) documentDetail() (*documentDetail, error) {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return nil, err
	}
	trial := q.Documents.Try(q.by, d)
	detail := &documentDetail{
		Document: d, Standing: standingOf(d, d.Progress()), Back: q.backLink(d.ID),
		KeptUntil: d.KeptUntil(q.by.Account()), MayBeLocked: d.Seal != nil && d.Mode == account.Live,
		HasFile:    d.Usable() == nil,
		MayChange:  q.by.MayChange(d.Owner),
		MayEdit:    q.by.MayChange(d.Owner) && d.Editable() && d.Usable() == nil,
		MayCancel:  trial.Cancel() == nil,
		MayArchive: trial.Archive() == nil,
		MayDelete:  trial.Delete() == nil,
	}
	if d.SealTrouble != nil {
		detail.SealCause = report.Cause(d.SealTrouble.Cause)
	}
	for i := range d.Signers {
		detail.People = append(detail.People, newSignerRow(d, i, trial, detail.MayChange))
	}
	q.addValues(detail)
	detail.Timeline, err = q.timeline(d)
	return detail, err
}

func newSignerRow(d *document.Document, i int, trial documents.Trial, mayChange bool) signerRow {
	s := &d.Signers[i]
	_, noReminder := trial.Remind(s.ID)
	_, noReopening := trial.Reopen(s.ID)
	_, noHandOver := trial.HandOver(s.ID)
	row := signerRow{
		Signer: s, State: signerState(d, s), OnTurn: slices.Contains(d.OnTurn(), s), Parallel: d.WithPrevious(i) || d.WithPrevious(i+1),
		MayRemind: noReminder == nil, MayReopen: noReopening == nil, MayCorrect: mayChange && d.SendRequested() && d.Correctable(s),
		MayHandOver: noHandOver == nil, HostedBy: d.HostedBy(s),
	}
	if row.OnTurn {
		if last := d.LastDeadline(*s); last.After(s.ExpiresAt) {
			row.LastDeadline = last
		}
	}
	if s.MailTrouble != nil {
		row.MailCause = report.Cause(s.MailTrouble.Cause)
	}
	return row
}

// timeline is the audit trail, newest first, without the entries on single fields, which can be hundreds.
func (q *request) timeline(d *document.Document) ([]report.Step, error) {
	trail, err := q.Documents.AuditTrail(q.ctx, q.by, d)
	if err != nil {
		return nil, err
	}
	var steps []report.Step
	for _, entry := range slices.Backward(trail) {
		if strings.HasPrefix(entry.Event, "field.") {
			continue
		}
		step, err := report.Describe(d, entry, q.site.Language(q.r))
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func showDocument(q *request) error {
	detail, err := q.documentDetail()
	if err != nil {
		return err
	}
	return q.show("document", detail)
}

// refuseOnDocument shows the document as it is now, with why a step was refused.
func (q *request) refuseOnDocument(refusal error) error {
	detail, err := q.documentDetail()
	if err != nil {
		return err
	}
	return q.refuse(refusal, "document", detail)
}
