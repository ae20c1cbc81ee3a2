package preview

import (
	"context"
	"fmt"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdfium"
)

const (
	// PagesInPart is the most pages that Texts returns. Parts do not depend on each other, and so can be asked for at once.
	PagesInPart = 100
	// readingTime leaves a request the time for one more page that is as slow as inspection allows.
	readingTime = 5 * time.Second
)

// Texts returns the words of Content's lines for a page and those after it, at most to the end of its part.
// A part of slow or very full pages is read in several pieces. Each starts where the last one ended, so that no page is stored twice.
func (p *Previews) Texts(ctx context.Context, d *document.Document, from int) ([]string, error) {
	if !hasPage(d, from) {
		return nil, errNoPage
	}
	first := from - (from-1)%PagesInPart
	span := pdfium.Span{First: first, Last: min(first+PagesInPart-1, d.Preparation.PageCount), Time: readingTime}
	hidden := p.hidden(d)
	for {
		texts, err := readOnce(ctx, p, d, fmt.Sprintf("%d-texts-%t", span.First, hidden != ""), func(working []byte) ([]string, error) {
			return pdfium.Texts(ctx, pdf.WithSubstitutesIn(working, span.First, span.Last, p.fonts), span, hidden)
		})
		if err != nil {
			return nil, fmt.Errorf("read the text from page %d on: %w", span.First, err)
		}
		if from < span.First+len(texts) {
			return texts[from-span.First:], nil
		}
		span.First += len(texts)
	}
}
