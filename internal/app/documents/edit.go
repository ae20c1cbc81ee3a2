package documents

import (
	"cmp"
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// AddSigner adds a signer at the end of a draft's list.
func (s *Service) AddSigner(ctx context.Context, by access.Caller, id string, signer document.SignerSpec) (*document.Document, error) {
	return s.edit(ctx, by, id, s.drawable(func(d *document.Document, _ *document.Layout, _ time.Time) ([]document.Event, error) {
		return d.AddSigner(signer, nil)
	}))
}

// Reorder sets a draft's signing order.
func (s *Service) Reorder(ctx context.Context, by access.Caller, id string, signerIDs []string) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.WriteDocuments, func(d *document.Document, _ time.Time) ([]document.Event, error) {
		return d.Reorder(signerIDs)
	}})
}

// RemoveSigner removes a signer from a draft, with their fields.
func (s *Service) RemoveSigner(ctx context.Context, by access.Caller, id, signerID string) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.WriteDocuments, func(d *document.Document, _ time.Time) ([]document.Event, error) {
		return d.RemoveSigner(signerID)
	}})
}

// AddField adds a field at the end of a draft's list.
func (s *Service) AddField(ctx context.Context, by access.Caller, id, signerID string, field document.FieldSpec) (*document.Document, error) {
	return s.edit(ctx, by, id, s.drawable(func(d *document.Document, layout *document.Layout, _ time.Time) ([]document.Event, error) {
		return d.AddField(signerID, field, layout)
	}))
}

// ChangeField replaces a draft's field with what revise makes of it. With an empty signerID it keeps its signer.
func (s *Service) ChangeField(ctx context.Context, by access.Caller, id, fieldID, signerID string, revise func(*document.Document, *document.Field) document.FieldSpec) (*document.Document, error) {
	return s.edit(ctx, by, id, s.drawable(func(d *document.Document, layout *document.Layout, _ time.Time) ([]document.Event, error) {
		field, err := d.Field(fieldID)
		if err != nil {
			return nil, err
		}
		return d.ChangeField(field.ID, cmp.Or(signerID, field.SignerID), revise(d, field), layout)
	}))
}

// RemoveField removes a field from a draft.
func (s *Service) RemoveField(ctx context.Context, by access.Caller, id, fieldID string) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.WriteDocuments, func(d *document.Document, _ time.Time) ([]document.Event, error) {
		return d.RemoveField(fieldID)
	}})
}

// Arrange replaces a draft's signers, fields and send form in one commit.
func (s *Service) Arrange(ctx context.Context, by access.Caller, id string, wanted document.Arrangement) (*document.Document, error) {
	return s.edit(ctx, by, id, func(d *document.Document, layout *document.Layout, _ time.Time) ([]document.Event, error) {
		return d.Arrange(wanted, layout)
	})
}

func (s *Service) edit(ctx context.Context, by access.Caller, id string, rule layoutRule) (*document.Document, error) {
	return s.commit(ctx, by, id, change{access.WriteDocuments, s.withLayout(ctx, rule)})
}
