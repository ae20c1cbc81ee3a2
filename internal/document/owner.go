package document

import "github.com/paraph/paraph/internal/account"

// Owner says whose a document is, and how it came to be.
type Owner struct {
	AccountID string       `json:"account_id"`
	Mode      account.Mode `json:"mode"`
	ViaAPI    bool         `json:"via_api,omitempty"`
	// Sender is the member who made it, under the name that they had then. It is absent from what a key made,
	// and from what was made before accounts had members.
	Sender account.Person `json:"sender,omitzero"`
}

// SenderID is the member whose own the document is. What a key made is the account's and no member's, and gives "".
func (o Owner) SenderID() string {
	if o.Sender.ID == "" && !o.ViaAPI {
		return o.AccountID // the first address
	}
	return o.Sender.ID
}
