package buckets

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/paraph/paraph/internal/local/journal"
)

// contents holds each object's bytes once, under their SHA-256: in a folder, or without one in memory.
type contents struct {
	folder  string
	journal *journal.Journal

	mu     sync.Mutex
	users  map[string]int
	memory map[string][]byte
}

// add counts one more user of the bytes, and stores them if they are not there. No version names a file before it is whole.
func (c *contents) add(data []byte) (name string, _ error) {
	sum := sha256.Sum256(data)
	name = hex.EncodeToString(sum[:])
	c.mu.Lock()
	defer c.mu.Unlock()
	switch path := filepath.Join(c.folder, name); {
	case c.folder == "":
		c.memory[name] = data
	case c.users[name] > 0 && hasSize(path, len(data)): // a power cut can leave a file in use short
	default:
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		c.journal.SyncWith(path)
	}
	c.users[name]++
	return name, nil
}

func hasSize(path string, size int) bool {
	stored, err := os.Stat(path)
	return err == nil && stored.Size() == int64(size)
}

// share counts one more user of bytes that have one. Like release, it ignores the empty name of a delete marker.
func (c *contents) share(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if name != "" {
		c.users[name]++
	}
}

// release removes the bytes with their last user.
func (c *contents) release(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.users[name]--; c.users[name] > 0 {
		return
	}
	delete(c.users, name)
	delete(c.memory, name)
	if c.folder != "" && name != "" {
		// Windows keeps a file that is being read. The next start removes it.
		_ = os.Remove(filepath.Join(c.folder, name))
	}
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

func (c *contents) open(name string) (io.ReadSeekCloser, error) {
	if c.folder != "" && name != "" {
		return os.Open(filepath.Join(c.folder, name))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return inMemory{bytes.NewReader(c.memory[name])}, nil
}

// removeUnused removes what a kill left behind: a file not yet named by a version, or no longer.
func (c *contents) removeUnused() error {
	if c.folder == "" {
		return nil
	}
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	files, err := os.ReadDir(c.folder)
	for _, file := range files {
		if c.users[file.Name()] == 0 {
			err = errors.Join(err, os.Remove(filepath.Join(c.folder, file.Name())))
		}
	}
	return err
}
