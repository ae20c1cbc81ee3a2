package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/render/evidence"
)

// templates exports the account's templates of both modes.
func (r *run) templates(ctx context.Context) error {
	list, err := r.folder.beginList("templates.json")
	if err != nil {
		return err
	}
	defer list.file.Close()
	for cursor := ""; ; {
		page, err := r.Templates.List(ctx, r.by, cursor, pageSize)
		if err != nil {
			return fmt.Errorf("listing the account's templates: %w", err)
		}
		for _, t := range page {
			entry, err := r.template(ctx, t)
			if err == nil {
				err = list.add([]json.RawMessage{entry})
			}
			if err != nil {
				return err
			}
			cursor = templates.Cursor(t)
		}
		if len(page) < pageSize {
			return list.finish()
		}
	}
}

// template brings one template's folder up to date, and returns its entry for the list. A file that cannot be read is counted, and is no error.
func (r *run) template(ctx context.Context, t document.Template) (json.RawMessage, error) {
	entry, err := evidence.ReadableJSON(r.Shapes.Template(t))
	if err != nil {
		return nil, err
	}
	r.result.Templates++
	place := filepath.Join("templates", t.ID)
	if r.folder.holds(place, t.Document) {
		return entry, nil
	}
	parts := append(r.sourceParts(ctx, files.UploadSources(t.Document), true),
		part{"template.json", true, func() ([]byte, error) { return entry, nil }}, r.workingPart(ctx, t.Document))
	if err = r.folder.store(place, t.Document, parts); err != nil && !errors.Is(err, errFolder) && ctx.Err() == nil {
		r.fail(t.ID, err)
		return entry, nil
	}
	return entry, err
}
