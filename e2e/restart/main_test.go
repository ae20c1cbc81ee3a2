package restart

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/inbox"
)

func TestMain(m *testing.M) { rig.Main(m) }

// call sends body as JSON, unless it is nil, and decodes the answer unless answer is nil.
func call(ctx context.Context, method, url string, body, answer any) error {
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	switch {
	case err == nil && response.StatusCode != http.StatusOK:
		return fmt.Errorf("%s %s: %s: %s", method, url, response.Status, got)
	case err != nil || answer == nil:
		return err
	}
	return json.Unmarshal(got, answer)
}

func mails(ctx context.Context, base string) (all []inbox.Message, err error) {
	err = call(ctx, http.MethodGet, base+"/_dev/mail", nil, &all)
	return all, err
}

var signingPath = regexp.MustCompile(`/sign/[\w-]+`)

// invitation returns the path of the latest link that was mailed to an address, or "".
func invitation(all []inbox.Message, address string) string {
	for _, mail := range slices.Backward(all) {
		if mail.To == address && signingPath.MatchString(mail.Text) {
			return signingPath.FindString(mail.Text)
		}
	}
	return ""
}

func sign(ctx context.Context, link string) error {
	var visit struct{ Fields []struct{ ID string } }
	if err := call(ctx, http.MethodGet, link, nil, &visit); err != nil {
		return err
	}
	var fields []map[string]string
	for _, field := range visit.Fields {
		fields = append(fields, map[string]string{"id": field.ID, "text": "A Signer"})
	}
	return call(ctx, http.MethodPost, link, map[string]any{"consent": true, "fields": fields}, nil)
}

// holding lists the files below dir that hold any of the contents.
func holding(t *testing.T, dir string, contents ...[]byte) (names []string) {
	rig.Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		// A folder, or a file that has just gone, holds nothing.
		data, _ := os.ReadFile(path)
		if slices.ContainsFunc(contents, func(content []byte) bool { return bytes.Contains(data, content) }) {
			names = append(names, path)
		}
		return nil
	}))
	return names
}
