package store

import (
	"context"
	"fmt"
	"hash/crc32"
	"iter"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/paraph/paraph/internal/topology"
)

// DueShards spreads the due index over partitions. A later release can raise it, but never lower it.
const DueShards = 4

// Kind is the sort of an item that can fall due.
type Kind string

// The kinds that fall due.
const (
	DocumentKind Kind = "DOC"
	OutboxKind   Kind = "OUTBOX"
	MailKind     Kind = "MAIL"
	DeliveryKind Kind = "DELIVERY"
	EntriesKind  Kind = "ENTRIES"
)

// Due points to an item with work ahead. The index lags, so whoever acts on it reads the item first.
type Due struct {
	Kind Kind
	// ID is the document's id, the mail's or the delivery's.
	ID  string
	At  time.Time
	key key
}

// dueAt puts the item in the due index, unless the time is zero. The index key holds the item's key, so it is unique.
func (it item) dueAt(at time.Time) item {
	if !at.IsZero() {
		it.DuePK = dueShard(int(crc32.ChecksumIEEE([]byte(it.PK)) % DueShards))
		it.DueSK = sortable(at) + "#" + it.PK + "#" + it.SK
	}
	return it
}

func dueShard(n int) string { return fmt.Sprintf("DUE#%d", n) }

// DueUntil yields what one shard has due up to and including a time, oldest first.
func (s *Store) DueUntil(ctx context.Context, shard int, until time.Time) iter.Seq2[Due, error] {
	items := s.query(ctx, &dynamodb.QueryInput{
		IndexName:                 &topology.DueIndex.Name,
		KeyConditionExpression:    new("due_pk = :shard AND due_sk < :end"),
		ExpressionAttributeValues: attributes{":shard": text(dueShard(shard)), ":end": text(sortable(until.Add(time.Microsecond)))},
	})
	return func(yield func(Due, error) bool) {
		for it, err := range items {
			due := Due{key: it.key}
			if err == nil {
				stamp, _, _ := strings.Cut(it.DueSK, "#")
				kind, _, _ := strings.Cut(it.SK, "#")
				_, due.ID, _ = strings.Cut(it.PK, "#")
				due.Kind = Kind(kind)
				due.At, err = time.Parse(sortableLayout, stamp)
			}
			if !yield(due, err) {
				return
			}
		}
	}
}
