package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// leaseTime is longer than a route's function may run, so only a dead function's lease runs out.
	leaseTime   = 35 * time.Second
	receiptLife = 24 * time.Hour
)

var (
	errKeyInUse  = problem.New(problem.IdempotencyKeyInUse, "store.key_in_use").After(time.Second)
	errKeyReused = problem.New(problem.IdempotencyKeyReused, "store.key_reused")
)

// receipt is what an idempotency key stands for. Answer is empty while the first request runs.
type receipt struct {
	Fingerprint string `json:"fingerprint"`
	Answer      []byte `json:"answer,omitempty"`
}

// Lease is the right to run the request behind an idempotency key.
type Lease struct {
	// Life is how long the answer will be kept: a day, unless it is changed.
	Life time.Duration

	store       *Store
	key         key
	fingerprint string
	// token is the item's version while this lease holds it. It is random, so that no later lease shares it.
	token int
}

// Claim takes an idempotency key within a scope, such as an API key's id.
// It returns either a lease, or the answer that the same request got before.
func (s *Store) Claim(ctx context.Context, scope, idempotencyKey, fingerprint string) (lease *Lease, answer []byte, err error) {
	lease = &Lease{
		Life: receiptLife, store: s, fingerprint: fingerprint, token: 2 + rand.IntN(1<<50),
		key: key{"RECEIPT#" + scope + "#" + account.HashSecret(idempotencyKey), "RECEIPT"},
	}
	err = untilSettled(ctx, func() error {
		now := s.now()
		claim := newItem(lease.key, lease.token, receipt{Fingerprint: fingerprint}).expiring(now.Add(leaseTime))
		err := s.apply(ctx, s.putIf(claim, "attribute_not_exists(pk) OR delete_after <= :now", attributes{":now": number(now.Unix())}))
		if !errors.Is(err, ErrConflict) {
			return err
		}
		var held receipt
		switch it, err := s.get(ctx, lease.key, &held); {
		case errors.Is(err, ErrNotFound):
			return ErrConflict
		case err != nil || it.Version == lease.token:
			return err
		case held.Fingerprint != fingerprint:
			return errKeyReused
		case len(held.Answer) == 0:
			return errKeyInUse
		}
		answer = held.Answer
		return nil
	})
	if err != nil || answer != nil {
		return nil, answer, err
	}
	return lease, nil, nil
}

// Receipt returns the write that stores the answer. It is refused if the lease has passed to another request,
// and takes the rest of its transaction with it.
func (l *Lease) Receipt(answer []byte) Write {
	it := newItem(l.key, l.token+1, receipt{l.fingerprint, answer}).expiring(l.store.now().Add(l.Life))
	write := l.store.put(it)
	write.refusal = errKeyInUse
	return write
}

// Finish stores the answer of a request that had nothing to commit.
func (l *Lease) Finish(ctx context.Context, answer []byte) error {
	return l.store.apply(ctx, l.Receipt(answer))
}

// Release frees the key after an error. An answer that was stored after all stays.
func (l *Lease) Release(ctx context.Context) error {
	_, err := l.store.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: l.store.table, Key: l.key.attributes(),
		ConditionExpression: new("version = :token"), ExpressionAttributeValues: attributes{":token": number(l.token)},
	})
	if conditionFailed(err) {
		return nil
	}
	return l.key.failed("release", err)
}
