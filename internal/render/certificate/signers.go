package certificate

import (
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

// Measures in points.
const (
	numberWidth  = 18.0
	signerLabels = 72.0
	factsWidth   = sheet.Width - numberWidth - markWidth - gutter
)

func (c *certificate) signers(filled []document.FilledField) {
	var cards []sheet.Block
	for i, s := range c.doc.Signers {
		cards = append(cards, c.signer(i+1, s, filled)...)
	}
	opening := style.Heading(c.Document, c.say(c.signersHeading()), c.head.Accent()).Padded(14, 0)
	c.Flow(opening, func() sheet.Block {
		return style.Heading(c.Document, c.say(lang.T("certificate.signers_continued")), c.head.Accent()).Decoration()
	}, cards)
}

func (c *certificate) signersHeading() lang.Text {
	all, approvers := len(c.doc.Signers), c.doc.Approvers()
	switch approvers {
	case 0:
		return lang.T("certificate.signers").With(all)
	case all:
		return lang.T("certificate.approvers").With(all)
	}
	return lang.T("certificate.signers_and_approvers").With(all-approvers, approvers)
}

// signer returns a signer's card, and a block for each file that they attached, so that a page can end between them.
// It keeps the name and the address in paragraphs of their own, where their direction of writing affects nothing else.
func (c *certificate) signer(number int, s document.Signer, filled []document.FilledField) []sheet.Block {
	name := text.Style{Size: 10, Face: text.Bold, Color: style.Ink, Language: string(s.Reads())}
	who := c.name(s, name).As(sheet.Subheading)
	if s.Name != "" {
		who = sheet.Stack(who, c.Text(s.Email, factsWidth, body))
	}
	beside, below := c.signerRows(s)
	facts := sheet.Stack(who, sheet.Gap(4), c.rows(signerLabels, factsWidth, beside...))
	card := sheet.Stack(
		sheet.Overlay(facts, c.mark(s, filled).At(factsWidth+gutter, 0)),
		c.rows(signerLabels, sheet.Width-numberWidth, below...),
	)
	place := c.Text(strconv.Itoa(number), numberWidth, style.Tinted(name, c.head.Accent())).Decoration()
	blocks := []sheet.Block{sheet.Overlay(place, card.At(numberWidth, 0)).Padded(6, 0)}
	for _, f := range filled {
		if file := f.Mark.File; file != nil && f.Field.SignerID == s.ID {
			attached := row{name: lang.T("field_types.attachment.name"), value: style.OneLine(file.Name), hash: file.SHA256}
			blocks = append(blocks, c.rows(signerLabels, sheet.Width-numberWidth, attached).At(numberWidth, 0))
		}
	}
	last := len(blocks) - 1
	blocks[last] = sheet.Stack(blocks[last].Padded(0, 4), style.Rule())
	return blocks
}

// name starts beside the signer's number, unless it reads from right to left and takes several lines.
func (c *certificate) name(s document.Signer, look text.Style) sheet.Block {
	name := style.OneLine(s.DisplayName())
	if block := c.Text(name, factsWidth, look); block.Height < 2*look.Size {
		return block
	}
	look.Align = text.Start
	return c.Text(name, factsWidth, look)
}

// signerRows returns the rows that stand beside the mark, and those that take the whole width below it.
func (c *certificate) signerRows(s document.Signer) (beside, below []row) {
	for _, f := range s.Forwards {
		below = append(below, row{name: lang.T("certificate.forwarded"), value: c.say(lang.T("certificate.forwarded_by_to").With(style.OneLine(f.Who()), f.To, c.when(f.At)))})
	}
	signing, senderHadLink := c.history(s.ID)
	if strings.HasPrefix(signing.Actor, "api_key") {
		return []row{
			{name: lang.T("report.simulated_at"), value: c.when(s.DecidedAt)},
			{name: lang.T("report.simulated_by"), words: lang.T("report.sender_through_test_api")},
		}, below
	}
	verified := lang.T("certificate.by_link")
	if s.NeedsCode() {
		verified = lang.T("certificate.by_code")
	}
	did := lang.T("certificate.signed")
	if s.Approves() {
		did = lang.T("certificate.approved")
	}
	beside = []row{{name: lang.T("certificate.reached"), words: reached(s, senderHadLink)}}
	if host := c.doc.HostedBy(&s); host != nil {
		beside = append(beside, row{name: lang.T("report.details.host"), value: c.say(host.Words())})
	}
	beside = append(beside,
		row{name: lang.T("certificate.verified"), words: verified},
		row{name: lang.T("certificate.opened"), value: c.when(s.ViewedAt)},
		row{name: did, value: c.when(s.DecidedAt)},
	)
	return beside, append(below, row{name: lang.T("report.consent"), value: signing.Details["consent"], language: s.SignedIn, standard: true})
}

// history returns the entry of a signer's signing, and whether the sender was given a link of theirs before it.
// A correction or a forward ends all earlier links.
func (c *certificate) history(signerID string) (signing audit.Entry, senderHadLink bool) {
	for _, e := range c.trail {
		if e.SignerID != signerID {
			continue
		}
		switch document.EventType(e.Event) {
		case document.LinkCreated, document.LinkRevealed:
			senderHadLink = true
		case document.SignerCorrected, document.SignerForwarded:
			senderHadLink = false
		case document.SignerSigned, document.SignerApproved:
			return e, senderHadLink
		}
	}
	return audit.Entry{}, senderHadLink
}

func reached(s document.Signer, senderHadLink bool) lang.Text {
	switch {
	case s.Delivery == document.InPerson:
		return lang.T("certificate.in_person")
	case s.Invited && senderHadLink:
		return lang.T("certificate.by_mail_and_sender")
	case senderHadLink, s.Delivery == document.NoDelivery:
		return lang.T("certificate.by_sender")
	default:
		return lang.T("certificate.by_mail")
	}
}
