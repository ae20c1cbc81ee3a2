package seaweedfs

import (
	"bytes"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
)

const pdfType = "application/pdf"

var contract = bytes.Repeat([]byte("%PDF-1.7\n"), 1000)

// backdate returns the URL that the same call would have given earlier.
func backdate(t *testing.T, cfg aws.Config, target files.Target, age time.Duration) string {
	t.Helper()
	credentials, err := cfg.Credentials.Retrieve(t.Context())
	rig.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, target.URL, bytes.NewReader(contract))
	rig.Must(t, err)
	request.Header.Set("Content-Type", target.Headers["Content-Type"])
	query := request.URL.Query()
	signedAt, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	rig.Must(t, err)
	query.Del("X-Amz-Signature")
	request.URL.RawQuery = query.Encode()

	sign := func(at time.Time) string {
		url, _, err := v4.NewSigner().PresignHTTP(t.Context(), credentials, request, "UNSIGNED-PAYLOAD", "s3", cfg.Region, at)
		rig.Must(t, err)
		return url
	}
	if again := sign(signedAt); again != target.URL {
		t.Fatalf("signing again at the same instant gives\n%s, not\n%s", again, target.URL)
	}
	return sign(signedAt.Add(-age))
}

func TestUploadURLTakesOnlyTheAnnouncedFileAndOnlyInTime(t *testing.T) {
	cfg := startSeaweedFS(t)
	store, size := files.New(cfg, bucket, bucket), int64(len(contract))
	for _, c := range []struct {
		name        string
		announced   int64
		body        []byte
		contentType string
		age         time.Duration
		refusal     string
	}{
		{"the announced file", size, contract, pdfType, 0, ""},
		{"any size, if none was announced", 0, contract, pdfType, 0, ""},
		{"a URL that is half an hour old", size, contract, pdfType, 30 * time.Minute, ""},
		{"a byte too many", size - 1, contract, pdfType, 0, "SignatureDoesNotMatch"},
		{"a byte too few", size + 1, contract, pdfType, 0, "SignatureDoesNotMatch"},
		{"no bytes", size, []byte{}, pdfType, 0, "SignatureDoesNotMatch"},
		{"another type", size, contract, "text/html", 0, "SignatureDoesNotMatch"},
		{"another type, if no size was announced", 0, contract, "text/html", 0, "SignatureDoesNotMatch"},
		{"a URL that is over an hour old", size, contract, pdfType, time.Hour + time.Minute, "expired"},
	} {
		t.Run(c.name, func(t *testing.T) {
			id := uuid.NewString()
			target, err := store.UploadTarget(t.Context(), id, 0, document.File{ContentType: pdfType, SizeBytes: c.announced})
			rig.Must(t, err)
			if c.age > 0 {
				target.URL = backdate(t, cfg, target, c.age)
			}
			answer := rig.Request(t, http.MethodPut, target.URL, c.body, "Content-Type", c.contentType)
			if c.refusal == "" {
				answer.Expect(http.StatusOK)
				wantStored(t, store, id, c.body)
				return
			}
			if answer.Expect(http.StatusForbidden); !bytes.Contains(answer.Body, []byte(c.refusal)) {
				t.Errorf("the refusal does not say %q: %s", c.refusal, answer.Body)
			}
			if _, _, err := store.Freeze(t.Context(), &document.Document{ID: id}); !errors.Is(err, document.ErrNoUpload) {
				t.Errorf("after a refused upload: got %v, want no upload", err)
			}
		})
	}
}

func wantStored(t *testing.T, store *files.Files, documentID string, want []byte) {
	t.Helper()
	frozen, _, err := store.Freeze(t.Context(), &document.Document{ID: documentID})
	rig.Must(t, err)
	got, err := store.ReadCopy(t.Context(), frozen)
	rig.Must(t, err)
	if !bytes.Equal(got, want) {
		t.Errorf("the %d stored bytes are not the %d that were sent", len(got), len(want))
	}
}
