// Package certificate sets the certificate of completion: who signed or approved a document, how and when.
package certificate

import (
	"cmp"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

// Facts is what a certificate is made from.
type Facts struct {
	// Document has been signed by all. It may be sealed already.
	Document *document.Document
	Filled   []document.FilledField
	// Trail ends with the last entry before the seal, whose hash the certificate shows.
	Trail []audit.Entry
	// VerifyURL is the whole address of the page that checks a sealed file.
	VerifyURL string
	// Language is the stack's, in which all signers without one of their own get their mail.
	Language lang.Language
	// Letterhead is the brand of the sender's account.
	Letterhead style.Letterhead
	// At is when the certificate is made.
	At time.Time
}

type certificate struct {
	*sheet.Document
	doc      *document.Document
	trail    []audit.Entry
	language lang.Language
	head     style.Letterhead
}

// Lay sets the pages. Nothing that a sender or a signer entered makes it fail.
func Lay(facts Facts, fonts *text.Fonts) (*sheet.Document, error) {
	d, title := facts.Document, lang.T("certificate.title")
	language := d.Language(cmp.Or(facts.Language, lang.English))
	if fonts.Check(title.In(language)) != nil { // a machine without the Noto fonts would draw a page of boxes
		language = lang.English
	}
	c := &certificate{sheet.New(fonts), d, facts.Trail, language, facts.Letterhead}
	c.RightToLeft = language.RightToLeft()
	c.About = sheet.About{Title: c.say(title) + ": " + d.Filename, Language: string(c.language), Created: facts.At}
	c.Margins = style.Margins(c.Document, c.language, title, d.ID, c.head.Header(c.Document, c.language, d.SentBy().Email, d.Mode == account.Test))
	check, err := c.check(facts.VerifyURL)
	if err != nil {
		return nil, err
	}
	c.masthead(title)
	c.summary()
	c.Add(check)
	c.signers(facts.Filled)
	return c.Document, nil
}

func (c *certificate) masthead(title lang.Text) {
	c.Add(sheet.Stack(
		c.words(title, sheet.Width, style.Tinted(style.Title, c.head.Accent())).As(sheet.Title),
		c.Text(style.OneLine(c.doc.Filename), sheet.Width, text.Style{Size: 12, Color: style.Ink}).Padded(2, 8),
	))
	if c.doc.Mode == account.Test {
		warning := c.words(style.TestWarning, sheet.Width-2*style.Inset, style.Tinted(style.Strong, style.Amber))
		c.Add(style.Panel(warning, style.Amber, style.PaleAmber).Padded(0, 8))
	}
}

func (c *certificate) summary() {
	d := c.doc
	var sender string
	if d.Sending != nil {
		sender = c.say(d.SentBy().Words())
	}
	c.Add(c.rows(summaryLabels, sheet.Width,
		row{name: lang.T("report.document_id"), value: d.ID},
		row{name: lang.T("report.sender"), value: sender},
		row{name: lang.T("certificate.completed"), value: c.when(d.EndedAt)},
		row{name: lang.T("report.pages"), value: c.say(lang.T("certificate.pages_without").With(d.Preparation.PageCount))},
	))
	for _, r := range c.originals() {
		c.Add(c.rows(summaryLabels, sheet.Width, r))
	}
}

// originals identifies all that the document was made from.
func (c *certificate) originals() (rows []row) {
	if c.doc.IsJoined() {
		for _, o := range c.doc.Originals() {
			rows = append(rows, row{name: lang.T("report.file_number").With(o.Index + 1), value: style.OneLine(o.Filename), hash: o.SHA256})
		}
	} else {
		rows = []row{{name: lang.T("certificate.original_sha256"), value: c.doc.Preparation.OriginalSHA256, remark: lang.T("certificate.original_is")}}
	}
	if _, hash := c.doc.VariablesFile(); hash != "" {
		rows = append(rows, row{name: lang.T("certificate.variables_sha256"), value: hash})
	}
	return rows
}
