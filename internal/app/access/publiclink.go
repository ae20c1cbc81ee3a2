package access

import "github.com/paraph/paraph/internal/account"

// PublicLink is a visitor on whose behalf an account's public link makes a document. It is only for sending that link's template.
func PublicLink(a *account.Account, sender account.Person, from Origin) Caller {
	return Caller{account: a, onBehalfOf: sender, actor: from.actor("public_link")}
}
