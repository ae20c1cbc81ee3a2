package underway

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/paraph/paraph/internal/local/journal"
)

// Message is a SendMessage request.
type Message struct {
	QueueURL   string          `json:"QueueUrl"`
	Body       string          `json:"MessageBody"`
	Attributes json.RawMessage `json:"MessageAttributes,omitempty"`
	Delay      int             `json:"DelaySeconds,omitempty"`
}

func (m Message) note() note {
	body, _ := json.Marshal(m) // Attributes comes from JSON
	return newNote(sendMessage, body)
}

// Saved is the change that has the message sent at the next start.
func (m Message) Saved() journal.Change { return m.note().saved() }

// SendWith applies changes and sends the messages that tell of them. No kill keeps the one without the other.
// An error means that neither was done.
func (w *Work) SendWith(changes []journal.Change, messages []Message) error {
	notes := make([]note, len(messages))
	for i, m := range messages {
		if notes[i] = m.note(); w.keeps {
			changes = append(changes, notes[i].saved())
		}
	}
	if err := w.journal.Apply(changes...); err != nil {
		return err
	}
	for _, n := range notes {
		_, _ = w.start(n) // this fails only if kumo has ended, and the note then waits for the restart
	}
	return nil
}

func withRestOfDelay(n note) ([]byte, error) {
	var m Message
	if err := json.Unmarshal(n.Body, &m); err != nil {
		return nil, err
	}
	m.Delay = max(0, m.Delay-max(0, int(time.Since(n.At).Seconds())))
	return json.Marshal(m)
}

// message is one that kumo has. It keeps its id in a dead-letter queue, and so its note.
type message struct{ id, noteKey, queueURL, receipt string }

// queueCall has what matters here of the requests to SQS, and of their answers.
type queueCall struct {
	QueueURL      string `json:"QueueUrl"`
	MessageID     string `json:"MessageId"`
	ReceiptHandle string
	Messages      []queueCall
}

func readQueueCall(request, answer []byte) (call queueCall, err error) {
	if err = json.Unmarshal(request, &call); err == nil && len(answer) > 0 {
		err = json.Unmarshal(answer, &call)
	}
	return call, err
}

// sent is called with the lock held.
func (w *Work) sent(n note, answer []byte) error {
	call, err := readQueueCall(n.Body, answer)
	w.messages[call.MessageID] = &message{id: call.MessageID, noteKey: n.key, queueURL: call.QueueURL}
	return err
}

// queueCalls has what follows from a call that succeeded.
var queueCalls = map[string]func(*Work, queueCall) error{
	"AmazonSQS.ReceiveMessage": (*Work).received,
	"AmazonSQS.DeleteMessage":  (*Work).deleted,
	"AmazonSQS.PurgeQueue":     (*Work).purged,
}

func (w *Work) follow(target string, request, answer []byte) error {
	follow := queueCalls[target]
	if follow == nil {
		return nil
	}
	call, err := readQueueCall(request, answer)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return follow(w, call)
}

func (w *Work) received(call queueCall) error {
	for _, got := range call.Messages {
		if m := w.messages[got.MessageID]; m != nil {
			delete(w.receipts, m.receipt)
			m.receipt, w.receipts[got.ReceiptHandle] = got.ReceiptHandle, m
		}
	}
	return nil
}

func (w *Work) deleted(call queueCall) error {
	if m := w.receipts[call.ReceiptHandle]; m != nil {
		return w.forget(m)
	}
	return nil
}

func (w *Work) purged(call queueCall) (err error) {
	for _, m := range w.messages {
		if m.queueURL == call.QueueURL {
			err = errors.Join(err, w.forget(m))
		}
	}
	return err
}

func (w *Work) forget(m *message) error {
	delete(w.receipts, m.receipt)
	delete(w.messages, m.id)
	return w.journal.Apply(journal.Change{Key: m.noteKey})
}
