package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/telemetry"
)

// Rule changes a document and says what happened. It can run several times, each time on a fresh copy.
type Rule func(d *document.Document, now time.Time) ([]document.Event, error)

// Update loads a document, applies the rule and commits, and starts over if someone else committed first.
// A rule that returns no events commits nothing.
//
// A commit is one transaction: the document, its audit entries, its outbox item, the account's counters,
// the record of a seal and the caller's receipt and further writes. Once Update returns nil, all of it is stored and its events will be delivered.
func (s *Store) Update(ctx context.Context, by Caller, id string, rule Rule) (*document.Document, error) {
	return s.change(ctx, by, func() (*document.Document, error) { return s.Document(ctx, by, id) }, rule)
}

// Create commits the new document that build makes, with the guarantees of Update.
func (s *Store) Create(ctx context.Context, by Caller, build func(now time.Time) (*document.Document, []document.Event, error)) (*document.Document, error) {
	blank := func() (*document.Document, error) { return &document.Document{}, nil }
	return s.change(ctx, by, blank, func(d *document.Document, now time.Time) ([]document.Event, error) {
		built, events, err := build(now)
		if err == nil {
			*d = *built
			telemetry.About(ctx, d.ID)
		}
		return events, err
	})
}

func (s *Store) change(ctx context.Context, by Caller, load func() (*document.Document, error), rule Rule) (*document.Document, error) {
	var d *document.Document
	err := untilSettled(ctx, func() (err error) {
		if d, err = load(); err != nil {
			return err
		}
		before, owners, sought := *d, d.EntriesOwners(), search.Source(d)
		if d.Seal != nil { // a rule may add to it in place
			seal := *d.Seal
			before.Seal = &seal
		}
		// Clocks differ a little between machines, and an audit trail must not run backwards.
		now := slices.MaxFunc([]time.Time{s.now(), d.UpdatedAt}, time.Time.Compare)
		events, err := rule(d, now)
		if err != nil || len(events) == 0 {
			return err
		}
		return s.commit(ctx, by, &before, owners, d, events, search.Source(d) != sought, now)
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// commit takes the earlier owners of entries apart from before, which shares its signers with d.
func (s *Store) commit(ctx context.Context, by Caller, before *document.Document, owners []string, d *document.Document, events []document.Event, reindex bool, now time.Time) error {
	events = slices.DeleteFunc(events, func(e document.Event) bool { return !e.Type.Audited() })
	entries := make([]audit.Entry, len(events))
	for i, e := range events {
		entry := audit.Entry{ID: uuid.NewString(), Event: string(e.Type), SignerID: e.SignerID, Details: e.Details}
		entries[i] = audit.Record(entry, actorOf(e, by), now, cmp.Or(d.AuditHash, audit.Start))
		d.AuditHash = entries[i].Hash
	}
	d.Version++
	d.UpdatedAt = now
	change := bus.NewChange(d, entries, reindex)

	var counters []Write
	var result any = d
	var err error
	if d.IsTemplate() { // it counts toward no limit
		result = document.Template{Document: d}
	} else if counters, err = s.counters(ctx, by, before, d, now); err != nil {
		return err
	}
	writes := []Write{s.put(documentItem(d))}
	if len(entries) > 0 {
		writes = append(writes, s.put(newItem(auditKey(d), 1, entries)))
	}
	writes, err = by.withReceipt(result, writes...)
	if err != nil {
		return err
	}
	discard := s.discardWrites(owners, d, now)
	err = s.apply(ctx, slices.Concat(writes, by.Also, s.outboxWrites(change, now), s.sealWrites(before, d), discard, counters)...)
	if errors.Is(err, ErrConflict) && len(entries) > 0 {
		err = s.recognise(ctx, d)
	}
	if err != nil {
		return fmt.Errorf("committing version %d of a document: %w", d.Version, err)
	}
	s.publish(ctx, change)
	if len(discard) > 0 {
		s.discardAfterCommit(ctx, d.ID)
	}
	return nil
}

// actorOf is the caller, except that Paraph itself passes the turn and ends deadlines.
// Otherwise one signer's address and browser would stand in an entry about the next.
func actorOf(e document.Event, by Caller) audit.Actor {
	if e.Type == document.SignerActivated || e.Type == document.SignerExpired {
		return audit.System
	}
	return by.Actor
}

// recognise tells a conflict with someone else from one with an earlier try of this very commit,
// whose answer was lost. It returns nil for the latter.
func (s *Store) recognise(ctx context.Context, d *document.Document) error {
	var stored []audit.Entry
	_, err := s.get(ctx, auditKey(d), &stored)
	if errors.Is(err, ErrNotFound) || err == nil && stored[len(stored)-1].Hash != d.AuditHash {
		return ErrConflict
	}
	return err
}

const auditKind = "AUDIT#"

func auditKey(d *document.Document) key {
	return key{documentPartition(d.ID), fmt.Sprintf("%s%010d", auditKind, d.Version)}
}

// AuditTrail returns a document's audit entries, oldest first.
func (s *Store) AuditTrail(ctx context.Context, d *document.Document) ([]audit.Entry, error) {
	commits, err := values[[]audit.Entry](s.under(ctx, documentPartition(d.ID), auditKind))
	if err != nil {
		return nil, fmt.Errorf("reading an audit trail: %w", err)
	}
	return slices.Concat(commits...), nil
}
