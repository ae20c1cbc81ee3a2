package documents

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// Get returns a document. One that is deleted, or of another account or mode, is not found.
func (s *Service) Get(ctx context.Context, by access.Caller, id string) (*document.Document, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return nil, err
	}
	return s.store.Document(ctx, as, id)
}

// Layout returns the pages of a document that Get has returned, or nil while its file is not ready.
func (s *Service) Layout(ctx context.Context, by access.Caller, d *document.Document) (*document.Layout, error) {
	if err := by.CheckOn(d, access.ReadDocuments); err != nil {
		return nil, err
	}
	return s.files.Layout(ctx, d)
}

// AuditTrail returns the audit entries of a document that Get has returned, oldest first.
func (s *Service) AuditTrail(ctx context.Context, by access.Caller, d *document.Document) ([]audit.Entry, error) {
	if err := by.CheckOn(d, access.ReadDocuments); err != nil {
		return nil, err
	}
	return s.store.AuditTrail(ctx, d)
}

// Cursor returns the cursor for the page of a list that follows this document.
func Cursor(d *document.Document) string { return store.Cursor(d) }

// List returns the documents of the caller's mode, newest first, without their signers and fields.
// It returns at most limit of them, or all if limit is 0. The list can lag a moment behind a change.
func (s *Service) List(ctx context.Context, by access.Caller, cursor string, limit int) ([]*document.Document, error) {
	as, err := by.Authorise(access.ReadAllDocuments)
	if err != nil {
		return nil, err
	}
	return s.store.Documents(ctx, as.Account.ID, by.Mode(), cursor, limit)
}

// Summary is a document as a list holds it, with its signers' progress.
type Summary = store.Summary

// Summaries is List for those of several modes that the caller sees, in one order. The limit must be positive.
func (s *Service) Summaries(ctx context.Context, by access.Caller, modes []account.Mode, cursor string, limit int) ([]*Summary, error) {
	as, err := by.Authorise(access.ReadAllDocuments)
	if err != nil {
		return nil, err
	}
	return s.store.Summaries(ctx, as.Account.ID, by.Sees(modes...), cursor, limit)
}

// QuotaUsed returns how many live documents the account has sent in the dashboard in this calendar month (UTC).
func (s *Service) QuotaUsed(ctx context.Context, by access.Caller) (int, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return 0, err
	}
	used, err := s.store.QuotaUsed(ctx, as.Account.ID)
	if err != nil {
		return 0, fmt.Errorf("reading the month's use of the quota: %w", err)
	}
	return used, nil
}
