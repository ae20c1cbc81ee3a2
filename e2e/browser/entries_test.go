package browser

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestTextThatDoesNotFitIsRefusedAsItIsTyped(t *testing.T) {
	t.Parallel()
	const name, small = "Alexandra Tenant-Landlord", `.spot[data-name="Small"]`
	doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner(name, leaseSignature(1),
		leaseField("custom_text", "Address", 72, 330, 160, 24), leaseField("signature", "Small", 72, 600, 50, 20)))
	b := openSigning(t, tab.Phone, doc.Link(0))

	b.Click(textSpot)
	b.Type("#text", strings.Repeat("Mill Lane ", 30))
	b.WaitText("This much text does not fit the field legibly.")
	b.Check("sign-text-too-long")
	b.Click("#apply-text")
	b.Wait(`document.querySelector("#text-dialog").open && !document.querySelector(".spot.filled")`)
	b.Type("#text", strings.Repeat("Mill Lane ", 12))
	b.Wait(`document.querySelector("#text-error").textContent === ""`)
	b.Click("#apply-text")

	// A name that fits one field is not repeated in a smaller one.
	typeSignature(b, name)
	b.Click(small)
	b.WaitText("This does not fit the field legibly.")
	b.Click("#apply-mark")
	b.Type("#typed", "A. Tenant")
	b.Click("#apply-mark")
	giveConsent(b)
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")
	wantSealedText(t, doc, name, "A. Tenant", "Mill Lane")
}

// previewedLine returns the left and right end and the baseline of an entry's first line, in points on its page.
const previewedLine = `((spot) => {
	const line = document.querySelector(spot + " .entry > span"), sheet = line.closest(".sheet").getBoundingClientRect();
	const range = document.createRange();
	range.selectNodeContents(line);
	const { left, right } = range.getBoundingClientRect();
	const probe = line.appendChild(document.createElement("span"));
	probe.style.display = "inline-block";
	const baseline = probe.getBoundingClientRect().bottom;
	probe.remove();
	return [left - sheet.left, right - sheet.left, baseline - sheet.top].map((pixels) => pixels * 595 / sheet.width);
})(%q)`

func TestEntriesArePreviewedWhereTheyAreSealed(t *testing.T) {
	t.Parallel()
	// No letter here reaches below the baseline, so the ink ends on it.
	entries := []struct{ kind, text string }{
		{"custom_text", "שלום"}, {"custom_text", "هلا"}, {"custom_text", "Halle"}, {"signature", "שלום"}, {"initials", "ni"},
	}
	boxOf := func(i int) image.Rectangle { return image.Rect(72, 100+70*i, 372, 150+70*i) }
	var fields []rig.J
	for i, entry := range entries {
		fields = append(fields, leaseField(entry.kind, fmt.Sprint(i), 72, float64(boxOf(i).Min.Y), 300, 50))
	}
	blank := pdftest.Document{Pages: []pdftest.Page{{}}}.Bytes()
	doc := sendForSigning(rig.Shared(t).NewAccount().Live, "Blank.pdf", blank, leaseSigner("Tenant", fields...))
	b := openSigning(t, tab.Desktop, doc.Link(0))
	previewed := make([][3]float64, len(entries))
	for i, entry := range entries {
		spot := fmt.Sprintf(`.spot[data-name="%d"]`, i)
		if entry.kind == "custom_text" {
			enterText(b, spot, entry.text)
		} else {
			b.Click(spot)
			b.Click("#way-type")
			b.Type("#typed", entry.text)
			b.Click("#apply-mark")
		}
		b.Wait(`document.fonts.status === "loaded"`)
		b.Eval(fmt.Sprintf(previewedLine, spot), &previewed[i])
	}
	b.Check("sign-entries")
	giveConsent(b)
	b.Click("#sign")
	b.WaitText("Download the sealed PDF")

	page := pdftest.Render(t, doc.Sealed(), 1)
	for i, entry := range entries {
		ink, shown := inkIn(page, boxOf(i)), previewed[i]
		sideways := max(math.Abs(shown[0]-float64(ink.Min.X)), math.Abs(shown[1]-float64(ink.Max.X)))
		// The browser can have another typeface for a script than the seal.
		if sideways > 12 || math.Abs(shown[2]-float64(ink.Max.Y)) > 2 {
			t.Errorf("%s %q is sealed in %v, and previewed with left, right and baseline at %.1f", entry.kind, entry.text, ink, shown)
		}
	}
}

// inkIn returns the bounds of what is dark in an area.
func inkIn(picture image.Image, area image.Rectangle) (ink image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if red, _, _, _ := picture.At(x, y).RGBA(); red < 0xc000 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ink
}
