package main

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/google/uuid"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// soughtDocuments is how many documents the sought signer has, whatever the account's size.
const soughtDocuments = 5

// soughtBy are ways to ask for them. Every document has the words "contract", "example" and "com".
var soughtBy = []string{"Østergaard", "contract zoe oster", "zoe.ostergaard@example.com"}

func searchAtTenTimes(ctx context.Context, s meteredStack) ([]row, error) {
	if err := s.Sweep(ctx); err != nil { // it finds no earlier documents, and so lets searches use the index
		return nil, err
	}
	draft, err := s.api.CreateDocument(ctx, client.File{Filename: "contract.pdf"})
	if err != nil {
		return nil, err
	}
	model, err := s.Backend().Store.Document(ctx, store.System, draft.DocumentID)
	if err != nil {
		return nil, err
	}
	var read [2]float64
	for i, span := range [][2]int{{1, fewDocuments}, {fewDocuments, manyDocuments}} {
		if err := s.addIndexed(ctx, *model, span[0], span[1]); err != nil {
			return nil, err
		}
		if read[i], err = s.itemsReadToSearch(ctx); err != nil {
			return nil, err
		}
	}
	return []row{{"search_at_10x", read[1], read[0], "items"}}, nil
}

// addIndexed stores copies of a document, each with a signer of its own. The sought signer's are the oldest.
func (s meteredStack) addIndexed(ctx context.Context, d document.Document, from, to int) error {
	var puts []types.WriteRequest
	start := d.CreatedAt
	for n := from; n < to; n++ {
		signer := document.Signer{Name: fmt.Sprint("Tenant ", n), Email: fmt.Sprintf("tenant.%d@example.com", n)}
		if n <= soughtDocuments {
			signer = document.Signer{Name: "Zoë Østergaard", Email: "zoe.ostergaard@example.com"}
		}
		d.ID, d.CreatedAt, d.Signers = uuid.NewString(), start.Add(time.Duration(n)*time.Microsecond), []document.Signer{signer}
		for _, item := range s.Backend().Store.IndexedItems(&d) {
			puts = append(puts, types.WriteRequest{PutRequest: &types.PutRequest{Item: item}})
		}
	}
	return s.putAll(ctx, puts)
}

func (s meteredStack) itemsReadToSearch(ctx context.Context) (float64, error) {
	if _, _, err := s.reading(ctx); err != nil {
		return 0, err
	}
	for _, query := range soughtBy {
		found, next, err := s.api.SearchDocuments(ctx, client.Filter{Query: query}, listPage, "")
		if err != nil {
			return 0, err
		}
		if len(found) != soughtDocuments || next != "" {
			return 0, fmt.Errorf("%q finds %d documents and the cursor %q", query, len(found), next)
		}
	}
	_, read, err := s.reading(ctx)
	return float64(read), err
}
