package documents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/render/report"
)

// AuditReport returns a PDF of the evidence for a document as it stands now, in any status. That of a finished document
// is sealed. If it cannot be, it is still served, and says so: programs count on this route while the seal key is away.
func (s *Service) AuditReport(ctx context.Context, by access.Caller, id string, language lang.Language) (File, error) {
	d, err := s.Get(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	trail, err := s.store.AuditTrail(ctx, d)
	if err != nil {
		return File{}, err
	}
	file, facts := File{Disposition: files.Disposition(d, "-audit-report.pdf")}, s.reportFacts(by, d, trail)
	if d.Concluded() {
		if file.Content, err = s.finalReport(ctx, &facts, language); err == nil {
			return file, nil
		}
		slog.ErrorContext(ctx, "an audit report is served without its seal", "document_id", d.ID, "error", err)
		facts.SealMissing = true
	}
	pages, err := s.layReport(ctx, facts, language)
	if err != nil {
		return File{}, err
	}
	file.Content, err = pages.File(nil)
	return file, err
}

// finalReport first holds the table against the stored evidence, so that the seal never vouches for a rewritten table in silence.
func (s *Service) finalReport(ctx context.Context, facts *report.Evidence, language lang.Language) ([]byte, error) {
	d := facts.Document
	if d.Seal != nil {
		stored, err := s.storedEvidence(ctx, d)
		if err != nil {
			return nil, err
		}
		if stored != nil {
			_, disagreements := reconcile(ctx, d, stored.Stored, facts.Trail)
			facts.Disputed = len(disagreements) > 0
		}
	}
	signer, err := s.signer(ctx, d)
	if err != nil {
		return nil, err
	}
	return s.sealedReport(ctx, *facts, language, signer)
}

func (s *Service) reportFacts(by access.Caller, d *document.Document, trail []audit.Entry) report.Evidence {
	return report.Evidence{Document: d, Owner: cmp.Or(d.Sender.Email, by.Account().Contact().Email), At: s.now(), Trail: trail}
}

func (s *Service) sealedReport(ctx context.Context, facts report.Evidence, language lang.Language, signer sheetseal.Signer) ([]byte, error) {
	pages, err := s.layReport(ctx, facts, language)
	if err != nil {
		return nil, err
	}
	says := record.Record{Kind: record.Report}
	if !facts.Disputed {
		says.Signers = evidence.Signers(facts.Document)
	}
	return signer.Seal(ctx, pages, says)
}

func (s *Service) layReport(ctx context.Context, facts report.Evidence, language lang.Language) (*sheet.Document, error) {
	var err error
	facts.Filled, err = s.files.Filled(ctx, facts.Document)
	// A table that was rewritten can point to marks that never were.
	if err != nil && (!facts.Disputed || !errors.Is(err, files.ErrNotFound)) {
		return nil, fmt.Errorf("reading the signers' marks for the audit report: %w", err)
	}
	if facts.Letterhead, err = s.site.Brands.Letterhead(ctx, facts.Document.AccountID); err != nil {
		return nil, err
	}
	fonts, err := s.fonts()
	if err != nil {
		return nil, fmt.Errorf("loading fonts for the audit report: %w", err)
	}
	return report.Lay(facts, language, fonts)
}
