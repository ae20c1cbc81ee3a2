package store

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"
)

const (
	rewindWriters = 16
	// generationGap passes over the executions that a document can have had since the moment. Their names are used up.
	generationGap = 1000
)

// Rewind makes the table, of which present is a snapshot, hold what past does. Nothing else may write meanwhile.
// After an error the table is partly rewound, and a repeat with a new snapshot finishes it.
//
// Two kinds of item do not go back. Sessions and login links all end, since one that was ended or used must not return.
// A document's run stays, since Step Functions is not restored: with an old task token nothing could wake its execution.
// Nor does an account's retention go back: a shorter one from the past would delete documents for good.
func (s *Store) Rewind(ctx context.Context, present, past *Snapshot) error {
	if err := s.rewindItems(ctx, present, past); err != nil {
		return err
	}
	return s.reviewAnew(ctx, past)
}

func (s *Store) rewindItems(ctx context.Context, present, past *Snapshot) error {
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(rewindWriters)
	put := func(k key, all attributes) {
		writers.Go(func() error {
			_, err := s.client.PutItem(ctx, &dynamodb.PutItemInput{TableName: s.table, Item: all})
			return k.failed("write", err)
		})
	}
	for k := range present.digests {
		if !past.keeps(k) {
			writers.Go(func() error { return s.delete(ctx, k) })
		}
	}
	for id := range past.Documents {
		if present.runs[id] == nil && !past.SameDocument(present, id) {
			all, err := attributevalue.MarshalMap(newItem(runKey(id), 1, past.freshRun(id)))
			if err != nil {
				return errors.Join(err, writers.Wait())
			}
			put(runKey(id), all)
		}
	}
	for r, err := range s.scan(ctx, past.table) {
		if err != nil {
			return errors.Join(writers.Wait(), err)
		}
		if isPass(r.key) || isRun(r.key) || present.digests[r.key] == past.digests[r.key] {
			continue
		}
		all, err := present.withOwnRetention(r, past)
		if err != nil {
			return errors.Join(err, writers.Wait())
		}
		put(r.key, all)
	}
	return writers.Wait()
}

// withOwnRetention returns a row of the past as it is, except that an account gets the retention that it has in this snapshot.
func (s *Snapshot) withOwnRetention(r row, past *Snapshot) (attributes, error) {
	id := strings.TrimPrefix(r.PK, accountPartition(""))
	now, then := s.Accounts[id], past.Accounts[id]
	if r.key != accountKey(id) || now == nil || now.RetentionDays == then.RetentionDays {
		return r.all, nil
	}
	kept := *then
	kept.RetentionDays = now.RetentionDays
	return attributevalue.MarshalMap(accountItem(&kept, r.Version))
}

// reviewAnew restarts the retention of the accounts that have one, or had one in the past, since their due items went back.
func (s *Store) reviewAnew(ctx context.Context, past *Snapshot) error {
	for id, then := range past.Accounts {
		a, err := s.Account(ctx, id)
		if err == nil && a.RetentionDays+then.RetentionDays > 0 {
			_, err = s.SetRetention(ctx, id, a.RetentionDays)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isPass(k key) bool { return k.SK == loginKey("").SK || k.SK == sessionKey("").SK }

func isRun(k key) bool { return k.SK == runKey("").SK }

// keeps reports whether an item has a place in a table that is rewound to the snapshot.
func (s *Snapshot) keeps(k key) bool {
	if isRun(k) {
		return s.Documents[strings.TrimPrefix(k.PK, documentPartition(""))] != nil
	}
	_, held := s.digests[k]
	return held && !isPass(k)
}

// freshRun is for a document whose run is lost. It names no execution, so the next wake-up starts one.
func (s *Snapshot) freshRun(id string) Run {
	fresh := Run{Generation: generationGap}
	if earlier := s.runs[id]; earlier != nil {
		fresh.Generation += earlier.Generation
	}
	return fresh
}
