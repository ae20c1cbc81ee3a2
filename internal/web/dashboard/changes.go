package dashboard

import (
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

func (d *dashboard) changeRoutes() {
	d.private("GET /app/documents/{id}/cancel", askToCancel)
	d.private("POST /app/documents/{id}/cancel", cancelDocument)
	d.private("GET /app/documents/{id}/signers/{signer}/correct", askForCorrection)
	d.private("POST /app/documents/{id}/signers/{signer}/correct", correctSigner)
	d.private("GET /app/documents/{id}/signers/{signer}/remind", askToRemind)
	d.private("POST /app/documents/{id}/signers/{signer}/remind", remind)
	d.private("GET /app/documents/{id}/signers/{signer}/reopen", askForDeadline)
	d.private("POST /app/documents/{id}/signers/{signer}/reopen", reopenSigner)
	d.inPersonRoutes()
}

// changeForm is a page that asks for what a change to a sent document needs.
type changeForm struct {
	Document            *document.Document
	Path                string
	Reason, Email, Name string
}

func (f changeForm) correction() document.Correction {
	return document.Correction{Email: &f.Email, Name: &f.Name}
}

func (q *request) changeForm() (changeForm, error) {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	return changeForm{
		Document: d, Path: q.r.URL.Path,
		Reason: q.r.PostFormValue("reason"), Email: q.r.PostFormValue("email"), Name: q.r.PostFormValue("name"),
	}, err
}

// withoutMemberName takes the API's name for the value out of a validation error. It would mean nothing in a form.
func withoutMemberName(err error) error {
	return &problem.Error{Code: problem.ValidationError, Detail: problem.From(err).Faults[0].Message}
}

// refuseChange shows the form again for a wrong value, and the document for any other refusal.
func (q *request) refuseChange(name string, form changeForm, err error) error {
	if problem.Is(err, problem.ValidationError) {
		return q.refuse(withoutMemberName(err), name, form)
	}
	return q.refuseOnDocument(err)
}

func askToCancel(q *request) error {
	form, err := q.changeForm()
	if err != nil {
		return err
	}
	if err := q.Documents.Try(q.by, form.Document).Cancel(); err != nil {
		return q.refuseOnDocument(err)
	}
	return q.show("cancel", form)
}

func cancelDocument(q *request) error {
	form, err := q.changeForm()
	if err != nil {
		return err
	}
	if _, err := q.Documents.Cancel(q.ctx, q.by, form.Document.ID, form.Reason); err != nil {
		return q.refuseChange("cancel", form, err)
	}
	return q.done(pathOf(form.Document), lang.T("dashboard.the_document_is_cancelled"))
}

func askForCorrection(q *request) error {
	form, err := q.changeForm()
	if err != nil {
		return err
	}
	signer, err := form.Document.Signer(q.id("signer"))
	if err == nil {
		form.Email, form.Name = signer.Email, signer.Name
		err = q.Documents.Try(q.by, form.Document).Correct(signer.ID, form.correction())
	}
	if err != nil {
		return q.refuseOnDocument(err)
	}
	return q.show("correct", form)
}

func correctSigner(q *request) error {
	form, err := q.changeForm()
	if err != nil {
		return err
	}
	before, err := form.Document.Signer(q.id("signer"))
	if err != nil {
		return q.refuseOnDocument(err)
	}
	// A name that was pasted with the address gives way only to one that was typed.
	pasted, email := address.Split(form.Email)
	if typed := strings.TrimSpace(form.Name); pasted != "" && (typed == "" || typed == before.Name) {
		form.Name = pasted
	}
	form.Email = email
	d, err := q.Documents.Correct(q.ctx, q.by, form.Document.ID, before.ID, form.correction())
	if err != nil {
		return q.refuseChange("correct", form, err)
	}
	after, err := d.Signer(before.ID)
	if err != nil {
		return err
	}
	return q.done(pathOf(d), correctionNotice(d, before, after))
}

// correctionNotice says what a correction did to the signer's link, and whether they are mailed.
func correctionNotice(d *document.Document, before, after *document.Signer) lang.Text {
	switch {
	case after.Email == before.Email && after.Name == before.Name:
		return lang.T("dashboard.corrected.unchanged")
	case after.Status == document.HasExpired:
		return lang.T("dashboard.corrected.expired")
	case !slices.Contains(d.OnTurn(), after):
		return lang.T("dashboard.corrected.waiting")
	case after.Delivery == document.NoDelivery:
		return lang.T("dashboard.corrected.no_delivery")
	case after.Delivery == document.InPerson:
		return lang.T("dashboard.corrected.in_person")
	case !d.Mails(after):
		return lang.T("dashboard.corrected.test")
	case after.Email == before.Email:
		return lang.T("dashboard.corrected.name").With(after.Email)
	}
	return lang.T("dashboard.corrected.address").With(after.Email)
}
