// Package export copies all of an account's documents, templates, batches and members to a folder, and carries on where an earlier run stopped.
package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/evidence"
)

const (
	// Memory holds one page of documents, and the files of one document for each worker.
	pageSize = 100
	workers  = 4
	// maxNamed bounds the result when everything fails. Progress hears of each failure.
	maxNamed = 100
)

// Shapes gives the public form of what is written as JSON.
type Shapes interface {
	Document(*document.Document) any
	Template(document.Template) any
	Batch(*batches.Progress, []batch.Queued) any
	Trail([]audit.Entry) any
	Values([]document.Value) any
}

// Progress is told how an export goes, one call at a time.
type Progress interface {
	Advance(done, total int)
	Fail(documentID string, cause error)
}

// Exporter reads documents as their owner would.
type Exporter struct {
	Admin     *admin.Admin
	Documents *documents.Service
	Templates *templates.Service
	Batches   *batches.Service
	Files     *files.Files
	Shapes    Shapes
	Language  lang.Language
	Progress  Progress
}

// Result counts an export's documents. Each is written, unchanged since an earlier run, or failed.
// Failed also counts the templates that lack a file.
type Result struct {
	Documents int      `json:"documents"`
	Templates int      `json:"templates,omitempty"`
	Written   int      `json:"written"`
	Unchanged int      `json:"unchanged"`
	Failed    int      `json:"failed"`
	FailedIDs []string `json:"failed_ids,omitempty"`
}

type run struct {
	Exporter
	by     access.Caller
	folder *folder

	counting    sync.Mutex
	done, total int
	result      Result
}

// Run exports the account's documents of both modes. A document that fails is counted, and is no error.
func (e Exporter) Run(ctx context.Context, owner *account.Account, path string) (Result, error) {
	folder, err := openFolder(path, owner.ID)
	if err != nil {
		return Result{}, err
	}
	r := &run{Exporter: e, by: access.Owner(owner, access.Origin{}), folder: folder}
	if err = r.all(ctx); err == nil {
		err = r.templates(ctx)
	}
	if err == nil {
		err = r.batches(ctx)
	}
	if err == nil {
		err = r.members(ctx)
	}
	if err == nil {
		err = r.brand(ctx)
	}
	return r.result, errors.Join(err, folder.close())
}

func (r *run) all(ctx context.Context) error {
	for page, err := range r.pages(ctx) {
		if err != nil {
			return err
		}
		r.total += len(page)
	}
	r.Progress.Advance(0, r.total)
	list, err := r.folder.beginList("documents.json")
	if err != nil {
		return err
	}
	defer list.file.Close()
	for page, err := range r.pages(ctx) {
		if err != nil {
			return err
		}
		entries, err := r.page(ctx, page)
		if err != nil {
			return err
		}
		if err := list.add(entries); err != nil {
			return err
		}
	}
	return list.finish()
}

// pages yields the account's list, newest first.
func (r *run) pages(ctx context.Context) iter.Seq2[[]*documents.Summary, error] {
	return func(yield func([]*documents.Summary, error) bool) {
		for cursor := ""; ; {
			page, err := r.Documents.Summaries(ctx, r.by, []account.Mode{account.Live, account.Test}, cursor, pageSize)
			if err != nil {
				yield(nil, fmt.Errorf("listing the account's documents: %w", err))
				return
			}
			if !yield(page, nil) || len(page) < pageSize {
				return
			}
			cursor = documents.Cursor(&page[len(page)-1].Document)
		}
	}
}

// page exports some documents, and returns their entries for the list. One that could not be read has none.
func (r *run) page(ctx context.Context, page []*documents.Summary) ([]json.RawMessage, error) {
	entries := make([]json.RawMessage, len(page))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i, summary := range page {
		group.Go(func() error {
			entry, written, err := r.document(ctx, summary.ID)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if errors.Is(err, errFolder) { // a full disk would fail every other document too
				return err
			}
			entries[i] = entry
			r.count(summary.ID, entry != nil, written, err)
			return nil
		})
	}
	return entries, group.Wait()
}

func (r *run) count(id string, listed, written bool, err error) {
	r.counting.Lock()
	defer r.counting.Unlock()
	switch {
	case err != nil:
		r.fail(id, err)
	case written:
		r.result.Written++
	case listed:
		r.result.Unchanged++
	}
	r.result.Documents = r.result.Written + r.result.Unchanged + r.result.Failed
	r.done++
	r.Progress.Advance(r.done, max(r.done, r.total))
}

func (r *run) fail(id string, err error) {
	if r.result.Failed++; r.result.Failed <= maxNamed {
		r.result.FailedIDs = append(r.result.FailedIDs, id)
	}
	r.Progress.Fail(id, err)
}

// document brings one document's folder up to date. A document that was deleted since it was listed has no entry.
func (r *run) document(ctx context.Context, id string) (entry json.RawMessage, written bool, err error) {
	d, err := r.Documents.Get(ctx, r.by, id)
	if problem.Is(err, problem.NotFound) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	if entry, err = evidence.ReadableJSON(r.Shapes.Document(d)); err != nil {
		return nil, false, err
	}
	if r.folder.holds(d.ID, d) {
		return entry, false, nil
	}
	return entry, true, r.folder.store(d.ID, d, r.parts(ctx, d))
}
