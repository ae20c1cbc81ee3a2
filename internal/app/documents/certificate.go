package documents

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/render/certificate"
	"github.com/paraph/paraph/internal/render/evidence"
)

// Certificate returns a sealed document's certificate of completion, as a sealed file of its own.
func (s *Service) Certificate(ctx context.Context, by access.Caller, id string) (File, error) {
	d, err := s.Get(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	return s.certificate(ctx, d)
}

// CertificateFor is Certificate for the holder of a link.
func (s *Service) CertificateFor(ctx context.Context, v *signing.Visit) (File, error) {
	if err := v.CheckCertificate(); err != nil {
		return File{}, err
	}
	return s.certificate(ctx, v.Document)
}

func (s *Service) certificate(ctx context.Context, d *document.Document) (File, error) {
	if d.Seal == nil {
		return File{}, errNotSealed
	}
	read := s.files.Certificate
	if d.Seal.Certificate == nil {
		read = s.certificateOnDemand
	}
	content, err := read(ctx, d)
	return File{content, files.CertificateDisposition(d)}, err
}

// certificateOnDemand serves a document that was sealed before there were certificates, until the sweeper reaches it.
func (s *Service) certificateOnDemand(ctx context.Context, d *document.Document) ([]byte, error) {
	signer, err := s.signer(ctx, d)
	if err != nil {
		return nil, err
	}
	trail, err := s.store.AuditTrail(ctx, d)
	if err == nil {
		trail, err = evidence.UpToCompletion(d, trail)
	}
	if err != nil {
		return nil, err
	}
	facts := certificate.Facts{Document: d, Trail: evidence.BeforeSeal(trail), VerifyURL: s.site.VerifyURL, Language: s.site.Language, At: s.now()}
	if facts.Filled, err = s.files.Filled(ctx, d); err != nil {
		return nil, fmt.Errorf("reading the signers' marks for the certificate: %w", err)
	}
	if facts.Letterhead, err = s.site.Brands.Letterhead(ctx, d.AccountID); err != nil {
		return nil, err
	}
	fonts, err := s.fonts()
	if err != nil {
		return nil, fmt.Errorf("loading fonts for the certificate: %w", err)
	}
	return evidence.Certificate(ctx, facts, fonts, signer)
}
