package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

const (
	templateReaders = 8
	// reservationMargin is longer than any function runs, so that no sweep removes files while they are being copied.
	reservationMargin = 20 * time.Minute
)

var errColleaguesTemplate = problem.New(problem.Forbidden, "member.colleagues_template")

func templateList(accountID string, mode account.Mode) string {
	return "TEMPLATES#" + accountID + "#" + string(mode)
}

// Template returns one template. A document, a frozen copy, or what is not the caller's to see is document.ErrNoTemplate.
func (s *Store) Template(ctx context.Context, by Caller, id string) (document.Template, error) {
	return s.template(ctx, by, id, false)
}

// FrozenTemplate is Template for a frozen copy.
func (s *Store) FrozenTemplate(ctx context.Context, by Caller, id string) (document.Template, error) {
	return s.template(ctx, by, id, true)
}

func (s *Store) template(ctx context.Context, by Caller, id string, frozen bool) (document.Template, error) {
	d, err := s.load(ctx, id)
	if problem.Is(err, problem.NotFound) || err == nil && (!by.sees(d) || d.Gone(s.now()) || !d.IsTemplate() || frozen != (d.Reuse.Frozen != nil)) {
		return document.Template{}, document.ErrNoTemplate
	}
	return document.Template{Document: d}, err
}

// TemplateRule is Rule for a template.
type TemplateRule func(t document.Template, now time.Time) ([]document.Event, error)

// UpdateTemplate is Update for a template. It refuses a sender's change of a colleague's, and one that would break the public link.
func (s *Store) UpdateTemplate(ctx context.Context, by Caller, id string, rule TemplateRule) (document.Template, error) {
	return s.updateTemplate(ctx, by, id, false, rule)
}

// DeleteFrozenTemplate deletes a frozen copy. One that is gone already is no error.
func (s *Store) DeleteFrozenTemplate(ctx context.Context, by Caller, id string) error {
	_, err := s.updateTemplate(ctx, by, id, true, document.Template.Delete)
	if problem.Is(err, problem.NotFound) {
		return nil
	}
	return err
}

func (s *Store) updateTemplate(ctx context.Context, by Caller, id string, frozen bool, rule TemplateRule) (document.Template, error) {
	load := func() (*document.Document, error) {
		t, err := s.template(ctx, by, id, frozen)
		if err == nil && !by.Reaches(t.Owner) {
			return nil, errColleaguesTemplate
		}
		return t.Document, err
	}
	d, err := s.change(ctx, by, load, func(d *document.Document, now time.Time) ([]document.Event, error) {
		t := document.Template{Document: d}
		checkLink := t.GuardPublicLink()
		events, err := rule(t, now)
		if err != nil {
			return nil, err
		}
		return events, checkLink()
	})
	return document.Template{Document: d}, err
}

// Templates lists an account's templates of some modes, whole and newest first. It returns at most limit of them, or all if limit is 0.
// A new one can take a moment to be listed.
func (s *Store) Templates(ctx context.Context, by Caller, modes []account.Mode, cursor string, limit int) ([]document.Template, error) {
	var all []document.Template
	for {
		listed, more, err := s.listedTemplates(ctx, by.Account.ID, modes, cursor, max(0, limit-len(all)))
		if err != nil {
			return nil, err
		}
		found := make([]document.Template, len(listed))
		readers, ctx := errgroup.WithContext(ctx)
		readers.SetLimit(templateReaders)
		for i, entry := range listed {
			readers.Go(func() (err error) {
				if found[i], err = s.Template(ctx, by, entry.ID); problem.Is(err, problem.NotFound) { // the list lags behind a deletion
					return nil
				}
				return err
			})
		}
		if err := readers.Wait(); err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(found, func(t document.Template) bool { return t.Document == nil })...)
		if !more || len(all) == limit {
			return all, nil
		}
		cursor = Cursor(listed[len(listed)-1])
	}
}

// listedTemplates returns a page of what the lists hold, and whether that page is full.
func (s *Store) listedTemplates(ctx context.Context, accountID string, modes []account.Mode, cursor string, limit int) (all []*document.Document, full bool, _ error) {
	for _, mode := range modes {
		found, err := s.summaries(ctx, templateList(accountID, mode), cursor, limit)
		if err != nil {
			return nil, false, err
		}
		for _, summary := range found {
			all = append(all, &summary.Document)
		}
	}
	slices.SortFunc(all, func(a, b *document.Document) int { return strings.Compare(listPosition(b), listPosition(a)) })
	if limit == 0 || len(all) < limit {
		return all, false, nil
	}
	return all[:limit], true, nil
}

// Copying describes a new document or template whose files are copies of another's.
type Copying struct {
	ID    string
	Owner document.Owner
	// Copy makes the files.
	Copy func() error
	// Build makes the document with this id. It can run several times.
	Build func(now time.Time) (*document.Document, []document.Event, error)
}

var errReservationEnds = errors.New("store: what an earlier attempt has left is about to be removed; try again later")

// CreateWithCopies is Create for a document whose files must be there before its first commit. A reservation owns them until then.
// If the id has been used, it changes nothing and returns that document as it is now, which can be a tombstone.
func (s *Store) CreateWithCopies(ctx context.Context, by Caller, c Copying) (*document.Document, error) {
	stored, err := s.reserve(ctx, c)
	if err == nil && stored.IsReservation() {
		err = c.Copy()
	}
	if err != nil {
		return nil, err
	}
	tried := false
	load := func() (_ *document.Document, err error) {
		if tried {
			stored, err = s.load(ctx, c.ID)
		}
		if tried = true; err != nil || !stored.IsReservation() {
			return stored, err
		}
		return &document.Document{}, nil
	}
	d, err := s.change(ctx, by, load, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if !stored.IsReservation() {
			return nil, nil
		}
		built, events, err := c.Build(now)
		if err == nil {
			*d = *built
			d.Version = stored.Version
		}
		return events, err
	})
	if err == nil && !by.sees(d) {
		return nil, fmt.Errorf("the id %s belongs to another account or mode", c.ID)
	}
	return d, err
}

// reserve returns what the id stands for afterwards: a fresh reservation, or a document that was made earlier.
func (s *Store) reserve(ctx context.Context, c Copying) (stored *document.Document, err error) {
	tried := false
	err = untilSettled(ctx, func() (err error) {
		version := 0
		if tried {
			switch stored, err = s.load(ctx, c.ID); {
			case problem.Is(err, problem.NotFound):
			case err != nil || !stored.IsReservation():
				return err
			case s.now().Add(reservationMargin).After(stored.Due()):
				return errReservationEnds
			default:
				version = stored.Version
			}
		}
		tried, stored = true, document.Reservation(c.ID, c.Owner, s.now())
		stored.Version = version + 1
		return s.apply(ctx, s.put(documentItem(stored)))
	})
	return stored, err
}
