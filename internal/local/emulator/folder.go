package emulator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/paraph/paraph/internal/local/journal"
)

const (
	journalFile    = "journal"
	contentsFolder = "s3-objects"
	keysFolder     = "keys"
	saveTimeout    = 30 * time.Second
)

// folder is the emulator's data folder, or memory if it is empty.
type folder string

func (f folder) path(name string) string {
	if f == "" {
		return ""
	}
	return filepath.Join(string(f), name)
}

// open takes the folder for this process, and brings it to today's format.
func (f folder) open(ctx context.Context) (_ *journal.Journal, closeFolder func() error, _ error) {
	unlock := func() error { return nil }
	if f != "" {
		lock, err := awaitLock(ctx, string(f))
		if err != nil {
			return nil, nil, err
		}
		unlock = lock.Close
	}
	j, err := journal.Open(f.path(journalFile))
	if err != nil {
		return nil, nil, errors.Join(err, unlock())
	}
	closeFolder = func() error { return errors.Join(j.Close(), unlock()) }
	if f != "" {
		if err := f.prepare(ctx, j); err != nil {
			return nil, nil, errors.Join(err, closeFolder())
		}
	}
	return j, closeFolder, nil
}

func (f folder) prepare(ctx context.Context, j *journal.Journal) error {
	// The child that keeps the keys holds this lock, and reads its files before it takes it.
	keys, err := awaitLock(ctx, f.path(keysFolder))
	if err != nil {
		return err
	}
	defer keys.Close()
	if err := f.migrate(j); err != nil {
		return fmt.Errorf("bring %s to today's format: %w", f, err)
	}
	// kumo would take a damaged file for an empty one, and new keys would replace the old.
	for _, name := range keyFiles {
		if err := readSnapshot(filepath.Join(f.path(keysFolder), name), new(json.RawMessage)); err != nil {
			return err
		}
	}
	return nil
}

// awaitLock waits for the child of a killed parent, which may not have ended yet.
func awaitLock(ctx context.Context, dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	lock := folderLock(dir)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("another emulator is using %s: %w", dir, err)
	}
	return lock, nil
}

func folderLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "lock")) }
