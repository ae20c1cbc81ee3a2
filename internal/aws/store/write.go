package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// ErrConflict means that someone else wrote first. Nothing was written: read again and decide again.
var ErrConflict = errors.New("store: the item was changed by someone else")

// Write is one part of a transaction.
type Write struct {
	key    key
	action types.TransactWriteItem
	// refusal, if set, is the error for a failed condition, in place of ErrConflict.
	refusal error
}

// put writes an item on condition that the stored one is the version before it, or that there is none for version 1.
func (s *Store) put(it item) Write {
	if it.Version == 1 {
		return s.putIf(it, "attribute_not_exists(pk)", nil)
	}
	return s.putIf(it, "version = :version", attributes{":version": number(it.Version - 1)})
}

func (s *Store) putIf(it item, condition string, operands attributes) Write {
	w := s.overwrite(it)
	w.action.Put.ConditionExpression, w.action.Put.ExpressionAttributeValues = &condition, operands
	return w
}

// overwrite has no condition, so it belongs in a transaction that another write guards.
func (s *Store) overwrite(it item) Write {
	row, err := attributevalue.MarshalMap(it)
	if err != nil {
		panic(err) // an item holds only strings and numbers
	}
	return Write{key: it.key, action: types.TransactWriteItem{Put: &types.Put{TableName: s.table, Item: row}}}
}

func (s *Store) remove(k key) Write {
	return Write{key: k, action: types.TransactWriteItem{Delete: &types.Delete{TableName: s.table, Key: k.attributes()}}}
}

// unchanged makes a transaction depend on the version of an item that it does not write.
func (s *Store) unchanged(k key, version int) Write {
	return Write{key: k, action: types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
		TableName: s.table, Key: k.attributes(),
		ConditionExpression: new("version = :version"), ExpressionAttributeValues: attributes{":version": number(version)},
	}}}
}

// count adds to a counter, and is refused if that would take it past the limit. Counting down is never refused.
func (s *Store) count(k key, delta, limit int, refusal error) Write {
	update := &types.Update{
		TableName: s.table, Key: k.attributes(),
		UpdateExpression:          new("SET #format = :format ADD tally :delta"),
		ExpressionAttributeNames:  map[string]string{"#format": "format"},
		ExpressionAttributeValues: attributes{":format": number(k.currentFormat()), ":delta": number(delta)},
	}
	if delta > 0 {
		update.ConditionExpression = new("attribute_not_exists(tally) OR tally <= :room")
		update.ExpressionAttributeValues[":room"] = number(limit - delta)
	}
	return Write{key: k, action: types.TransactWriteItem{Update: update}, refusal: refusal}
}

// apply makes all of the writes or none. After an error other than ErrConflict or a refusal, either can be the case.
func (s *Store) apply(ctx context.Context, writes ...Write) error {
	if put := writes[0].action.Put; len(writes) == 1 && put != nil {
		_, err := s.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: s.table, Item: put.Item, ConditionExpression: put.ConditionExpression, ExpressionAttributeValues: put.ExpressionAttributeValues,
		})
		return explain(err, writes)
	}
	actions := make([]types.TransactWriteItem, len(writes))
	for i, w := range writes {
		actions[i] = w.action
	}
	_, err := s.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: actions})
	return explain(err, writes)
}

// explain turns DynamoDB's refusal of some writes into the first failed write's own error.
func explain(err error, writes []Write) error {
	if err == nil {
		return nil
	}
	refused := func(w Write) error {
		if w.refusal != nil {
			return w.refusal
		}
		return ErrConflict
	}
	if conditionFailed(err) {
		return refused(writes[0])
	}
	if _, ok := errors.AsType[*types.TransactionConflictException](err); ok {
		return ErrConflict
	}
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		for i, reason := range cancelled.CancellationReasons {
			switch aws.ToString(reason.Code) {
			case "ConditionalCheckFailed":
				return refused(writes[i])
			case "TransactionConflict", "ThrottlingError":
				return ErrConflict
			}
		}
	}
	return writes[0].key.failed("write", err)
}

func conditionFailed(err error) bool {
	_, ok := errors.AsType[*types.ConditionalCheckFailedException](err)
	return ok
}

func (s *Store) delete(ctx context.Context, k key) error {
	_, err := s.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: s.table, Key: k.attributes()})
	return k.failed("delete", err)
}

const (
	maxAttempts = 40
	maxPause    = 250 * time.Millisecond
)

// untilSettled runs attempt again after each ErrConflict, with jitter. The SDK does not retry conflicts.
func untilSettled(ctx context.Context, attempt func() error) error {
	pause := 10 * time.Millisecond
	for left := maxAttempts; ; left-- {
		err := attempt()
		if !errors.Is(err, ErrConflict) || left == 1 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(pause)):
		}
		pause = min(2*pause, maxPause)
	}
}
