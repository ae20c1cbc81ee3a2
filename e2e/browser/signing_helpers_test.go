package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const (
	signatureSpot = `.spot[data-kind="signature"]`
	textSpot      = `.spot[data-kind="custom_text"]`
	// textBox is where a field's text is typed: in its dialog, or on a wide screen in the page.
	textBox = "#text, .inline:focus"
)

// leaseFile is a contract of two pages, each with a line to sign on.
func leaseFile() []byte {
	terms := []string{
		"1. The landlord lets the studio on the second floor to the tenant, for use",
		"    as a workshop, from the first day of the month after signing.", "",
		"2. The rent is 640 euros a month, and is due on the third working day.", "",
		"3. Either party can end this lease with three months' notice in writing.", "",
		"4. The tenant returns the studio swept, and with all of its keys.",
	}
	page := pdftest.Page{Content: "0.5 w 72 388 m 272 388 l 340 388 m 500 388 l S", Texts: []pdftest.Text{
		{X: 72, Y: 750, Size: 26, Value: "Studio lease"},
		{X: 72, Y: 372, Size: 10, Value: "Tenant"}, {X: 340, Y: 372, Size: 10, Value: "Date"},
	}}
	for i, line := range terms {
		page.Texts = append(page.Texts, pdftest.Text{X: 72, Y: float64(700 - 20*i), Size: 13, Value: line})
	}
	return pdftest.Document{Pages: []pdftest.Page{page, page}}.Bytes()
}

func leaseSignature(page int) rig.J { return rig.Field("signature", page, 72, 400) }

func leaseField(kind, label string, x, y, width, height float64) rig.J {
	return rig.With(rig.Field(kind, 1, x, y), rig.J{"label": label, "width": width, "height": height})
}

func leaseDate() rig.J { return leaseField("date", "", 340, 430, 160, 20) }

func leaseSigner(name string, fields ...rig.J) rig.J {
	return rig.J{"email": rig.Address("tenant"), "name": name, "fields": fields}
}

func sendForSigning(owner *rig.Caller, filename string, file []byte, signers ...rig.J) *rig.Document {
	doc := owner.CreateAndSend(rig.J{"filename": filename, "delivery": "none", "signers": signers}).Upload(file)
	doc.Await("pending")
	return doc
}

func sendLease(owner *rig.Caller, signers ...rig.J) *rig.Document {
	return sendForSigning(owner, "Studio lease.pdf", leaseFile(), signers...)
}

func openSigning(t *testing.T, device tab.Device, link rig.Link, options ...tab.Option) *tab.Tab {
	t.Helper()
	b := tab.Open(t, device, options...)
	b.Go(link.URL)
	b.Wait(`document.querySelector(".sheet > img").naturalWidth > 0 && !document.querySelector(".sheet.loading")`)
	return b
}

// scribble draws loops across the pad.
func scribble(b *tab.Tab) {
	pad := b.Box("#pad")
	var path []tab.Point
	for i := range 44 {
		along, turn := float64(i)/43, float64(i)*0.62
		path = append(path, pad.At(0.14+0.7*along+0.055*math.Sin(turn), 0.55+(0.24-0.17*along)*math.Cos(turn)))
	}
	b.Drag(path...)
}

func padPicture(b *tab.Tab) (url string) {
	b.Eval(`document.querySelector("#pad").toDataURL()`, &url)
	return url
}

func typeSignature(b *tab.Tab, name string) {
	b.Click(signatureSpot)
	b.Click("#way-type")
	b.Type("#typed", name)
	b.Click("#apply-mark")
}

// applyText ends the typing in textBox.
func applyText(b *tab.Tab) {
	if b.Count("#text-dialog[open]") > 0 {
		b.Click("#apply-text")
	} else {
		b.Press(tab.TabKey)
	}
}

func enterText(b *tab.Tab, spot, text string) {
	b.Click(spot)
	b.Type(textBox, text)
	applyText(b)
}

// textName returns what the signer is told that textBox is for.
func textName(b *tab.Tab) string { return b.Text("#text-title, #caption-name") }

func giveConsent(b *tab.Tab) {
	b.Click("#next")
	b.Click("#consent")
}

// sealedInk returns the bounds of what is dark within the signature field of a lease's page.
func sealedInk(t *testing.T, sealed []byte, page int) (ink image.Rectangle) {
	t.Helper()
	picture := pdftest.Render(t, sealed, page)
	for y := 400; y < 450; y++ {
		for x := 72; x < 252; x++ {
			if red, _, _, _ := picture.At(x, y).RGBA(); red < 0xc000 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ink
}

func wantSealedText(t *testing.T, doc *rig.Document, parts ...string) {
	t.Helper()
	text := pdftest.ExtractText(t, doc.Sealed())
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("the sealed file lacks %q: %q", part, text)
		}
	}
}

// sidewaysPhoto is a JPEG as a phone saves it: large, on unevenly lit paper, and upright only by its EXIF tag.
// Upright, its wave of ink is far wider than high.
func sidewaysPhoto(t *testing.T) []byte {
	t.Helper()
	photo := image.NewGray(image.Rect(0, 0, 2000, 3000))
	for y := range 3000 {
		wave := 1000 + 200*math.Sin(float64(y)/90)
		for x := range 2000 {
			shade := uint8(215 - y/30)
			if y > 500 && y < 2500 && math.Abs(float64(x)-wave) < 40 {
				shade = 25
			}
			photo.SetGray(x, y, color.Gray{Y: shade})
		}
	}
	var file bytes.Buffer
	rig.Must(t, jpeg.Encode(&file, photo, nil))
	const turnedRight = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return slices.Insert(file.Bytes(), 2, []byte(turnedRight)...)
}
