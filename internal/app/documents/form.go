package documents

import (
	"context"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
)

// Form returns the boxes of a document's own form, once its file is ready.
func (s *Service) Form(ctx context.Context, by access.Caller, id string) ([]document.FormField, error) {
	d, err := s.Get(ctx, by, id)
	if err != nil {
		return nil, err
	}
	if err := d.Usable(); err != nil {
		return nil, err
	}
	layout, err := s.files.Layout(ctx, d)
	if err != nil {
		return nil, err
	}
	return layout.FormFields()
}
