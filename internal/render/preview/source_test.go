package preview

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
)

// withWorkingFile returns the previews of a document whose bucket has only its working file, and counts what they store.
func withWorkingFile(t *testing.T) (*Previews, *document.Document, *atomic.Int64) {
	working, stored := []byte("the working file"), new(atomic.Int64)
	bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodGet:
			stored.Add(1)
		case strings.Contains(r.URL.Path, "/working/"):
			_, _ = w.Write(working)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(bucket.Close)
	cfg := aws.Config{Region: "us-east-1", BaseEndpoint: &bucket.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
	d := &document.Document{ID: "id", Preparation: document.Preparation{Stage: document.Ready, WorkingSHA256: files.Hash(working)}}
	return New(files.New(cfg, "files", "archive"), nil, "svc"), d, stored
}

func TestManySearchesHoldFewWorkingFilesAtOnce(t *testing.T) {
	p, d, _ := withWorkingFile(t)
	var held atomic.Int64
	var searches sync.WaitGroup
	for range 10 {
		searches.Go(func() {
			others, err := readOnce(t.Context(), p, d, "texts", func([]byte) (int64, error) {
				defer held.Add(-1)
				others := held.Add(1) - 1
				time.Sleep(10 * time.Millisecond)
				return others, nil
			})
			if err != nil || others >= int64(cap(wholeReads)) {
				t.Errorf("%d other files were held: %v", others, err)
			}
		})
	}
	searches.Wait()
}

func TestWhatIsReadFromTheWholeFileIsNotStoredOnceUnwanted(t *testing.T) {
	p, d, stored := withWorkingFile(t)
	deleted := errors.New("deleted")
	p = p.While(func(context.Context) error { return deleted })
	_, err := readOnce(t.Context(), p, d, "attachments", func([]byte) (string, error) { return "salaries.xlsx", nil })
	if !errors.Is(err, deleted) || stored.Load() > 0 {
		t.Errorf("%d objects were stored: %v", stored.Load(), err)
	}
}
