package emulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/local/buckets"
	"github.com/paraph/paraph/internal/local/journal"
	"github.com/paraph/paraph/internal/local/table"
	"github.com/paraph/paraph/internal/local/underway"
)

// migratedKey is in the journal once it has all that kumo's snapshots had.
var migratedKey = journal.Key("migrated")

// migrate takes over a folder of format 1, which has kumo's snapshot of each service. The objects' bytes stay where they are.
// Killed at any point, it carries on at the next start: the journal takes everything in one step, and the snapshots go only after that.
func (f folder) migrate(j *journal.Journal) error {
	if j.Get(migratedKey) == nil {
		changes := []journal.Change{{Key: migratedKey, Value: []byte("1")}}
		for _, read := range []func() ([]journal.Change, error){f.oldItems, f.oldObjects, f.oldMessages} {
			more, err := read()
			if err != nil {
				return err
			}
			changes = append(changes, more...)
		}
		if err := errors.Join(j.Apply(changes...), j.Sync()); err != nil {
			return err
		}
	}
	files, err := os.ReadDir(string(f))
	for _, file := range files {
		switch name := file.Name(); {
		case slices.Contains(keyFiles, name):
			err = errors.Join(err, os.Rename(f.path(name), filepath.Join(f.path(keysFolder), name)))
		case strings.HasSuffix(strings.TrimSuffix(name, ".tmp"), ".json"):
			err = errors.Join(err, os.Remove(f.path(name)))
		}
	}
	return err
}

// readSnapshot leaves value as it is if there is no such file.
func readSnapshot(path string, value any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && json.Unmarshal(data, value) != nil {
		return fmt.Errorf("%s is damaged: restore the folder from a copy, or choose another with --data", path)
	}
	return err
}

func (f folder) oldItems() (changes []journal.Change, _ error) {
	var snapshot struct {
		Tables map[string]struct {
			Table struct{ KeySchema table.Schema }
			Items map[string]json.RawMessage
		}
	}
	if err := readSnapshot(f.path("dynamodb.json"), &snapshot); err != nil {
		return nil, err
	}
	for name, t := range snapshot.Tables {
		for _, item := range t.Items {
			change, err := table.Import(name, t.Table.KeySchema, item)
			if err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
	}
	return changes, nil
}

type oldObject struct {
	Key, VersionID, ETag, ContentType, BodyRef string
	Size                                       int64
	LastModified                               time.Time
	Metadata, Tags                             map[string]string
	IsDeleteMarker                             bool
}

func (o oldObject) version() buckets.Version {
	number, _ := buckets.NumberOf(o.VersionID)
	delete(o.Metadata, "Content-Type")
	return buckets.Version{
		Key: o.Key, Number: number, Marker: o.IsDeleteMarker, Modified: o.LastModified.UTC(),
		Content: o.BodyRef, Size: o.Size, ETag: o.ETag, ContentType: o.ContentType, Metadata: o.Metadata, Tags: o.Tags,
	}
}

func (f folder) oldObjects() (changes []journal.Change, _ error) {
	var snapshot struct {
		Buckets map[string]struct {
			Objects          map[string]oldObject
			Versions         map[string][]oldObject
			VersionIDCounter uint64
		}
	}
	if err := readSnapshot(f.path("s3.json"), &snapshot); err != nil {
		return nil, err
	}
	for name, b := range snapshot.Buckets {
		changes = append(changes, buckets.Counted(name, b.VersionIDCounter))
		for _, versions := range b.Versions {
			for _, o := range versions {
				changes = append(changes, o.version().Saved(name))
			}
		}
		// Only here are the objects from before the bucket had versioning, and the latest tags.
		for _, o := range b.Objects {
			changes = append(changes, o.version().Saved(name))
		}
	}
	return changes, nil
}

func (f folder) oldMessages() (changes []journal.Change, _ error) {
	var snapshot struct {
		Queues map[string]struct {
			Queue    struct{ URL string }
			Messages []struct {
				Body              string
				MessageAttributes json.RawMessage
				VisibleAt         time.Time
			}
		}
	}
	if err := readSnapshot(f.path("sqs.json"), &snapshot); err != nil {
		return nil, err
	}
	for _, q := range snapshot.Queues {
		for _, m := range q.Messages {
			delay := max(0, int(time.Until(m.VisibleAt).Seconds()))
			changes = append(changes, underway.Message{QueueURL: q.Queue.URL, Body: m.Body, Attributes: m.MessageAttributes, Delay: delay}.Saved())
		}
	}
	return changes, nil
}
