package preview

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdfium"
)

// Content is what can be read on a page.
type Content struct {
	// Text is without the placeholders that the page's picture hides. A scan has none.
	Text string
	pdf.Extras
}

// Content returns a page's text, links, comments and form values.
func (p *Previews) Content(ctx context.Context, d *document.Document, page int) (Content, error) {
	if !hasPage(d, page) {
		return Content{}, errNoPage
	}
	anchored := slices.ContainsFunc(d.Fields, func(f document.Field) bool { return f.Anchor != nil })
	return readOnce(ctx, p, d, fmt.Sprintf("%d-content-%t", page, anchored), func(working []byte) (content Content, err error) {
		if content.Extras, err = pdf.ReadExtras(working, page); err != nil {
			return content, fmt.Errorf("read the annotations of page %d: %w", page, err)
		}
		if file := pdf.WithSubstitutes(working, page, p.fonts); anchored {
			content.Text, err = pdfium.TextWithout(ctx, file, page, p.placeholders)
		} else {
			content.Text, err = pdfium.Text(ctx, file, page)
		}
		return content, err
	})
}

// readOnce returns what read finds in the working file, and keeps that as JSON.
func readOnce[T any](ctx context.Context, p *Previews, d *document.Document, name string, read func(working []byte) (T, error)) (value T, err error) {
	data, err := p.files.SharedPreview(ctx, d, name+"-"+fingerprint(d, nil), func() ([]byte, error) {
		working, err := p.files.Working(ctx, d)
		if err != nil {
			return nil, err
		}
		found, err := read(working)
		if err != nil {
			return nil, err
		}
		return json.Marshal(found)
	})
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
