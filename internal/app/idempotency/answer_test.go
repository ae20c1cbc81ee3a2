package idempotency

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local/emulator"
)

func TestReplayRenewsOnlyAnUploadURLThatIsRunningOut(t *testing.T) {
	const id, old = "0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10", "http://127.0.0.1/old?a=1&b=2"
	// Signing a URL calls nothing.
	signer := files.New(emulator.Config("http://127.0.0.1"), "files", "archive")
	for left, renewed := range map[time.Duration]bool{-time.Hour: true, uploadMargin / 2: true, time.Hour: false} {
		r := Answer{Body: []byte(`{"document_id":"` + id + `","upload_url":"` + old + `"}`), Upload: &SignedUpload{
			DocumentID: id, File: document.File{ContentType: document.PDF, SizeBytes: 7}, URL: old, ExpiresAt: time.Now().Add(left),
		}}
		if err := r.renewUpload(t.Context(), signer); err != nil {
			t.Fatal(err)
		}
		var got struct {
			DocumentID string `json:"document_id"`
			UploadURL  string `json:"upload_url"`
		}
		if err := json.Unmarshal(r.Body, &got); err != nil {
			t.Fatal(err)
		}
		fresh := strings.Contains(got.UploadURL, id) && strings.Contains(got.UploadURL, "X-Amz-Signature=") && strings.Contains(got.UploadURL, "content-length")
		if fresh != renewed || (got.UploadURL == old) == renewed || got.DocumentID != id {
			t.Errorf("with %v left, the replay is %s", left, r.Body)
		}
	}
}

func TestReplayRenewsTheUploadURLOfEveryFile(t *testing.T) {
	const id = "0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"
	r := Answer{
		Body:        []byte("http://old/a?1 http://old/b?2"),
		Upload:      &SignedUpload{DocumentID: id, File: document.File{ContentType: document.PDF}, URL: "http://old/a?1"},
		MoreUploads: []SignedUpload{{DocumentID: id, File: document.File{ContentType: document.DOCX}, URL: "http://old/b?2"}},
	}
	if err := r.renewUpload(t.Context(), files.New(emulator.Config("http://127.0.0.1"), "files", "archive")); err != nil {
		t.Fatal(err)
	}
	if urls := strings.Fields(string(r.Body)); !strings.Contains(urls[0], "/upload/"+id+"?") || !strings.Contains(urls[1], "/upload/"+id+"-2?") {
		t.Errorf("the replay is %s", r.Body)
	}
}
