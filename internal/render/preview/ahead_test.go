package preview

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
)

func TestAVisitorWaitsForAPageOnItsWayInPlaceOfCompiling(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct {
		page     int
		turnAge  time.Duration
		compiled bool
		want     string
	}{
		"an opening page":        {1, 0, false, "ahead"},
		"a page further on":      {openingPages + 1, 0, false, "on demand"},
		"a turn that is not new": {1, time.Hour, false, "on demand"},
		"with PDFium at hand":    {1, 0, true, "on demand"},
	} {
		var reads atomic.Int64
		bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method != http.MethodGet:
			case reads.Add(1) == 1:
				w.WriteHeader(http.StatusNotFound)
			default:
				_, _ = w.Write([]byte("ahead"))
			}
		}))
		cfg := aws.Config{Region: "us-east-1", BaseEndpoint: &bucket.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
		p := New(files.New(cfg, "files", "archive"), nil, "svc").ForVisitors(func() time.Time { return now })
		p.visits.compiled = func() bool { return c.compiled }
		d := &document.Document{
			ID: "id", Status: document.Pending, Preparation: document.Preparation{Stage: document.Ready, PageCount: 10},
			Signers: []document.Signer{{Status: document.Awaited, TurnAt: now.Add(-c.turnAge)}},
		}
		got, err := p.once(t.Context(), d, c.page, "name", false, func() ([]byte, error) { return []byte("on demand"), nil })
		if bucket.Close(); string(got) != c.want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
