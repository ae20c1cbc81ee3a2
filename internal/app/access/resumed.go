package access

import (
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
)

// Resumed is the caller who was allowed to start a batch, for the function that sends it in their name.
// It keeps its rights when the member loses theirs, so that the batch can be cleared away.
func Resumed(a *account.Account, made document.Owner, actor audit.Actor) Caller {
	c := Caller{account: a, actor: actor, onBehalfOf: made.Sender}
	if made.ViaAPI {
		c.key = &account.Key{AccountID: a.ID, Mode: made.Mode, Scopes: WriteAndSend.Scopes}
	}
	return c
}
