package inspect

import (
	"context"
	"errors"
	"log/slog"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/pdfium"
)

var (
	searchAborted = lang.T("anchor.search_cut_short")
	searchTooLong = lang.T("anchor.search_too_many_pages").With(document.MaxAnchorPages)

	searchFailures = map[error]lang.Text{
		pdfium.ErrAborted:      searchAborted,
		pdfium.ErrTooManyPages: searchTooLong,
		pdfium.ErrTimeLimit:    lang.T("anchor.search_too_slow").With(pdfium.TimeLimit.Seconds()),
		pdfium.ErrUnreadable:   lang.T("anchor.search_unreadable"),
	}
)

// searchAnchors searches the working file, unless the document is already to be sent without anchors.
// It fails only where trying again may help, and never holds up a document that has not asked for anchors.
func searchAnchors(ctx context.Context, d *document.Document, file []byte, prefix string) (*document.AnchorSearch, error) {
	search := &document.AnchorSearch{Prefix: prefix}
	needed := d.WantsAnchors() || d.FollowsAnchors()
	switch {
	case d.SendRequested() && !needed:
		return nil, nil
	case d.Preparation.Retries > 1 && !needed:
		// The search may be what keeps stalling the inspection.
		search.Failure = &searchAborted
		return search, nil
	}
	query := pdfium.Query{Pattern: document.PlaceholderPattern(prefix), MaxPages: document.MaxAnchorPages, MaxMatches: document.MaxAnchors + 1}
	if d.Variables.HoldBraces() { // a value never becomes a field
		query.SkipWidth = document.ValueBraceWidth / 100.0
	}
	matches, err := pdfium.Find(ctx, file, query)
	if err == nil {
		search.Hits = hits(matches)
		return search, nil
	}
	slog.WarnContext(ctx, "the search for placeholders failed", "document_id", d.ID, "error", err)
	for cause, detail := range searchFailures {
		if errors.Is(err, cause) {
			search.Failure = &detail
			return search, nil
		}
	}
	if needed || ctx.Err() != nil {
		return nil, err
	}
	search.Failure = &searchAborted
	return search, nil
}

func hits(matches []pdfium.Match) (found []document.Hit) {
	for _, m := range matches {
		placeholder := document.Placeholder{Text: m.Text, Box: document.Box(m.Box)}
		found = append(found, document.Hit{
			Placeholder: placeholder, OnRotatedPage: m.Rotated, Entangled: m.Entangled,
			Beside: placeholder.WordsAmong(document.Surroundings(m.Beside)),
		})
	}
	return found
}
