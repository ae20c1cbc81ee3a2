// Package erase finds a person's documents, and erases documents and accounts for good.
// It scans the table and bypasses governance locks, so it runs with the operator's credentials and in no function.
package erase

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/problem"
)

// Eraser erases in one stack. Each of its methods can be repeated, and then finishes what an interruption has left.
type Eraser struct {
	Store   *store.Store
	Files   *files.Files
	Keyring *keyring.Keyring
	// Wake makes a document's execution look at it, and so end.
	Wake func(ctx context.Context, documentID string) error
	Now  func() time.Time
	// By names the operator in the records.
	By string
	// Drain is how long a function that is writing a document's files is given to end.
	Drain time.Duration
	// Log is told of each step that takes long.
	Log io.Writer
}

// Result is what was erased.
type Result struct {
	files.Erasure
	// Documents are the ids of an account's documents.
	Documents []string `json:"documents,omitempty"`
	// MustStay is what a lock keeps.
	MustStay []files.Held `json:"must_stay,omitempty"`
}

// Document erases a document in any state, what is left of one that was deleted, or the row of a batch that would become it.
func (e Eraser) Document(ctx context.Context, typed string) (*Result, error) {
	parsed, err := uuid.Parse(strings.TrimSpace(typed))
	if err != nil {
		return nil, fmt.Errorf("%q is not a document's id: `paraph admin person find` lists the ids for an address", typed)
	}
	id := parsed.String()
	queued, err := e.Store.EraseRows(ctx, store.IDs{id: true})
	if err == nil && !queued {
		err = e.checkKnown(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	job, err := e.newJob(ctx)
	if err != nil {
		return nil, err
	}
	record, err := job.endDocument(ctx, id)
	if err != nil {
		return nil, err
	}
	held, err := job.eraseFiles(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	return &Result{Erasure: record, MustStay: held}, job.eraseItems(ctx)
}

// checkKnown keeps a mistyped id from being reported as erased.
func (e Eraser) checkKnown(ctx context.Context, id string) error {
	if _, err := e.Store.DocumentOrTombstone(ctx, id); !problem.Is(err, problem.NotFound) {
		return err
	}
	if record, err := e.Files.Erasure(ctx, id); record.Kind == files.ErasedDocument || err != nil && !errors.Is(err, files.ErrNotFound) {
		return err
	}
	if kept, err := e.Files.HasVersions(ctx, id); kept || err != nil {
		return err
	}
	return fmt.Errorf("this stack holds nothing of a document %s: check the id, and --stack", id)
}

// Account erases an account with all of its documents, and frees its address.
func (e Eraser) Account(ctx context.Context, typed string) (*Result, error) {
	email, err := address.Clean(typed)
	if err != nil {
		return nil, err
	}
	id, err := e.Store.AccountIDOf(ctx, email)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%s has no account, or it is erased already: see `paraph admin account list`", email)
	}
	if err != nil {
		return nil, err
	}
	job, err := e.newJob(ctx)
	if err != nil {
		return nil, err
	}
	job.email = email
	result := &Result{}
	if result.Erasure, err = job.record(ctx, files.ErasedAccount, id, false); err != nil {
		return nil, err
	}
	if err := job.closeAccount(ctx, id); err != nil {
		return nil, err
	}
	if result.Documents, result.MustStay, err = job.eraseDocumentsOf(ctx, id); err != nil {
		return nil, err
	}
	if err := errors.Join(e.Files.EraseAccountLogos(ctx, id), e.eraseRestoreReports(ctx), e.Store.ForgetLoginRequests(ctx, email)); err != nil {
		return nil, err
	}
	return result, job.eraseItems(ctx)
}

// eraseRestoreReports leaves the progress of an unfinished restore, which alone can lift its stop.
func (e Eraser) eraseRestoreReports(ctx context.Context) error {
	if _, err := files.RestoreProgress[any](ctx, e.Files); !errors.Is(err, files.ErrNotFound) {
		return err
	}
	return e.Files.EraseRestoreProgress(ctx)
}

// Recorded returns the id of every document and account that was ever erased.
func (e Eraser) Recorded(ctx context.Context) (store.IDs, error) {
	ids := store.IDs{}
	for id, err := range e.Files.ErasedIDs(ctx) {
		if err != nil {
			return nil, err
		}
		ids[id] = true
	}
	return ids, nil
}

// Records returns the record of every erasure, oldest first.
func (e Eraser) Records(ctx context.Context) ([]files.Erasure, error) {
	all := []files.Erasure{}
	for id, err := range e.Files.ErasedIDs(ctx) {
		var record files.Erasure
		if err == nil {
			record, err = e.Files.Erasure(ctx, id)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, record)
	}
	slices.SortStableFunc(all, func(a, b files.Erasure) int { return a.ErasedAt.Compare(b.ErasedAt) })
	return all, nil
}

// Again erases from the table what a restore has brought back of the recorded ids. Their files have not come back.
func (e Eraser) Again(ctx context.Context, recorded store.IDs) error {
	if len(recorded) == 0 {
		return nil
	}
	if _, err := e.Store.EraseRows(ctx, recorded); err != nil {
		return err
	}
	documents, accounts, err := e.Store.StillHeld(ctx, recorded)
	if err != nil || len(documents)+len(accounts) == 0 {
		return err
	}
	fmt.Fprintf(e.Log, "Erasing again what was erased. Documents: %d. Accounts: %d.\n", len(documents), len(accounts))
	job, err := e.newJob(ctx)
	if err != nil {
		return err
	}
	for _, id := range accounts {
		if err := job.closeAccount(ctx, id); err != nil {
			return err
		}
	}
	if err := forEach(ctx, documents, job.leaveTombstone); err != nil {
		return err
	}
	return job.eraseItems(ctx)
}
