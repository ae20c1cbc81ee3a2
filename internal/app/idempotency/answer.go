package idempotency

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/document"
)

// Answer is a successful answer. Its JSON form is a stored format.
type Answer struct {
	Status int         `json:"status"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
	// Upload is set if the body holds an upload URL, which a late replay has to sign afresh.
	Upload *SignedUpload `json:"upload,omitempty"`
	// MoreUploads are those of the files after the first.
	MoreUploads []SignedUpload `json:"more_uploads,omitempty"`
}

// SignedUpload is what it takes to sign an answer's upload URL again.
type SignedUpload struct {
	DocumentID string        `json:"document_id"`
	File       document.File `json:"file"`
	URL        string        `json:"url"`
	ExpiresAt  time.Time     `json:"expires_at"`
}

func encrypt(ctx context.Context, secrets *keyring.Keyring, answer *Answer, label string) ([]byte, error) {
	plain, err := json.Marshal(answer)
	if err != nil {
		return nil, fmt.Errorf("encoding an answer to store: %w", err)
	}
	return secrets.Encrypt(ctx, plain, label)
}

func decrypt(ctx context.Context, secrets *keyring.Keyring, stored []byte, label string) (*Answer, error) {
	plain, err := secrets.Decrypt(ctx, stored, label)
	if err != nil {
		return nil, fmt.Errorf("decrypting a stored answer: %w", err)
	}
	var answer Answer
	if err := json.Unmarshal(plain, &answer); err != nil {
		return nil, fmt.Errorf("decoding a stored answer: %w", err)
	}
	return &answer, nil
}

// uploadMargin is the least time that a replayed upload URL still has.
const uploadMargin = time.Minute

// renewUpload signs the upload URLs afresh if they are running out. S3 judges that by the wall clock.
func (a *Answer) renewUpload(ctx context.Context, f *files.Files) error {
	// The first was signed first.
	if a.Upload == nil || time.Until(a.Upload.ExpiresAt) >= uploadMargin {
		return nil
	}
	for index, old := range append([]SignedUpload{*a.Upload}, a.MoreUploads...) {
		fresh, err := f.UploadTarget(ctx, old.DocumentID, index, old.File)
		if err != nil {
			return fmt.Errorf("renewing a stored answer's upload URL: %w", err)
		}
		a.Body = bytes.ReplaceAll(a.Body, []byte(old.URL), []byte(fresh.URL))
	}
	return nil
}
