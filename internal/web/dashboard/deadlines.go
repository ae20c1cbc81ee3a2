package dashboard

import (
	"errors"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

// deadlineForm is a page before a step that moves a signer's deadline.
type deadlineForm struct {
	Document *document.Document
	Signer   *document.Signer
	Path     string
	Mails    bool
	// Deadline is what the step would make it, and LastDeadline where automatic reminders would then move it.
	Deadline, LastDeadline time.Time
	// Day is what was entered, in a form that was refused.
	Day string
	Now time.Time
}

// showDeadlineForm tries the step, to show what it would do. A refusal is that of the form's last submission.
func (q *request) showDeadlineForm(name string, try func(documents.Trial, string) (*document.Signer, error), refusal error) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	s, err := d.Signer(q.id("signer"))
	if err != nil {
		return q.refuseOnDocument(err)
	}
	after, err := try(q.Documents.Try(q.by, d), s.ID)
	if err != nil {
		return q.refuseOnDocument(err)
	}
	form := deadlineForm{
		Document: d, Signer: s, Path: q.r.URL.Path, Mails: d.Mails(s), Now: q.now().UTC(),
		Deadline: after.ExpiresAt.UTC(), LastDeadline: d.LastDeadline(*after), Day: q.r.PostFormValue("last_day"),
	}
	if refusal != nil {
		return q.refuse(refusal, name, form)
	}
	return q.show(name, form)
}

func askToRemind(q *request) error { return q.showDeadlineForm("remind", documents.Trial.Remind, nil) }

func remind(q *request) error {
	d, err := q.Documents.Remind(q.ctx, q.by, q.id("id"), q.id("signer"))
	if err != nil {
		return q.refuseOnDocument(err)
	}
	if d.Mode == account.Test {
		return q.done(pathOf(d), lang.T("dashboard.link_and_deadline_renewed"))
	}
	return q.done(pathOf(d), lang.T("dashboard.reminder_on_its_way"))
}

func askForDeadline(q *request) error {
	return q.showDeadlineForm("reopen", documents.Trial.Reopen, nil)
}

func reopenSigner(q *request) error {
	d, err := q.reopen()
	switch {
	case errors.Is(err, document.ErrDeadline):
		return q.showDeadlineForm("reopen", documents.Trial.Reopen, withoutMemberName(err))
	case err != nil:
		return q.refuseOnDocument(err)
	}
	return q.done(pathOf(d), lang.T("dashboard.signer_on_turn_again"))
}

// reopen gives the signer until the end of the form's day, or as long as before if it names none.
func (q *request) reopen() (*document.Document, error) {
	typed := q.r.PostFormValue("last_day")
	if typed == "" {
		return q.Documents.Reopen(q.ctx, q.by, q.id("id"), q.id("signer"), 0)
	}
	until, err := endOfDay(typed, q.r.PostFormValue("time_zone"))
	if err != nil {
		return nil, document.ErrDeadline
	}
	return q.Documents.ReopenUntil(q.ctx, q.by, q.id("id"), q.id("signer"), until)
}

// endOfDay is the last second of a date. A browser can name a zone that is not known here, which counts as UTC.
func endOfDay(date, zoneName string) (time.Time, error) {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		zone = time.UTC
	}
	return time.ParseInLocation(time.DateTime, date+" 23:59:59", zone)
}
