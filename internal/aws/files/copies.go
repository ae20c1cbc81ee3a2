package files

import (
	"context"
	"fmt"
	"net/http"

	"github.com/paraph/paraph/internal/document"
)

// CopyFiles gives a document its own copies of another's originals, and of the working files with these hashes and their layouts.
// It returns ErrNotFound if the other has lost one meanwhile.
func (f *Files) CopyFiles(ctx context.Context, from, to *document.Document, working ...string) error {
	type job struct{ from, to, contentType string }
	var jobs []job
	for _, o := range to.Originals() {
		jobs = append(jobs, job{Frozen(from, o.Index).Key(), Frozen(to, o.Index).Key(), copyType})
	}
	for _, hash := range working {
		jobs = append(jobs,
			job{workingKey(from.ID, hash), workingKey(to.ID, hash), document.PDF},
			job{layoutKey(from.ID, hash), layoutKey(to.ID, hash), "application/json"})
	}
	return atOnce(len(jobs), func(i int) error {
		in := f.bytesOnly(jobs[i].from, jobs[i].to)
		in.ContentType = &jobs[i].contentType
		_, err := f.client.CopyObject(ctx, in)
		if hasStatus(err, http.StatusNotFound) {
			return fmt.Errorf("%w: %s", ErrNotFound, jobs[i].from)
		}
		return failed("copy "+jobs[i].from+" to", jobs[i].to, err)
	})
}

// RemoveReplaced removes the originals that a template had before it was replaced, its working files with these hashes, and its pictures.
func (f *Files) RemoveReplaced(ctx context.Context, before *document.Document, working ...string) error {
	var keys []string
	for _, o := range before.Originals() {
		keys = append(keys, Frozen(before, o.Index).Key())
	}
	for _, hash := range working {
		keys = append(keys, workingKey(before.ID, hash), layoutKey(before.ID, hash))
	}
	if err := f.remove(ctx, keys...); err != nil || len(working) == 0 {
		return err
	}
	return f.RemovePreviews(ctx, before.ID)
}
