package documents

import (
	"context"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/entry"
)

// Draft describes a new document. With Sending it is sent as soon as its file is ready.
type Draft struct {
	File      document.File
	MoreFiles []document.File
	Variables document.Variables
	Details   document.DetailsSpec
	Defaults  document.Defaults
	Signers   []document.SignerSpec
	Sending   *document.Sending
}

// Create stores a new document in the caller's mode, with all that the draft describes, or nothing.
func (s *Service) Create(ctx context.Context, by access.Caller, draft Draft) (*document.Document, error) {
	needs := access.WriteDocuments
	if draft.Sending != nil {
		needs = access.WriteAndSend
	}
	as, err := by.Authorise(needs)
	if err != nil {
		return nil, err
	}
	owner := by.Makes(by.Mode())
	return s.store.Create(ctx, as, func(now time.Time) (*document.Document, []document.Event, error) {
		d, events, err := document.New(owner, draft.File, now)
		if err == nil {
			err = d.SetFiles(draft.MoreFiles, draft.Variables)
		}
		if err == nil {
			err = d.SetDetails(draft.Details)
		}
		if err == nil {
			err = d.SetDefaults(draft.Defaults)
		}
		if err != nil {
			return nil, nil, err
		}
		for i, signer := range draft.Signers {
			added, err := d.AddSigner(signer, nil)
			if err != nil {
				return nil, nil, problem.Within(err, "signers", i)
			}
			events = append(events, added...)
		}
		if err := d.CheckStarts(d.Fields, nil, entry.Typesetter(s.fonts)); err != nil {
			return nil, nil, problem.Within(err, "fields")
		}
		if draft.Sending != nil {
			requested, err := s.requestSend(ctx, by, d, *draft.Sending, nil, now)
			return d, append(events, requested...), err
		}
		if d.Mode == account.Test {
			err = s.canSeal(ctx, d.Mode)
		}
		return d, events, err
	})
}

// Replaceable reports whether a document is only an upload that has come to nothing so far, so that deleting it loses no work.
func Replaceable(d *document.Document) bool {
	return d.Status == document.Draft && d.Usable() != nil && !d.ViaAPI && len(d.Signers) == 0
}

// Discard deletes a document if it is Replaceable. Any other stays as it is, and one that is gone already is no error.
func (s *Service) Discard(ctx context.Context, by access.Caller, id string) error {
	_, err := s.commit(ctx, by, id, change{access.WriteDocuments, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if !Replaceable(d) {
			return nil, nil
		}
		return d.Delete(now)
	}})
	if problem.Is(err, problem.NotFound) {
		return nil
	}
	return err
}

// UploadTarget is where a client PUTs its file.
type UploadTarget = files.Target

// UploadTargets signs the upload of each file, in order, of a document that Create has returned.
func (s *Service) UploadTargets(ctx context.Context, by access.Caller, d *document.Document) ([]UploadTarget, error) {
	if err := by.CheckOn(d, access.WriteDocuments); err != nil {
		return nil, err
	}
	var targets []UploadTarget
	for _, o := range d.Originals() {
		target, err := s.files.UploadTarget(ctx, d.ID, o.Index, o.File)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// UploadOrigin returns the scheme and host to which uploads go.
func (s *Service) UploadOrigin(ctx context.Context, by access.Caller) (string, error) {
	if err := by.Check(access.WriteDocuments); err != nil {
		return "", err
	}
	return s.files.UploadOrigin(ctx)
}

// Complete freezes the uploads and starts their preparation. A repeat changes nothing.
// A copy that loses the race for the commit is removed by the scan function.
func (s *Service) Complete(ctx context.Context, by access.Caller, id string) (*document.Document, error) {
	var upload string
	var sizes []int64
	return s.commit(ctx, by, id, change{access.WriteDocuments, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if d.Preparation.Stage != document.AwaitingUpload {
			return nil, nil
		}
		if upload == "" {
			first, frozenSizes, err := s.files.Freeze(ctx, d)
			if err != nil {
				return nil, err
			}
			upload, sizes = first.Upload, frozenSizes
		}
		return d.CompleteUpload(upload, sizes[0], now, sizes[1:]...)
	}})
}
