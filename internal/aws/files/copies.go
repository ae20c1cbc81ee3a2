package files

import (
	"context"
	"fmt"
	"net/http"

	"github.com/paraph/paraph/internal/document"
)

// CopyFiles gives a document its own copies of another's originals, and of the working files with these hashes, their layouts and page indexes.
// It returns ErrNotFound if the other has lost one meanwhile.
func (f *Files) CopyFiles(ctx context.Context, from, to *document.Document, working ...string) error {
	type job struct {
		from, to, contentType string
		dispensable           bool
	}
	var jobs []job
	for _, o := range to.Originals() {
		jobs = append(jobs, job{Frozen(from, o.Index).Key(), Frozen(to, o.Index).Key(), copyType, false})
	}
	for _, hash := range working {
		jobs = append(jobs,
			job{workingKey(from.ID, hash), workingKey(to.ID, hash), document.PDF, false},
			job{layoutKey(from.ID, hash), layoutKey(to.ID, hash), "application/json", false})
		if from.Preparation.PageIndexes[hash] != "" {
			jobs = append(jobs, job{pageIndexKey(from.ID, hash), pageIndexKey(to.ID, hash), copyType, true})
		}
	}
	return atOnce(len(jobs), func(i int) error {
		in := f.bytesOnly(jobs[i].from, jobs[i].to)
		in.ContentType = &jobs[i].contentType
		_, err := f.client.CopyObject(ctx, in)
		switch {
		case !hasStatus(err, http.StatusNotFound):
			return failed("copy "+jobs[i].from+" to", jobs[i].to, err)
		case jobs[i].dispensable:
			return nil
		}
		return fmt.Errorf("%w: %s", ErrNotFound, jobs[i].from)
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
		if before.Preparation.PageIndexes[hash] != "" {
			keys = append(keys, pageIndexKey(before.ID, hash))
		}
	}
	if err := f.remove(ctx, keys...); err != nil || len(working) == 0 {
		return err
	}
	return f.RemovePreviews(ctx, before.ID)
}
