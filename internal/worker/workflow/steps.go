package workflow

import (
	"context"
	"math"
	"time"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// An execution ends after a year or 25,000 events. These keep it well inside both.
const (
	maxWait  = 30 * 24 * time.Hour
	maxAge   = 300 * 24 * time.Hour
	maxSteps = 500
)

// Steps of the state machine that are not the document's own.
const (
	stepRead     document.Step = "read"
	stepHandOver document.Step = "hand_over"
)

// plan is the state of an execution. Running executions hold it across releases, so it only ever gains members.
type plan struct {
	Format     int       `json:"format"`
	DocumentID string    `json:"document_id"`
	Generation int       `json:"generation"`
	StartedAt  time.Time `json:"started_at"`
	Steps      int       `json:"steps"`

	Next document.Step `json:"next"`
	// Version is that of the document from which Next follows.
	Version     int `json:"version"`
	WaitSeconds int `json:"wait_seconds"`
}

type stepInput struct {
	Step      document.Step `json:"step"`
	Plan      plan          `json:"plan"`
	TaskToken string        `json:"task_token"`
}

var rules = map[document.Step]func(*document.Document, time.Time) []document.Event{
	document.StepInvite: (*document.Document).Invite,
	document.StepRemind: (*document.Document).RemindDue,
	document.StepExpire: (*document.Document).PassDeadlines,
}

func (w *Workflow) step(ctx context.Context, in stepInput) (plan, error) {
	p := in.Plan
	if rule, ok := rules[in.Step]; ok {
		d, err := w.store.Update(ctx, store.System, p.DocumentID, func(d *document.Document, now time.Time) ([]document.Event, error) {
			return rule(d, now), nil
		})
		if problem.Is(err, problem.NotFound) {
			return p.done(), nil
		}
		if err != nil {
			return p, err
		}
		return p.follow(d, w.now()), nil
	}

	run, err := w.store.Run(ctx, p.DocumentID)
	if err != nil {
		return p, err
	}
	superseded := run.Generation != p.Generation
	switch {
	case in.Step == document.StepWait:
		return p, w.wait(ctx, p, run, in.TaskToken)
	case superseded:
		return p.done(), nil
	case in.Step == stepRead:
		d, err := w.document(ctx, p.DocumentID)
		if err != nil {
			return p, err
		}
		return p.follow(d, w.now()), nil
	default:
		return p.done(), w.startSuccessor(ctx, p.DocumentID, run)
	}
}

// wait leaves the task token where Wake finds it, and then reads the document again. Wake does the same in the
// other order, so one of the two always notices a commit that falls in between.
func (w *Workflow) wait(ctx context.Context, p plan, run store.Run, token string) error {
	if run.Generation == p.Generation {
		run.TaskToken = token
		if err := w.store.SaveRun(ctx, p.DocumentID, run); err != nil {
			return err
		}
		if d, err := w.document(ctx, p.DocumentID); err != nil || d.Version == p.Version {
			return err
		}
	}
	_, err := w.resume(ctx, token)
	return err
}

func (p plan) done() plan {
	p.Next = document.StepDone
	return p
}

// follow plans the next step for a document.
func (p plan) follow(d *document.Document, now time.Time) plan {
	next, until := d.NextStep(now)
	p.Steps++
	p.Next, p.Version = next, d.Version
	p.WaitSeconds = max(1, int(math.Ceil(min(until.Sub(now), maxWait).Seconds())))
	if next == document.StepWait && (p.Steps > maxSteps || now.Sub(p.StartedAt) > maxAge) {
		p.Next = stepHandOver
	}
	return p
}
