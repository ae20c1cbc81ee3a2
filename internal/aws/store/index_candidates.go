package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document/search"
)

// postings reads which documents have a term with some beginning. They come in the order of the terms,
// so they are of use only once all have been read.
type postings struct {
	// unread has a query for each mode that is not read to its end.
	unread    []*dynamodb.QueryInput
	positions map[string]bool
}

func (s *Store) postings(accountID string, modes []account.Mode, beginning string) *postings {
	p := &postings{positions: map[string]bool{}}
	for _, mode := range modes {
		k := postingsOf(accountID, mode, beginning)
		p.unread = append(p.unread, &dynamodb.QueryInput{
			TableName: s.table, ConsistentRead: new(true),
			KeyConditionExpression:    new("pk = :pk AND begins_with(sk, :prefix)"),
			ExpressionAttributeValues: attributes{":pk": text(k.PK), ":prefix": text(k.SK)},
		})
	}
	return p
}

func (p *postings) read(ctx context.Context, client *dynamodb.Client, most int) error {
	var unread []*dynamodb.QueryInput
	for _, in := range p.unread {
		in.Limit = new(int32(most))
		var items []item
		page, err := client.Query(ctx, in)
		if err == nil {
			err = attributevalue.UnmarshalListOfMaps(page.Items, &items)
		}
		if err != nil {
			return fmt.Errorf("query the search index: %w", err)
		}
		for _, it := range items {
			if err := it.checkFormat(); err != nil {
				return err
			}
			p.positions[positionOfPosting(it.key)] = true
		}
		if in.ExclusiveStartKey = page.LastEvaluatedKey; len(page.LastEvaluatedKey) > 0 {
			unread = append(unread, in)
		}
	}
	p.unread = unread
	return nil
}

// candidates reads the postings of several terms in step, and stops with the rarest. So a common word costs no more than that one.
type candidates struct {
	client *dynamodb.Client
	terms  []*postings
	wordy  *postings
}

func (s *Store) candidates(accountID string, modes []account.Mode, sought []string) *candidates {
	c := &candidates{client: s.client, wordy: s.postings(accountID, modes, search.Wordy)}
	for _, beginning := range sought {
		c.terms = append(c.terms, s.postings(accountID, modes, beginning))
	}
	return c
}

// read reads some more postings of each term. Once it knows them, it returns the positions of all documents that can match.
func (c *candidates) read(ctx context.Context, most int) (positions []string, known bool, _ error) {
	readers, ctx := errgroup.WithContext(ctx)
	for _, p := range append(slices.Clone(c.terms), c.wordy) {
		readers.Go(func() error { return p.read(ctx, c.client, most) })
	}
	if err := readers.Wait(); err != nil {
		return nil, false, err
	}
	whole := slices.DeleteFunc(slices.Clone(c.terms), func(p *postings) bool { return len(p.unread) > 0 })
	if len(whole) == 0 || len(c.wordy.unread) > 0 {
		return nil, false, nil
	}
	all := c.wordy.positions
	for position := range whole[0].positions {
		if !slices.ContainsFunc(whole, func(p *postings) bool { return !p.positions[position] }) {
			all[position] = true
		}
	}
	return slices.Collect(maps.Keys(all)), true, nil
}
