package document

import (
	"cmp"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// VisitorDays is the longest time that a visitor gets to sign.
const VisitorDays = 7

// SignerCameByPublicLink is for the audit trail only.
const SignerCameByPublicLink EventType = "signer.public_link"

// Visitor is someone who asks for a document through a public link.
type Visitor struct {
	Name, Email string
	Language    lang.Language
}

// AnyVisitor stands in for a visitor where a link is checked.
var AnyVisitor = Visitor{Name: "Visitor", Email: "visitor@example.com"}

// Clean names all that is wrong with what a visitor has typed.
func (v Visitor) Clean() (Visitor, error) {
	var nameErr, emailErr error
	v.Name, nameErr = cleanText(oneLine(WithoutControls(oneLine(v.Name))), MaxName, "name")
	if nameErr == nil && !slices.ContainsFunc([]rune(v.Name), visible) {
		nameErr = problem.Invalid(lang.T("public.name_required"), "name")
	}
	v.Email, emailErr = address.Clean(v.Email)
	return v, allFaults(nameErr, problem.Within(emailErr, "email"))
}

// TakeVisitor marks the first signer of a new document as having come through a public link.
// The mail that proved their address stands for their invitation.
func (d *Document) TakeVisitor(link *PublicLink) []Event {
	d.Owner, d.PublicLinkID = link.Owner, link.ID
	s := &d.Signers[0]
	s.Invited, s.ExpiryDays = true, min(VisitorDays, cmp.Or(d.sendOptions().ExpiryDays, DefaultExpiryDays))
	return happened(SignerCameByPublicLink, s.ID, "email", s.Email, "name", s.Name)
}

// abandonedAt is when a document that a visitor has asked for ends, unless they sign. It is zero for any other.
func (d *Document) abandonedAt() time.Time {
	if d.PublicLinkID == "" || d.Status != Pending || d.Signers[0].Status == HasSigned {
		return time.Time{}
	}
	return d.Signers[0].ExpiresAt
}

// PassDeadlines is ExpireOverdue, except that a visitor's deadline cancels the document: nobody is waiting to
// give them more time, and it would hold a place among the account's pending documents for good.
func (d *Document) PassDeadlines(now time.Time) []Event {
	if !reached(d.abandonedAt(), now) {
		return d.ExpireOverdue(now)
	}
	events, _ := d.Cancel(lang.T("public.abandoned").In(cmp.Or(d.Signers[0].Reads(), lang.English)), now) // it is pending, and has a reason
	return events
}
