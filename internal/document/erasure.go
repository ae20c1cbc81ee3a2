package document

import (
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/audit"
)

// Erase turns a document in any state into a tombstone that holds nothing of anyone. It has no event, since the trail goes too.
// Whoever erases also removes the files, so the sweeper comes only at the tombstone's end, for what was written late.
func (d *Document) Erase(now time.Time) {
	d.erase(now)
	d.Deletion, d.AuditHash = &Deletion{At: now, Purged: true, ForGood: true}, ""
}

// Erased reports whether the document is a tombstone of which no old version of a file may stay.
func (d *Document) Erased() bool { return d.Deletion != nil && d.Deletion.ForGood }

// Busy reports whether a function may be writing the document's files just now.
func (d *Document) Busy() bool {
	return d.Deletion == nil && (d.Preparing() || d.AwaitsSeal() || d.AwaitsEvidence())
}

// Involves reports whether a cleaned address is a signer's, a forwarder's or in cc, if only in what the editor has saved unchecked, or in a template's public link.
func (d *Document) Involves(email string) bool {
	var texts []string
	for _, s := range d.Signers {
		texts = append(texts, s.Email)
		for _, f := range s.Forwards {
			texts = append(texts, f.Email, f.To)
		}
	}
	for _, c := range d.Copies {
		texts = append(texts, c.Email)
	}
	if d.IsTemplate() && d.Reuse.Link != nil {
		for _, s := range d.Reuse.Link.Signers {
			texts = append(texts, s.Email)
		}
	}
	for _, typed := range d.Typed.Addresses {
		texts = append(texts, typed)
	}
	if d.Typed.Form != nil {
		texts = append(texts, d.Typed.Form.CC...)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return address.Within(text, email) }) ||
		d.Deletion != nil && d.Deletion.Cancelled != nil && d.Deletion.Cancelled.Involves(email)
}

// EntryInvolves reports whether an audit entry has a cleaned address as a signer's, past or present, or in cc.
func EntryInvolves(e audit.Entry, email string) bool {
	return slices.ContainsFunc([]string{"email", "previous_email", "cc"}, func(detail string) bool {
		return address.Within(e.Details[detail], email)
	})
}
