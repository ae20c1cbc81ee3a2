package buckets

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/local/journal"
)

// Version is a version of an object, or a delete marker, as the journal holds it.
type Version struct {
	Key string `json:"key"`
	// Number counts the versions in a bucket from 1. It is 0 for an object written without versioning.
	Number   uint64    `json:"number"`
	Marker   bool      `json:"marker,omitempty"`
	Modified time.Time `json:"modified"`
	// Content is the SHA-256 of the bytes, and the name of their file.
	Content     string            `json:"content,omitempty"`
	Size        int64             `json:"size,omitempty"`
	ETag        string            `json:"etag,omitempty"`
	ContentType string            `json:"content_type,omitempty"`
	Metadata    map[string]string `json:"metadata,omitempty"`
	Tags        map[string]string `json:"tags,omitempty"`
}

const unversioned = "null"

func (v Version) id() string {
	if v.Number == 0 {
		return unversioned
	}
	return fmt.Sprint("v", v.Number)
}

// NumberOf reads a version id. It reports false for one that no version can have.
func NumberOf(id string) (uint64, bool) {
	number, _ := strconv.ParseUint(strings.TrimPrefix(id, "v"), 10, 64)
	return number, Version{Number: number}.id() == id
}

var allVersions = journal.Key("version")

func versionPrefix(bucket string) string { return allVersions + journal.Key(bucket) }

// versionKey sorts an object's newest version first.
func versionKey(bucket, key string, number uint64) string {
	return versionPrefix(bucket) + journal.Key(key, fmt.Sprintf("%016x", ^number))
}

// Saved is the change that stores the version.
func (v Version) Saved(bucket string) journal.Change {
	value, _ := json.Marshal(v) // every member has a JSON form
	return journal.Change{Key: versionKey(bucket, v.Key, v.Number), Value: value}
}

func counterKey(bucket string) string { return journal.Key("last version", bucket) }

// Counted is the change that notes a bucket's latest version number, so that none is given twice.
func Counted(bucket string, number uint64) journal.Change {
	return journal.Change{Key: counterKey(bucket), Value: strconv.AppendUint(nil, number, 10)}
}

// decode reads what Saved wrote, and the journal's checksum has vouched for.
func decode(value []byte) (v Version) {
	_ = json.Unmarshal(value, &v)
	return v
}

// find returns the version with an id, or for an empty id the latest.
func (b *bucket) find(key, id string) (Version, bool) {
	if id != "" {
		number, valid := NumberOf(id)
		value := b.journal.Get(versionKey(b.name, key, number))
		return decode(value), valid && value != nil
	}
	for _, value := range b.journal.From(versionPrefix(b.name)+journal.Key(key), "") {
		return decode(value), true
	}
	return Version{}, false
}

// under yields the versions of the keys that have a prefix and come after a key, each with whether it is the latest.
func (b *bucket) under(prefix, after string) iter.Seq2[Version, bool] {
	return func(yield func(Version, bool) bool) {
		start, previous := "", ""
		if rest, within := strings.CutPrefix(after, prefix); within {
			start = journal.Start(rest)
		}
		for _, value := range b.journal.From(versionPrefix(b.name)+journal.Start(prefix), start) {
			v := decode(value)
			if v.Key > after && !yield(v, v.Key != previous) {
				return
			}
			previous = v.Key
		}
	}
}

// add makes v the latest version, and queues the notifications of an event in the same step.
// It takes over the caller's use of the content. The caller holds the lock.
func (b *bucket) add(v Version, event string) (Version, error) {
	v.Modified, v.Number = time.Now().UTC(), 0
	var changes []journal.Change
	if b.versioned {
		last, _ := strconv.ParseUint(string(b.journal.Get(counterKey(b.name))), 10, 64)
		v.Number = last + 1
		changes = append(changes, Counted(b.name, v.Number))
	}
	replaced, _ := b.find(v.Key, v.id())
	if err := b.queues.SendWith(append(changes, v.Saved(b.name)), b.notifications(v, event)); err != nil {
		b.contents.release(v.Content)
		return v, err
	}
	b.contents.release(replaced.Content)
	return v, nil
}

// remove removes the version with an id. For an empty id it adds a delete marker, if the bucket has versioning.
func (b *bucket) remove(key, id string) (Version, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if id == "" && b.versioned {
		return b.add(Version{Key: key, Marker: true}, "")
	}
	v, found := b.find(key, id)
	if !found {
		return Version{}, nil
	}
	if err := b.journal.Apply(journal.Change{Key: versionKey(b.name, key, v.Number)}); err != nil {
		return v, err
	}
	b.contents.release(v.Content)
	return v, nil
}
