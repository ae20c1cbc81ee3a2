package documents

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// Values returns what those who have signed left in the fields of a document that Get has returned.
func (s *Service) Values(ctx context.Context, by access.Caller, d *document.Document) ([]document.Value, error) {
	if err := by.CheckOn(d, access.ReadDocuments); err != nil {
		return nil, err
	}
	filled, err := s.files.Filled(ctx, d)
	if err != nil {
		return nil, fmt.Errorf("reading the signers' entries: %w", err)
	}
	return document.Values(filled)
}
