package store

import (
	"context"
	"time"
)

// The later turns in which items are deleted. Most go in turn 0.
const (
	// eraseSecond is for the trail and the list of keys, by whose ids stored answers are found.
	eraseSecond = iota + 1
	// eraseLast is for the address, by which the operator names the account.
	eraseLast
)

// erasureRule says whether an erasure covers an item of one kind, and when it is then deleted.
type erasureRule struct {
	covers func(ctx context.Context, e Erasure, it item, now time.Time) (bool, error)
	turn   int
}

// erasureRules has a row for each of itemKinds.
var erasureRules = map[string]erasureRule{
	"DOC":    {covers: neverCovered}, // EraseDocument leaves a tombstone, which the sweeper removes
	"SEAL":   {covers: neverCovered}, // it names no document, so it goes in the transaction that makes the tombstone
	"LOGINS": {covers: coveredByKey}, // only format 1 has it under the account: see ForgetLoginRequests
	"WALK":   {covers: neverCovered}, // the sweeper's place in a list, which belongs to no document
	"PACE":   {covers: neverCovered}, // one time, which all accounts share

	"AUDIT": {coveredByKey, eraseSecond}, "OUTBOX": {covers: coveredByKey}, "ENTRIES": {covers: coveredByKey}, "RUN": {covers: coveredByKey},
	"RETENTION": {covers: coveredByKey}, "TERMS": {covers: coveredByKey}, "TERM": {covers: postingCovered},

	"ACCOUNT": {covers: coveredByKey}, "ENDPOINTS": {covers: coveredByKey}, "KEY": {coveredByValue, eraseSecond}, "ADDRESS": {coveredByValue, eraseLast},
	"PENDING": {covers: coveredByKey}, "QUOTA": {covers: coveredByKey}, "TESTS": {covers: coveredByKey}, "RATE": {covers: coveredByKey},
	"LOGIN": {covers: coveredByValue}, "SESSION": {covers: coveredByValue}, "REVIEW": {covers: coveredByKey},
	"MEMBER": {covers: coveredByKey}, "MEMBERSHIP": {covers: coveredByValue},

	// An address's count across all links belongs to no account. It is a hash with times, and expires in a day.
	"LINKREQUEST": {covers: coveredByValue}, "LINKLIMIT": {covers: coveredByKey},

	"DELIVERY": {covers: coveredByValue}, "MAIL": {covers: mailCovered}, "RECEIPT": {covers: receiptCovered},

	// EraseRows takes a single row out of its part.
	"BATCH": {covers: coveredByAccount}, "OUTLINE": {covers: coveredByAccount}, "ROWS": {covers: coveredByAccount}, "FAILURE": {covers: coveredByValue},
}

func neverCovered(context.Context, Erasure, item, time.Time) (bool, error) { return false, nil }

func coveredByKey(_ context.Context, e Erasure, it item, _ time.Time) (bool, error) {
	return e.IDs.AnyIn(it.PK), nil
}

func postingCovered(_ context.Context, e Erasure, it item, _ time.Time) (bool, error) {
	return e.IDs.AnyIn(it.PK) || e.IDs.AnyIn(positionOfPosting(it.key)), nil
}

func coveredByValue(_ context.Context, e Erasure, it item, _ time.Time) (bool, error) {
	return e.IDs.AnyIn(it.Data), nil
}

// coveredByAccount is for an item that names documents and outlives them.
func coveredByAccount(_ context.Context, e Erasure, it item, _ time.Time) (bool, error) {
	var of struct {
		AccountID string `json:"account_id"`
	}
	err := it.open(&of)
	return e.IDs[of.AccountID], err
}

func mailCovered(ctx context.Context, e Erasure, it item, _ time.Time) (bool, error) {
	if e.IDs.AnyIn(it.Data) {
		return true, nil
	}
	var m Mail
	if err := it.open(&m); err != nil || m.Kind != LoginMail {
		return false, err
	}
	return e.LoginMail(ctx, &m), nil
}

// receiptCovered takes every answer to a form, since only the browser that posted it can have it decrypted.
// It also takes every answer that has expired, which nobody can ask for and which may be about a document long deleted.
func receiptCovered(ctx context.Context, e Erasure, it item, now time.Time) (bool, error) {
	var r receipt
	if err := it.open(&r); err != nil {
		return false, err
	}
	keyID := anID.FindString(it.PK)
	switch {
	case e.IDs[keyID]:
		return true, nil
	case len(r.Answer) == 0:
		return false, nil
	case keyID == "" || it.DeleteAfter <= now.Unix():
		return true, nil
	}
	return e.Answer(ctx, keyID, r.Answer), nil
}
