package emulator

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paraph/paraph/internal/local/awsjson"
)

// keyFiles are kumo's snapshots of KMS and Secrets Manager.
var keyFiles = []string{"kms.json", "secretsmanager.json"}

// readingVerbs begin the operations that change no key and no secret.
var readingVerbs = []string{"Describe", "Get", "List", "Sign", "Verify"}

// startKeys serves KMS and Secrets Manager. kumo makes up a key's material and takes none, so only its own snapshot can keep a key.
// It saves all of its services or none, so a second kumo, which has only these two, saves to dir.
func (e *Emulator) startKeys(ctx context.Context, dir string) (awsjson.Service, error) {
	if dir == "" {
		return e.kumo.call, nil
	}
	kumo, err := e.startKumo(ctx, dataVariable+"="+dir, "KUMO_PERSIST_FLUSH_INTERVAL_MS=20")
	if err != nil {
		return nil, err
	}
	// Nobody may use a key before it is saved.
	var saving sync.RWMutex
	return func(target string, body []byte) (awsjson.Answer, error) {
		_, operation, _ := strings.Cut(target, ".")
		if slices.ContainsFunc(readingVerbs, func(verb string) bool { return strings.HasPrefix(operation, verb) }) {
			saving.RLock()
			defer saving.RUnlock()
			return kumo.call(target, body)
		}
		saving.Lock()
		defer saving.Unlock()
		answer, err := kumo.call(target, body)
		if err == nil && answer.OK() {
			err = awaitSnapshots(kumo.call, dir)
		}
		return answer, err
	}, nil
}

// awaitSnapshots returns once everything that kumo has acknowledged is on disk.
//
// kumo saves what has changed in rounds, one after another, and its library cannot be asked to save.
// The round that saves a first marker includes every earlier write, and is over when a second marker appears.
// The markers go to Parameter Store, which Paraph does not use otherwise.
func awaitSnapshots(kumo awsjson.Service, dir string) error {
	deadline := time.Now().Add(saveTimeout)
	for range 2 {
		marker := rand.Text()
		if err := kumo.Do("AmazonSSM.PutParameter", map[string]any{"Name": "saved", "Type": "String", "Overwrite": true, "Value": marker}, nil); err != nil {
			return err
		}
		for !saved(dir, marker) {
			if time.Now().After(deadline) {
				return fmt.Errorf("could not save to %s", dir)
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
	return nil
}

func saved(dir, marker string) bool {
	snapshot, err := os.ReadFile(filepath.Join(dir, "ssm.json"))
	return err == nil && bytes.Contains(snapshot, []byte(marker))
}
