package style

import (
	"cmp"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/render/logo"
)

// The room in a page's header, in points.
const (
	logoWidth    = 110.0
	logoHeight   = 22.0
	logoGap      = 8.0
	warningWidth = 180.0
)

// Letterhead is the brand on a paper or a mail. The zero Letterhead is Paraph's.
type Letterhead struct {
	Name  string
	Color account.Color
	Logo  logo.Picture
	// Own is whether an account has chosen the name or the logo, which then stand beside the sender's address.
	Own bool
}

// Accent is the colour of titles and rules.
func (h Letterhead) Accent() sheet.Color {
	if h.Name == "" {
		return Blue
	}
	return onPaper(h.Color)
}

// Tint is the ground on which Accent can be read.
func (h Letterhead) Tint() sheet.Color {
	if h.Name == "" {
		return PaleBlue
	}
	return onPaper(h.Color.Paled(0.94))
}

func onPaper(c account.Color) sheet.Color {
	return sheet.Color{float64(c[0]) / 255, float64(c[1]) / 255, float64(c[2]) / 255}
}

// Header returns the top of each page of a paper about a sender's document.
func (h Letterhead) Header(d *sheet.Document, l lang.Language, sender string, isTest bool) sheet.Block {
	var picture, warning sheet.Block
	left, right := 0.0, sheet.Width
	if h.Logo.PNG != nil {
		width, height := h.Logo.Within(logoWidth, logoHeight)
		if shown, err := d.Artwork(h.Logo.PNG, width, height); err == nil { // no logo is worth a document that cannot be sealed
			picture, left = shown.At(0, (logoHeight-height)/2), width+logoGap
		}
	}
	if isTest {
		right -= warningWidth
		warning = d.Text(TestWarning.In(l), warningWidth, FlushRight(Tinted(Strong, Amber))).At(right, 0)
	}
	name := Tinted(Strong, h.Accent())
	words := d.Fit(OneLine(cmp.Or(h.Name, "Paraph")), right-left, 12, name)
	if h.Own {
		words = sheet.Stack(words, d.Fit(sender, right-left, 10, Small))
	}
	return sheet.Overlay(picture, words.At(left, max(0, picture.Height-words.Height)/2), warning)
}
