package dashboard

import (
	"crypto/rand"
	"crypto/sha256"
	"net/url"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

// usePath is the address of one form that sends a template. The document's id follows from it,
// so it makes one document, whether it is posted again after Back, a lost answer or a new login.
func usePath(templateID, key string) string {
	return templatePath(templateID) + "/use/" + url.PathEscape(key)
}

// usedID is the id of the document that the request's form makes. A colleague who is passed the form's address makes their own.
func (q *request) usedID(t document.Template) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(usePath(t.ID, q.r.PathValue("use"))+" "+q.by.Member().ID), 4).String()
}

func beginUse(q *request) error { return q.redirect(usePath(q.id("id"), rand.Text())) }

// useForm returns the form at the request's address, or one for a further document if that has sent its own.
func (q *request) useForm(t document.Template) (*useForm, error) {
	form := newUseForm(t, usePath(t.ID, q.r.PathValue("use")), q.site.Language(q.r))
	sent, err := q.Documents.Get(q.ctx, q.by, q.usedID(t))
	if problem.Is(err, problem.NotFound) {
		return form, nil
	}
	if err != nil {
		return nil, err
	}
	form.startOver(pathOf(sent))
	return form, nil
}

func (f *useForm) startOver(sentPath string) {
	f.Path, f.SentBefore, f.SentPath = usePath(f.ID, rand.Text()), true, sentPath
}

func showUse(q *request, t document.Template) error {
	if obstacleOf(t) != nil {
		return q.redirect(templatePath(t.ID)) // which says why
	}
	form, err := q.useForm(t)
	if err != nil {
		return err
	}
	if form.Limit, err = q.Documents.LimitReached(q.ctx, q.by, t.Mode); err != nil {
		return err
	}
	return q.show("template-use", form)
}

var errSentBefore = problem.New(problem.Conflict, "templates.sent_before")

func sendUse(q *request, t document.Template) error {
	form, err := q.useForm(t)
	if err != nil {
		return err
	}
	d, err := q.sendForm(form)
	if err != nil {
		// Even after a failure of the server, the form comes back as it was typed, and is safe to send again.
		form.Mistakes = markEntries(form.entries(), err)
		return q.render(page.Page{Name: "template-use", Data: form}, gateway.Report(q.r, err))
	}
	if d.Preparing() {
		return q.done(pathOf(d), lang.T("templates.being_sent"))
	}
	return q.done(pathOf(d), lang.T("dashboard.document_has_been_sent"))
}

func (q *request) sendForm(form *useForm) (*document.Document, error) {
	use, unreadable := q.readUse(form)
	if form.SentBefore {
		return nil, errSentBefore
	}
	sender, err := q.Templates.Open(q.ctx, q.by, form.ID)
	if err != nil {
		return nil, err
	}
	if len(unreadable) > 0 {
		_, others := sender.Check(use) // so that all mistakes are shown at once
		return nil, &problem.Error{Code: problem.ValidationError, Faults: append(unreadable, problem.From(others).Faults...)}
	}
	d, err := sender.Send(q.ctx, use, templates.Order{DocumentID: q.usedID(form.Template)})
	if err == nil && d.Deletion != nil {
		form.startOver("")
		return nil, errSentBefore
	}
	return d, err
}
