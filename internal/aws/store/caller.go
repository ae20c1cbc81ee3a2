package store

import (
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
)

// Caller is on whose behalf the store is used. It sees only its own documents, and its changes are audited in its name.
type Caller struct {
	Actor audit.Actor
	// Account is nil for Paraph's own work and for signers, whose link names the document.
	Account *account.Account
	// Mode is empty for a caller who sees both modes.
	Mode account.Mode
	// OnlyOf, if set, is the member whose documents and batches alone the caller sees, and whose templates alone it changes.
	OnlyOf string
	// Receipt, if set, makes the stored answer to an idempotent request from its result.
	// It is written in the same transaction as the change.
	Receipt func(result any) (Write, error)
	// Also holds further writes for the transaction of a document's commit.
	Also []Write
}

// System is Paraph working by itself.
var System = Caller{Actor: audit.System}

// Reaches says whether what has this owner is the caller's to see and, given the permission, to change.
func (c Caller) Reaches(o document.Owner) bool {
	return (c.Account == nil || c.Account.ID == o.AccountID) && (c.Mode == "" || c.Mode == o.Mode) && (c.OnlyOf == "" || c.OnlyOf == o.SenderID())
}

// sees is Reaches, except that colleagues share their templates.
func (c Caller) sees(d *document.Document) bool {
	if d.IsTemplate() {
		c.OnlyOf = ""
	}
	return c.Reaches(d.Owner)
}

// withReceipt adds the caller's receipt, if it wants one, to the writes of a change.
func (c Caller) withReceipt(result any, writes ...Write) ([]Write, error) {
	if c.Receipt == nil {
		return writes, nil
	}
	receipt, err := c.Receipt(result)
	return append(writes, receipt), err
}
