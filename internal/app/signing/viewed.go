package signing

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
)

// RecordView commits the first time that a signer opens the document. Later times, and those of someone in cc, write nothing.
func (s *Service) RecordView(ctx context.Context, by audit.Actor, v *Visit) error {
	if v.Signer == nil || !v.Signer.ViewedAt.IsZero() {
		return nil
	}
	_, err := s.commit(ctx, by, v, func(d *document.Document, now time.Time) ([]document.Event, error) {
		return d.RecordView(v.Signer.ID, now), nil
	})
	return err
}
