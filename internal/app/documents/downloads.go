package documents

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

var errNotSealed = problem.New(problem.NotFound, "documents.not_sealed")

// File is a download that is named after its document.
type File struct {
	Content []byte
	// Disposition is the value of its Content-Disposition header.
	Disposition string
}

// FileOf names content after a document, with an ending such as "-entries.csv".
func FileOf(d *document.Document, ending string, content []byte) File {
	return File{content, files.Disposition(d, ending)}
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
	return FileOf(d, "-sealed.pdf", content), err
}
