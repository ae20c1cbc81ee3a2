package idempotency

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/problem"
)

// FormLife is how long a form's answer is kept. It is short, since an answer can hold a session or a new secret.
const FormLife = 15 * time.Minute

const (
	formScope = "form"
	// A repeat waits for the first post, but for less time than the gateway waits for the repeat.
	formPatience = 20 * time.Second
	formPause    = 150 * time.Millisecond
)

var errStillRunning = problem.New(problem.Conflict, "dashboard.step_still_running")

// Forms stores the answers to a browser's forms, encrypted.
type Forms struct {
	store   *store.Store
	keyring *keyring.Keyring
}

// NewForms makes a Forms.
func NewForms(table *store.Store, secrets *keyring.Keyring) *Forms {
	return &Forms{store: table, keyring: secrets}
}

// Once calls do, unless the same post has succeeded before: then it returns that post's answer.
// The post must hold a secret of the browser's, since whoever can repeat it gets the answer.
// If do returns no answer, the form was refused and can be posted again.
func (f *Forms) Once(ctx context.Context, post []byte, do func() (*Answer, error)) (earlier *Answer, err error) {
	id := files.Hash(post)
	lease, stored, err := f.claim(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("claiming a form: %w", err)
	}
	if lease == nil {
		return decrypt(ctx, f.keyring, stored, formScope+id)
	}
	var answer *Answer
	defer func() {
		if answer == nil { // also after a panic
			release(ctx, lease)
		}
	}()
	if answer, err = do(); answer != nil {
		// The step is done, so the browser gets its answer even if that cannot be stored.
		if err := f.keep(context.WithoutCancel(ctx), lease, id, answer); err != nil {
			slog.WarnContext(ctx, "a form's answer was not stored, so a repeat would do its step again", "error", err)
		}
	}
	return nil, err
}

func (f *Forms) claim(ctx context.Context, id string) (*store.Lease, []byte, error) {
	giveUp := time.After(formPatience)
	for {
		lease, stored, err := f.store.Claim(ctx, formScope, id, "")
		if !problem.Is(err, problem.IdempotencyKeyInUse) {
			return lease, stored, err
		}
		select {
		case <-time.After(formPause):
		case <-giveUp:
			return nil, nil, errStillRunning
		}
	}
}

func (f *Forms) keep(ctx context.Context, lease *store.Lease, id string, answer *Answer) error {
	stored, err := encrypt(ctx, f.keyring, answer, formScope+id)
	if err != nil {
		return err
	}
	lease.Life = FormLife
	return lease.Finish(ctx, stored)
}
