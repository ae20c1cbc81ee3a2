package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

const (
	// What a search reads in its first round, and at most in a later one. A posting is far cheaper to read than a document.
	firstPostings, mostPostings = 100, 5000
	firstEntries, mostEntries   = 32, 256
	// searchReaders is how many documents are read at once.
	searchReaders = 16
)

// Search asks for a page of the documents that match a filter.
type Search struct {
	search.Filter
	Modes []account.Mode
	// Cursor is where the page starts, itself left out. Backward goes from there toward the newest.
	Cursor   string
	Backward bool
	// Limit is 0 for all.
	Limit int
}

// Found is a page of a search, newest first. Its documents have no fields.
type Found struct {
	Documents []*document.Document
	// Next is the cursor from which the search goes on in its direction, or empty if there is nothing more.
	Next string
	// Unfinished is set if the time ran out. The page can then be short, and nothing may be left to find.
	Unfinished bool
}

// Search finds documents that the caller sees. Each is read and judged as it is now, so the index can only suggest.
// Once the wall clock has passed until, it returns after the present step, which always moves the cursor on.
//
// Two ways take turns, and the first to arrive ends the search. Going down the account's list soon fills a page
// if many documents match. Reading the index soon ends if one of the terms is rare.
func (s *Store) Search(ctx context.Context, by Caller, q Search, until time.Time) (Found, error) {
	r := &searchRun{Search: q, store: s, by: by, until: until}
	if err := r.setBounds(); err != nil || q.Query.Hopeless() || r.low > r.high {
		return Found{}, err
	}
	index, err := r.openIndex(ctx)
	if err != nil {
		return Found{}, err
	}
	postings, entries := firstPostings, firstEntries
	// The list alone can judge a filter without words. It then goes first, since it has a new document sooner than the index.
	for askIndex := !q.Query.IsZero(); ; askIndex = true {
		var positions []string
		var last bool
		if askIndex && index != nil {
			positions, last, err = index.read(ctx, postings)
			positions = slices.DeleteFunc(positions, func(position string) bool { return !r.ahead(position) })
			slices.SortFunc(positions, r.compare)
			postings = min(4*postings, mostPostings)
		}
		var passed string
		if err == nil && !last {
			positions, passed, err = r.readList(ctx, entries)
			last, entries = passed == "", min(2*entries, mostEntries)
		}
		if err != nil {
			return Found{}, err
		}
		if stopped, err := r.judge(ctx, positions); stopped || err != nil {
			return r.result(true), err
		}
		if last {
			return r.result(false), nil
		}
		if r.reached = passed; r.late() {
			return r.result(true), nil
		}
	}
}

// searchRun is a search under way.
type searchRun struct {
	Search
	store *Store
	by    Caller
	until time.Time
	// low and high enclose the positions that can match, and all up to reached have been judged.
	low, high, reached string
	found              []*document.Document
}

func (r *searchRun) setBounds() error {
	bound := func(t time.Time) string {
		if t.UTC().Year() > 9999 { // it would not sort as text
			return "~"
		}
		return sortable(t)
	}
	r.low, r.high = bound(r.After), "~"
	if !r.Before.IsZero() {
		r.high = bound(r.Before) + "~"
	}
	if r.Cursor == "" {
		return nil
	}
	position, err := base64.RawURLEncoding.DecodeString(r.Cursor)
	if err != nil || !validPosition.Match(position) {
		return problem.Invalid(lang.T("store.value_does_not_come"), "cursor")
	}
	r.reached = string(position)
	return nil
}

// openIndex returns nil if the index cannot help.
func (r *searchRun) openIndex(ctx context.Context) (*candidates, error) {
	sought := r.Sought()
	if r.by.OnlyOf != "" {
		sought = append(sought, search.SenderTerm(r.by.OnlyOf))
	}
	if len(sought) == 0 {
		return nil, nil
	}
	if filled, err := r.store.indexIsFilled(ctx); !filled || err != nil {
		return nil, err
	}
	return r.store.candidates(r.by.Account.ID, r.Modes, sought), nil
}

// compare orders positions as the search meets them.
func (r *searchRun) compare(a, b string) int {
	if r.Backward {
		return strings.Compare(a, b)
	}
	return strings.Compare(b, a)
}

func (r *searchRun) ahead(position string) bool {
	return r.low <= position && position <= r.high && (r.reached == "" || r.compare(r.reached, position) < 0)
}

func (r *searchRun) late() bool { return time.Now().After(r.until) }

func (r *searchRun) full() bool { return r.Limit > 0 && len(r.found) > r.Limit }

// readList reads the next entries of the lists, and returns the positions of those that may match.
// passed is that of the last entry read, or empty at the end of the lists.
func (r *searchRun) readList(ctx context.Context, most int) (positions []string, passed string, _ error) {
	low, high := r.low, min(r.high, cmp.Or(r.reached, r.high))
	if r.Backward {
		low, high = max(r.low, r.reached), r.high
	}
	if low > high {
		return nil, "", nil
	}
	var entries []item
	for _, mode := range r.Modes {
		count := 0
		for it, err := range r.store.query(ctx, r.by.narrow(&dynamodb.QueryInput{
			IndexName: &topology.ListIndex.Name, ScanIndexForward: &r.Backward, Limit: new(int32(most + 1)),
			KeyConditionExpression:    new("list_pk = :list AND list_sk BETWEEN :low AND :high"),
			ExpressionAttributeValues: attributes{":list": text(documentList(r.by.Account.ID, mode)), ":low": text(low), ":high": text(high)},
		})) {
			if err != nil {
				return nil, "", err
			}
			if it.ListSK == r.reached {
				continue
			}
			entries = append(entries, it)
			if count++; count == most {
				break
			}
		}
	}
	slices.SortFunc(entries, func(a, b item) int { return r.compare(a.ListSK, b.ListSK) })
	if len(entries) >= most {
		entries, passed = entries[:most], entries[most-1].ListSK
	}
	for _, it := range entries {
		var summary Summary
		if err := it.openSummary(&summary); err != nil {
			return nil, "", err
		}
		if r.by.sees(&summary.Document) && r.MayMatch(&summary.Document) {
			positions = append(positions, it.ListSK)
		}
	}
	return positions, passed, nil
}

// judge reads the documents at some positions, and keeps those that match. It stops early if the page is full or the time is up.
func (r *searchRun) judge(ctx context.Context, positions []string) (stopped bool, _ error) {
	for len(positions) > 0 {
		some := positions[:min(len(positions), searchReaders)]
		matches := make([]*document.Document, len(some))
		readers, ctx := errgroup.WithContext(ctx)
		for i, position := range some {
			readers.Go(func() (err error) {
				matches[i], err = r.match(ctx, position)
				return err
			})
		}
		if err := readers.Wait(); err != nil {
			return false, err
		}
		r.found = append(r.found, slices.DeleteFunc(matches, func(d *document.Document) bool { return d == nil })...)
		r.reached, positions = some[len(some)-1], positions[len(some):]
		if r.full() || len(positions) > 0 && r.late() {
			return true, nil
		}
	}
	return false, nil
}

// match returns nil unless the document at a position is wanted. It does not use load, which would name the document in the request's log.
func (r *searchRun) match(ctx context.Context, position string) (*document.Document, error) {
	_, id, _ := strings.Cut(position, "#")
	var d document.Document
	it, err := r.store.get(ctx, documentKey(id), &d)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err != nil || !r.by.sees(&d) || d.Gone(r.store.now()) || d.IsTemplate() || !r.Matches(&d) {
		return nil, err
	}
	d.Version, d.Fields = it.Version, nil
	return &d, nil
}

func (r *searchRun) result(more bool) Found {
	found := Found{Documents: r.found}
	switch {
	case r.full():
		found.Documents = r.found[:r.Limit]
		found.Next = Cursor(found.Documents[r.Limit-1])
	case more:
		found.Next, found.Unfinished = base64.RawURLEncoding.EncodeToString([]byte(r.reached)), true
	}
	if r.Backward {
		slices.Reverse(found.Documents)
	}
	return found
}
