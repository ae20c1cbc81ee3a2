package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/paraph/paraph/internal/document"
)

const (
	privateFolder = 0o700
	// ownerPrefix, with the account's id, names the file that claims a folder and that a running export locks.
	ownerPrefix = ".export-of-"
	// partialName holds files until they are whole, so that what a killed run leaves is in one place.
	partialName = ".partial"
	stampName   = ".exported"
)

// errFolder marks a fault of the disk, as opposed to one of a document.
var errFolder = errors.New("the export cannot be written")

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errFolder, err)
}

// folder is where an export goes.
type folder struct {
	path string
	lock *flock.Flock
}

// openFolder accepts a folder that is new, empty or an export of the same account, and keeps other runs out of it.
func openFolder(path, accountID string) (*folder, error) {
	if err := os.MkdirAll(path, privateFolder); err != nil {
		return nil, unwritable(err)
	}
	f := &folder{path, flock.New(filepath.Join(path, ownerPrefix+accountID))}
	if _, err := os.Stat(f.lock.Path()); err != nil {
		others, err := os.ReadDir(path)
		if err != nil {
			return nil, unwritable(err)
		}
		if len(others) > 0 {
			return nil, fmt.Errorf("%s holds files that are not an export of this account: name a new or empty folder", path)
		}
	}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, unwritable(err)
	}
	if !locked {
		return nil, fmt.Errorf("another export is writing to %s: wait for it to end", path)
	}
	if err := errors.Join(os.Chmod(path, privateFolder), os.RemoveAll(f.partial()), os.Mkdir(f.partial(), privateFolder)); err != nil {
		return nil, errors.Join(unwritable(err), f.close())
	}
	return f, nil
}

func (f *folder) partial() string { return filepath.Join(f.path, partialName) }

func (f *folder) close() error { return errors.Join(os.RemoveAll(f.partial()), f.lock.Unlock()) }

// begin makes a file that only its owner can read, and that has no place in the export until it is published.
func (f *folder) begin() (*os.File, error) {
	file, err := os.CreateTemp(f.partial(), "")
	return file, unwritable(err)
}

func publish(file *os.File, path string) error {
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return unwritable(err)
	}
	return unwritable(os.Rename(file.Name(), path))
}

func (f *folder) write(path string, content []byte) error {
	file, err := f.begin()
	if err != nil {
		return err
	}
	if _, err := file.Write(content); err != nil {
		return unwritable(errors.Join(err, file.Close()))
	}
	return publish(file, path)
}

// stamp is written last, and says which state of a document its folder holds in full.
// The hash tells apart two states to which a restore has given one version.
type stamp struct {
	Version   int            `json:"version"`
	AuditHash string         `json:"audit_hash"`
	Sizes     map[string]int `json:"sizes"`
}

// holds reports whether the document is exported as it is now, and none of its files has gone or been cut short since.
func (f *folder) holds(place string, d *document.Document) bool {
	var s stamp
	data, err := os.ReadFile(filepath.Join(f.path, place, stampName))
	if err != nil || json.Unmarshal(data, &s) != nil || s.Version != d.Version || s.AuditHash != d.AuditHash {
		return false
	}
	for name, size := range s.Sizes {
		if info, err := os.Stat(filepath.Join(f.path, place, name)); err != nil || info.Size() != int64(size) {
			return false
		}
	}
	return true
}

// store writes every part that can be read. Of one that cannot, an earlier run's copy stays.
func (f *folder) store(place string, d *document.Document, parts []part) error {
	in := func(name string) string { return filepath.Join(f.path, place, name) }
	if err := errors.Join(os.MkdirAll(in(""), privateFolder), remove(in(stampName))); err != nil {
		return unwritable(err)
	}
	done := stamp{d.Version, d.AuditHash, map[string]int{}}
	var unread []error
	for _, p := range parts {
		if !p.exists {
			if err := remove(in(p.name)); err != nil {
				return unwritable(err)
			}
			continue
		}
		content, err := p.read()
		if err != nil {
			unread = append(unread, fmt.Errorf("%s: %w", p.name, err))
			continue
		}
		if err := f.write(in(p.name), content); err != nil {
			return err
		}
		done.Sizes[p.name] = len(content)
	}
	if len(unread) > 0 {
		return errors.Join(unread...)
	}
	data, err := json.Marshal(done)
	if err != nil {
		return err
	}
	return f.write(in(stampName), data)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
