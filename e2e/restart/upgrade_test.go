package restart

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// Each archive has the data folder that an earlier release's own `paraph dev` left, and the facts that it answered with.
// The first is from commit 2a54dd5, whose files bucket had no versions, and the other from cff4295. Neither is ever made again.
func TestAFolderOfFormat1OpensWhole(t *testing.T) {
	for _, name := range []string{"first-release", "last-with-snapshots"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := unpack(t, name)
			var facts struct {
				Now             time.Time
				LiveKey         string `json:"live_key"`
				TestKey         string `json:"test_key"`
				SealedSHA256    string `json:"sealed_sha256"`
				Signed, Pending string
				Mails           int
			}
			rig.Must(t, json.Unmarshal(read(t, dir, "facts.json"), &facts))
			data := filepath.Join(dir, "data")
			options := local.Options{DataDir: data, StartAt: facts.Now}
			items := read(t, data, "aws", "dynamodb.json")

			// A kill in the middle of the journal's one record has the migration start over.
			other := filepath.Join(unpack(t, name), "data")
			rig.Must(t, rig.Own(t, local.Options{DataDir: other, StartAt: facts.Now}).Close())
			rig.Must(t, os.WriteFile(filepath.Join(data, "aws", "journal"), read(t, other, "aws", "journal")[:len(items)/2], 0o600))

			stack := rig.Own(t, options)
			if stack.LiveKey != facts.LiveKey || stack.TestKey != facts.TestKey || len(stack.Inbox.Messages()) < facts.Mails {
				t.Errorf("the keys have changed, or %d of %d mails are left", len(stack.Inbox.Messages()), facts.Mails)
			}
			rig.Must(t, sign(t.Context(), stack.BaseURL+invitation(stack.Inbox.Messages(), "pending@example.com")))
			rig.Must(t, stack.Close())

			// A snapshot that a kill kept from being removed must not undo the signature.
			rig.Must(t, os.WriteFile(filepath.Join(data, "aws", "dynamodb.json"), items, 0o600))
			stack = rig.Own(t, local.Options{DataDir: data})
			api, err := client.New(stack.BaseURL, facts.LiveKey)
			rig.Must(t, err)
			sealed, err := api.DownloadSealed(t.Context(), facts.Signed)
			if err != nil || files.Hash(sealed) != facts.SealedSHA256 {
				t.Errorf("the sealed file is not the same: %v", err)
			}
			rig.Eventually(t, "the pending document's seal", func() bool {
				sealed, err = api.DownloadSealed(t.Context(), facts.Pending)
				return err == nil
			})
			if verdict := pdftest.PyHanko(t, sealed, read(t, data, "ca.pem")); !verdict.Accepted {
				t.Errorf("the new seal does not go back to the folder's CA: %+v", verdict)
			}
			if left, _ := filepath.Glob(filepath.Join(data, "aws", "*.json")); len(left) > 0 {
				t.Errorf("%v are left, which erasing would not reach", left)
			}
		})
	}
}

func unpack(t *testing.T, name string) (dir string) {
	archive, err := zip.OpenReader(filepath.Join("testdata", name+".zip"))
	rig.Must(t, err)
	defer archive.Close()
	dir = t.TempDir()
	rig.Must(t, os.CopyFS(dir, archive))
	return dir
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	rig.Must(t, err)
	return content
}
