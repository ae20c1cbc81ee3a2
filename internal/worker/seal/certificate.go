package seal

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/render/certificate"
	"github.com/paraph/paraph/internal/render/evidence"
)

func (s sealer) facts(ctx context.Context, d *document.Document, trail []audit.Entry) (certificate.Facts, error) {
	filled, err := s.Files.Filled(ctx, d)
	if err != nil {
		return certificate.Facts{}, fmt.Errorf("gather the marks: %w", err)
	}
	head, err := s.Brands.Letterhead(ctx, d.AccountID)
	return certificate.Facts{Document: d, Filled: filled, Trail: trail, VerifyURL: s.VerifyURL, Language: s.Language, Letterhead: head, At: s.Now()}, err
}

// storeCertificate stores the certificate as a file of its own, beside the sealed file with that hash.
func (s sealer) storeCertificate(ctx context.Context, facts certificate.Facts, sealedSHA256 string, signer sheetseal.Signer) (document.StoredFile, error) {
	content, err := evidence.Certificate(ctx, facts, s.Fonts, signer)
	if err != nil {
		return document.StoredFile{}, fmt.Errorf("make the certificate: %w", err)
	}
	file, _, err := s.Files.KeepEvidence(ctx, facts.Document, sealedSHA256, evidence.CertificateName, document.PDF, content)
	return file, err
}
