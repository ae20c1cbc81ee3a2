// Package certificate sets the certificate of completion: who signed a document, how and when.
package certificate

import (
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Facts is what a certificate is made from. The sender and the language follow from the document.
type Facts struct {
	// Document has been signed by all. It may be sealed already.
	Document *document.Document
	Filled   []document.FilledField
	// Trail may go on past the seal. The certificate shows the hash of the last entry before it.
	Trail []audit.Entry
	// VerifyURL is the whole address of the page that checks a sealed file.
	VerifyURL string
	// At is when the certificate is made.
	At time.Time
}

// Lay sets the pages.
func Lay(facts Facts, fonts *text.Fonts) (*sheet.Document, error) {
	d := sheet.New(fonts)
	d.About = sheet.About{Title: facts.Document.Filename, Language: "en", Created: facts.At}
	d.Add(d.Text(facts.Document.Filename, sheet.Width, text.Style{}).As(sheet.Title))
	return d, nil
}
