package export

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// list is a JSON array that goes to disk as it grows, and replaces an earlier one only when it is complete.
type list struct {
	file      *os.File
	path      string
	separator string
}

func (f *folder) beginList(name string) (*list, error) {
	file, err := f.begin()
	if err != nil {
		return nil, err
	}
	l := &list{file: file, path: filepath.Join(f.path, name), separator: "\n"}
	return l, l.write("[")
}

func (l *list) write(text string) error {
	_, err := l.file.WriteString(text)
	return unwritable(err)
}

// add leaves out entries that are nil.
func (l *list) add(entries []json.RawMessage) error {
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		if err := l.write(l.separator + string(bytes.TrimSpace(entry))); err != nil {
			return err
		}
		l.separator = ",\n"
	}
	return nil
}

func (l *list) finish() error {
	if err := l.write("\n]\n"); err != nil {
		return err
	}
	return publish(l.file, l.path)
}
