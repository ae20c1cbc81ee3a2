package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// A signer's entries are in the table because the files bucket keeps what is deleted. Their JSON can outgrow an item,
// so it is cut into parts, which follow a head item with its hash.
const (
	entriesPrefix = string(EntriesKind) + "#"
	// partBytes is small because a write costs by the size of its item, and large enough for one transaction to hold every part.
	partBytes = 32 << 10
	// discardTimeout keeps a slow table from holding up a request whose change is already safe.
	discardTimeout = 3 * time.Second
)

// entriesItem is the value of a head, of a part, or, if empty, of a note that entries are to be discarded.
type entriesItem struct {
	SHA256 []byte `json:"sha256,omitempty"`
	Part   []byte `json:"part,omitempty"`
}

func ownerPrefix(owner string) string { return entriesPrefix + owner + "#" }

// entriesKey is that of the head for 0, and else that of a part.
func entriesKey(documentID, owner string, n int) key {
	return key{documentPartition(documentID), fmt.Sprintf("%s%03d", ownerPrefix(owner), n)}
}

// storedEntries is one person's entries, with what is needed to write them again.
type storedEntries struct {
	document.Entries
	version int
	parts   [][]byte
}

// readEntries returns ErrConflict if a save fell between two items, since a query is no snapshot.
func (s *Store) readEntries(ctx context.Context, documentID, owner string) (*storedEntries, error) {
	var stored storedEntries
	var head item
	var hash []byte
	for it, err := range s.under(ctx, documentPartition(documentID), ownerPrefix(owner)) {
		var value entriesItem
		if err == nil {
			err = it.open(&value)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("reading a signer's entries: %w", err)
		case value.SHA256 != nil:
			head, hash, stored.version = it, value.SHA256, it.Version
		default:
			stored.parts = append(stored.parts, value.Part)
		}
	}
	if hash == nil {
		return &storedEntries{}, nil
	}
	whole := slices.Concat(stored.parts...)
	if sum := sha256.Sum256(whole); !bytes.Equal(sum[:], hash) {
		return nil, ErrConflict
	}
	return &stored, head.failed("read", format.Entries.Decode(head.Format, whole, &stored.Entries))
}

// Entries returns what a signer has saved, which is nothing once they can no longer sign.
func (s *Store) Entries(ctx context.Context, d *document.Document, signer *document.Signer) (entries document.Entries, err error) {
	if !slices.Contains(d.EntriesOwners(), signer.EntriesOwner()) {
		return entries, nil
	}
	err = untilSettled(ctx, func() error {
		stored, err := s.readEntries(ctx, d.ID, signer.EntriesOwner())
		if err == nil {
			entries = stored.Entries
		}
		return err
	})
	return entries, err
}

// EntriesRule changes a signer's entries, and reports whether it has changed the document too. It can run several times.
type EntriesRule func(d *document.Document, entries *document.Entries, now time.Time) (changed bool, err error)

// UpdateEntries applies a rule to one person's entries. It makes no audit entry and no event.
// The write is conditional on the document's version, so it cannot follow a commit that ends those entries.
func (s *Store) UpdateEntries(ctx context.Context, documentID, owner string, rule EntriesRule) error {
	return untilSettled(ctx, func() error {
		d, err := s.Document(ctx, System, documentID)
		if err != nil {
			return err
		}
		stored, err := s.readEntries(ctx, documentID, owner)
		if err != nil {
			return err
		}
		changed, err := rule(d, &stored.Entries, s.now())
		if err != nil {
			return err
		}
		writes := s.entriesWrites(documentID, owner, stored)
		switch {
		case changed:
			d.Version++
			return s.apply(ctx, append(writes, s.put(documentItem(d)))...)
		case len(writes) > 0:
			return s.apply(ctx, append(writes, s.unchanged(documentKey(d.ID), d.Version))...)
		}
		return nil
	})
}

// entriesWrites covers only the parts that differ from what was read. The head's version guards them all.
func (s *Store) entriesWrites(documentID, owner string, stored *storedEntries) (writes []Write) {
	whole := []byte(encode(stored.Entries))
	parts := slices.Collect(slices.Chunk(whole, partBytes))
	for i := range max(len(parts), len(stored.parts)) {
		switch k := entriesKey(documentID, owner, i+1); {
		case i >= len(parts):
			writes = append(writes, s.remove(k))
		case i >= len(stored.parts) || !bytes.Equal(parts[i], stored.parts[i]):
			writes = append(writes, s.overwrite(newItem(k, 1, entriesItem{Part: parts[i]})))
		}
	}
	if len(writes) == 0 {
		return nil
	}
	hash := sha256.Sum256(whole)
	return append(writes, s.put(newItem(entriesKey(documentID, owner, 0), stored.version+1, entriesItem{SHA256: hash[:]})))
}

// discardWrites notes in a commit that it ends someone's entries, which can be more than its transaction could delete.
// The note sorts before all entries, so whoever reads it then reads all that were saved before that commit.
func (s *Store) discardWrites(ownersBefore []string, d *document.Document, now time.Time) []Write {
	owners := d.EntriesOwners()
	if !slices.ContainsFunc(ownersBefore, func(owner string) bool { return !slices.Contains(owners, owner) }) {
		return nil
	}
	note := key{documentPartition(d.ID), fmt.Sprintf("%s!%010d", entriesPrefix, d.Version)}
	return []Write{s.put(newItem(note, 1, entriesItem{}).dueAt(now))}
}

// discardAfterCommit never fails a commit: the note stays due for the sweeper.
func (s *Store) discardAfterCommit(ctx context.Context, documentID string) {
	ctx, cancel := context.WithTimeout(ctx, discardTimeout)
	defer cancel()
	if err := s.DiscardEntries(ctx, documentID); err != nil {
		slog.WarnContext(ctx, "entries were not deleted; the sweeper will", "document_id", documentID, "error", err)
	}
}

// DiscardEntries deletes the entries that a document no longer keeps, and last the notes that asked for it.
func (s *Store) DiscardEntries(ctx context.Context, documentID string) error {
	var keys []key
	for it, err := range s.under(ctx, documentPartition(documentID), entriesPrefix) {
		if err != nil {
			return fmt.Errorf("listing entries to delete: %w", err)
		}
		keys = append(keys, it.key)
	}
	// The document is read second, so that it knows every owner who was listed.
	var owners []string
	if d, err := s.load(ctx, documentID); err == nil {
		owners = d.EntriesOwners()
	} else if !problem.Is(err, problem.NotFound) {
		return err
	}
	for _, k := range slices.Backward(keys) {
		if slices.ContainsFunc(owners, func(owner string) bool { return strings.HasPrefix(k.SK, ownerPrefix(owner)) }) {
			continue
		}
		if err := s.delete(ctx, k); err != nil {
			return err
		}
	}
	return nil
}
