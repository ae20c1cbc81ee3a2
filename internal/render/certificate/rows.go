package certificate

import (
	"cmp"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

// Measures in points.
const (
	summaryLabels = 100.0
	gutter        = 6.0
	rowGap        = 1.5
)

// A SHA-256 in body type fits one line, so that it can be copied in one piece.
var (
	body  = text.Style{Size: 8, Color: style.Ink}
	label = style.Tinted(body, style.Grey)
)

// row is a labelled fact: a value, or else words from the catalogue. With neither it reads as not recorded.
type row struct {
	name, words, remark lang.Text
	value               string
	// hash is the SHA-256 of the file that the value names.
	hash string
	// language is the value's, if that can differ from the certificate's.
	language lang.Language
	// standard means that the value is a message of the catalogue, as it was recorded.
	standard bool
}

// rows sets a list, of whose width the labels take labelWidth.
func (c *certificate) rows(labelWidth, width float64, rows ...row) sheet.Block {
	var blocks []sheet.Block
	for _, r := range rows {
		var value sheet.Block
		if r.value != "" {
			look := body
			look.Language, look.Fixed = string(r.language), r.standard
			value = c.Text(r.value, width-labelWidth, look)
		} else {
			value = c.words(cmp.Or(r.words, lang.T("certificate.not_recorded")), width-labelWidth, body)
		}
		if r.hash != "" {
			value = sheet.Stack(value, c.Text("SHA-256 "+r.hash, width-labelWidth, body))
		}
		if r.remark != (lang.Text{}) {
			value = sheet.Stack(value, c.words(r.remark, width-labelWidth, style.Small).Padded(1, 0))
		}
		blocks = append(blocks, sheet.Overlay(c.words(r.name, labelWidth-gutter, label), value.At(labelWidth, 0)), sheet.Gap(rowGap))
	}
	return sheet.Stack(blocks...)
}

// words sets a message that holds nothing of the document, and so is shaped only once.
func (c *certificate) words(t lang.Text, width float64, look text.Style) sheet.Block {
	return c.fixed(c.say(t), width, look)
}

// fixed sets text that is the same on all of a stack's certificates.
func (c *certificate) fixed(s string, width float64, look text.Style) sheet.Block {
	look.Fixed = true
	return c.Text(s, width, look)
}

func (c *certificate) say(t lang.Text) string { return t.In(c.language) }

// when is empty for the zero time.
func (c *certificate) when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return style.UTC(t, c.language)
}
