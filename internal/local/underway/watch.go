package underway

import (
	"context"
	"encoding/json"
	"time"

	"github.com/paraph/paraph/internal/local/journal"
)

// firstLook is when work is first looked at. Events count as delivered then: kumo starts to queue them before it answers,
// which takes a millisecond, and does not say when it is done.
// At a stop, work is looked at if it is lastLook old, so that a series of short runs does not pile up notes.
const (
	firstLook = 5 * time.Second
	lastLook  = time.Second
)

// watch is a call whose work ends without a further call.
type watch struct {
	// execution is empty for events.
	execution     string
	started, next time.Time
}

func (w *Work) watch(n note, answer []byte) error {
	var started struct{ ExecutionARN string }
	if err := json.Unmarshal(answer, &started); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	w.watched[n.key] = &watch{started.ExecutionARN, now, now.Add(firstLook)}
	return nil
}

// Run drops the notes of delivered events and ended executions, until ctx ends.
func (w *Work) Run(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case now := <-ticks:
			w.dropEnded(now)
		case <-ctx.Done():
			w.dropEnded(time.Now().Add(firstLook - lastLook))
			return
		}
	}
}

// dropEnded looks at an execution whenever its age has doubled. A note that it fails to drop costs only a repeat.
func (w *Work) dropEnded(now time.Time) {
	due := map[string]string{}
	w.mu.Lock()
	for key, watch := range w.watched {
		if now.After(watch.next) {
			due[key], watch.next = watch.execution, now.Add(now.Sub(watch.started))
		}
	}
	w.mu.Unlock()
	for key, execution := range due {
		if execution != "" && !w.ended(execution) || w.journal.Apply(journal.Change{Key: key}) != nil {
			continue
		}
		w.mu.Lock()
		delete(w.watched, key)
		w.mu.Unlock()
	}
}

func (w *Work) ended(execution string) bool {
	var described struct{ Status string }
	err := w.kumo.Do("AWSStepFunctions.DescribeExecution", map[string]string{"executionArn": execution}, &described)
	return err == nil && described.Status != "RUNNING"
}
