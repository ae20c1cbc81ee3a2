//go:build images

package images

import (
	"bytes"
	"image"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

const signerName = "山田 太郎"

func TestTheFunctionsWorkInTheirImages(t *testing.T) {
	for _, name := range buildImages(t) {
		t.Run(name+" is confined as on Lambda", func(t *testing.T) { wantConfined(t, name) })
	}
	for _, program := range []topology.Program{topology.InspectProgram, topology.WebProgram} {
		t.Run(string(program)+" finds PDFium compiled", func(t *testing.T) {
			// The folder cannot be written, so this fails unless it holds an entry that fits and that this user may read.
			shell(t, imageName(program), `PARAPH_PDFIUM_CHILD=compile PARAPH_PDFIUM_CACHE="$PARAPH_PDFIUM_COMPILED" /var/task/bootstrap`)
		})
	}
	t.Run("LibreOffice finds its font cache", func(t *testing.T) {
		if made := shell(t, imageName(topology.ConvertProgram), "HOME=/tmp fc-list >/dev/null && find /tmp -type f"); made != "" {
			t.Errorf("the image's cache is stale, so every conversion would read every font to make:\n%s", made)
		}
	})
	owner := startStack(t, topology.Convert, topology.Inspect, topology.SigningPage, topology.Seal, "get-audit-report").NewAccount().Live
	t.Run("a Japanese DOCX is sealed", func(t *testing.T) { sealJapaneseDOCX(t, owner.In(t)) })
	t.Run("a font that a PDF only names is drawn", func(t *testing.T) { showNamedFont(t, owner.In(t)) })
}

func wantConfined(t *testing.T, name string) {
	const user = `getent passwd "$(id -u)" || echo unknown`
	// The kernel's own file systems hold no files of the image's.
	const writable = `find / \( -path /proc -o -path /sys -o -path /dev/mqueue \) -prune -o \( -type d -o -type f \) -writable -print 2>/dev/null`
	if got := shell(t, name, user+"; "+writable+"; touch /tmp/trial"); got != "unknown\n/tmp" {
		t.Errorf("want an unknown user who can write only to /tmp, got:\n%s", got)
	}
}

func sealJapaneseDOCX(t *testing.T, owner *rig.Caller) {
	const (
		title    = "賃貸借契約書"
		terms    = "家賃は毎月末日までに支払うものとします。"
		equation = `<w:p><m:oMath><m:r><m:t>P=</m:t></m:r><m:f><m:num><m:r><m:t>L</m:t></m:r></m:num><m:den><m:r><m:t>365</m:t></m:r></m:den></m:f></m:oMath></w:p>`
	)
	docx := docxtest.Document{Body: docxtest.Paragraph(title) + docxtest.Paragraph(terms) + equation +
		docxtest.Paragraph("Pets 🐈") + strings.Repeat(docxtest.Paragraph(), 4) + docxtest.Paragraph("署名 {{svc:signature:1}}")}
	doc := owner.CreateAndSend(rig.J{
		"filename": "契約書.docx", "anchors": rig.J{}, "signers": []rig.J{{"email": rig.Address("signer"), "name": signerName}},
	}).Upload(docx.Bytes())
	doc.Await("pending").Has("page_count", 1)
	owner.Get(doc.Path+"/signature-fields").Has("0.field_type", "signature", "1", nil)

	link := doc.Link(0)
	wantText(t, "the signing page", get(t, link.URL), "契約書")
	wantText(t, "the page's text", get(t, link.URL+"/pages/1/text"), title, terms, "365", "🐈")
	wantPicture(t, link, "docx-page")

	link.Sign(signerName).Expect(http.StatusOK)
	sealed := doc.Sealed()
	keep(t, "sealed.pdf", sealed)
	if verdict := pdftest.PyHanko(t, sealed, owner.Stack.CA); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
	firstPage := pdftest.Run(t, "pdftotext", "-l", "1", pdftest.Save(t, sealed), "-")
	wantText(t, "the sealed page", string(firstPage), title, terms, "365", "🐈", signerName)
	if bytes.Contains(firstPage, []byte("svc:")) {
		t.Errorf("the anchor is still there: %s", firstPage)
	}
	report := owner.Get(doc.Path + "/audit/report").Expect(http.StatusOK).Body
	wantText(t, "the audit report", pdftest.ExtractText(t, report), signerName)
}

func showNamedFont(t *testing.T, owner *rig.Caller) {
	file := pdftest.Document{
		Objects: []string{`<< /Type /Font /Subtype /Type0 /BaseFont /MS-Mincho /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font
			/Subtype /CIDFontType2 /BaseFont /MS-Mincho /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >>`},
		Pages: []pdftest.Page{{Entries: "/Resources << /Font << /F 5 0 R >> >>", Content: "BT /F 40 Tf 72 700 Td <93FA967B8CEA> Tj ET"}},
	}
	doc := owner.CreateAndSend(rig.Envelope(1)).Upload(file.Bytes())
	doc.Await("pending")
	link := doc.Link(0)
	wantText(t, "the page's text", get(t, link.URL+"/pages/1/text"), "日本語")
	wantPicture(t, link, "named-font-page")
}

func get(t *testing.T, url string) string {
	t.Helper()
	return string(rig.Request(t, http.MethodGet, url, nil).Expect(http.StatusOK).Body)
}

// wantText ignores spaces, which a PDF's readers place differently.
func wantText(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.ReplaceAll(text, " ", ""), strings.ReplaceAll(want, " ", "")) {
			t.Errorf("%s lacks %q: %.600s", what, want, text)
		}
	}
}

// wantPicture checks that the signer sees ink on the first page, and keeps the picture.
func wantPicture(t *testing.T, link rig.Link, name string) {
	t.Helper()
	encoded := get(t, link.URL+"/pages/1?width=800")
	picture, format, err := image.Decode(strings.NewReader(encoded))
	rig.Must(t, err)
	keep(t, name+"."+format, []byte(encoded))
	ink := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if red, _, _, _ := picture.At(x, y).RGBA(); red < 0xe000 {
				ink++
			}
		}
	}
	if ink < 1500 {
		t.Errorf("%s has %d pixels of ink", name, ink)
	}
}

func keep(t *testing.T, name string, content []byte) {
	t.Helper()
	rig.Must(t, os.WriteFile(output+name, content, 0o644))
}
