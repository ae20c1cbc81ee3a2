package certificate

import (
	"slices"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

// The room for a mark, in points.
const (
	markWidth  = 156.0
	markHeight = 50.0
)

// markKinds lists what can stand for a signer, best first.
var markKinds = []struct {
	fieldType    document.FieldType
	drawn, typed lang.Text
}{
	{document.Signature, lang.T("certificate.drawn"), lang.T("certificate.typed")},
	{document.Initials, lang.T("certificate.initials_drawn"), lang.T("certificate.initials_typed")},
}

// mark shows a signer's mark on a line, and says below it how it was made.
func (c *certificate) mark(s document.Signer, filled []document.FilledField) sheet.Block {
	shown, caption := c.bestMark(s.ID, filled)
	if s.Approves() {
		shown, caption = c.approval(), lang.T("certificate.approval")
	}
	alt := c.say(lang.T("certificate.mark_of").With(caption, style.OneLine(s.DisplayName())))
	return sheet.Stack(
		sheet.Overlay(sheet.Gap(markHeight+2), shown.Described(alt)),
		sheet.Rectangle(markWidth, 0.5, style.Grey),
		c.words(caption, markWidth, style.Small).Padded(2.5, 2),
	)
}

// approval stands where a signer's mark would, in type that nobody takes for handwriting.
func (c *certificate) approval() sheet.Block {
	word := c.words(lang.T("certificate.approved"), markWidth, text.Style{Size: 14, Face: text.Bold, Color: style.Blue})
	return word.At(0, markHeight-word.Height)
}

func (c *certificate) bestMark(signerID string, filled []document.FilledField) (shown sheet.Block, caption lang.Text) {
	for _, kind := range markKinds {
		i := slices.IndexFunc(filled, func(f document.FilledField) bool {
			return f.Field.SignerID == signerID && f.Field.Type == kind.fieldType && (f.Mark.Text != "" || len(f.Mark.PNG) > 0)
		})
		if i < 0 {
			continue
		}
		mark := filled[i].Mark
		if len(mark.PNG) == 0 {
			typed := style.Typed
			typed.Face, typed.AtBottom = text.Handwriting(mark.Font), true
			return c.Fit(mark.Text, markWidth, markHeight, typed), kind.typed
		}
		picture, err := c.Ink(mark.PNG, markWidth, markHeight)
		if err != nil { // an earlier release stored pictures as they came
			return sheet.Block{}, lang.T("certificate.mark_unreadable")
		}
		return picture, kind.drawn
	}
	return sheet.Block{}, lang.T("certificate.no_mark")
}
