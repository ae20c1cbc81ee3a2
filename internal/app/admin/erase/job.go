package erase

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/loginmail"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

const workers = 8

// job is one run of an Eraser. Its first steps gather the ids by which the last finds the items.
type job struct {
	Eraser
	// email is the address of the account that is erased, if one is.
	email string

	mu  sync.Mutex
	ids store.IDs
	// keysOfDeleted are the API keys that may hold answers about signers whose ids went with a deleted document's trail.
	keysOfDeleted store.IDs
	// wait is how long functions may still write files.
	wait time.Duration
}

// newJob proves that the server secret can be read, so that later a failure to decrypt is the item's own.
func (e Eraser) newJob(ctx context.Context) (*job, error) {
	if _, err := e.Keyring.Encrypt(ctx, nil, ""); err != nil {
		return nil, fmt.Errorf("read the server secret, to search stored answers: %w", err)
	}
	return &job{Eraser: e, ids: store.IDs{}, keysOfDeleted: store.IDs{}}, nil
}

func forEach(ctx context.Context, ids []string, do func(ctx context.Context, id string) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, id := range ids {
		group.Go(func() error { return do(ctx, id) })
	}
	return group.Wait()
}

func (j *job) add(to store.IDs, id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if id != "" {
		to[id] = true
	}
}

func (j *job) waitAtLeast(wait time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.wait = max(j.wait, min(wait, j.Drain))
}

// record comes before anything is removed, and keeps the record of an earlier run.
func (j *job) record(ctx context.Context, kind, id string, busy bool) (files.Erasure, error) {
	record, err := j.Files.Erasure(ctx, id)
	if !errors.Is(err, files.ErrNotFound) {
		return record, err
	}
	record = files.Erasure{Kind: kind, ID: id, ErasedAt: j.Now(), By: j.By, Busy: busy}
	return record, j.Files.RecordErasure(ctx, record)
}

func (j *job) closeAccount(ctx context.Context, id string) error {
	keys, err := j.Store.CloseAccount(ctx, id)
	j.add(j.ids, id)
	for _, k := range keys {
		j.add(j.ids, k.ID)
	}
	return err
}

// eraseDocumentsOf looks again until it finds no more, since a request that began before the account was closed can still make one.
func (j *job) eraseDocumentsOf(ctx context.Context, accountID string) (documents []string, held []files.Held, _ error) {
	for {
		found, _, err := j.Store.StillHeld(ctx, store.IDs{accountID: true})
		if found = slices.DeleteFunc(found, func(id string) bool { return j.ids[id] }); err != nil || len(found) == 0 {
			slices.Sort(documents)
			return documents, held, err
		}
		fmt.Fprintf(j.Log, "The account is closed. Documents to erase: %d.\n", len(found))
		err = forEach(ctx, found, func(ctx context.Context, id string) error {
			_, err := j.endDocument(ctx, id)
			return err
		})
		if err != nil {
			return nil, nil, err
		}
		locked, err := j.eraseFiles(ctx, found)
		if err != nil {
			return nil, nil, err
		}
		documents, held = append(documents, found...), append(held, locked...)
	}
}

// endDocument records the erasure, and ends the document's routes, links, timers and execution.
func (j *job) endDocument(ctx context.Context, id string) (files.Erasure, error) {
	d, err := j.Store.DocumentOrTombstone(ctx, id)
	if err != nil && !problem.Is(err, problem.NotFound) {
		return files.Erasure{}, err
	}
	record, err := j.record(ctx, files.ErasedDocument, id, err == nil && d.Busy())
	if err != nil {
		return record, err
	}
	if record.Busy {
		j.waitAtLeast(record.ErasedAt.Add(j.Drain).Sub(j.Now()))
	}
	if err := j.leaveTombstone(ctx, id); err != nil {
		return record, err
	}
	return record, j.Wake(ctx, id)
}

// leaveTombstone also gathers the ids of all who were ever signers, since an answer about one need not name the document.
func (j *job) leaveTombstone(ctx context.Context, id string) error {
	j.add(j.ids, id)
	before, err := j.Store.EraseDocument(ctx, id)
	if problem.Is(err, problem.NotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("erase the document %s: %w", id, err)
	}
	if before.Busy() {
		j.waitAtLeast(j.Drain)
	}
	trail, err := j.Store.AuditTrail(ctx, before)
	if err != nil {
		return err
	}
	for _, entry := range trail {
		j.add(j.ids, entry.SignerID)
	}
	for _, s := range before.Signers {
		j.add(j.ids, s.ID)
	}
	return j.noteIfDeleted(ctx, before)
}

func (j *job) noteIfDeleted(ctx context.Context, before *document.Document) error {
	if before.Deletion == nil || before.Erased() {
		return nil
	}
	keys, err := j.Store.Keys(ctx, before.AccountID)
	for _, k := range keys {
		j.add(j.keysOfDeleted, k.ID)
	}
	return err
}

// eraseFiles waits for functions first: what one of them put in the archive afterwards, no function could remove.
func (j *job) eraseFiles(ctx context.Context, documents []string) ([]files.Held, error) {
	if j.wait > 0 {
		fmt.Fprintf(j.Log, "A function may still be writing a document's files. Waiting %s for it to end.\n", j.wait.Round(time.Second))
		select {
		case <-time.After(j.wait):
			j.wait = 0
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	var all []files.Held
	err := forEach(ctx, documents, func(ctx context.Context, id string) error {
		held, err := j.Files.EraseDocument(ctx, id, files.BypassGovernance)
		j.mu.Lock()
		defer j.mu.Unlock()
		all = append(all, held...)
		return err
	})
	slices.SortStableFunc(all, func(a, b files.Held) int { return strings.Compare(a.Key, b.Key) })
	return all, err
}

func (j *job) eraseItems(ctx context.Context) error {
	return j.Store.EraseItems(ctx, store.Erasure{IDs: j.ids, Answer: j.coversAnswer, LoginMail: j.coversLoginMail})
}

// coversAnswer also takes an answer that cannot be decrypted, since it cannot be replayed either.
func (j *job) coversAnswer(ctx context.Context, keyID string, encrypted []byte) bool {
	text, err := idempotency.StoredText(ctx, j.Keyring, keyID, encrypted)
	aboutSomeSigner := strings.Contains(text, `"email"`) && !strings.Contains(text, `"document_id"`) && !strings.Contains(text, `"filename"`)
	return err != nil || j.ids.AnyIn(text) || j.keysOfDeleted[keyID] && aboutSomeSigner
}

func (j *job) coversLoginMail(ctx context.Context, m *store.Mail) bool {
	email, err := loginmail.AddressIn(ctx, j.Keyring, m)
	return err != nil || email != "" && email == j.email
}
