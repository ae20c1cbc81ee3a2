package client

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// AuditEntry is one step in a document's history.
type AuditEntry struct {
	ID           string         `json:"id"`
	Event        string         `json:"event"`
	CreatedAt    time.Time      `json:"created_at"`
	Actor        string         `json:"actor"`
	SignerID     string         `json:"signer_id"`
	Details      map[string]any `json:"details"`
	PreviousHash string         `json:"previous_hash"`
	Hash         string         `json:"hash"`
}

// DownloadLink returns a link to the working file: the PDF that signers see. Until it exists, the error is [NotReady].
func (c *Client) DownloadLink(ctx context.Context, id string) (Link, error) {
	return call[Link](ctx, c, http.MethodGet, documentPath(id, "download"), nil)
}

// Download returns the file behind [Client.DownloadLink].
func (c *Client) Download(ctx context.Context, id string) ([]byte, error) {
	link, err := c.DownloadLink(ctx, id)
	if err != nil {
		return nil, err
	}
	answer, err := c.do(ctx, request{method: http.MethodGet, url: link.URL, header: http.Header{}, refusal: storageError})
	return answer.body, err
}

// DownloadSealed returns the sealed PDF. Until it exists, the error is [NotFound]; [Client.WaitSealed] waits for it.
func (c *Client) DownloadSealed(ctx context.Context, id string) ([]byte, error) {
	answer, err := c.api(ctx, http.MethodGet, documentPath(id, "download", "sealed"), nil)
	return answer.body, err
}

// Certificate returns the certificate of completion as a sealed PDF of its own. Until the seal exists, the error is [NotFound].
func (c *Client) Certificate(ctx context.Context, id string) ([]byte, error) {
	answer, err := c.api(ctx, http.MethodGet, documentPath(id, "certificate"), nil)
	return answer.body, err
}

// AuditTrail returns a document's history, oldest entry first.
func (c *Client) AuditTrail(ctx context.Context, id string) ([]AuditEntry, error) {
	return call[[]AuditEntry](ctx, c, http.MethodGet, documentPath(id, "audit"), nil)
}

// SealedSHA256 returns the sealed PDF's hash, in hex, as the audit trail has it. Until the seal exists, it is empty.
func (c *Client) SealedSHA256(ctx context.Context, id string) (string, error) {
	trail, err := c.AuditTrail(ctx, id)
	if err != nil {
		return "", fmt.Errorf("read the audit trail: %w", err)
	}
	for _, entry := range trail {
		if hash, isText := entry.Details["sealed_sha256"].(string); isText && entry.Event == "document.completed" {
			return hash, nil
		}
	}
	return "", nil
}

// AuditReport returns the audit trail as a PDF.
func (c *Client) AuditReport(ctx context.Context, id string) ([]byte, error) {
	answer, err := c.api(ctx, http.MethodGet, documentPath(id, "audit", "report"), nil)
	return answer.body, err
}

// Evidence returns the evidence bundle, a ZIP file that `paraph verify` checks offline. Until the seal exists, the error is [NotFound].
func (c *Client) Evidence(ctx context.Context, id string) ([]byte, error) {
	answer, err := c.api(ctx, http.MethodGet, documentPath(id, "evidence"), nil)
	return answer.body, err
}
