package signing

import (
	"context"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/problem"
)

var (
	errCertificateWithheld = problem.New(problem.NotFound, "sign.no_certificate")
	errNoCertificateYet    = problem.New(problem.NotFound, "sign.no_certificate_yet")
)

// CheckCertificate refuses a visit that cannot have the certificate of completion.
func (v *Visit) CheckCertificate() error {
	switch {
	case !v.Document.WithCertificate():
		return errCertificateWithheld
	case v.Document.Seal == nil:
		return errNoCertificateYet
	}
	return nil
}

// StoredCertificate returns the certificate that lies beside the sealed file, for a visit that has passed CheckCertificate.
func (s *Service) StoredCertificate(ctx context.Context, v *Visit) (content []byte, disposition string, err error) {
	content, err = s.files.Certificate(ctx, v.Document)
	return content, files.CertificateDisposition(v.Document), err
}

// Admits reports whether this pass alone would let the visit in.
func (s *Service) Admits(ctx context.Context, v *Visit, pass string) bool {
	return s.admit(ctx, v.link, v.Signer, []string{pass}) == nil
}
