// Package journal is an ordered map that outlives its process: each change is appended to a file before it shows.
package journal

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/google/btree"
)

// tidyInterval is how long a change waits to be forced to the disk, and a replaced value to be wiped.
const tidyInterval = 250 * time.Millisecond

// Change gives a key a value. A nil value removes the key.
type Change struct {
	Key   string
	Value []byte
}

type entry struct {
	Change
	// offset is where the key, and after it the value, is in the file.
	offset int64
}

func (e *entry) size() int64 { return int64(len(e.Key) + len(e.Value)) }

// Journal is safe for concurrent use. The values that it takes and gives must not be changed.
type Journal struct {
	mu      sync.RWMutex
	entries *btree.BTreeG[*entry]
	// file is nil for a journal in memory.
	file *file
	// failure refuses all further changes.
	failure error

	stop    chan struct{}
	stopped sync.WaitGroup
}

// Open reads the journal at path, or starts one. With an empty path, the journal is in memory.
// The caller sees to it that no other process has it open.
func Open(path string) (*Journal, error) {
	j := &Journal{entries: btree.NewG(32, func(a, b *entry) bool { return a.Key < b.Key }), stop: make(chan struct{})}
	if path == "" {
		return j, nil
	}
	var err error
	if j.file, err = openFile(path, func(e *entry) { j.entries.ReplaceOrInsert(e) }); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	j.stopped.Go(func() {
		for ticks := time.Tick(tidyInterval); ; {
			select {
			case <-ticks:
				_ = j.tidy() // what is left undone stays noted for the next round, and for Close
			case <-j.stop:
				return
			}
		}
	})
	return j, nil
}

func at(key string) *entry { return &entry{Change: Change{Key: key}} }

// Get returns nil if there is no such key.
func (j *Journal) Get(key string) []byte {
	j.mu.RLock()
	defer j.mu.RUnlock()
	if e, found := j.entries.Get(at(key)); found {
		return e.Value
	}
	return nil
}

// From yields the keys that have a prefix, in order, starting at prefix+start. The loop's body must not use the journal.
func (j *Journal) From(prefix, start string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		j.mu.RLock()
		defer j.mu.RUnlock()
		j.entries.AscendGreaterOrEqual(at(prefix+start), func(e *entry) bool {
			return strings.HasPrefix(e.Key, prefix) && yield(e.Key, e.Value)
		})
	}
}

// Apply makes all of the changes or none. Once it returns nil, killing the process loses none of them.
// Of two changes to one key, the later counts.
func (j *Journal) Apply(changes ...Change) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failure != nil {
		return j.failure
	}
	latest := make(map[string]int, len(changes))
	for i, change := range changes {
		latest[change.Key] = i
	}
	var removed, added []*entry
	for i, change := range changes {
		if latest[change.Key] != i {
			continue
		}
		if old, found := j.entries.Get(at(change.Key)); found {
			removed = append(removed, old)
		}
		if change.Value != nil {
			added = append(added, &entry{Change: change})
		}
	}
	if j.file != nil && len(removed)+len(added) > 0 {
		if err := j.file.append(removed, added); err != nil {
			return fmt.Errorf("save to the data folder: %w", err)
		}
	}
	for _, e := range removed {
		j.entries.Delete(e)
	}
	for _, e := range added {
		j.entries.ReplaceOrInsert(e)
	}
	return nil
}

// Sync forces the changes so far to the disk, without waiting for the next round.
func (j *Journal) Sync() error {
	j.mu.RLock()
	defer j.mu.RUnlock()
	if j.file == nil {
		return nil
	}
	return j.file.Sync()
}

// SyncWith has another file, which a coming change refers to, forced to the disk along with the journal.
func (j *Journal) SyncWith(path string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file != nil {
		j.file.companions = append(j.file.companions, path)
	}
}

// Close leaves no replaced value in the file. It is called once.
func (j *Journal) Close() error {
	close(j.stop)
	j.stopped.Wait()
	j.mu.Lock()
	j.failure = errors.New("the journal is closed")
	j.mu.Unlock()
	if j.file == nil {
		return nil
	}
	return errors.Join(j.tidy(), j.file.Close())
}

// Key joins texts so that keys sort by the first text, then by the second, and so on, whatever the texts hold.
// It ends in a separator, so the key of some texts is a prefix of the key of those and more.
func Key(texts ...string) string {
	var key strings.Builder
	for _, text := range texts {
		key.WriteString(Start(text))
		key.WriteString("\x00\x00")
	}
	return key.String()
}

// Start is the prefix of every Key whose first text begins with text.
func Start(text string) string { return strings.ReplaceAll(text, "\x00", "\x00\x01") }
