package sign

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

type attachmentIn struct {
	FieldID   string `json:"field_id"`
	Filename  string `json:"filename"`
	SizeBytes int64  `json:"size_bytes" minimum:"1"`
}

func (p signingPages) attachmentRoutes(mux *http.ServeMux) {
	mux.Handle("GET /sign/{token}/attachments", p.withVisit(p.listUploads))
	mux.Handle("POST /sign/{token}/attachments", p.withVisit(p.beginUpload))
	mux.Handle("POST /sign/{token}/attachments/{id}/complete", p.withVisit(p.completeUpload))
	mux.Handle("POST /sign/{token}/attachments/{id}/remove", p.withVisit(p.removeUpload))
	mux.Handle("/sign/{token}/attachments", p.allowOnly("GET, POST"))
	mux.Handle("/sign/{token}/attachments/{id}/complete", p.allowOnly("POST"))
	mux.Handle("/sign/{token}/attachments/{id}/remove", p.allowOnly("POST"))
}

func (p signingPages) beginUpload(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	in, err := readJSON[attachmentIn](w, r)
	if err != nil {
		return err
	}
	fieldID := strings.ToLower(in.FieldID)
	id, target, err := p.signing.BeginUpload(r.Context(), gateway.Actor(r, "signer"), v, fieldID, in.Filename, in.SizeBytes)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // a URL stays fit to paste
	return encoder.Encode(object{
		"attachment_id": id, "field_id": fieldID,
		"upload_url": target.URL, "upload_headers": target.Headers, "upload_expires_at": target.ExpiresAt.UTC().Format(audit.TimeLayout),
	})
}

func (p signingPages) completeUpload(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	a, err := p.signing.CompleteUpload(r.Context(), v, strings.ToLower(r.PathValue("id")))
	if err != nil {
		return err
	}
	return writeJSON(w, p.uploadOut(r, a))
}

func (p signingPages) removeUpload(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	err := p.signing.RemoveUpload(r.Context(), gateway.Actor(r, "signer"), v, strings.ToLower(r.PathValue("id")))
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (p signingPages) listUploads(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	uploads, err := p.signing.Uploads(v)
	if err != nil {
		return err
	}
	out := []object{}
	for _, a := range uploads {
		out = append(out, p.uploadOut(r, a))
	}
	return writeJSON(w, object{"attachments": out})
}

func (p signingPages) uploadOut(r *http.Request, a *document.Attachment) object {
	out := object{"attachment_id": a.ID, "field_id": a.FieldID, "filename": a.Name, "size_bytes": a.SizeBytes, "status": a.Stage}
	if a.Refusal != nil {
		out["code"], out["detail"] = a.Refusal.Code, a.Refusal.Detail.In(page.RefusalLanguage(r))
	}
	return out.withGiven("content_type", a.ContentType).withGiven("sha256", a.SHA256)
}

// admittingUploads lets a form with an attachment field reach the bucket.
func (p signingPages) admittingUploads(r *http.Request, v *signing.Visit, policy map[string]string) (map[string]string, error) {
	if len(v.Document.AttachmentFields(v.Signer.ID)) == 0 {
		return policy, nil
	}
	origin, err := p.signing.UploadOrigin(r.Context())
	policy = maps.Clone(policy)
	policy["connect-src"] = "'self' " + origin
	return policy, err
}

// AttachmentMB is the limit that the form states.
func (formView) AttachmentMB() int { return document.MaxAttachmentBytes >> 20 }
