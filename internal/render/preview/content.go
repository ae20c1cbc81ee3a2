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
	// Lines say where the text stands.
	Lines []pdfium.Line
	pdf.Extras
}

// Content returns a page's text, links, comments and form values.
func (p *Previews) Content(ctx context.Context, d *document.Document, page int) (content Content, err error) {
	if !hasPage(d, page) {
		return Content{}, errNoPage
	}
	hidden := p.hidden(d)
	data, err := p.once(ctx, d, page, fmt.Sprintf("%d-lines-%t-%s", page, hidden != "", fingerprint(d, nil)), true, func() ([]byte, error) {
		content, err := p.readPage(ctx, d, page, hidden)
		if err != nil {
			return nil, err
		}
		return json.Marshal(content)
	})
	if err == nil {
		err = json.Unmarshal(data, &content)
	}
	return content, err
}

func (p *Previews) readPage(ctx context.Context, d *document.Document, page int, hidden string) (content Content, err error) {
	file, err := p.source(ctx, d, page)
	if err != nil {
		return content, err
	}
	if content.Extras, err = pdf.ReadExtras(file, page); err != nil {
		return content, fmt.Errorf("read the annotations of page %d: %w", page, err)
	}
	content.Text, content.Lines, err = pdfium.Read(ctx, pdf.WithSubstitutes(file, page, p.fonts), page, hidden)
	return content, err
}

// hidden returns the pattern of the placeholders that a document's pictures hide. It is empty if they hide none.
func (p *Previews) hidden(d *document.Document) string {
	if slices.ContainsFunc(d.Fields, func(f document.Field) bool { return f.Anchor != nil }) {
		return p.placeholders
	}
	return ""
}

// readOnce returns what read finds in the working file, and keeps that as JSON.
func readOnce[T any](ctx context.Context, p *Previews, d *document.Document, name string, read func(working []byte) (T, error)) (value T, err error) {
	data, err := p.files.SharedPreview(ctx, d, name+"-"+fingerprint(d, nil), func() ([]byte, error) {
		made, err := p.fromWorking(ctx, d, func(working []byte) ([]byte, error) {
			found, err := read(working)
			if err != nil {
				return nil, err
			}
			return json.Marshal(found)
		})
		return made, p.unlessUnwanted(ctx, err)
	})
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
