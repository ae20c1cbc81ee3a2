package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/problem"
)

// DownloadOut is a short-lived URL.
type DownloadOut struct {
	URL         string `json:"url" doc:"GET it without an Authorization header." example:"https://files.example.com/documents/0b9c1a52?X-Amz-Signature=..."`
	DownloadURL string `json:"download_url" doc:"The same as url." example:"https://files.example.com/documents/0b9c1a52?X-Amz-Signature=..."`
	ExpiresAt   string `json:"expires_at" format:"date-time" example:"2026-03-02T09:30:00.000000+00:00"`
}

// AuditEntryOut is one entry of the audit trail.
type AuditEntryOut struct {
	ID           string            `json:"id" format:"uuid" example:"7d1f3b5a-9c2e-4a60-b8d4-0f6e2c4a8b19"`
	Event        string            `json:"event" set:"AuditEvent" example:"signer.signed"`
	CreatedAt    string            `json:"created_at" format:"date-time" example:"2026-03-02T10:02:11.000000+00:00"`
	Actor        string            `json:"actor" doc:"system, signer, owner, operator, public_link, or api_key: and the key's prefix." example:"signer"`
	SignerID     *string           `json:"signer_id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
	Details      map[string]string `json:"details" doc:"Depends on the event: the caller's ip_address and user_agent, a signer's consent, and original_sha256 and sealed_sha256 in document.completed." example:"{\"ip_address\":\"203.0.113.7\",\"time_zone\":\"Europe/Berlin\"}"`
	PreviousHash string            `json:"previous_hash" doc:"The hash of the entry before. 64 zeros in the first." example:"4f1c9e0d7a3b52c86e94d1f07b2a6c35d8e0f4a19b7c3e52a6d0f8b41c7e9a23"`
	Hash         string            `json:"hash" doc:"SHA-256 over previous_hash, id, event, created_at, actor, signer_id (empty if null), and then each name and value of details in order of name, each written as <length in bytes>:<value>," example:"b83a0e6f25d97c41a0f3e8b6d2c59174e6a8d03f5b1c72e9f4d6a0b83c5e1f70"`
}

func downloadOperations() []operation {
	return []operation{
		define(about{
			name: "download-document", summary: "Get a URL of the working file", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "The PDF that signers see, without marks. The URL works for 15 minutes.",
			refusals:    append([]problem.Code{problem.NotReady}, unusableFile...),
		}, downloadDocument, as(downloadOut)),
		define(about{
			name: "download-sealed", summary: "Download the sealed PDF", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "404 until sealing is done, which is usually seconds after the status became signed. " +
				"500 if the archived file does not have its recorded hash.",
		}, downloadSealed, showFile[pdfFile]),
		define(about{
			name: "get-certificate", summary: "Download the certificate of completion", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "A sealed PDF of its own that shows who signed and when, whatever the document's `certificate` is. 404 until the document is sealed.",
			refusals:    []problem.Code{problem.SealUnavailable, problem.TestModeUnavailable},
		}, getCertificate, showFile[pdfFile]),
		define(about{
			name: "get-audit-trail", summary: "Read the audit trail", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "Oldest first. Each entry hashes the one before it.",
		}, getAuditTrail, as(auditTrailOut)),
		define(about{
			name: "get-audit-report", summary: "Download the audit report", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "A PDF with the document's hashes, its signers and their marks, the anchors found and the audit trail. " +
				"It is rebuilt on each call, in any status, in German or, by Accept-Language, in English. That of a finished document is sealed.",
			refusals: []problem.Code{problem.SealUnavailable, problem.TestModeUnavailable},
		}, getAuditReport, showFile[pdfFile]),
		define(about{
			name: "get-evidence", summary: "Download the evidence bundle", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "A ZIP file of the original, the sealed PDF, the audit report and the audit trail, with a manifest of their hashes " +
				"that is signed with the seal key. paraph verify checks it offline. 404 until the document is sealed.",
			refusals: []problem.Code{problem.SealUnavailable, problem.TestModeUnavailable},
		}, getEvidence, showFile[zipFile]),
		attachmentOperation(),
	}
}

func downloadDocument(c *call, _ nothing) (documents.Download, error) {
	return c.Documents.WorkingURL(c.ctx, c.by, c.documentID())
}

func downloadOut(d documents.Download) DownloadOut {
	return DownloadOut{URL: d.URL, DownloadURL: d.URL, ExpiresAt: timestamp(d.ExpiresAt)}
}

func downloadSealed(c *call, _ nothing) (documents.File, error) {
	return c.Documents.Sealed(c.ctx, c.by, c.documentID())
}

func getCertificate(c *call, _ nothing) (documents.File, error) {
	return c.Documents.Certificate(c.ctx, c.by, c.documentID())
}

func showFile[File ~[]byte](_ *call, file documents.File, r *reply) (File, error) {
	r.Header.Set("Content-Disposition", file.Disposition)
	return file.Content, nil
}

func getAuditTrail(c *call, _ nothing) ([]audit.Entry, error) {
	d, err := getDocument(c, nothing{})
	if err != nil {
		return nil, err
	}
	return c.Documents.AuditTrail(c.ctx, c.by, d)
}

func getAuditReport(c *call, _ nothing) (documents.File, error) {
	return c.Documents.AuditReport(c.ctx, c.by, c.documentID(), c.language())
}

func getEvidence(c *call, _ nothing) (documents.File, error) {
	return c.Documents.Evidence(c.ctx, c.by, c.documentID(), c.language())
}

func auditTrailOut(trail []audit.Entry) []AuditEntryOut {
	return each(trail, func(e audit.Entry) AuditEntryOut {
		return AuditEntryOut{
			ID: e.ID, Event: e.Event, CreatedAt: e.CreatedAt, Actor: e.Actor, SignerID: orNull(e.SignerID),
			Details: e.Details, PreviousHash: e.PreviousHash, Hash: e.Hash,
		}
	})
}
