package batches

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

const (
	// maxFaults keeps the answer to a large, wrong batch small.
	maxFaults = 100
	// storingTime is kept back from the request's time, to store the rows in.
	storingTime = 6 * time.Second
	// frozenDays is how long the copy of the template stays if nothing releases it.
	frozenDays = 90
)

var errTooMuchToCheck = problem.New(problem.PayloadTooLarge, "batch.too_much_to_check")

// Create checks every row and the account's limits, and then starts a batch. After a refusal nothing is sent.
func (s *Service) Create(ctx context.Context, by access.Caller, templateID string, rows []batch.Row) (*batch.Batch, error) {
	sender, err := s.templates.Open(ctx, by, templateID)
	if err != nil {
		return nil, err
	}
	if err := checkRows(ctx, sender, rows); err != nil {
		return nil, err
	}
	return s.start(ctx, by, sender, rows)
}

// Reader reads a file's rows, and checks each.
type Reader func(content []byte, t document.Template, check sheet.Check) ([]batch.Row, error)

// ReadFile checks a file as CreateFromFile does, but for the account's limits, and starts nothing.
func (s *Service) ReadFile(ctx context.Context, by access.Caller, templateID string, content []byte, read Reader) (*templates.Sender, []batch.Row, error) {
	sender, err := s.templates.Open(ctx, by, templateID)
	if err != nil {
		return nil, nil, err
	}
	rows, err := read(content, sender.Template, checker(ctx, sender))
	return sender, rows, err
}

// CreateFromFile is Create for the rows of a file.
func (s *Service) CreateFromFile(ctx context.Context, by access.Caller, templateID string, content []byte, read Reader) (*batch.Batch, error) {
	sender, rows, err := s.ReadFile(ctx, by, templateID, content, read)
	if err != nil {
		return nil, err
	}
	return s.start(ctx, by, sender, rows)
}

// CheckRoom refuses a number of rows for which the account's limits have no room now, as Create would.
func (s *Service) CheckRoom(ctx context.Context, by access.Caller, t document.Template, rows int) error {
	if err := by.CheckOn(t.Document, access.WriteAndSend); err != nil {
		return err
	}
	return s.store.CheckRoom(ctx, by.Account(), by.Makes(t.Mode), rows)
}

// start takes rows that are checked.
func (s *Service) start(ctx context.Context, by access.Caller, sender *templates.Sender, rows []batch.Row) (*batch.Batch, error) {
	as, err := by.Authorise(access.WriteAndSend)
	if err != nil {
		return nil, err
	}
	t, now := sender.Template, s.now()
	if err := s.CheckRoom(ctx, by, t, len(rows)); err != nil {
		return nil, err
	}
	b := batch.New(by.Makes(t.Mode), as.Actor, t.ID, t.Name(), len(rows), now)
	err = s.store.CreateBatch(ctx, as, b, t.Roles(), rows, func(ctx context.Context) error {
		return sender.Freeze(ctx, b.FrozenID(), now.AddDate(0, 0, frozenDays))
	})
	if err != nil {
		return nil, err
	}
	s.queues().Hurry(ctx, topology.Batch, b.Ticket())
	return b, nil
}

// checkRows places each fault below "rows" and the row's index, and puts the row's number in its message.
func checkRows(ctx context.Context, sender *templates.Sender, rows []batch.Row) error {
	if len(rows) == 0 || len(rows) > batch.MaxRows {
		return problem.Invalid(lang.T("batch.row_count").With(batch.MaxRows, len(rows)), "rows")
	}
	var all []problem.Fault
	check := checker(ctx, sender)
	for i := 0; i < len(rows) && len(all) < maxFaults; i++ {
		err := check(rows[i].Use)
		if err == nil {
			continue
		}
		refusal, isRefusal := errors.AsType[*problem.Error](err)
		if !isRefusal || errors.Is(err, errTooMuchToCheck) {
			return err
		}
		if len(refusal.Faults) == 0 {
			refusal = problem.Invalid(refusal.Detail)
		}
		for _, f := range refusal.Faults {
			f.Place, f.Message = slices.Concat([]any{"rows", i}, f.Place), lang.T("batch.in_row").With(rows[i].Number, f.Message)
			all = append(all, f)
		}
	}
	if len(all) > 0 {
		return &problem.Error{Code: problem.ValidationError, Faults: all[:min(len(all), maxFaults)]}
	}
	return nil
}

// checker returns the check of one row. It gives up before the request would time out, which would tell the sender nothing.
func checker(ctx context.Context, sender *templates.Sender) func(document.Use) error {
	deadline, bounded := ctx.Deadline()
	return func(use document.Use) error {
		if bounded && time.Until(deadline) < storingTime {
			return errTooMuchToCheck
		}
		if _, err := sender.Check(use); err != nil {
			return err
		}
		return batch.CheckSize(use)
	}
}
