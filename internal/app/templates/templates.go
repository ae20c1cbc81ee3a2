// Package templates is what an account does with its templates: keeping them, and sending documents from them.
// Each use case takes the caller, and authorises before it reads anything.
//
// A template and each document from it have their own copies of the files, so neither needs the other.
package templates

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// Service runs the use cases of templates.
type Service struct {
	store     *store.Store
	files     *files.Files
	documents *documents.Service
	setter    document.Typesetter
	queues    func() *bus.Queues
	now       func() time.Time
}

// New makes a Service. Only a template with variables asks for the queues.
func New(table *store.Store, buckets *files.Files, docs *documents.Service, setter document.Typesetter, queues func() *bus.Queues, now func() time.Time) *Service {
	return &Service{store: table, files: buckets, documents: docs, setter: setter, queues: queues, now: now}
}

// Spec says what a template is made from. Roles has a name for each of the document's signers, in order.
type Spec struct {
	DocumentID string
	Name       string
	Roles      []string
}

// Create makes a template of a document whose file is ready, in that document's mode. One with variables is then being converted:
// it can be sent from at once, but has no pictures until that is done.
func (s *Service) Create(ctx context.Context, by access.Caller, spec Spec) (document.Template, error) {
	as, err := by.Authorise(access.WriteDocuments)
	if err != nil {
		return document.Template{}, err
	}
	from, layout, err := s.source(ctx, as, spec.DocumentID)
	if err != nil {
		return document.Template{}, err
	}
	t, events, err := document.NewTemplate(uuid.NewString(), by.Makes(from.Mode), from, layout, spec.Name, spec.Roles, s.now())
	if err != nil {
		return document.Template{}, err
	}
	t, err = s.keep(ctx, as, from, layout, t, events)
	if err == nil {
		s.startConversion(ctx, t.Document)
	}
	return t, goneAs(err, document.ErrNotFound)
}

func (s *Service) source(ctx context.Context, as store.Caller, id string) (*document.Document, *document.Layout, error) {
	from, err := s.store.Document(ctx, as, id)
	if err != nil {
		return nil, nil, err
	}
	layout, err := s.files.Layout(ctx, from)
	return from, layout, err
}

// keep stores a new template with copies of the files of what it was made from.
func (s *Service) keep(ctx context.Context, as store.Caller, from *document.Document, layout *document.Layout, t document.Template, events []document.Event) (document.Template, error) {
	d, err := s.store.CreateWithCopies(ctx, as, store.Copying{
		ID: t.ID, Owner: t.Owner,
		Copy: func() error { return s.files.CopyFiles(ctx, from, t.Document, workingFiles(t, layout)...) },
		Build: func(time.Time) (*document.Document, []document.Event, error) {
			return t.Document, slices.Clone(events), nil
		},
	})
	return document.Template{Document: d}, err
}

// workingFiles returns the hashes of a template's working files: none before its conversion, and two if its form shows values.
func workingFiles(t document.Template, layout *document.Layout) []string {
	switch {
	case t.Preparation.WorkingSHA256 == "":
		return nil
	case layout.Form != nil && layout.Form.BlankSHA256 != "":
		return []string{layout.Form.ShownSHA256, layout.Form.BlankSHA256}
	}
	return []string{t.Preparation.WorkingSHA256}
}

// goneAs words the loss of files that were deleted while they were being copied.
func goneAs(err, refusal error) error {
	if errors.Is(err, files.ErrNotFound) {
		return refusal
	}
	return err
}

// startConversion has the scan function pass the clean originals on. If that fails, the sweeper restarts the stage.
func (s *Service) startConversion(ctx context.Context, d *document.Document) {
	if d.Preparation.Stage != document.Converting {
		return
	}
	if err := s.queues().Nudge(ctx, topology.Scan, d.ID, 0); err != nil {
		slog.WarnContext(ctx, "a conversion was not started; the sweeper will", "document_id", d.ID, "error", err)
	}
}

// Get returns a template. One that is deleted, or of another account or mode, is not found.
func (s *Service) Get(ctx context.Context, by access.Caller, id string) (document.Template, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return document.Template{}, err
	}
	return s.store.Template(ctx, as, id)
}

// List returns the templates of the modes that the caller sees, whole and newest first: at most limit of them, or all if limit is 0.
func (s *Service) List(ctx context.Context, by access.Caller, cursor string, limit int) ([]document.Template, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return nil, err
	}
	return s.store.Templates(ctx, as, by.Sees(account.Live, account.Test), cursor, limit)
}

// Cursor returns the cursor for the page of a list that follows this template.
func Cursor(t document.Template) string { return store.Cursor(t.Document) }

// Replace makes a template anew from a document, and keeps its id. Documents that were made from it stay as they are.
func (s *Service) Replace(ctx context.Context, by access.Caller, id string, spec Spec) (document.Template, error) {
	as, err := by.Authorise(access.WriteDocuments)
	if err != nil {
		return document.Template{}, err
	}
	var before document.Document
	var layout *document.Layout
	upload := uuid.NewString()
	t, err := s.store.UpdateTemplate(ctx, as, id, func(t document.Template, now time.Time) (events []document.Event, err error) {
		var from *document.Document
		if from, layout, err = s.source(ctx, as, spec.DocumentID); err != nil {
			return nil, err
		}
		if t.Preparation.Upload != upload { // else this very change was committed, and its answer lost
			before = *t.Document
		}
		if events, err = t.Replace(from, layout, upload, spec.Name, spec.Roles, now); err != nil {
			return nil, err
		}
		return events, s.files.CopyFiles(ctx, from, t.Document, workingFiles(t, layout)...)
	})
	if err != nil {
		return t, goneAs(err, document.ErrNotFound)
	}
	if err := s.removeReplaced(ctx, document.Template{Document: &before}, workingFiles(t, layout)); err != nil {
		slog.WarnContext(ctx, "a template's earlier files stay until it is deleted", "document_id", id, "error", err)
	}
	s.startConversion(ctx, t.Document)
	return t, nil
}

func (s *Service) removeReplaced(ctx context.Context, before document.Template, inUse []string) error {
	layout, err := s.files.Layout(ctx, before.Document)
	if err != nil {
		return err
	}
	unused := slices.DeleteFunc(workingFiles(before, layout), func(hash string) bool { return slices.Contains(inUse, hash) })
	return s.files.RemoveReplaced(ctx, before.Document, unused...)
}

// Rename gives a template another name and, unless roles is nil, its roles too.
func (s *Service) Rename(ctx context.Context, by access.Caller, id, name string, roles []string) (document.Template, error) {
	return s.change(ctx, by, id, func(t document.Template, _ time.Time) ([]document.Event, error) { return t.Rename(name, roles) })
}

// Arrange replaces a template's roles, fields and send options with what the editor has, however unfinished.
func (s *Service) Arrange(ctx context.Context, by access.Caller, id string, wanted document.Arrangement) (document.Template, error) {
	return s.change(ctx, by, id, func(t document.Template, _ time.Time) ([]document.Event, error) {
		layout, err := s.files.Layout(ctx, t.Document)
		if err != nil {
			return nil, err
		}
		return t.Arrange(wanted, layout)
	})
}

// Delete removes a template with its files. Documents that were made from it stay as they are.
func (s *Service) Delete(ctx context.Context, by access.Caller, id string) error {
	_, err := s.change(ctx, by, id, document.Template.Delete)
	return err
}

func (s *Service) change(ctx context.Context, by access.Caller, id string, rule store.TemplateRule) (document.Template, error) {
	as, err := by.Authorise(access.WriteDocuments)
	if err != nil {
		return document.Template{}, err
	}
	return s.store.UpdateTemplate(ctx, as, id, rule)
}
