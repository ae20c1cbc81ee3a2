// Package inbox keeps the mail that the local stack sends, and shows it.
package inbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2/maybe"
)

const (
	formatVersion = 1
	// An inbox that passes maxMessages drops its oldest, down to keptMessages, so that its file is seldom rewritten.
	maxMessages  = 5000
	keptMessages = 4000
)

// Message is one mail as one recipient gets it.
type Message struct {
	// To is a bare address.
	To      string    `json:"to"`
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
	HTML    string    `json:"html"`
	SentAt  time.Time `json:"sent_at"`

	Attachments []Attachment `json:"attachments,omitempty"`
	// Pictures are those that the HTML shows. The Filename of each is its content id.
	Pictures []Attachment `json:"pictures,omitempty"`
}

func (m Message) files() []Attachment { return slices.Concat(m.Attachments, m.Pictures) }

type line struct {
	Version int `json:"version"`
	Message
}

// Inbox is safe for concurrent use.
type Inbox struct {
	file string

	mu       sync.Mutex
	messages []Message
	shelf    shelf
}

// Open reads the inbox that is kept in file. With an empty name, the inbox is in memory.
func Open(file string) (*Inbox, error) {
	in := &Inbox{file: file, messages: []Message{}, shelf: shelf{contents: map[string][]byte{}}}
	if file != "" {
		in.shelf.folder = file + ".files"
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return in, nil
	}
	if err != nil {
		return nil, err
	}
	for text := range bytes.Lines(data) {
		// A line that a crash cut short costs only its own message.
		var stored line
		if json.Unmarshal(text, &stored) == nil && stored.Version == formatVersion {
			in.messages = append(in.messages, stored.Message)
		}
	}
	return in, in.shelf.keepNewest(in.messages)
}

// Messages returns every message, oldest first.
func (in *Inbox) Messages() []Message {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.messages)
}

// Latest returns the newest message to an address, or an empty one. Unlike Messages, it copies no others.
func (in *Inbox) Latest(to string) Message {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, message := range slices.Backward(in.messages) {
		if message.To == to {
			return message
		}
	}
	return Message{}
}

// Record adds the mail in the body of an SESv2 SendEmail request, once for each recipient.
func (in *Inbox) Record(request []byte, now time.Time) error {
	message, recipients, err := parseSendEmail(request)
	if err != nil {
		return fmt.Errorf("read the mail: %w", err)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, files := range [][]Attachment{message.Attachments, message.Pictures} {
		for i, a := range files {
			if err := in.shelf.put(a); err != nil {
				return err
			}
			files[i].content = nil
		}
	}
	for _, to := range recipients {
		message.To, message.SentAt = to, now.UTC()
		if err := in.save(appendFile, message); err != nil {
			return err
		}
		in.messages = append(in.messages, message)
	}
	if len(in.messages) > maxMessages {
		in.messages = slices.Clone(in.messages[len(in.messages)-keptMessages:])
		return errors.Join(in.save(maybe.WriteFile, in.messages...), in.shelf.keepNewest(in.messages))
	}
	if in.shelf.added > tidyAfterBytes {
		return in.shelf.keepNewest(in.messages)
	}
	return nil
}

// save writes messages to the file, by a function that appends or replaces.
func (in *Inbox) save(write func(string, []byte, fs.FileMode) error, messages ...Message) error {
	if in.file == "" {
		return nil
	}
	var lines []byte
	for _, message := range messages {
		text, err := json.Marshal(line{formatVersion, message})
		if err != nil {
			return err
		}
		lines = fmt.Appendf(lines, "\n%s", text)
	}
	return write(in.file, lines, 0o600)
}

func appendFile(name string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
