package sign

import (
	"net/http"
	"net/url"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/render/preview"
	"github.com/paraph/paraph/internal/web/page"
)

// state is what a working link has to tell its holder.
type state string

const (
	open            state = "open"
	waiting         state = "waiting"
	sealing         state = "sealing"
	sealed          state = "sealed"
	declined        state = "declined"
	declinedByOther state = "declined-by-other"
)

func stateOf(v *signing.Visit) state {
	switch d := v.Document; {
	case v.Copy != nil:
		return sealed
	case v.Signer.Status == document.HasDeclined:
		return declined
	case d.Status == document.Declined:
		return declinedByOther
	case d.Seal != nil:
		return sealed
	case d.Status == document.Signed:
		return sealing
	case v.Signer.Status == document.HasSigned:
		return waiting
	}
	return open
}

// view is all that a template gets. It holds no document, so that no page can name another signer.
type view struct {
	State state
	// Link can end in a pass.
	Link       string
	DocumentID string
	Filename   string
	Sender     lang.Text
	Subject    string
	Message    string
	Test       bool
	Embedders  []string
	// Contact is whom to ask: the sender, unless they have left the account.
	Contact lang.Text
	// Signer is nil for someone in cc.
	Signer *document.Signer
	// Approves is whether the link is an approver's, or in cc of a document that has no others. WithApprovers is whether the document has any.
	Approves, WithApprovers bool
	// Host is empty unless the signer takes part in person, and HandBack is whether they have only just answered there.
	Host     *document.Person
	HandBack bool
	// Signed of Signers have signed or approved.
	Signed, Signers int
	Attached        []attachedFile
	// Certificate is whether the certificate of completion can be downloaded, and CertificateInside whether the sealed file has it too.
	Certificate, CertificateInside bool
	// LinkEnds is set once the document is sealed.
	LinkEnds time.Time
	// Late is nil unless the signer did something that no longer counted.
	Late *lang.Text
}

// formView is the view of a signer who has yet to sign.
type formView struct {
	view
	Consent    lang.Text
	Entries    entriesView
	Sheets     []sheet
	FieldTypes []document.FieldRules
	DateLayout lang.Text
	// ToFill counts the questions that need an answer, which dates and optional or read-only fields do not.
	ToFill           int
	MaxName, MaxText int
	MaxForwardName   int
	PictureVersion   string
	PictureWidths    []int
	PagesInPart      int
	CommentKinds     map[pdf.CommentKind]lang.Text
	CutNotice        lang.Text
}

// sheet is a page of the document, with the signer's fields in reading order.
type sheet struct {
	Number int
	document.Size
	Tiles  preview.Grid
	Fields []spot
}

// formPolicy admits the typeface of typed signatures, and marks, which the scripts hold as data URLs.
var formPolicy = map[string]string{"font-src": "'self'", "img-src": "'self' blob: data:"}

func (p signingPages) show(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	if wantsJSON(r) {
		return p.writeVisit(w, r, v)
	}
	layout, err := p.signing.Layout(r.Context(), v)
	if err != nil {
		return err
	}
	shown, own := p.viewOf(v, p.linkAsAsked(r)), p.brands.ForPage(r.Context(), v.Document.AccountID)
	shown.Embedders, shown.Contact = own.EmbedOrigins, p.signing.Contact(r.Context(), v).Words()
	if shown.Attached, err = p.attachedFilesIn(r, v, layout); err != nil {
		return err
	}
	if shown.State != open {
		shown.Late = lateNotice(r.URL.Query(), shown)
		shown.HandBack = shown.Host != nil && r.URL.Query().Has("finished")
		p.render(w, r, page.Page{Name: "done", Data: shown, Brand: own})
		return nil
	}
	form := formView{
		view: shown, Consent: signing.ConsentOf(v.Signer), FieldTypes: document.FieldTypes(), MaxName: document.MaxName, MaxText: document.MaxText,
		PictureVersion: preview.Version(v.Document), PictureWidths: preview.Widths, CommentKinds: commentKinds, CutNotice: cutNotice,
		DateLayout: v.Document.DateFormat.Layout(), MaxForwardName: document.MaxForwardName, PagesInPart: preview.PagesInPart,
	}
	if form.Entries, err = p.entriesOf(r.Context(), v); err != nil {
		return err
	}
	fields, err := v.Document.RuledFieldsOf(v.Signer.ID)
	if err != nil {
		return err
	}
	if form.Sheets, err = sheetsOf(layout, v.Signer, fields); err != nil {
		return err
	}
	form.ToFill = len(document.Unanswered(fields, nil))
	policy, err := p.admittingUploads(r, v, formPolicy)
	if err != nil {
		return err
	}
	p.render(w, r, page.Page{Name: "sign", Data: form, Brand: own, Policy: policy})
	return nil
}

// linkAsAsked returns the link of a request, with the pass if that is in its URL.
func (p signingPages) linkAsAsked(r *http.Request) string {
	return p.baseURL + "/sign/" + url.PathEscape(r.PathValue("token"))
}

func (p signingPages) viewOf(v *signing.Visit, link string) view {
	d := v.Document
	shown := view{
		State: stateOf(v), Link: link, DocumentID: d.ID, Filename: d.Filename, Sender: d.SentBy().Words(), Subject: d.Subject, Message: d.Message,
		Test: d.Mode == account.Test, Signer: v.Signer, Signers: len(d.Signers),
		Approves: d.OnlyApproved(), WithApprovers: d.Approvers() > 0,
	}
	if v.Signer != nil {
		shown.Approves, shown.Host = v.Signer.Approves(), d.HostedBy(v.Signer)
	}
	switch {
	case v.Copy != nil:
		shown.LinkEnds = d.LinkEndsAt(v.Copy.ID)
	case d.Seal != nil:
		shown.LinkEnds = d.LinkEndsAt(v.Signer.ID)
	}
	if v.CheckCertificate() == nil {
		shown.Certificate, shown.CertificateInside = true, d.Seal.CertificatePages > 0
	}
	for _, s := range d.Signers {
		if s.Status == document.HasSigned {
			shown.Signed++
		}
	}
	return shown
}

func sheetsOf(layout *document.Layout, signer *document.Signer, fields []document.RuledField) (sheets []sheet, err error) {
	for i, size := range layout.Pages {
		sheets = append(sheets, sheet{Number: i + 1, Size: size, Tiles: preview.GridOf(size)})
	}
	for _, field := range inReadingOrder(fields) {
		placed, err := spotOf(field, fields, signer, layout)
		if err != nil {
			return nil, err
		}
		on := &sheets[field.Page-1]
		on.Fields = append(on.Fields, placed)
	}
	return sheets, nil
}
