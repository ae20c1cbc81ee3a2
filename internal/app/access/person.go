package access

import "github.com/paraph/paraph/internal/document"

// Person is whom signers are told of when this caller sends or hosts.
func (c Caller) Person() document.Person {
	return document.Person{Email: c.Account().Email}
}
