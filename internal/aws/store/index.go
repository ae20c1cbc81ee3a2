package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/problem"
)

const (
	postingKind = "TERM#"
	// postingsPerWrite leaves two of a transaction's 100 places for the document and its list of terms.
	postingsPerWrite = 98
)

// indexed lists the postings that a document has, so that they can be found again when it changes or is gone.
type indexed struct {
	AccountID string       `json:"account_id"`
	Mode      account.Mode `json:"mode"`
	Position  string       `json:"position"`
	Terms     []string     `json:"terms"`
}

func indexedKey(documentID string) key { return key{documentPartition(documentID), "TERMS"} }

// postingsOf returns the partition of the terms with a beginning, and how their sort keys start.
func postingsOf(accountID string, mode account.Mode, beginning string) key {
	first, _ := utf8.DecodeRuneInString(beginning)
	return key{postingKind + accountID + "#" + string(mode) + "#" + string(first), postingKind + beginning}
}

// posting is the item that says that the document has a term. Its key says it all.
func (x indexed) posting(term string) item {
	k := postingsOf(x.AccountID, x.Mode, term)
	k.SK += " " + x.Position
	return newItem(k, 1, true)
}

func positionOfPosting(k key) string {
	_, position, _ := strings.Cut(k.SK, " ")
	return position
}

func without(terms, others []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(others, term) })
}

// Index makes the search index agree with a document as it is now, and writes nothing if it does.
// Each write depends on the document's version, so a late or repeated call cannot bring back what has been removed.
func (s *Store) Index(ctx context.Context, id string) error {
	for more := true; more; {
		err := untilSettled(ctx, func() (err error) {
			more, err = s.indexSome(ctx, id)
			return err
		})
		if err != nil {
			return fmt.Errorf("indexing a document: %w", err)
		}
	}
	return nil
}

func (s *Store) indexSome(ctx context.Context, id string) (more bool, _ error) {
	var held indexed
	it, err := s.get(ctx, indexedKey(id), &held)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return false, err
	}
	d, err := s.load(ctx, id)
	if problem.Is(err, problem.NotFound) {
		d = &document.Document{ID: id, Deletion: &document.Deletion{}}
	} else if err != nil {
		return false, err
	}
	writes, more := s.indexWrites(d, held, it.Version)
	if len(writes) == 0 {
		return false, nil
	}
	return more, s.apply(ctx, writes...)
}

// indexWrites returns one transaction's worth of the way from what the index holds to what the document needs.
func (s *Store) indexWrites(d *document.Document, held indexed, version int) (writes []Write, more bool) {
	wanted := search.Terms(d)
	stale, missing := without(held.Terms, wanted), without(wanted, held.Terms)
	if len(stale)+len(missing) == 0 {
		return nil, false
	}
	more = len(stale)+len(missing) > postingsPerWrite
	missing = missing[:min(len(missing), postingsPerWrite)]
	stale = stale[:min(len(stale), postingsPerWrite-len(missing))]
	if version == 0 {
		held = indexed{AccountID: d.AccountID, Mode: d.Mode, Position: listPosition(d)}
	}
	held.Terms = append(without(held.Terms, stale), missing...)

	writes = []Write{s.put(newItem(indexedKey(d.ID), version+1, held))}
	if len(held.Terms) == 0 && d.Deletion != nil {
		writes[0] = s.remove(indexedKey(d.ID))
	}
	for _, term := range stale {
		writes = append(writes, s.remove(held.posting(term).key))
	}
	for _, term := range missing {
		writes = append(writes, s.overwrite(held.posting(term)))
	}
	if d.Deletion == nil { // a tombstone never gains a term, so its removals need no guard
		writes = append(writes, s.unchanged(documentKey(d.ID), d.Version))
	}
	return writes, more
}

// IndexedItems returns the items that a new document with few terms has once it is indexed, its own among them.
// They are for filling a table faster than commits can.
func (s *Store) IndexedItems(d *document.Document) []map[string]types.AttributeValue {
	writes, _ := s.indexWrites(d, indexed{}, 0)
	var items []attributes
	for _, w := range append(writes, s.put(documentItem(d))) {
		if put := w.action.Put; put != nil {
			items = append(items, put.Item)
		}
	}
	return items
}

// IndexWalk names the walk that indexes the documents of earlier releases. Its Source counts the passes that have ended.
const IndexWalk = "search"

// indexIsFilled reports whether the index has every document but those whose change is still in the outbox.
func (s *Store) indexIsFilled(ctx context.Context) (bool, error) {
	walk, err := s.Walk(ctx, IndexWalk)
	return walk.Source > 0, err
}
