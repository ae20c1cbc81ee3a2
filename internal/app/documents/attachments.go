package documents

import (
	"context"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
)

// AttachedFile is a download whose type depends on what a signer attached.
type AttachedFile struct {
	File
	ContentType string
}

// Attachment returns the file that a signer has signed with, whose hash has been checked.
func (s *Service) Attachment(ctx context.Context, by access.Caller, id, fieldID string) (AttachedFile, error) {
	a, err := s.attachedTo(ctx, by, id, fieldID)
	if err != nil {
		return AttachedFile{}, err
	}
	content, err := s.files.ReadAttachment(ctx, id, a)
	return AttachedFile{File{content, files.Attachment(a.DownloadName())}, a.ContentType}, err
}

// AttachmentURL signs a download of the same file.
func (s *Service) AttachmentURL(ctx context.Context, by access.Caller, id, fieldID string) (Download, error) {
	a, err := s.attachedTo(ctx, by, id, fieldID)
	if err != nil {
		return Download{}, err
	}
	url, err := s.files.AttachmentURL(ctx, id, a)
	return s.download(url), err
}

func (s *Service) attachedTo(ctx context.Context, by access.Caller, id, fieldID string) (document.Attachment, error) {
	d, err := s.Get(ctx, by, id)
	if err != nil {
		return document.Attachment{}, err
	}
	return d.AttachedTo(fieldID)
}
