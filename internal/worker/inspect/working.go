package inspect

import (
	"context"
	"log/slog"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
)

// saveWorking stores a working file with its layout and, if it is large, with the index of its pages, which it notes in found.
// It returns the file's hash.
func (in inspector) saveWorking(ctx context.Context, documentID string, file []byte, found *document.Inspection) (string, error) {
	hash, err := in.Files.SaveWorking(ctx, documentID, file, found.Layout)
	if err != nil || !pdf.WorthExcerpts(file, len(found.Layout.Pages)) {
		return hash, err
	}
	if index, err := pdf.IndexPages(file); err == nil {
		if found.PageIndexes == nil {
			found.PageIndexes = map[string]string{}
		}
		found.PageIndexes[hash] = index.SHA256
		return hash, in.Files.SavePageIndex(ctx, documentID, hash, index)
	}
	// The cause can quote the file, and so is not logged.
	slog.InfoContext(ctx, "a file gets no page index, and will be read whole", "document_id", documentID)
	return hash, nil
}
