package preparation

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestAPageOfALargeFileIsShownFromItsOwnBytesOrElseFromTheWholeFile(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	ctx, bucket, owner := t.Context(), &stack.Settings.FilesBucket, stack.NewAccount().Live
	file := pdftest.Numbered(9)
	file.Size = 2 << 20
	keyOf := func(doc *rig.Document, ending string) *string {
		keys := stack.Objects(*bucket, doc.ID)
		i := slices.IndexFunc(keys, func(key string) bool { return strings.Contains(key, "/working/") && strings.HasSuffix(key, ending) })
		if i < 0 {
			t.Fatalf("there is no %s among %v", ending, keys)
		}
		return &keys[i]
	}
	change := func(key *string, edit func([]byte) []byte) {
		out, err := stack.S3().GetObject(ctx, &s3.GetObjectInput{Bucket: bucket, Key: key})
		rig.Must(t, err)
		defer out.Body.Close()
		data, err := io.ReadAll(out.Body)
		rig.Must(t, err)
		_, err = stack.S3().PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: bytes.NewReader(edit(data))})
		rig.Must(t, err)
	}
	wantPage := func(doc *rig.Document, page int) {
		t.Helper()
		p := previewOf(t, stack, doc)
		content, err := p.Content(ctx, p.document(), page)
		if rig.Must(t, err); !strings.Contains(content.Text, fmt.Sprint("Agreement, page ", page)) {
			t.Errorf("page %d reads %q", page, content.Text)
		}
		p.picture(page)
	}

	source := owner.CreateAndSend(rig.Envelope(1)).Upload(file.Bytes())
	source.Await("pending")
	template := source.SaveAsTemplate("Large", "Signer")
	copied := template.Send(template.Use())
	// With a byte more, the whole file fails its hash, so only an excerpt can show the page.
	change(keyOf(copied, ".pdf"), func(data []byte) []byte { return append(data, '\n') })
	wantPage(copied, 5)

	index := keyOf(source, ".index")
	change(index, func(data []byte) []byte {
		return bytes.ReplaceAll(data, []byte("Agreement, page"), []byte("Forgeries, page"))
	})
	wantPage(source, 6)
	_, err := stack.S3().DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: bucket, Key: index})
	rig.Must(t, err)
	wantPage(source, 7)
	wantPage(owner.Document(source.SaveAsTemplate("Without its index", "Signer").ID), 8)

	recovery, err := stack.Backend().Files.Recover(ctx, previewOf(t, stack, source).document(), time.Now())
	if rig.Must(t, err); !slices.Equal(recovery.Recovered, []string{*index}) {
		t.Errorf("a restore brought back %v", recovery.Recovered)
	}
}
