package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

const (
	firstLine = "Paraph journal, format 1\n"
	// nextSuffix names the file that compaction writes.
	nextSuffix = ".next"
)

// span is a part of the file.
type span struct{ offset, size int64 }

type file struct {
	*os.File
	path string
	// size is the end of the last whole record, and live is how much of that the entries in use take.
	size, live int64
	// torn is set while a failed write may have left something after size.
	torn bool

	// What the next tidying has to do.
	unsynced   bool
	companions []string
	unwiped    []span
}

// openFile hands over each entry in use. It changes nothing in a file that it refuses.
func openFile(path string, use func(*entry)) (*file, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(data) < len(firstLine) && bytes.HasPrefix([]byte(firstLine), data) {
		data = []byte(firstLine)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return nil, err
		}
	}
	f := &file{path: path, unsynced: true}
	if err := f.load(data, use); err != nil {
		return nil, fmt.Errorf("%w: restore the folder from a copy, or choose another with --data", err)
	}
	if err := os.Remove(path + nextSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := os.Truncate(path, f.size); err != nil {
		return nil, err
	}
	f.File, err = os.OpenFile(path, os.O_WRONLY, 0)
	return f, err
}

func (f *file) load(data []byte, use func(*entry)) error {
	if !bytes.HasPrefix(data, []byte(firstLine)) {
		return errors.New("it is damaged or from a newer version of Paraph")
	}
	var stored []storedEntry
	removed := map[int64]bool{}
	for f.size = int64(len(firstLine)); f.size < int64(len(data)); {
		r, whole := decodeRecord(data, f.size)
		if !whole && recordFollows(data, f.size+1) {
			return fmt.Errorf("it is damaged at byte %d", f.size)
		}
		// Nothing wipes the last record's entries, so one that is not intact never reached the disk.
		if !whole || r.end == int64(len(data)) && slices.ContainsFunc(r.added, func(s storedEntry) bool { return !s.intact() }) {
			break
		}
		for _, offset := range r.removed {
			removed[offset] = true
		}
		stored, f.size = append(stored, r.added...), r.end
	}
	for _, s := range stored {
		switch {
		case removed[s.offset]:
			if !s.wiped() {
				f.unwiped = append(f.unwiped, span{s.offset, int64(len(s.content))})
			}
		case s.intact():
			f.live += int64(len(s.content))
			use(&entry{Change{string(s.content[:s.keyLength]), bytes.Clone(s.content[s.keyLength:])}, s.offset})
		case !s.wiped(): // a wiped one was replaced by a record that has since been cut off
			return fmt.Errorf("it is damaged at byte %d", s.offset)
		}
	}
	return nil
}

func (f *file) append(removed, added []*entry) error {
	if f.torn {
		if err := f.Truncate(f.size); err != nil {
			return err
		}
	}
	record, offsets := encodeRecord(f.size, removed, added)
	_, err := f.WriteAt(record, f.size)
	if f.torn = err != nil; f.torn {
		return err
	}
	f.size += int64(len(record))
	f.unsynced = true
	for _, e := range removed {
		f.live -= e.size()
		f.unwiped = append(f.unwiped, span{e.offset, e.size()})
	}
	for i, e := range added {
		f.live += e.size()
		e.offset = offsets[i]
	}
	return nil
}
