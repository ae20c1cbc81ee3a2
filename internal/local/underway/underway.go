// Package underway notes the calls that start work in kumo's memory: messages, events and executions.
// Each note stays in the journal until that work is over, and a restart makes the remaining calls again.
// So work is done at least once, as on AWS.
package underway

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/journal"
)

const (
	sendMessage    = "AmazonSQS.SendMessage"
	putEvents      = "AWSEvents.PutEvents"
	startExecution = "AWSStepFunctions.StartExecution"
)

var notePrefix = journal.Key("underway")

// note is a call as the journal holds it.
type note struct {
	Target string          `json:"target"`
	Body   json.RawMessage `json:"body"`
	At     time.Time       `json:"at"`

	key string
}

func newNote(target string, body []byte) note {
	now := time.Now()
	return note{target, body, now, notePrefix + fmt.Sprintf("%016x %s", now.UnixNano(), rand.Text()[:8])}
}

func (n note) saved() journal.Change {
	value, _ := json.Marshal(n) // the body has been found to be JSON
	return journal.Change{Key: n.key, Value: value}
}

// Work passes calls to kumo.
type Work struct {
	journal *journal.Journal
	kumo    awsjson.Service
	// keeps is false if there is no restart to come back to.
	keeps bool
	// earlier are the notes that the last run left.
	earlier []note

	// mu is held while a message is sent, so that its id is known before anyone can delete it.
	mu       sync.Mutex
	messages map[string]*message // by id
	receipts map[string]*message
	watched  map[string]*watch // by the note's key
}

// New makes notes only if keeps is set.
func New(j *journal.Journal, kumo awsjson.Service, keeps bool) (*Work, error) {
	w := &Work{journal: j, kumo: kumo, keeps: keeps, messages: map[string]*message{}, receipts: map[string]*message{}, watched: map[string]*watch{}}
	for key, value := range j.From(notePrefix, "") {
		n := note{key: key}
		if err := json.Unmarshal(value, &n); err != nil {
			return nil, fmt.Errorf("read the work that was under way: %w", err)
		}
		w.earlier = append(w.earlier, n)
	}
	return w, nil
}

// Call makes a call. One that starts no work goes through kumo as given, which may end with the caller.
func (w *Work) Call(kumo awsjson.Service, target string, body []byte) (awsjson.Answer, error) {
	if !w.keeps || !json.Valid(body) {
		return kumo(target, body)
	}
	if target == sendMessage || target == putEvents || target == startExecution {
		n := newNote(target, body)
		if err := w.journal.Apply(n.saved()); err != nil {
			return awsjson.Answer{}, err
		}
		return w.start(n)
	}
	answer, err := kumo(target, body)
	if err == nil && answer.OK() {
		err = w.follow(target, body, answer.Body)
	}
	return answer, err
}

// start makes a noted call. It drops the note if the call is refused.
func (w *Work) start(n note) (awsjson.Answer, error) {
	if n.Target == sendMessage {
		w.mu.Lock()
		defer w.mu.Unlock()
	}
	answer, err := w.kumo(n.Target, n.Body)
	switch {
	case err != nil || !w.keeps:
		return answer, err
	case !answer.OK():
		return answer, w.journal.Apply(journal.Change{Key: n.key})
	case n.Target == sendMessage:
		return answer, w.sent(n, answer.Body)
	}
	return answer, w.watch(n, answer.Body)
}

// Resume makes the calls that the last run left, oldest first. Their queues, buses and state machines must be there again.
func (w *Work) Resume() (err error) {
	for _, n := range w.earlier {
		if n.Target == sendMessage {
			if n.Body, err = withRestOfDelay(n); err != nil {
				return err
			}
		}
		if _, err := w.start(n); err != nil {
			return err
		}
	}
	w.earlier = nil
	return nil
}
