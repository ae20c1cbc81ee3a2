package local

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/paraph/paraph/internal/local/devenv"
)

const (
	stateFile = "stack.json"
	// stateVersion is the format of the whole folder. In format 1, kumo's snapshots stood where the journal is now.
	stateVersion = 2
)

// state is what a restart needs besides the emulator's data.
type state struct {
	Version     int           `json:"version"`
	ID          string        `json:"id"`
	Port        int           `json:"port"`
	GatewayPort int           `json:"gateway_port"`
	ClockOffset time.Duration `json:"clock_offset_ns"`
	// AccountID tells whether the emulator still holds the account that the keys belong to.
	AccountID string `json:"account_id"`
	LiveKey   string `json:"live_key"`
	TestKey   string `json:"test_key"`
}

// folder is a data folder that this process alone uses, or memory if dir is empty.
type folder struct {
	dir  string
	lock *flock.Flock

	mu    sync.Mutex
	state state
}

func openFolder(dir string) (*folder, error) {
	f := &folder{dir: dir, state: state{Version: stateVersion, ID: strings.ToLower(rand.Text()[:8])}}
	if dir == "" {
		return f, nil
	}
	if err := createFolder(dir); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	f.lock = flock.New(f.path("lock"))
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("another stack is using the data folder %s: stop it, or choose another folder with --data", dir)
	}
	if err := errors.Join(devenv.Remove(dir), f.load()); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	return f, nil
}

// createFolder keeps a folder that it creates out of Git, since it will hold keys and documents.
func createFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
}

func (f *folder) load() error {
	data, err := os.ReadFile(f.path(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if json.Unmarshal(data, &f.state) != nil || f.state.Version < 1 || f.state.Version > stateVersion {
		return fmt.Errorf("%s is damaged or from another version of Paraph: choose another folder with --data", f.path(stateFile))
	}
	// This comes before the emulator's migration, after which an earlier release would see an empty stack.
	return f.update(func(st *state) { st.Version = stateVersion })
}

// path returns "" for a folder in memory.
func (f *folder) path(name string) string {
	if f.dir == "" {
		return ""
	}
	return filepath.Join(f.dir, name)
}

func (f *folder) read() state {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state
}

// update applies a change only if it can be saved.
func (f *folder) update(change func(*state)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed := f.state
	change(&changed)
	if f.dir != "" && changed != f.state {
		data, err := json.MarshalIndent(changed, "", "  ")
		if err != nil {
			return err
		}
		if err := maybe.WriteFile(f.path(stateFile), data, 0o600); err != nil {
			return err
		}
	}
	f.state = changed
	return nil
}

func (f *folder) close() error {
	if f.lock == nil {
		return nil
	}
	return f.lock.Unlock()
}
