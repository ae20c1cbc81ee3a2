package store

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/document"
)

// AmendEvidence changes what a document's seal says of its evidence, as long as that is missing and the sealed file is
// the same. Nothing happens to the document by this, so it makes no audit entry or event, and leaves UpdatedAt.
func (s *Store) AmendEvidence(ctx context.Context, sealed *document.Document, amend func(seal *document.Seal)) error {
	err := untilSettled(ctx, func() error {
		before, err := s.load(ctx, sealed.ID)
		if err != nil || !before.AwaitsEvidence() || before.Seal.SHA256 != sealed.Seal.SHA256 {
			return err
		}
		d, seal := *before, *before.Seal
		amend(&seal)
		d.Seal = &seal
		d.Version++
		amended := s.put(documentItem(&d))
		d.UpdatedAt = s.now() // dates the record of a certificate that comes only now
		return s.apply(ctx, append([]Write{amended}, s.sealWrites(before, &d)...)...)
	})
	if err != nil {
		return fmt.Errorf("recording the state of a document's evidence: %w", err)
	}
	return nil
}
