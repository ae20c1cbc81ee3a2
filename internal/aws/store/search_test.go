package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/local/awstest"
)

type searched struct {
	*Store
	t     *testing.T
	by    Caller
	start time.Time
}

func newSearched(t *testing.T) searched {
	settings, cfg := awstest.Stack(t)
	s := searched{New(cfg, settings.Table, nil, time.Now, 1), t, Caller{Account: &account.Account{ID: uuid.NewString()}}, time.Now().Truncate(time.Second)}
	s.must(s.SaveWalk(t.Context(), IndexWalk, Walk{Source: 1}))
	return s
}

func (s searched) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// document makes the nth of the account. Each three have the same time.
func (s searched) document(n int, filename string) *document.Document {
	return &document.Document{
		ID: uuid.NewString(), Owner: document.Owner{AccountID: s.by.Account.ID, Mode: account.Live, ViaAPI: true}, File: document.File{Filename: filename},
		Status: document.Pending, CreatedAt: s.start.Add(time.Duration(n/3) * time.Second), Version: 1,
	}
}

// find goes through every page, and returns what they held, newest first, and how many were unfinished.
func (s searched) find(by Caller, q Search, typed string, until time.Time) (positions []string, unfinished int) {
	s.t.Helper()
	var err error
	q.Query, err = search.ParseQuery(typed)
	s.must(err)
	for q.Modes = []account.Mode{account.Live, account.Test}; ; {
		found, err := s.Search(s.t.Context(), by, q, until)
		s.must(err)
		var page []string
		for _, d := range found.Documents {
			page = append(page, listPosition(d))
		}
		if q.Backward {
			page, positions = positions, page
		}
		positions = append(positions, page...)
		if found.Unfinished {
			unfinished++
		} else if found.Next != "" && len(found.Documents) != q.Limit {
			s.t.Fatalf("%q: a page of %d does not say that it is short", typed, len(found.Documents))
		}
		if q.Cursor = found.Next; q.Cursor == "" {
			return positions, unfinished
		}
	}
}

func TestASearchIsCompleteAndInOrderHoweverItIsCutIntoPages(t *testing.T) {
	s := newSearched(t)
	var all []*document.Document
	var puts []types.WriteRequest
	for n := range 240 {
		d := s.document(n, []string{"even", "odd"}[n%2])
		if n%9 == 0 {
			d.Filename, d.Mode = d.Filename+" ninth", account.Test
		}
		if n%100 == 7 {
			d.Status, d.Metadata, d.Sender.ID = document.Declined, map[string]string{"order": "7"}, "member"
		}
		all = append(all, d)
		for _, it := range s.IndexedItems(d) {
			puts = append(puts, types.WriteRequest{PutRequest: &types.PutRequest{Item: it}})
		}
	}
	for some := range slices.Chunk(puts, 25) {
		_, err := s.client.BatchWriteItem(t.Context(), &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{*s.table: some}})
		s.must(err)
	}
	seventh := func(n int) bool { return n%100 == 7 }
	for _, c := range []struct {
		typed, member string
		filter        search.Filter
		want          func(n int) bool
		long          bool
	}{
		{typed: "odd", want: func(n int) bool { return n%2 == 1 }},
		{typed: "n e", want: func(n int) bool { return n%18 == 0 }},
		{typed: "even odd", want: func(int) bool { return false }, long: true},
		{filter: search.Filter{Statuses: []document.Status{document.Declined}}, want: seventh, long: true},
		{filter: search.Filter{Metadata: map[string]string{"order": "7"}}, want: seventh},
		{member: "member", want: seventh},
		{member: "member", typed: "odd", want: seventh},
		{filter: search.Filter{After: all[30].CreatedAt, Before: all[60].CreatedAt}, want: func(n int) bool { return n >= 33 && n < 60 }},
		{filter: search.Filter{After: all[60].CreatedAt, Before: all[30].CreatedAt}, want: func(int) bool { return false }},
	} {
		var want []string
		for n, d := range all {
			if c.want(n) {
				want = append(want, listPosition(d))
			}
		}
		slices.Sort(want)
		slices.Reverse(want)
		by := s.by
		by.OnlyOf = c.member
		if got, unfinished := s.find(by, Search{Filter: c.filter, Limit: 25}, c.typed, time.Now().Add(time.Hour)); !slices.Equal(got, want) || unfinished > 0 {
			t.Errorf("%+v: found %d of %d, with %d unfinished pages", c, len(got), len(want), unfinished)
		}
		for _, backward := range []bool{false, true} {
			got, unfinished := s.find(by, Search{Filter: c.filter, Limit: 10, Backward: backward}, c.typed, time.Time{})
			if !slices.Equal(got, want) || c.long && unfinished == 0 {
				t.Errorf("%+v, backward %v, with no time: found %d of %d, with %d unfinished pages", c, backward, len(got), len(want), unfinished)
			}
		}
	}
}

func TestTheIndexFollowsADocumentOfAnySizeAndNeverMisleads(t *testing.T) {
	s, ctx := newSearched(t), t.Context()
	d := s.document(0, "")
	d.Version = 0
	rename := func(prefix string, words int) {
		d.Filename = ""
		for i := range words {
			d.Filename += fmt.Sprintf("%s%dx ", prefix, i)
		}
		d.Version++
		s.must(s.apply(ctx, s.put(documentItem(d))))
	}
	want := func(typed string, documents, postings int) {
		t.Helper()
		held := 0
		for r, err := range s.scan(ctx, *s.table) {
			s.must(err)
			if strings.HasPrefix(r.SK, postingKind) {
				held++
			}
		}
		if got, _ := s.find(s.by, Search{}, typed, time.Now().Add(time.Hour)); len(got) != documents || held != postings {
			t.Errorf("%q finds %d among %d postings, want %d among %d", typed, len(got), held, documents, postings)
		}
	}
	rename("old", 120)
	s.must(s.Index(ctx, d.ID))
	want("old119x", 1, 120)
	rename("new", 500)
	want("old119x", 0, 120)
	s.must(s.Index(ctx, d.ID))
	want("new499x", 1, 1)

	// An indexer that has read the document before its erasure writes after it.
	rename("late", 2)
	var held indexed
	it, err := s.get(ctx, indexedKey(d.ID), &held)
	s.must(err)
	late, _ := s.indexWrites(d, held, it.Version)
	_, err = s.EraseDocument(ctx, d.ID)
	s.must(err)
	if err := s.apply(ctx, late...); !errors.Is(err, ErrConflict) {
		t.Errorf("a late write gives %v", err)
	}
	s.must(s.Index(ctx, d.ID))
	want("late", 0, 0)

	if err := held.posting("secret").failed("write", ErrConflict); strings.Contains(err.Error(), "secret") {
		t.Errorf("an error names a term: %v", err)
	}
}
