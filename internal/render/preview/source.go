package preview

import (
	"context"

	"github.com/paraph/paraph/internal/document"
)

// source returns a PDF in which a page looks and reads exactly as in the working file, and the page's number in it.
func (p *Previews) source(ctx context.Context, d *document.Document, page int) (file []byte, pageInFile int, err error) {
	file, err = p.files.Working(ctx, d)
	return file, page, err
}
