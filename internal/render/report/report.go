// Package report sets the evidence for a document as a PDF: what was signed, by whom, how and when.
package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

// Evidence is what a report is made from.
type Evidence struct {
	Document *document.Document
	// Owner is the address of whoever made the draft, which stands for the sender until sending is requested.
	Owner string
	// Trail is read after Document. Entries newer than Document are left out, so that the report shows one moment.
	Trail  []audit.Entry
	Filled []document.FilledField
	// Letterhead is the brand of the sender's account.
	Letterhead style.Letterhead
	// At is when the report is made.
	At time.Time
	// Disputed is set if the table disagrees with the evidence that was stored at completion.
	Disputed bool
	// SealMissing is set if the report should be sealed, and cannot be.
	SealMissing bool
}

type report struct {
	*sheet.Document
	doc      *document.Document
	language lang.Language
	accent   sheet.Color
}

var title = lang.T("report.audit_report")

// Lay sets the report on a document in any status.
func Lay(e Evidence, language lang.Language, fonts *text.Fonts) (*sheet.Document, error) {
	r := &report{sheet.New(fonts), e.Document, language, e.Letterhead.Accent()}
	trail := audit.UpTo(e.Trail, r.doc.AuditHash)
	r.masthead(e.At)
	if e.Disputed {
		r.Add(r.notice(lang.T("report.disputed"), lang.T("report.disputed_why"), style.Red, style.PaleRed))
	}
	if e.SealMissing {
		r.Add(r.notice(lang.T("report.seal_missing"), lang.T("report.seal_missing_why"), style.Amber, style.PaleAmber))
	}
	r.summary(e.Owner)
	r.hashes(trail)
	if err := r.signers(trail, e.Filled); err != nil {
		return nil, err
	}
	r.anchors()
	r.timeline(trail)
	r.About = sheet.About{Title: r.say(title) + ": " + r.doc.Filename, Language: string(language), Created: e.At}
	header := e.Letterhead.Header(r.Document, language, cmp.Or(r.doc.SentBy().Email, e.Owner), r.doc.Mode == account.Test)
	r.Margins = style.Margins(r.Document, language, title, r.doc.ID, header)
	return r.Document, nil
}

func (r *report) masthead(at time.Time) {
	made := lang.T("report.as_of").With(r.utc(at))
	r.Add(sheet.Stack(
		r.Text(r.say(title), sheet.Width, style.Tinted(style.Title, r.accent)).As(sheet.Title),
		r.Text(r.doc.Filename, sheet.Width, text.Style{Size: 12, Color: style.Ink}).Padded(4, 4),
		r.Text(r.say(made), sheet.Width, style.Label),
	))
	if r.doc.Mode == account.Test {
		r.Add(r.notice(style.TestWarning, lang.T("report.document_was_made_in"), style.Amber, style.PaleAmber))
	}
}

func (r *report) summary(sender string) {
	d := r.doc
	if d.Sending != nil {
		sender = r.say(d.SentBy().Words())
	}
	var failure, pages, sealed, cancelled string
	if d.Failure != nil {
		failure = r.say(d.Failure.Detail)
	}
	if d.Preparation.PageCount > 0 {
		pages = strconv.Itoa(d.Preparation.PageCount)
	}
	if d.WasCancelled() {
		cancelled = r.utc(d.EndedAt)
	}
	if d.Seal != nil {
		sealed = r.utc(d.Seal.SealedAt)
	}
	r.Table(r.heading(lang.T("report.document")), sheet.Block{}, slices.Concat(
		r.fact(lang.T("report.document_id"), d.ID),
		r.fact(lang.T("report.status"), r.status()),
		r.fact(lang.T("report.cause"), failure),
		r.fact(lang.T("report.cancelled_at"), cancelled),
		r.fact(lang.T("report.reason_for_cancelling"), d.CancelReason),
		r.fact(lang.T("report.mode"), r.word(modes, string(d.Mode))),
		r.fact(lang.T("report.sender"), sender),
		r.fact(details["subject"], d.Subject),
		r.fact(details["message"], paragraphs(d.Message)),
		r.fact(details["cc"], strings.Join(d.CC(), "\n")),
		r.fact(lang.T("report.pages"), pages),
		r.fact(lang.T("report.created"), r.utc(d.CreatedAt)),
		r.fact(lang.T("report.sealed"), sealed),
	))
}

// paragraphs breaks long lines at a space, so that no row of a fact outgrows a page.
func paragraphs(message string) string {
	var broken strings.Builder
	length := 0
	for _, letter := range message {
		length++
		if letter == '\n' || letter == ' ' && length > document.MaxText {
			letter, length = '\n', 0
		}
		broken.WriteRune(letter)
	}
	return broken.String()
}

func (r *report) status() string {
	switch withApprovers := r.doc.Approvers() > 0; {
	case withApprovers && r.doc.AwaitsSeal():
		return r.say(lang.T("report.complete_not_sealed"))
	case withApprovers && r.doc.Status == document.Signed:
		return r.word(events, string(document.DocumentCompleted))
	case r.doc.AwaitsSeal():
		return r.say(lang.T("report.signed_by_all_not"))
	}
	return r.word(statuses, string(r.doc.Status))
}

func (r *report) hashes(trail []audit.Entry) {
	none := r.say(lang.T("report.not_available"))
	sealed, last := none, none
	if r.doc.Seal != nil {
		sealed = r.doc.Seal.SHA256
	}
	if len(trail) > 0 {
		last = trail[len(trail)-1].Hash
	}
	explanation := r.remark(lang.T("report.original_file_as_uploaded"))
	r.Table(r.heading(lang.T("report.hashes_sha_256")), sheet.Block{}, slices.Concat(
		r.originals(none),
		r.fact(lang.T("report.working_file"), cmp.Or(r.doc.Preparation.WorkingSHA256, none)),
		r.fact(lang.T("report.sealed_file"), sealed),
		r.fact(lang.T("report.last_timeline_entry"), last),
		[]sheet.Block{explanation, r.verdict(trail)},
	))
}

// originals identifies all that the document was made from.
func (r *report) originals(none string) (rows []sheet.Block) {
	for _, o := range r.doc.Originals() {
		if hash := cmp.Or(o.SHA256, none); r.doc.IsJoined() {
			rows = append(rows, r.fact(lang.T("report.file_number").With(o.Index+1), style.OneLine(o.Filename)+"\n"+hash)...)
		} else {
			rows = r.fact(lang.T("report.original_file"), hash)
		}
	}
	_, variables := r.doc.VariablesFile()
	return append(rows, r.fact(lang.T("report.variables"), variables)...)
}
