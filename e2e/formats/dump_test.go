// Package formats proves that this release reads, and carries on with, what earlier ones have stored and queued.
package formats

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/provision"
)

// dump is a stack at one instant. Released dumps are read with these types, so they only ever gain members.
type dump struct {
	dir     string
	About   about
	Items   []rig.J
	Objects []object
	// Messages are the bodies in each function's queue.
	Messages map[string][]json.RawMessage
	// Steps are what the pending document's execution gave the step function: first its input, last its present state.
	Steps []json.RawMessage
	// Answers are what the API said, by path.
	Answers map[string]any
}

// about is what the stack's users and its operator held.
type about struct {
	Notice                                     string
	At                                         time.Time
	ServerSecret, LiveKey, TestKey, Session    string
	WebhookURL, WebhookSecret, WebhookPath     string
	SigningPath                                string
	Pending, Sealed, Preparing, TestDraft      string
	IdempotencyKey, Request, Answer, SealedSum string
	// Failed is a document whose file was unusable, and FailureInGerman what the API said of it. Format 1 has neither.
	Failed, FailureInGerman string
	// Templates is nil up to format 3.
	Templates *aboutTemplates
}

type object struct{ Bucket, Key, ContentType, Version string }

func (d *dump) parts() map[string]any {
	return map[string]any{
		"about.json": &d.About, "items.json": &d.Items, "objects.json": &d.Objects,
		"messages.json": &d.Messages, "execution.json": &d.Steps, "answers.json": &d.Answers,
	}
}

func (d *dump) file(o object) string {
	return filepath.Join(d.dir, o.Bucket, filepath.FromSlash(o.Key))
}

func buckets(stack *rig.Stack) map[string]string {
	return map[string]string{"files": stack.Settings.FilesBucket, "archive": stack.Settings.ArchiveBucket}
}

var writing sync.Once

// readDumps first writes the one that -write asks for, so that every test covers it.
func readDumps(t *testing.T) (dumps []*dump) {
	if *writeTo != "" {
		writing.Do(func() { t.Run("write", func(t *testing.T) { write(t, *writeTo) }) })
	}
	dirs, err := filepath.Glob("testdata/format-*")
	if len(dirs) == 0 {
		t.Fatalf("there is no dump: %v", err)
	}
	if written := filepath.Clean(*writeTo); *writeTo != "" && !slices.Contains(dirs, written) {
		dirs = append(dirs, written)
	}
	for _, dir := range dirs {
		d := &dump{dir: dir}
		for name, part := range d.parts() {
			data, err := os.ReadFile(filepath.Join(dir, name))
			rig.Must(t, err)
			rig.Must(t, json.Unmarshal(data, part))
		}
		dumps = append(dumps, d)
	}
	return dumps
}

// save adds the stack's items and objects to the dump, and writes it.
func (d *dump) save(t *testing.T, stack *rig.Stack) {
	table, err := dynamodb.NewFromConfig(stack.Backend().AWS).Scan(t.Context(), &dynamodb.ScanInput{TableName: &stack.Settings.Table})
	rig.Must(t, err)
	rig.Must(t, attributevalue.UnmarshalListOfMaps(table.Items, &d.Items))
	slices.SortFunc(d.Items, func(a, b rig.J) int { return cmp.Compare(fmt.Sprint(a["pk"], a["sk"]), fmt.Sprint(b["pk"], b["sk"])) })
	for _, role := range []string{"files", "archive"} {
		bucket := buckets(stack)[role]
		for _, key := range stack.Objects(bucket, "") {
			out, err := stack.S3().GetObject(t.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: &key})
			rig.Must(t, err)
			data, err := io.ReadAll(out.Body)
			rig.Must(t, cmp.Or(err, out.Body.Close()))
			o := object{role, key, aws.ToString(out.ContentType), aws.ToString(out.VersionId)}
			d.Objects = append(d.Objects, o)
			rig.Must(t, os.MkdirAll(filepath.Dir(d.file(o)), 0o755))
			rig.Must(t, os.WriteFile(d.file(o), data, 0o644))
		}
	}
	for name, part := range d.parts() {
		data, err := json.MarshalIndent(part, "", "  ")
		rig.Must(t, err)
		rig.Must(t, os.WriteFile(filepath.Join(d.dir, name), append(data, '\n'), 0o644))
	}
}

// load stores the secret, the objects and the items. It changes only what no two stacks can share:
// the receiver's address, and the versions that S3 gives to objects.
func (d *dump) load(t *testing.T, stack *rig.Stack, webhookURL string) {
	cfg := stack.Backend().AWS
	rig.Must(t, provision.PutSecret(t.Context(), cfg, stack.Settings.SecretID, d.About.ServerSecret))
	renamed := []string{d.About.WebhookURL, webhookURL}
	for _, o := range d.Objects {
		data, err := os.ReadFile(d.file(o))
		rig.Must(t, err)
		out, err := stack.S3().PutObject(t.Context(), &s3.PutObjectInput{
			Bucket: new(buckets(stack)[o.Bucket]), Key: &o.Key, ContentType: &o.ContentType, Body: bytes.NewReader(data),
		})
		rig.Must(t, err)
		if o.Bucket == "archive" {
			renamed = append(renamed, `"`+o.Version+`"`, `"`+aws.ToString(out.VersionId)+`"`)
		}
	}
	for _, item := range d.Items {
		for name, value := range item {
			if text, ok := value.(string); ok {
				item[name] = strings.NewReplacer(renamed...).Replace(text)
			}
		}
		attributes, err := attributevalue.MarshalMap(item)
		rig.Must(t, err)
		_, err = dynamodb.NewFromConfig(cfg).PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &stack.Settings.Table, Item: attributes})
		rig.Must(t, err)
	}
}
