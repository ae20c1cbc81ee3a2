package browser

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
)

// oversizedPhoto is noise that is wider than the page keeps a picture, and larger than an attachment can be.
func oversizedPhoto(t *testing.T) []byte {
	noise := image.NewGray(image.Rect(0, 0, 4000, 2700))
	rand.Read(noise.Pix)
	var file bytes.Buffer
	rig.Must(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, noise))
	if file.Len() <= document.MaxAttachmentBytes {
		t.Fatalf("the photo has only %d bytes", file.Len())
	}
	return file.Bytes()
}

func TestASignerAttachesAPhotoOnAPhone(t *testing.T) {
	t.Parallel()
	doc := sendLease(rig.Shared(t).NewAccount().Live,
		leaseSigner("Ada Example", leaseSignature(1), leaseField("attachment", "Identity card", 300, 400, 200, 40)))
	field := doc.Link(0).Open().Text("fields.1.id")
	spot := `[data-id="` + field + `"]`
	b := openSigning(t, tab.Phone, doc.Link(0))
	typeSignature(b, "Ada Example")
	b.Click(spot)
	b.Upload("#attach-input", "card.pdf", append(pdftest.Simple(1), malwaretest.EICAR()...))
	b.WaitText("Malware was found")
	b.Check("attach-refused")

	b.Upload("#attach-input", "wrong.pdf", pdftest.Simple(1))
	b.WaitText("Choose another file")
	b.Click("#attach-remove")
	b.WaitText("Choose a file")
	verdict := b.HangAnswer(http.MethodPost, "/complete")
	b.Upload("#attach-photo", "IMG_0042.png", oversizedPhoto(t))
	verdict.Wait()
	b.WaitText("Checking for malware")
	b.Screenshot("attach-checking")
	verdict.Release()
	b.WaitText("Choose another file")
	b.Check("attach-attached")
	b.Click("#attach-done")

	b.Reload()
	b.WaitText("IMG_0042.jpg")
	b.Check("attach-restored")
	giveConsent(b)
	b.Click("#sign")
	wantSealedText(t, doc, "IMG_0042.jpg", "Ada Example")
	got, err := jpeg.DecodeConfig(bytes.NewReader(doc.Owner.Get(doc.Path + "/signature-fields/" + field + "/file").Expect(http.StatusOK).Body))
	if err != nil || got.Width != 3508 {
		t.Errorf("the sender gets a picture %d wide (%v)", got.Width, err)
	}
}
