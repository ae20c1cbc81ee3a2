package dashboard

import (
	"net/http"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

type uploadPage struct {
	MaxBytes int
	// Limit is set if nothing can be sent now.
	Limit *lang.Text
	// Earlier is the document whose file is uploaded again. If Replaces, the new draft takes its place.
	Earlier  *document.Document
	Replaces bool
}

// showUpload is the one page that may talk to the storage.
func showUpload(q *request) error {
	storage, err := q.Documents.UploadOrigin(q.ctx, q.by)
	if err != nil {
		return err
	}
	shown := uploadPage{MaxBytes: document.MaxFileBytes}
	if shown.Limit, err = q.Documents.LimitReached(q.ctx, q.by, account.Live); err != nil {
		return err
	}
	if id, invalid := uuid.Parse(q.r.FormValue("replaces")); invalid == nil {
		shown.Earlier, err = q.Documents.Get(q.ctx, q.by, id.String())
		if err != nil && !problem.Is(err, problem.NotFound) {
			return err
		}
		shown.Replaces = err == nil && documents.Replaceable(shown.Earlier)
	}
	policy := map[string]string{"connect-src": "'self' " + storage}
	return q.render(page.Page{Name: "upload", Data: shown, Policy: policy}, nil)
}

type uploadIn struct {
	Filename  string `json:"filename"`
	SizeBytes int64  `json:"size_bytes" minimum:"1"`
	// Replaces is the draft that an earlier try has left.
	Replaces string `json:"replaces,omitempty"`
}

func startUpload(q *request, in uploadIn) error {
	if id, invalid := uuid.Parse(in.Replaces); invalid == nil {
		if err := q.Documents.Discard(q.ctx, q.by, id.String()); err != nil {
			return err
		}
	}
	d, err := q.Documents.Create(q.ctx, q.by, documents.Draft{File: document.File{Filename: in.Filename, SizeBytes: in.SizeBytes}})
	if err != nil {
		return err
	}
	target, err := q.Documents.UploadTarget(q.ctx, q.by, d)
	if err != nil {
		return err
	}
	return q.answerJSON(http.StatusCreated, map[string]any{"id": d.ID, "upload_url": target.URL, "upload_headers": target.Headers})
}

func completeUpload(q *request, _ struct{}) error {
	return q.answerDraft(q.Documents.Complete(q.ctx, q.by, q.id("id")))
}
