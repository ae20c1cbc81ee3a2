package client

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
)

// JoinedFile is one of the files that a document is made from. Its pages are zero until the document is ready.
type JoinedFile struct {
	Filename string `json:"filename"`
	// FirstPage is the page of the joined PDF on which the file starts.
	FirstPage int `json:"first_page"`
	PageCount int `json:"page_count"`
}

// FileTarget is where one of a document's further files goes. Its URL is a secret.
type FileTarget struct {
	URL     string            `json:"upload_url"`
	Headers map[string]string `json:"upload_headers"`
}

// FileContent is a file with its bytes.
type FileContent struct {
	File
	Content []byte
}

// Upload puts the first file into the storage, which never sees the API key. A refusal is a [*StorageError].
func (c *Client) Upload(ctx context.Context, target UploadTarget, content []byte) error {
	return c.put(ctx, FileTarget{target.URL, target.Headers}, content)
}

// UploadAll is [Client.Upload] for every file of a document, in order.
func (c *Client) UploadAll(ctx context.Context, target UploadTarget, contents ...[]byte) error {
	targets := append([]FileTarget{{target.URL, target.Headers}}, target.More...)
	if len(contents) != len(targets) {
		return fmt.Errorf("paraph: the document has %d files, but %d were given", len(targets), len(contents))
	}
	for i, content := range contents {
		if err := c.put(ctx, targets[i], content); err != nil {
			return fmt.Errorf("upload file %d: %w", i+1, err)
		}
	}
	return nil
}

func (c *Client) put(ctx context.Context, target FileTarget, content []byte) error {
	header := http.Header{}
	for name, value := range target.Headers {
		header.Set(name, value)
	}
	_, err := c.do(ctx, request{method: http.MethodPut, url: target.URL, header: header, body: content, refusal: storageError})
	return err
}

// SendFiles is [Client.CreateAndSend], [Client.UploadAll] and [Client.Complete] in one call. The files take the place
// of in.File and in.MoreFiles, and are joined in order. The options apply to the first step.
// It returns the draft, also with the error of a later step. [Client.WaitSent] waits for the draft to go out.
func (c *Client) SendFiles(ctx context.Context, in CreateAndSendInput, files []FileContent, options ...Option) (Document, error) {
	if len(files) == 0 {
		return Document{}, errors.New("paraph: there are no files to send")
	}
	described, contents := make([]File, len(files)), make([][]byte, len(files))
	for i, file := range files {
		file.SizeBytes, file.Revision = int64(len(file.Content)), fmt.Sprintf("%x", sha256.Sum256(file.Content))
		described[i], contents[i] = file.File, file.Content
	}
	in.File, in.MoreFiles = described[0], described[1:]
	created, err := c.CreateAndSend(ctx, in, options...)
	if err == nil {
		err = c.UploadAll(ctx, created.UploadTarget, contents...)
	}
	if err == nil {
		_, err = c.Complete(ctx, created.DocumentID)
	}
	return created.Document, err
}
