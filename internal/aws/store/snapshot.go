package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/webhook"
)

// Snapshot is a whole table as a restore compares it: a digest of each item, and the values that people care about, by id.
type Snapshot struct {
	Accounts map[string]*account.Account
	Keys     map[string]*account.Key
	// Members are by the id of their account, and then by address. They lack an account whose members were never changed.
	Members map[string]map[string]*account.Member
	// Endpoints are by the id of their account.
	Endpoints map[string]webhook.Endpoints
	// Documents have no fields, and include tombstones.
	Documents map[string]*document.Document
	// Unreadable is why some item is missing from the values, as when a later release wrote it.
	Unreadable error

	table   string
	digests map[key][sha256.Size]byte
	runs    map[string]*Run
}

// row is an item with all of its attributes, also those that only counters have.
type row struct {
	item
	all attributes
}

func (s *Store) scan(ctx context.Context, table string) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for pages := dynamodb.NewScanPaginator(s.client, &dynamodb.ScanInput{TableName: &table, ConsistentRead: new(true)}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield(row{}, fmt.Errorf("read the table %s: %w", table, err))
				return
			}
			for _, all := range page.Items {
				r := row{all: all}
				err := attributevalue.UnmarshalMap(all, &r.item)
				if !yield(r, r.failed("read", err)) {
					return
				}
			}
		}
	}
}

// Snapshot reads every item of the stack's table, or of a copy of it.
func (s *Store) Snapshot(ctx context.Context, table string) (*Snapshot, error) {
	snapshot := &Snapshot{
		Accounts: map[string]*account.Account{}, Keys: map[string]*account.Key{}, Endpoints: map[string]webhook.Endpoints{},
		Members:   map[string]map[string]*account.Member{},
		Documents: map[string]*document.Document{}, table: table, digests: map[key][sha256.Size]byte{}, runs: map[string]*Run{},
	}
	for r, err := range s.scan(ctx, table) {
		var plain map[string]any
		if err == nil {
			err = attributevalue.UnmarshalMap(r.all, &plain)
		}
		if err != nil {
			return nil, err
		}
		snapshot.digests[r.key] = sha256.Sum256([]byte(encode(plain)))
		if err := snapshot.note(r.item); err != nil {
			snapshot.Unreadable = err
		}
	}
	for _, d := range snapshot.Documents {
		d.Fields = nil
	}
	return snapshot, nil
}

func (s *Snapshot) note(it item) error {
	_, id, _ := strings.Cut(it.PK, "#")
	switch it.key {
	case accountKey(id):
		return openInto(s.Accounts, id, it)
	case endpointsKey(id):
		return openInto(s.Endpoints, id, it)
	case documentKey(id):
		return openInto(s.Documents, id, it)
	case runKey(id):
		return openInto(s.runs, id, it)
	}
	if strings.HasPrefix(it.SK, memberKind) {
		return s.noteMember(id, it)
	}
	if keyID, isKey := strings.CutPrefix(it.SK, keyKind); isKey {
		return openInto(s.Keys, keyID, it)
	}
	return it.checkFormat()
}

func (s *Snapshot) noteMember(accountID string, it item) error {
	var m account.Member
	if err := it.open(&m); err != nil {
		return err
	}
	if s.Members[accountID] == nil {
		s.Members[accountID] = map[string]*account.Member{}
	}
	s.Members[accountID][m.Email] = &m
	return nil
}

func openInto[T any](values map[string]T, id string, it item) error {
	var value T
	err := it.open(&value)
	if err == nil {
		values[id] = value
	}
	return err
}

// SameDocument reports whether two snapshots hold a document alike.
func (s *Snapshot) SameDocument(other *Snapshot, id string) bool {
	return s.digests[documentKey(id)] == other.digests[documentKey(id)]
}
