package erase

import (
	"context"
	"errors"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// Found is a document that involves a person.
type Found struct {
	// Account is the owner's address.
	Account    string `json:"account"`
	DocumentID string `json:"document_id"`
	// Status is "deleted" for a document of which something is still stored.
	Status string `json:"status"`
}

// Find returns the documents that have or had an address as a signer or in cc, in every account and mode.
func (e Eraser) Find(ctx context.Context, typed string) ([]Found, error) {
	email, err := address.Clean(typed)
	if err != nil {
		return nil, err
	}
	all := []Found{}
	err = e.Store.DocumentsInvolving(ctx, email, func(d *document.Document) error {
		owner, err := e.Store.Account(ctx, d.AccountID)
		if err != nil && !errors.Is(err, store.ErrNotFound) { // an account that is half erased has no address
			return err
		}
		found := Found{Account: owner.Email, DocumentID: d.ID, Status: string(d.Status)}
		if d.Gone(e.Now()) {
			found.Status = "deleted"
		}
		all = append(all, found)
		return nil
	})
	return all, err
}
