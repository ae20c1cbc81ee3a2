package files

import (
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/document"
)

func previewKey(documentID, name string) string { return documentKey(documentID, "preview/"+name) }

// Preview returns a picture or text that was made from a document's file, and makes and keeps it the first time.
// Its name must change whenever its content would, and with its format.
func (f *Files) Preview(ctx context.Context, documentID, name string, produce func() ([]byte, error)) ([]byte, error) {
	key := previewKey(documentID, name)
	data, _, err := f.read(ctx, f.in(key))
	if !errors.Is(err, ErrNotFound) {
		return data, err
	}
	if data, err = produce(); err != nil {
		return nil, err
	}
	return data, f.write(ctx, key, http.DetectContentType(data), data)
}

// SharedPreview is Preview for what shows nothing but the working file, and so is the same for all documents from one template.
// It is kept with the template while that has this working file, and otherwise with the document.
func (f *Files) SharedPreview(ctx context.Context, d *document.Document, name string, produce func() ([]byte, error)) ([]byte, error) {
	keeper := d.PicturesKeptBy()
	if keeper == "" || keeper == d.ID {
		return f.Preview(ctx, d.ID, name, produce)
	}
	data, _, err := f.read(ctx, f.in(previewKey(keeper, name)))
	if !errors.Is(err, ErrNotFound) {
		return data, err
	}
	// What came into the folder of a template that is long deleted would have no owner.
	if _, _, err = f.read(ctx, f.in(layoutKey(keeper, d.Preparation.WorkingSHA256))); errors.Is(err, ErrNotFound) {
		keeper = d.ID
	} else if err != nil {
		return nil, err
	}
	return f.Preview(ctx, keeper, name, produce)
}

// RemovePreviews removes a document's previews, which are then made anew.
func (f *Files) RemovePreviews(ctx context.Context, documentID string) error {
	return f.removeUnder(ctx, previewKey(documentID, ""))
}

// Download describes a preview that a browser fetches from the bucket, since it can be too large for a function's answer.
type Download struct{ Name, ContentType, Disposition string }

// PreviewURL is Preview for a download, and returns a short-lived URL of it.
func (f *Files) PreviewURL(ctx context.Context, documentID string, download Download, produce func() ([]byte, error)) (string, error) {
	key := previewKey(documentID, download.Name)
	_, err := f.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &f.bucket, Key: &key})
	err = failed("look for", key, err)
	if hasStatus(err, http.StatusNotFound) {
		var data []byte
		if data, err = produce(); err == nil {
			err = f.write(ctx, key, download.ContentType, data)
		}
	}
	if err != nil {
		return "", err
	}
	return f.downloadURL(ctx, f.in(key), download.Disposition)
}

// Connect opens a connection to the bucket, by asking for a preview that no document has.
func (f *Files) Connect(ctx context.Context) error {
	if _, _, err := f.read(ctx, f.in(previewKey("none", "none"))); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}
