package preparation

import (
	"bytes"
	"fmt"
	"image/color"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// sealedWithEveryKind takes a file all the way, with a mark of each kind on its first page.
func sealedWithEveryKind(owner *rig.Caller, upload []byte) []byte {
	doc := owner.CreateAndSend(rig.EnvelopeOfFields(rig.EveryKind(1, 595, 842)...)).Upload(upload)
	doc.Await("pending")
	doc.Link(0).SignEveryKind("Käufer Żółć", "Read and agreed, 同意します").Expect(http.StatusOK)
	return doc.Sealed()
}

func TestPDFAAndPDFUAStillPassVeraPDFInBothModesAndWithABrand(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, branded := stack.NewAccount(), stack.NewAccount()
	logo := rig.PlainPNG(t, 300, 100, color.NRGBA{0, 120, 60, 128})
	rig.DashboardOwner(t, stack, branded.Email).SaveBrand(logo, "name", "Nord 北", "color", "#fc0").Expect(http.StatusSeeOther)
	files := map[string][]byte{"ua-1 branded": sealedWithEveryKind(branded.Live, pdftest.Tagged{Standard: pdftest.UA1}.Bytes())}
	for _, part := range []int{1, 2} {
		upload, level := pdftest.Archival(t, part), fmt.Sprintf("a-%db", part)
		files[level+" upload"] = upload
		files[level+" live"] = sealedWithEveryKind(owner.Live, upload)
		files[level+" test"] = sealedWithEveryKind(branded.Test, upload)
		files[level+" sealed twice"] = sealedWithEveryKind(owner.Live, files[level+" live"])
	}
	verdicts := pdftest.VeraPDF(t, files)
	for name := range files {
		level, _, _ := strings.Cut(name, " ")
		if verdict := verdicts[name]; !verdict.Compliant || !strings.Contains(strings.ToLower(verdict.ProfileName), "pdf/"+level) {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

func TestFileOfExactlyTheSizeLimitIsSealedAndDownloaded(t *testing.T) {
	t.Parallel()
	const limit = 50 << 20
	stack := rig.Own(t, local.Options{}) // so that the copies of the file end with the test
	document := pdftest.Numbered(2)
	document.Size = limit
	upload := document.Bytes()
	sealed := sealedWithEveryKind(stack.NewAccount().Live, upload)
	if len(upload) != limit || len(sealed) <= limit {
		t.Errorf("%d bytes went in and %d came out", len(upload), len(sealed))
	}
	if verdict := pdftest.PyHanko(t, sealed, stack.CA); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
}

func TestUnusablePDFsFailWithTheirCauseBeforeAnyoneIsInvited(t *testing.T) {
	t.Parallel()
	clean := pdftest.Simple(2)
	for cause, upload := range map[string][]byte{
		"more than 2000 pages":  pdftest.Simple(2001),
		"damaged or incomplete": clean[:len(clean)/2],
		"not a PDF":             rig.PlainPNG(t, 60, 20, color.Black),
		"needs a password":      pdftest.Run(t, "qpdf", "--encrypt", "user", "owner", "256", "--", pdftest.Save(t, clean), "-"),
		"is certified":          pdftest.Earlier{Level: 1}.Sign(t, pdftest.NewCA(t), clean),
	} {
		t.Run(cause, func(t *testing.T) {
			doc := rig.Shared(t).NewAccount().Live.CreateAndSend(rig.Envelope(1)).Upload(upload)
			detail := doc.Prepared().Has("status", "failed", "failure_code", "pdf_unusable").Text("failure_detail")
			if !strings.Contains(detail, cause) {
				t.Errorf("the detail is %q", detail)
			}
			rig.WantEventCount(t, doc, "signer.activated", 0)
		})
	}
}

func TestNamesInManyScriptsAreSignedAndCanBeCopied(t *testing.T) {
	t.Parallel()
	names := []string{"Łucja Żółć", "Nguyễn Thị Hường", "Ελένη Παπαδοπούλου", "Юлия Щербакова", "王小明", "محمد عبد السلام", "क्षितिज द्विवेदी"}
	var fields []rig.J
	for i := range names {
		fields = append(fields, rig.Field("signature", 1, 72, float64(120+70*i)), rig.Field("custom_text", 2, 72, float64(120+70*i)))
	}
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.EnvelopeOfFields(fields...))
	link := doc.Link(0)
	refusal := link.Sign("Buyer \U0010FFFD").Refused(http.StatusUnprocessableEntity, "validation_error")
	if !bytes.Contains(refusal.Body, []byte("U+10FFFD")) {
		t.Errorf("the refusal does not name the character with no font: %s", refusal.Body)
	}

	var entered []rig.J
	for i, visit := 0, link.Open(); i < len(fields); i++ {
		field := visit.List("fields")[i].(rig.J)
		entered = append(entered, rig.J{"id": field["id"], "text": names[(int(field["y"].(float64))-120)/70]})
	}
	link.Submit(rig.J{"consent": true, "time_zone": "Europe/Berlin", "fields": entered}).Expect(http.StatusOK)
	copied := rig.TextBeforeCertificate(t, doc.Sealed())
	for _, name := range names {
		if strings.Count(copied, name) != 2 {
			t.Errorf("%s is not both signature and free text in %q", name, copied)
		}
	}
}

func TestEarlierSignatureIsStillValidAfterTheWholePath(t *testing.T) {
	t.Parallel()
	stack, theirs := rig.Shared(t), pdftest.NewCA(t)
	upload := pdftest.Earlier{}.Sign(t, theirs, pdftest.Simple(2))
	sealed := sealedWithEveryKind(stack.NewAccount().Live, upload)
	verdict := pdftest.PyHanko(t, sealed, stack.CA)
	harmed := slices.ContainsFunc(verdict.Signatures, func(s pdftest.Signature) bool { return !s.Unharmed })
	if !bytes.HasPrefix(sealed, upload) || !verdict.Accepted || len(verdict.Signatures) != 2 || harmed {
		t.Errorf("pyHanko: %+v", verdict)
	}
	if text := pdftest.ExtractText(t, sealed); !strings.Contains(text, "Käufer Żółć") {
		t.Errorf("the mark is not in %q", text)
	}
}
