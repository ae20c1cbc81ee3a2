package dashboard

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/evidence"
)

func (d *dashboard) documentRoutes() {
	d.private("GET /app/documents", listDocuments)
	d.private("GET /app/documents/{id}", showDocument)
	d.private("GET /app/documents/{id}/download", downloadWorking)
	d.private("GET /app/documents/{id}/download/sealed", downloadSealed)
	d.private("GET /app/documents/{id}/download/entries", downloadValues)
	d.private("GET /app/reports/{id}", downloadReport)
	d.private("GET /app/certificates/{id}", downloadCertificate)
	d.private("GET /app/evidence/{id}", downloadEvidence)
	d.private("GET /app/documents/{id}/archive", askToArchive)
	d.private("POST /app/documents/{id}/archive", archiveDocument)
	d.private("GET /app/documents/{id}/delete", askToDelete)
	d.private("POST /app/documents/{id}/delete", deleteDocument)
}

func pathOf(d *document.Document) string { return home + "/" + d.ID }

func downloadWorking(q *request) error {
	return q.sendTo(q.Documents.WorkingURL(q.ctx, q.by, q.id("id")))
}

func downloadSealed(q *request) error {
	return q.sendTo(q.Documents.SealedURL(q.ctx, q.by, q.id("id")))
}

func (q *request) sendTo(download documents.Download, err error) error {
	if err == nil {
		http.Redirect(q.w, q.r, download.URL, http.StatusSeeOther)
	}
	return err
}

func downloadReport(q *request) error {
	file, err := q.Documents.AuditReport(q.ctx, q.by, q.id("id"), q.site.Language(q.r))
	if err != nil {
		return err
	}
	return q.attach(file, document.PDF)
}

func downloadCertificate(q *request) error {
	file, err := q.Documents.Certificate(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	return q.attach(file, document.PDF)
}

func downloadEvidence(q *request) error {
	bundle, err := q.Documents.Evidence(q.ctx, q.by, q.id("id"), q.site.Language(q.r))
	if err != nil {
		return err
	}
	return q.attach(bundle, evidence.MediaType)
}

func (q *request) attach(file documents.File, mediaType string) error {
	q.w.Header().Set("Content-Type", mediaType)
	q.w.Header().Set("Content-Disposition", file.Disposition)
	_, err := q.w.Write(file.Content)
	return err
}

// askIfAllowed asks about a step, or shows the document with why the step would be refused.
func (q *request) askIfAllowed(try func(documents.Trial) error, ask func(*document.Document) error) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	if err := try(q.Documents.Try(q.by, d)); err != nil {
		return q.refuseOnDocument(err)
	}
	return ask(d)
}

func askToArchive(q *request) error {
	return q.askIfAllowed(documents.Trial.Archive, func(d *document.Document) error { return q.show("archive", d) })
}

func archiveDocument(q *request) error {
	d, err := q.Documents.Archive(q.ctx, q.by, q.id("id"))
	if err != nil {
		return q.refuseOnDocument(err)
	}
	return q.done(pathOf(d), lang.T("dashboard.the_document_is_archived"))
}

func askToDelete(q *request) error {
	return q.askIfAllowed(documents.Trial.Delete, func(d *document.Document) error {
		return q.ask(question{
			Title: lang.T("dashboard.delete_this_document"), Button: lang.T("dashboard.delete"),
			Consequence: lang.T("dashboard.file_its_signers_and"), Subject: d.Filename, Back: pathOf(d),
		})
	})
}

func deleteDocument(q *request) error {
	if _, err := q.Documents.Delete(q.ctx, q.by, q.id("id")); err != nil {
		return q.refuseOnDocument(err)
	}
	list, _ := q.listWith(q.id("id"))
	return q.done(list, lang.T("dashboard.the_document_is_deleted"))
}
