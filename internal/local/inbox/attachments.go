package inbox

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// maxAttachedBytes bounds the attachments that are kept. The oldest go first, and their messages stay.
const maxAttachedBytes = 100 << 20

// tidyAfterBytes of new attachments, the oldest are looked for. Doing that for each mail would cost more the fuller the inbox is.
const tidyAfterBytes = maxAttachedBytes / 10

// Attachment is a file in a mail. The inbox serves it at ?file=SHA256.
type Attachment struct {
	Filename    string `json:"filename"`
	ContentType string `json:"content_type"`
	Size        int    `json:"size_bytes"`
	SHA256      string `json:"sha256"`

	// content is set only until the message is recorded.
	content []byte
}

func newAttachment(filename, contentType string, content []byte) Attachment {
	sum := sha256.Sum256(content)
	return Attachment{filename, contentType, len(content), hex.EncodeToString(sum[:]), content}
}

// shelf holds each attachment once, however many mails carry it: in a folder, or without one in memory.
type shelf struct {
	folder   string
	contents map[string][]byte
	// added is how many bytes were put since keepNewest last ran.
	added int
}

func (s *shelf) put(a Attachment) error {
	s.added += a.Size
	if s.folder == "" {
		s.contents[a.SHA256] = a.content
		return nil
	}
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	// An earlier mail may have the file, and a kill while it is written again would cut it short.
	path := filepath.Join(s.folder, a.SHA256)
	if stored, err := os.Stat(path); err == nil && stored.Size() == int64(a.Size) {
		return nil
	}
	return os.WriteFile(path, a.content, 0o600)
}

func (s *shelf) get(hash string) ([]byte, bool) {
	if s.folder == "" {
		content, found := s.contents[hash]
		return content, found
	}
	content, err := os.ReadFile(filepath.Join(s.folder, hash))
	return content, err == nil
}

// keepNewest removes all but the attachments of the latest messages.
func (s *shelf) keepNewest(messages []Message) error {
	s.added = 0
	kept, total := map[string]bool{}, 0
	for _, message := range slices.Backward(messages) {
		for _, a := range message.files() {
			if !kept[a.SHA256] && total <= maxAttachedBytes {
				total += a.Size
				kept[a.SHA256] = total <= maxAttachedBytes
			}
		}
	}
	maps.DeleteFunc(s.contents, func(hash string, _ []byte) bool { return !kept[hash] })
	stored, err := os.ReadDir(s.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range stored {
		if !kept[file.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(s.folder, file.Name())))
		}
	}
	return err
}

// attachment returns the latest attachment with this hash, with its content, if that is still kept.
func (in *Inbox) attachment(hash string) (a Attachment, found bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, message := range slices.Backward(in.messages) {
		if i := slices.IndexFunc(message.files(), func(a Attachment) bool { return a.SHA256 == hash }); i >= 0 {
			a = message.files()[i]
			a.content, found = in.shelf.get(hash)
			return a, found
		}
	}
	return a, false
}
