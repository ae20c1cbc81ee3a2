package files

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// No emulator has annotations, so this looks at the requests.
func TestEveryCopyAsksForTheBytesAlone(t *testing.T) {
	var copies atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Amz-Copy-Source") == "" {
			return
		}
		copies.Add(1)
		for header, want := range map[string]string{
			"X-Amz-Tagging-Directive": "REPLACE", "X-Amz-Metadata-Directive": "REPLACE", "X-Amz-Object-Annotation-Directive": "EXCLUDE",
		} {
			if got := r.Header.Get(header); got != want {
				t.Errorf("the copy to %s has %s %q, want %s", r.URL.Path, header, got, want)
			}
		}
		_, _ = io.WriteString(w, "<CopyObjectResult/>")
	}))
	defer server.Close()
	bucket := New(aws.Config{
		Region: "eu-central-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}, "files", "archive")

	frozen, _, err := bucket.Freeze(t.Context(), &document.Document{ID: "document"})
	if err == nil {
		err = bucket.Forward(t.Context(), frozen, topology.InspectPrefix)
	}
	if err != nil || copies.Load() != 2 {
		t.Fatalf("made %d copies: %v", copies.Load(), err)
	}
}
