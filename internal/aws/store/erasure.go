package store

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

const erasureWriters = 16

// IDs is a set of ids: of documents, accounts, signers or keys.
type IDs map[string]bool

var anID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// AnyIn reports whether a text holds one of the ids.
func (ids IDs) AnyIn(text string) bool {
	return slices.ContainsFunc(anID.FindAllString(text, -1), func(id string) bool { return ids[id] })
}

// Erasure says which items are to go.
type Erasure struct {
	// IDs are those of the documents and the accounts, and of their signers and keys.
	IDs IDs
	// Answer and LoginMail judge what is stored encrypted.
	Answer    func(ctx context.Context, keyID string, encrypted []byte) bool
	LoginMail func(ctx context.Context, m *Mail) bool
}

// DocumentOrTombstone returns what the table holds under a document's id, or document.ErrNotFound.
func (s *Store) DocumentOrTombstone(ctx context.Context, id string) (*document.Document, error) {
	return s.load(ctx, id)
}

// WasErased reports whether an operator has lately erased a document. The tombstone of any other deletion ends a trail.
func (s *Store) WasErased(ctx context.Context, id string) (bool, error) {
	d, err := s.load(ctx, id)
	if problem.Is(err, problem.NotFound) {
		return false, nil
	}
	return err == nil && d.Erased() && d.AuditHash == "", err
}

// EraseDocument replaces a document with a bare tombstone, on which every commit in flight fails, and returns it as it was.
// The same transaction frees its place among the pending ones and removes the record of its seal.
func (s *Store) EraseDocument(ctx context.Context, id string) (before *document.Document, err error) {
	err = untilSettled(ctx, func() (err error) {
		if before, err = s.load(ctx, id); err != nil || before.Erased() {
			return err
		}
		d, now := *before, s.now()
		d.Erase(now)
		d.Version++
		counters, err := s.counters(ctx, System, before, &d, now)
		if err != nil {
			return err
		}
		return s.apply(ctx, slices.Concat([]Write{s.put(documentItem(&d))}, s.sealWrites(before, &d), counters)...)
	})
	return before, err
}

// AccountIDOf returns the id that a cleaned address stands for, even if that account is half erased, or ErrNotFound.
func (s *Store) AccountIDOf(ctx context.Context, email string) (id string, err error) {
	_, err = s.get(ctx, addressKey(email), &id)
	return id, err
}

// CloseAccount ends an account's keys, webhooks and sessions, so that it gains nothing while it is erased. It returns the keys.
func (s *Store) CloseAccount(ctx context.Context, id string) ([]account.Key, error) {
	keys, err := s.Keys(ctx, id)
	if err != nil {
		return nil, err
	}
	var all []key
	for _, k := range keys {
		all = append(all, keyByHash(k.Hash))
	}
	// The account goes last, since whoever finds a key or an endpoint counts on it. A session does not.
	for _, k := range append(all, endpointsKey(id), accountKey(id)) {
		if err := s.delete(ctx, k); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// StillHeld scans the table for those of the ids that are accounts, and for the documents that have such an id or such an account.
func (s *Store) StillHeld(ctx context.Context, ids IDs) (documents, accounts []string, _ error) {
	for r, err := range s.scan(ctx, *s.table) {
		if err != nil {
			return nil, nil, err
		}
		_, id, _ := strings.Cut(r.PK, "#")
		switch {
		case r.key == documentKey(id):
			var d document.Document
			if err := r.open(&d); err != nil {
				return nil, nil, err
			}
			if ids[id] || ids[d.AccountID] {
				documents = append(documents, id)
			}
		case r.key == addressKey(id) && ids.AnyIn(r.Data):
			accounts = append(accounts, anID.FindString(r.Data))
		}
	}
	return documents, accounts, nil
}

// EraseItems scans the table and deletes all that the erasure covers, but for tombstones. No function may scan.
// What leads to other items is deleted after them, so a repeat finishes what an interruption has left.
func (s *Store) EraseItems(ctx context.Context, e Erasure) error {
	var turns [eraseLast + 1][]key
	for r, err := range s.scan(ctx, *s.table) {
		if err != nil {
			return err
		}
		name, _, _ := strings.Cut(r.SK, "#")
		rule, known := erasureRules[name]
		if !known {
			return r.failed("erase", errors.New("this release does not know its kind: use the paraph of the deployed release"))
		}
		covered, err := rule.covers(ctx, e, r.item, s.now())
		if err != nil {
			return err
		}
		if covered {
			turns[rule.turn] = append(turns[rule.turn], r.key)
		}
	}
	for _, keys := range turns {
		writers, ctx := errgroup.WithContext(ctx)
		writers.SetLimit(erasureWriters)
		for _, k := range keys {
			writers.Go(func() error { return s.delete(ctx, k) })
		}
		if err := writers.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// ForgetLoginRequests removes the count of a cleaned address's requests for a login link.
func (s *Store) ForgetLoginRequests(ctx context.Context, email string) error {
	return s.delete(ctx, loginsKey(email))
}
