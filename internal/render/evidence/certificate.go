package evidence

import (
	"context"
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/certificate"
)

// Signers returns those who have signed or approved, as a seal records them.
func Signers(d *document.Document) []record.Signer {
	var signers []record.Signer
	for _, s := range d.Signers {
		if s.Status == document.HasSigned {
			signers = append(signers, record.Signer{Name: s.Name, Email: s.Email, SignedAt: s.DecidedAt, Approved: s.Approves()})
		}
	}
	return signers
}

// completion returns the place of the entry that completes the document, or -1.
func completion(trail []audit.Entry) int {
	return slices.IndexFunc(trail, func(e audit.Entry) bool { return e.Event == string(document.DocumentCompleted) })
}

// UpToCompletion returns a sealed document's trail as far as the entry that completes it.
// It refuses one that does not verify, or that is not the document's, so that none such is ever signed.
func UpToCompletion(d *document.Document, trail []audit.Entry) ([]audit.Entry, error) {
	trail = audit.UpTo(trail, d.AuditHash)
	if err := checkChain(d, trail); err != nil {
		return nil, err
	}
	end := completion(trail)
	if end < 1 || trail[end].Details["sealed_sha256"] != d.Seal.SHA256 {
		return nil, fmt.Errorf("evidence: the audit trail of %s does not record its seal", d.ID)
	}
	return trail[:end+1], nil
}

// BeforeSeal returns, of a trail that ends with the completion, what there was when the seal was made.
func BeforeSeal(completed []audit.Entry) []audit.Entry {
	last := len(completed) - 1
	return audit.UpTo(completed[:last], completed[last].Details[document.TrailHashDetail])
}

// Certificate returns the certificate of completion as a sealed file of its own. The facts' trail ends before the seal.
func Certificate(ctx context.Context, facts certificate.Facts, fonts *text.Fonts, signer sheetseal.Signer) ([]byte, error) {
	if len(facts.Trail) == 0 {
		return nil, fmt.Errorf("evidence: %s has no audit trail", facts.Document.ID)
	}
	pages, err := certificate.Lay(facts, fonts)
	if err != nil {
		return nil, fmt.Errorf("laying out the certificate: %w", err)
	}
	return signer.Seal(ctx, pages, record.Record{
		Kind: record.Certificate, Signers: Signers(facts.Document), TrailHash: facts.Trail[len(facts.Trail)-1].Hash,
	})
}
