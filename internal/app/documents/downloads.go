package documents

import (
	"context"
	"fmt"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/render/report"
)

var errNotSealed = problem.New(problem.NotFound, "documents.not_sealed")

// File is a download that is named after its document.
type File struct {
	Content []byte
	// Disposition is the value of its Content-Disposition header.
	Disposition string
}

// Download is a short-lived URL.
type Download struct {
	URL       string
	ExpiresAt time.Time
}

func (s *Service) download(url string) Download {
	return Download{URL: url, ExpiresAt: s.now().Add(files.DownloadValidity)}
}

// WorkingURL signs a download of the file that signers see.
func (s *Service) WorkingURL(ctx context.Context, by access.Caller, id string) (Download, error) {
	d, err := s.Get(ctx, by, id)
	if err == nil {
		err = d.Usable()
	}
	if err != nil {
		return Download{}, err
	}
	url, err := s.files.WorkingURL(ctx, d)
	return s.download(url), err
}

func (s *Service) sealedDocument(ctx context.Context, by access.Caller, id string) (*document.Document, error) {
	d, err := s.Get(ctx, by, id)
	if err == nil && d.Seal == nil {
		return nil, errNotSealed
	}
	return d, err
}

// SealedURL signs a download of the sealed file.
func (s *Service) SealedURL(ctx context.Context, by access.Caller, id string) (Download, error) {
	d, err := s.sealedDocument(ctx, by, id)
	if err != nil {
		return Download{}, err
	}
	url, err := s.files.SealedURL(ctx, d)
	return s.download(url), err
}

// Sealed returns the sealed file, whose hash has been checked.
func (s *Service) Sealed(ctx context.Context, by access.Caller, id string) (File, error) {
	d, err := s.sealedDocument(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	content, err := s.files.Sealed(ctx, d)
	return File{content, files.Disposition(d, "-sealed.pdf")}, err
}

// AuditReport returns a PDF of the evidence for a document as it stands now, in any status.
func (s *Service) AuditReport(ctx context.Context, by access.Caller, id string, language lang.Language) (File, error) {
	d, err := s.Get(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	trail, err := s.store.AuditTrail(ctx, d)
	if err != nil {
		return File{}, err
	}
	content, err := s.report(ctx, by, d, trail, language)
	return File{content, files.Disposition(d, "-audit-report.pdf")}, err
}

func (s *Service) report(ctx context.Context, by access.Caller, d *document.Document, trail []audit.Entry, language lang.Language) ([]byte, error) {
	filled, err := s.files.Filled(ctx, d)
	if err != nil {
		return nil, fmt.Errorf("reading the signers' marks for the audit report: %w", err)
	}
	fonts, err := s.fonts()
	if err != nil {
		return nil, fmt.Errorf("loading fonts for the audit report: %w", err)
	}
	return report.PDF(report.Evidence{Document: d, Owner: by.Account().Email, At: s.now(), Trail: trail, Filled: filled}, language, fonts)
}

// Evidence returns a sealed document's bundle, which is signed now, with the mode's present seal key.
func (s *Service) Evidence(ctx context.Context, by access.Caller, id string, language lang.Language) (File, error) {
	d, err := s.sealedDocument(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	sealed, err := s.files.Sealed(ctx, d)
	if err != nil {
		return File{}, fmt.Errorf("reading the sealed file for the evidence bundle: %w", err)
	}
	key, chain, err := s.sealKeys.Identity(ctx, string(d.Mode))
	if err != nil {
		return File{}, refuseUnavailable(ctx, d.Mode, err)
	}
	trail, err := s.store.AuditTrail(ctx, d)
	if err != nil {
		return File{}, err
	}
	contents := evidence.Contents{Document: d, Sealed: sealed, Trail: audit.UpTo(trail, d.AuditHash), At: s.now()}
	if contents.Original, err = s.files.ReadOriginal(ctx, d); err != nil {
		return File{}, fmt.Errorf("reading the original for the evidence bundle: %w", err)
	}
	if contents.Report, err = s.report(ctx, by, d, contents.Trail, language); err != nil {
		return File{}, err
	}
	bundle, err := evidence.Pack(contents, key, chain)
	return File{bundle, files.Disposition(d, "-evidence.zip")}, err
}

// Certificate returns a sealed document's certificate of completion, as a sealed file of its own.
func (s *Service) Certificate(ctx context.Context, by access.Caller, id string) (File, error) {
	d, err := s.sealedDocument(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	content, err := s.files.Certificate(ctx, d)
	return File{content, files.CertificateDisposition(d)}, err
}
