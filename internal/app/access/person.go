package access

import (
	"cmp"

	"github.com/paraph/paraph/internal/document"
)

// Person is whom signers are told of when this caller sends or hosts. A key speaks as the account's contact.
func (c Caller) Person() document.Person {
	person := cmp.Or(c.sender(), c.account.Contact())
	return document.Person{Email: person.Email, Name: person.Name, Organisation: c.account.Name}
}
