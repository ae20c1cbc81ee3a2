package erase

import (
	"context"
	"errors"
	"slices"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
)

// Found is a document that involves a person, or an account of which they are a member.
type Found struct {
	// Account is the owner's address.
	Account    string `json:"account"`
	DocumentID string `json:"document_id,omitempty"`
	// Status is "deleted" for a document of which something is still stored, "queued" for a batch's row that has none yet,
	// and "template" for a template whose public link names the person. An account has "member" or "invited".
	Status string `json:"status"`
}

// Find returns the documents that have or had an address as a signer or in cc, in every account and mode.
// The accounts of which it is a member follow, but for the one that it names.
func (e Eraser) Find(ctx context.Context, typed string) ([]Found, error) {
	email, err := address.Clean(typed)
	if err != nil {
		return nil, err
	}
	all := []Found{}
	add := func(accountID, documentID, status string) error {
		owner, err := e.Store.Account(ctx, accountID)
		if err != nil && !errors.Is(err, store.ErrNotFound) { // an account that is half erased has no address
			return err
		}
		all = slices.DeleteFunc(all, func(f Found) bool { return f.DocumentID == documentID })
		all = append(all, Found{Account: owner.Email, DocumentID: documentID, Status: status})
		return nil
	}
	// Rows go first, so one that is sent meanwhile is found as a document.
	for part, err := range e.Store.AllParts(ctx) {
		if err != nil {
			return nil, err
		}
		for _, row := range part.Rows {
			if !row.Involves(email) {
				continue
			}
			if err := add(part.AccountID, row.DocumentID, string(batch.RowQueued)); err != nil {
				return nil, err
			}
		}
	}
	err = e.Store.DocumentsInvolving(ctx, email, func(d *document.Document) error {
		if d.Gone(e.Now()) {
			return add(d.AccountID, d.ID, "deleted")
		}
		if d.IsTemplate() {
			return add(d.AccountID, d.ID, "template")
		}
		return add(d.AccountID, d.ID, string(d.Status))
	})
	if err != nil {
		return nil, err
	}
	memberships, err := e.Store.Memberships(ctx, email)
	for _, in := range memberships {
		if in.Account.Email == email {
			continue
		}
		found := Found{Account: in.Account.Email, Status: "member"}
		if in.Member.Invited {
			found.Status = "invited"
		}
		all = append(all, found)
	}
	return all, err
}
