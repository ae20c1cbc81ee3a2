package inspect

import (
	"cmp"
	"context"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/docx"
)

// takeConversion commits what came of a DOCX, since the convert function has no access to the table.
// For a PDF, it returns the document as it is.
func (in inspector) takeConversion(ctx context.Context, d *document.Document, index int, c files.Copy) (*document.Document, error) {
	if d.Original(index).ContentType != document.DOCX {
		return d, nil
	}
	stored, err := in.Files.ConversionFailure(ctx, c)
	if err != nil {
		return nil, err
	}
	original, err := in.Files.ReadCopy(ctx, files.Frozen(d, index))
	if err != nil {
		return nil, err
	}
	hash := files.Hash(original)
	return in.commit(ctx, d, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if stored.Cause != "" {
			failure := docx.Cause(stored.Cause).Failure()
			failure.Detail = cmp.Or(stored.Detail, failure.Detail)
			return d.RejectFile(index, failure), nil
		}
		return d.RecordConversion(index, hash, now), nil
	})
}
