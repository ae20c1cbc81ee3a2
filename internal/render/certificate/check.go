package certificate

import (
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/render/style"
)

// check says how to check the file, and holds the hash by which the seal vouches for the trail.
func (c *certificate) check(verifyURL string) (sheet.Block, error) {
	const width = sheet.Width - 3*style.Inset - qrSide
	code, err := qrCode(verifyURL)
	if err != nil {
		return sheet.Block{}, err
	}
	hash := c.say(lang.T("certificate.not_recorded"))
	if len(c.trail) > 0 {
		hash = c.trail[len(c.trail)-1].Hash
	}
	words := sheet.Stack(
		c.words(lang.T("certificate.check"), width, style.Tinted(style.Strong, c.head.Accent())).As(sheet.Heading),
		c.words(lang.T("certificate.how_to_check"), width, body).Padded(3, 1),
		c.fixed(verifyURL, width, style.Tinted(body, c.head.Accent())),
		c.words(lang.T("certificate.trail_hash"), width, style.Small).Padded(8, 1),
		c.Text(hash, width, body),
	)
	code = code.Described(c.say(lang.T("certificate.qr_code").With(verifyURL))).At(width+style.Inset, 0)
	return style.Panel(sheet.Overlay(words.At(0, max(0, qrSide-words.Height)/2), code), c.head.Accent(), c.head.Tint()).Padded(7, 0), nil
}
