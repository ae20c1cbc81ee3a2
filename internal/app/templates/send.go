package templates

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
)

// Send makes a document from a template and sends it: in one commit, or once it is converted if the template has variables.
// A live document that a person sends uses the account's quota.
func (s *Service) Send(ctx context.Context, by access.Caller, id string, use document.Use) (*document.Document, error) {
	order := Order{DocumentID: uuid.NewString()}
	send := func() (*document.Document, error) {
		sender, err := s.Open(ctx, by, id)
		if err != nil {
			return nil, err
		}
		return sender.Send(ctx, use, order)
	}
	d, err := send()
	if errors.Is(err, files.ErrNotFound) { // the template was replaced or deleted just now
		return send()
	}
	return d, err
}

// Sender checks and sends any number of uses of one template, as it was when it was opened. It is safe for concurrent use.
type Sender struct {
	Template document.Template
	// Layout is nil if the template has variables.
	Layout *document.Layout

	service *Service
	by      access.Caller
	as      store.Caller
}

// Open reads a template for sending, and refuses one from which nothing could be sent or sealed.
func (s *Service) Open(ctx context.Context, by access.Caller, id string) (*Sender, error) {
	return s.open(ctx, by, id, (*store.Store).Template)
}

// OpenFrozen is Open for a copy that Freeze has made.
func (s *Service) OpenFrozen(ctx context.Context, by access.Caller, frozenID string) (*Sender, error) {
	return s.open(ctx, by, frozenID, (*store.Store).FrozenTemplate)
}

func (s *Service) open(ctx context.Context, by access.Caller, id string, read func(*store.Store, context.Context, store.Caller, string) (document.Template, error)) (*Sender, error) {
	as, err := by.Authorise(access.WriteAndSend)
	if err != nil {
		return nil, err
	}
	sender := &Sender{service: s, by: by, as: as}
	if sender.Template, err = read(s.store, ctx, as, id); err != nil {
		return nil, err
	}
	if err := sender.Template.CheckUsable(); err != nil {
		return nil, err
	}
	if len(sender.Template.Variables) == 0 {
		if sender.Layout, err = s.files.Layout(ctx, sender.Template.Document); err != nil {
			return nil, err
		}
	}
	return sender, s.documents.CanSeal(ctx, by, sender.Template.Mode)
}

// Order is how a batch or a public link has one document made.
type Order struct {
	// DocumentID is a UUID. Sending again with the same one makes no second document.
	DocumentID string
	// Writes are committed with the document, or not at all.
	Writes []store.Write
	// Adjust is that of document.Making.
	Adjust func(d *document.Document, now time.Time) []document.Event
	// NoQuota keeps a document that a person sends from using the account's quota.
	NoQuota bool
}

func (s *Sender) making(order Order) document.Making {
	return document.Making{
		ID: order.DocumentID, Owner: s.by.Makes(s.Template.Mode), Sender: s.by.Person(), ViaDashboard: s.by.Key() == nil && !order.NoQuota,
		Layout: s.Layout, Typesetter: s.service.setter, Adjust: order.Adjust,
	}
}

// Check returns the document that a use would make, or the refusal of the use. It calls nothing, and so knows no limit of the account.
func (s *Sender) Check(use document.Use) (*document.Document, error) {
	d, _, err := s.Template.Make(use, s.making(Order{DocumentID: uuid.NewString()}), s.service.now())
	return d, err
}

// Send makes and sends the document of one use. If the order's id has been used, it writes nothing and returns that document
// as it is now, which can be a tombstone. It returns files.ErrNotFound if the template has lost its files since it was opened.
func (s *Sender) Send(ctx context.Context, use document.Use, order Order) (*document.Document, error) {
	making := s.making(order)
	checked, _, err := s.Template.Make(use, making, s.service.now())
	if err != nil {
		return nil, err
	}
	var working []string
	if !checked.Preparing() {
		working = []string{checked.Preparation.WorkingSHA256}
	}
	making.Typesetter = nil // the values have passed
	as := s.as
	as.Also = order.Writes
	d, err := s.service.store.CreateWithCopies(ctx, as, store.Copying{
		ID: checked.ID, Owner: checked.Owner,
		Copy: func() error { return s.service.files.CopyFiles(ctx, s.Template.Document, checked, working...) },
		Build: func(now time.Time) (*document.Document, []document.Event, error) {
			return s.Template.Make(use, making, now)
		},
	})
	if err != nil {
		return nil, err
	}
	s.service.startConversion(ctx, d)
	return d, nil
}

// Freeze stores a copy of the template with files of its own, which no change or deletion of the template reaches.
// The id is a UUID, and a repeat changes nothing. The copy is deleted by Release, or else at the time given.
func (s *Sender) Freeze(ctx context.Context, frozenID string, until time.Time) error {
	frozen, events, err := s.Template.Freeze(frozenID, until, s.service.now())
	if err != nil {
		return err
	}
	as := s.as
	as.Receipt = nil // the answer belongs to the commit of what the copy is for
	_, err = s.service.keep(ctx, as, s.Template.Document, s.Layout, frozen, events)
	return goneAs(err, document.ErrNoTemplate)
}

// Release deletes a copy that Freeze has made. One that is gone already is no error.
func (s *Service) Release(ctx context.Context, by access.Caller, frozenID string) error {
	as, err := by.Authorise(access.WriteDocuments)
	if err != nil {
		return err
	}
	as.Receipt = nil
	return s.store.DeleteFrozenTemplate(ctx, as, frozenID)
}
