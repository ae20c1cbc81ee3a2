package store

import (
	"context"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

func documentPartition(id string) string { return "DOC#" + id }

func documentKey(id string) key { return key{documentPartition(id), string(DocumentKind)} }

func documentList(accountID string, mode account.Mode) string {
	return "DOCS#" + accountID + "#" + string(mode)
}

func listPosition(d *document.Document) string { return sortable(d.CreatedAt) + "#" + d.ID }

// Summary is a document as a list holds it: without its fields and long texts, and with a count in place of its signers.
type Summary struct {
	document.Document
	Progress document.Progress `json:"progress"`
}

func documentItem(d *document.Document) item {
	it := newItem(documentKey(d.ID), d.Version, d).dueAt(d.Due())
	if d.Deletion == nil && (!d.IsTemplate() || d.Reuse.Frozen == nil) {
		summary := Summary{*d, d.Progress()}
		summary.Signers, summary.Fields, summary.AuditHash = nil, nil, ""
		summary.MoreFiles, summary.Variables = nil, nil
		summary.Message, summary.Copies, summary.CancelReason, summary.Typed = "", nil, "", document.Typed{}
		list := documentList(d.AccountID, d.Mode)
		if d.IsTemplate() {
			list, summary.Reuse = templateList(d.AccountID, d.Mode), &document.Reuse{Name: d.Reuse.Name}
		}
		if it = it.listed(list, listPosition(d), summary); !d.IsTemplate() {
			it = it.ownedBy(d.Owner)
		}
	}
	return it
}

// load reads a document, or its tombstone.
func (s *Store) load(ctx context.Context, id string) (*document.Document, error) {
	telemetry.About(ctx, id)
	var d document.Document
	it, err := s.get(ctx, documentKey(id), &d)
	if errors.Is(err, ErrNotFound) {
		return nil, document.ErrNotFound
	}
	d.Version = it.Version
	return &d, err
}

// Document returns one document. One that is deleted, or not the caller's to see, is document.ErrNotFound.
// So is a template, except to Paraph itself, which prepares it as any draft.
func (s *Store) Document(ctx context.Context, by Caller, id string) (*document.Document, error) {
	d, err := s.load(ctx, id)
	if err != nil {
		return nil, err
	}
	if !by.sees(d) || d.Gone(s.now()) || d.IsTemplate() && by.Account != nil {
		return nil, document.ErrNotFound
	}
	return d, nil
}

// DocumentForMail is Document for the mail function. Of a document that was cancelled and then deleted,
// it returns what the tombstone keeps.
func (s *Store) DocumentForMail(ctx context.Context, id string) (*document.Document, error) {
	d, err := s.load(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case d.Deletion != nil && d.Deletion.Cancelled != nil:
		return d.Deletion.Cancelled, nil
	case d.Gone(s.now()):
		return nil, document.ErrNotFound
	}
	return d, nil
}

var validPosition = regexp.MustCompile(`^[0-9T:.-]{26}Z#[0-9a-f-]{36}$`)

// Cursor returns the cursor for the page of a list that follows this document. It is good for either mode's list.
func Cursor(d *document.Document) string {
	return base64.RawURLEncoding.EncodeToString([]byte(listPosition(d)))
}

// Documents lists an account's documents of one mode, newest first, without their signers and fields.
// It returns at most limit of them, or all if limit is 0. The list can lag a moment behind a change.
func (s *Store) Documents(ctx context.Context, accountID string, mode account.Mode, cursor string, limit int) ([]*document.Document, error) {
	summaries, err := s.summaries(ctx, documentList(accountID, mode), cursor, limit)
	var found []*document.Document
	for _, summary := range summaries {
		found = append(found, &summary.Document)
	}
	return found, err
}

// Summaries is Documents for several modes in one order. The limit must be positive.
func (s *Store) Summaries(ctx context.Context, accountID string, modes []account.Mode, cursor string, limit int) ([]*Summary, error) {
	var all []*Summary
	for _, mode := range modes {
		found, err := s.summaries(ctx, documentList(accountID, mode), cursor, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b *Summary) int {
		return strings.Compare(listPosition(&b.Document), listPosition(&a.Document))
	})
	return all[:min(len(all), limit)], nil
}

func (s *Store) summaries(ctx context.Context, list, cursor string, limit int) ([]*Summary, error) {
	in, err := newestFirst(list, cursor, validPosition, limit)
	if err != nil {
		return nil, err
	}
	return readList(ctx, s, in, limit, func(d *Summary) any { return d })
}

// readList returns a list's entries that are not gone: at most limit, or all if that is 0.
// stored gives the part of an entry that its summary holds.
func readList[T any, Entry interface {
	*T
	Gone(now time.Time) bool
}](ctx context.Context, s *Store, in *dynamodb.QueryInput, limit int, stored func(Entry) any) ([]Entry, error) {
	now := s.now()
	var found []Entry
	for it, err := range s.query(ctx, in) {
		entry := Entry(new(T))
		if err == nil {
			err = it.openSummary(stored(entry))
		}
		if err != nil {
			return nil, err
		}
		if entry.Gone(now) {
			continue
		}
		if found = append(found, entry); len(found) == limit {
			break
		}
	}
	return found, nil
}

// newestFirst makes the query for a page of a list, and refuses a cursor that holds no position of the list's form.
func newestFirst(list, cursor string, form *regexp.Regexp, limit int) (*dynamodb.QueryInput, error) {
	in := &dynamodb.QueryInput{
		IndexName: &topology.ListIndex.Name, ScanIndexForward: new(false),
		KeyConditionExpression:    new("list_pk = :list"),
		ExpressionAttributeValues: attributes{":list": text(list)},
	}
	if limit > 0 {
		in.Limit = new(int32(limit))
	}
	if cursor != "" {
		position, err := base64.RawURLEncoding.DecodeString(cursor)
		if err != nil || !form.Match(position) {
			return nil, problem.Invalid(lang.T("store.value_does_not_come"), "cursor")
		}
		in.KeyConditionExpression = new("list_pk = :list AND list_sk < :position")
		in.ExpressionAttributeValues[":position"] = text(string(position))
	}
	return in, nil
}

// Tick commits what the passing of time does to a document, and returns it even if it is a tombstone.
func (s *Store) Tick(ctx context.Context, id string) (*document.Document, []document.Event, error) {
	var events []document.Event
	d, err := s.change(ctx, System, func() (*document.Document, error) { return s.load(ctx, id) },
		func(d *document.Document, now time.Time) ([]document.Event, error) {
			events = d.Tick(now)
			return events, nil
		})
	return d, events, err
}

// Purge removes what the table holds of a deleted document, once its files are gone. The first call leaves
// the tombstone, and the second removes it. Outbox items stay, so that the document's last events are still delivered.
func (s *Store) Purge(ctx context.Context, tombstone *document.Document) error {
	for it, err := range s.under(ctx, documentPartition(tombstone.ID), auditKind) {
		if err == nil {
			err = s.delete(ctx, it.key)
		}
		if err != nil {
			return err
		}
	}
	if !tombstone.Deletion.Purged {
		tombstone.Deletion.Purged = true
		tombstone.Version++
		return s.apply(ctx, s.put(documentItem(tombstone)))
	}
	if err := errors.Join(s.delete(ctx, runKey(tombstone.ID)), s.delete(ctx, retentionKey(tombstone.ID))); err != nil {
		return err
	}
	return s.delete(ctx, documentKey(tombstone.ID))
}
