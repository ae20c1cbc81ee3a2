// Package store keeps Paraph's state in one DynamoDB table.
//
// Every read by key is strongly consistent. An item holds its value as JSON, the format of its kind, and a version
// that each write is conditional on. Items are always written whole.
package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/paraph/paraph/internal/aws/bus"
)

// ErrNotFound means that there is no such item.
var ErrNotFound = errors.New("store: no such item")

// Store is the table.
type Store struct {
	client       *dynamodb.Client
	table        *string
	bus          *bus.Bus
	now          func() time.Time
	pendingLimit int
}

// New opens a table. Commits are published on the bus, and an account can have pendingLimit pending documents in each mode.
func New(cfg aws.Config, table string, changes *bus.Bus, now func() time.Time, pendingLimit int) *Store {
	return &Store{client: dynamodb.NewFromConfig(cfg), table: &table, bus: changes, now: now, pendingLimit: pendingLimit}
}

// key addresses an item. The sort key starts with the item's kind.
type key struct {
	PK string `dynamodbav:"pk"`
	SK string `dynamodbav:"sk"`
}

type attributes = map[string]types.AttributeValue

func (k key) attributes() attributes { return attributes{"pk": text(k.PK), "sk": text(k.SK)} }

// failed says what was being done to an item, if err is not nil. It leaves out the partition key, which can be an address,
// and a posting's term, which can be a name.
func (k key) failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	if strings.HasPrefix(k.SK, postingKind) {
		k.SK = postingKind + positionOfPosting(k)
	}
	return fmt.Errorf("%s the item %s: %w", doing, k.SK, err)
}

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number[N int | int64](n N) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: fmt.Sprint(n)}
}

// item is a row of the table.
type item struct {
	key
	Format  int    `dynamodbav:"format"`
	Version int    `dynamodbav:"version"`
	Data    string `dynamodbav:"data"`

	DuePK   string `dynamodbav:"due_pk,omitempty"`
	DueSK   string `dynamodbav:"due_sk,omitempty"`
	ListPK  string `dynamodbav:"list_pk,omitempty"`
	ListSK  string `dynamodbav:"list_sk,omitempty"`
	OwnPK   string `dynamodbav:"own_pk,omitempty"`
	Summary string `dynamodbav:"summary,omitempty"`
	// DeleteAfter is the time to live, in Unix seconds. DynamoDB deletes days late, so readers check it themselves.
	DeleteAfter int64 `dynamodbav:"delete_after,omitempty"`
}

// newItem makes the given version of an item. Versions count from 1.
func newItem(k key, version int, value any) item {
	return item{key: k, Format: k.currentFormat(), Version: version, Data: encode(value)}
}

// encode panics on a value that has no JSON form, which is a fault in the program and not in any input.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (it item) expiring(at time.Time) item {
	it.DeleteAfter = at.Unix()
	return it
}

// listed puts the item in a list. The summary, a struct, repeats the format, since the index holds no other attribute.
func (it item) listed(list, position string, summary any) item {
	it.ListPK, it.ListSK = list, position
	it.Summary = fmt.Sprintf(`{"format":%d,%s`, it.Format, strings.TrimPrefix(encode(summary), "{"))
	return it
}

// get reads an item and decodes its value. It returns ErrNotFound if there is none.
func (s *Store) get(ctx context.Context, k key, value any) (item, error) {
	var it item
	out, err := s.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: s.table, Key: k.attributes(), ConsistentRead: new(true)})
	if err != nil {
		return it, k.failed("read", err)
	}
	if len(out.Item) == 0 {
		return it, ErrNotFound
	}
	if err := attributevalue.UnmarshalMap(out.Item, &it); err != nil {
		return it, k.failed("read", err)
	}
	return it, it.open(value)
}

// query yields the items of every page of a query, fetching pages only as they are needed.
func (s *Store) query(ctx context.Context, in *dynamodb.QueryInput) iter.Seq2[item, error] {
	in.TableName = s.table
	return func(yield func(item, error) bool) {
		for pages := dynamodb.NewQueryPaginator(s.client, in); pages.HasMorePages(); {
			var items []item
			page, err := pages.NextPage(ctx)
			if err == nil {
				err = attributevalue.UnmarshalListOfMaps(page.Items, &items)
			}
			if err != nil {
				yield(item{}, fmt.Errorf("query %s: %w", cmp.Or(aws.ToString(in.IndexName), "the table"), err))
				return
			}
			for _, it := range items {
				if !yield(it, nil) {
					return
				}
			}
		}
	}
}

// under yields the items of one partition whose sort key has a prefix, in order and consistently.
func (s *Store) under(ctx context.Context, pk, prefix string) iter.Seq2[item, error] {
	return s.query(ctx, &dynamodb.QueryInput{
		KeyConditionExpression:    new("pk = :pk AND begins_with(sk, :prefix)"),
		ExpressionAttributeValues: attributes{":pk": text(pk), ":prefix": text(prefix)},
		ConsistentRead:            new(true),
	})
}

// values decodes the value of each item.
func values[T any](items iter.Seq2[item, error]) ([]T, error) {
	var all []T
	for it, err := range items {
		var value T
		if err == nil {
			err = it.open(&value)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

// sortable writes a time so that text order is time order.
func sortable(t time.Time) string { return t.UTC().Format(sortableLayout) }

const sortableLayout = "2006-01-02T15:04:05.000000Z"
