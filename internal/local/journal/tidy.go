package journal

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

const (
	// slack is how far the file may grow past twice its live entries. So compaction writes less than the changes since the last one did.
	slack            = 4 << 20
	entriesPerRecord = 1000
)

// tidy forces the changes to the disk, and only then wipes what they replaced: a power cut must not take both.
// One call runs at a time.
func (j *Journal) tidy() error {
	f := j.file
	j.mu.Lock()
	due, companions, unwiped := f.unsynced, f.companions, f.unwiped
	f.unsynced, f.companions, f.unwiped = false, nil, nil
	j.mu.Unlock()

	var err error
	if due || len(companions) > 0 {
		err = f.syncAndWipe(companions, unwiped)
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil {
		f.unsynced, f.companions, f.unwiped = true, append(f.companions, companions...), append(f.unwiped, unwiped...)
		return err
	}
	if f.size > 2*f.live+slack {
		return j.compact()
	}
	return nil
}

func (f *file) syncAndWipe(companions []string, spans []span) error {
	for _, path := range companions {
		if err := syncFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := f.Sync(); err != nil {
		return err
	}
	for _, s := range spans {
		if _, err := f.WriteAt(make([]byte, s.size), s.offset); err != nil {
			return err
		}
	}
	return nil
}

func syncFile(path string) error {
	other, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(other.Sync(), other.Close())
}

// compact replaces the file by one that has only the entries in use.
func (j *Journal) compact() error {
	f, next := j.file, j.file.path+nextSuffix
	entries := make([]*entry, 0, j.entries.Len())
	j.entries.Ascend(func(e *entry) bool {
		entries = append(entries, e)
		return true
	})
	offsets, size, err := writeAll(next, entries)
	if err != nil {
		return errors.Join(err, os.Remove(next))
	}
	// Windows does not replace a file that is open.
	closing := f.Close()
	if err = os.Rename(next, f.path); err == nil {
		for i, e := range entries {
			e.offset = offsets[i]
		}
		f.size, f.unwiped = size, nil
	} else {
		err = errors.Join(err, os.Remove(next))
	}
	var opening error
	if f.File, opening = os.OpenFile(f.path, os.O_WRONLY, 0); opening != nil {
		j.failure = opening
	}
	return errors.Join(closing, err, opening)
}

func writeAll(path string, entries []*entry) (offsets []int64, size int64, err error) {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, 0, err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	if _, err := out.WriteString(firstLine); err != nil {
		return nil, 0, err
	}
	size = int64(len(firstLine))
	for some := range slices.Chunk(entries, entriesPerRecord) {
		record, placed := encodeRecord(size, nil, some)
		if _, err := out.Write(record); err != nil {
			return nil, 0, err
		}
		offsets, size = append(offsets, placed...), size+int64(len(record))
	}
	// An empty record comes last, so that damage to the one before is not taken for a write that was cut short.
	last, _ := encodeRecord(size, nil, nil)
	if _, err := out.Write(last); err != nil {
		return nil, 0, err
	}
	return offsets, size + int64(len(last)), out.Sync()
}
