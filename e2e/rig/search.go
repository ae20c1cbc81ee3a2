package rig

import (
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// UseIndex sweeps until the stack has been through its earlier documents. Before that, a search reads the lists and not the index.
func (s *Stack) UseIndex() {
	s.t.Helper()
	Eventually(s.t, "the search index to be filled", func() bool {
		Must(s.t, s.Sweep(s.t.Context()))
		walk, err := s.Backend().Store.Walk(s.t.Context(), store.IndexWalk)
		return err == nil && walk.Source > 0
	})
}

// Found returns the ids that GET /documents gives for a query string.
func (c *Caller) Found(query string) (ids []string) {
	c.t.Helper()
	var found []struct{ ID string }
	c.Get("/documents?" + query).Expect(http.StatusOK).Into(&found)
	for _, d := range found {
		ids = append(ids, d.ID)
	}
	return ids
}

// AwaitFound waits until a query string finds exactly these documents, in this order.
func (c *Caller) AwaitFound(query string, want ...*Document) {
	c.t.Helper()
	Eventually(c.t, "the right documents for "+query, func() bool {
		return slices.EqualFunc(c.Found(query), want, func(id string, d *Document) bool { return id == d.ID })
	})
}

// PutIndexed stores documents with their index items, and with no file, trail or event.
func (s *Stack) PutIndexed(documents []*document.Document) {
	s.t.Helper()
	var puts []types.WriteRequest
	for _, d := range documents {
		for _, item := range s.Backend().Store.IndexedItems(d) {
			puts = append(puts, types.WriteRequest{PutRequest: &types.PutRequest{Item: item}})
		}
	}
	table := dynamodb.NewFromConfig(s.Backend().AWS)
	for some := range slices.Chunk(puts, 25) {
		_, err := table.BatchWriteItem(s.t.Context(), &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{s.Settings.Table: some}})
		Must(s.t, err)
	}
}
