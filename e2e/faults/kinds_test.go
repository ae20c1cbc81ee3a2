package faults

import (
	"net/http"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// kind is what a document's people mean to do with it.
type kind struct {
	name string
	// status is where the document ends, unless it is deleted.
	status   string
	testMode bool
	// plan gives a story its signers and its steps.
	plan func(*story)
}

var plain = kind{name: "signed by all", status: "signed", plan: planPlain}

var commonKinds = []kind{
	plain,
	plain,
	{name: "declined", status: "declined", plan: planDeclined},
	{name: "viewed, half filled in, declined and deleted", plan: planDeclinedAndDeleted},
	{name: "deleted during preparation", plan: planDeletedDraft},
	{name: "erased while a signer is at work", plan: planErasedPending},
	{name: "sealed and erased", plan: planErasedSealed},
	{name: "signed by two at once", status: "signed", plan: planParallel},
	{name: "signed with a cover, a copy and a separate certificate", status: "signed", plan: planOptions},
	{name: "joined from three files, with a form of its own", status: "signed", plan: planJoinedForm},
	{name: "signed after a code", status: "signed", plan: planCode},
	{name: "corrected and signed", status: "signed", plan: planCorrected},
	{name: "cancelled", status: "cancelled", plan: planCancelled},
	{name: "approved, forwarded and signed", status: "signed", plan: planForwarded},
	{name: "signed in person", status: "signed", plan: planInPerson},
	{name: "signed with every type of field", status: "signed", plan: planEveryField},
	{name: "sent from a template", status: "signed", plan: planFromTemplate},
	{name: "sent by a member in the dashboard", status: "signed", plan: planByMember},
	{name: "asked for through a public link", status: "signed", plan: planPublicLink},
	{name: "reminded by the clock and signed", status: "signed", plan: planReminded},
	{name: "expired by the clock, reopened and signed", status: "signed", plan: planExpired},
	{name: "expired, reopened and signed by the test helpers", status: "signed", testMode: true, plan: planHelpersReopen},
	{name: "declined by a test helper", status: "declined", testMode: true, plan: planHelpersDecline},
}

// A DOCX is rare, since LibreOffice takes as long as dozens of other documents.
var fromWord = kind{name: "converted from a DOCX with variables", status: "signed", plan: planWord}

const wordEvery = 500

// kindOf returns the kind of a run's nth document.
func kindOf(n int) kind {
	if n%wordEvery == 0 {
		return fromWord
	}
	return commonKinds[n%len(commonKinds)]
}

func planPlain(s *story) {
	s.send(1 + s.random.IntN(3))
	for _, who := range s.signers {
		who.language = s.nextLanguage()
		s.takeTurn(who, s.sign)
	}
}

func planDeclined(s *story) {
	s.send(3)
	s.takeTurn(s.signers[0], s.sign)
	s.takeTurn(s.signers[1], s.decline)
}

// leaveAtWork plans a signer who has seen the page, saved an entry and attached a file, and has not answered.
func (s *story) leaveAtWork(who *signer) {
	who.options["fields"] = []rig.J{field("signature", 0, nil), field("attachment", 0, rig.J{"x": 300})}
	s.then(who, s.getLink, s.open, s.reportViewed, s.viewPage, s.save, s.hasSaved, s.attach)
}

func planDeclinedAndDeleted(s *story) {
	s.send(2)
	s.takeTurn(s.signers[0], s.sign)
	s.leaveAtWork(s.signers[1])
	s.then(s.signers[1], s.decline)
	s.do(s.readTrail, s.remove)
}

func planDeletedDraft(s *story) {
	s.send(0)
	s.do(s.readTrail, s.remove)
}

func planErasedPending(s *story) {
	who := s.send(1)
	s.leaveAtWork(who)
	s.do(s.readTrail, s.erase)
	s.then(who, s.refused(http.StatusNotFound))
}

func planErasedSealed(s *story) {
	s.takeTurn(s.send(1), s.sign)
	s.do(s.isAtRest, s.readTrail, s.erase)
}

func planParallel(s *story) {
	s.takeTurn(s.send(3), s.sign)
	for _, who := range s.signers[1:] {
		who.options["group"] = 1
		s.then(who, s.getLink, s.open)
	}
	s.do(s.signAtOnce)
}

func planOptions(s *story) {
	who, archive := s.send(1), s.name+"-archive@example.com"
	s.cover = rig.J{"subject": "Lease", "message": "Hello", "metadata": rig.J{"order": s.name}, "cc": []string{archive}, "certificate": false}
	s.owed[archive] = "/download"
	who.language, who.options["redirect_url"] = s.nextLanguage(), "https://app.example.com/"
	s.takeTurn(who, s.sign)
	s.do(s.download, s.fetchCertificate)
}

var fillablePDF = pdftest.Document{Pages: []pdftest.Page{{Fields: []pdftest.Field{
	{Name: "city", Value: "Oldtown", Rect: [4]float64{200, 700, 400, 720}},
	{Name: "street", Value: "Keptstreet", Rect: [4]float64{200, 660, 400, 680}},
}}}}.Bytes()

func planJoinedForm(s *story) {
	who := s.send(1)
	s.cover = rig.With(rig.Named(s.name+".pdf", "form.pdf", "annex.pdf"), rig.J{"form": rig.J{"signer": 1}})
	s.files = [][]byte{tinyPDF, fillablePDF, tinyPDF}
	who.answers["city"] = "Newtown"
	s.values, s.shown = rig.J{"city": "Newtown", "street": "Keptstreet"}, map[string]int{"Oldtown": 0, "Newtown": 1, "Keptstreet": 1}
	s.takeTurn(who, s.sign)
}

func planWord(s *story) {
	who := s.send(1)
	s.cover = rig.J{"filename": s.name + ".docx", "variables": rig.J{"salary": "52,000 EUR"}}
	s.files = [][]byte{docxtest.Document{Body: docxtest.Paragraph("The salary is {{svc:var:salary}}.")}.Bytes()}
	s.shown = map[string]int{"52,000 EUR": 1, "svc:var": 0}
	s.once = append(s.once, "document.converted")
	s.takeTurn(who, s.sign)
}

func planCode(s *story) {
	who := s.send(1)
	who.options["verification"] = "email_code"
	s.then(who, s.getLink, s.refused(http.StatusForbidden), s.unlocker(), s.open, s.sign)
}

func planCorrected(s *story) {
	who := s.send(1)
	s.then(who, s.getLink, s.correct, s.refused(http.StatusNotFound))
	s.takeTurn(who, s.sign)
}

func planCancelled(s *story) {
	s.takeTurn(s.send(3), s.sign)
	s.then(s.signers[1], s.getLink, s.cancel, s.refused(http.StatusGone))
}

func planForwarded(s *story) {
	approver := s.send(2)
	approver.mark, approver.options = "", rig.J{"action": "approve", "fields": nil}
	s.takeTurn(approver, s.sign)

	who := s.signers[1]
	who.language, who.options["allow_forwarding"] = s.nextLanguage(), true
	s.once = append(s.once, "signer.forwarded")
	s.then(who, s.getLink, s.open, s.save, s.forward, s.refused(http.StatusNotFound), s.getLink, s.hasNothingSaved, s.open, s.sign)
}

func planInPerson(s *story) {
	who := s.send(1)
	who.options["delivery"] = "in_person"
	s.do(s.isSent)
	s.then(who, s.handOver, s.open, s.signInPerson)
}

// field returns a field on a line of its own, named after its type.
func field(fieldType string, line int, members rig.J) rig.J {
	return rig.With(rig.With(rig.Field(fieldType, 1, 72, float64(120+55*line)), rig.J{"name": fieldType}), members)
}

func planEveryField(s *story) {
	who := s.send(1)
	s.files = [][]byte{a4PDF}
	who.language, who.options["name"] = s.nextLanguage(), "Ada Berg"
	who.options["fields"] = []rig.J{
		field("signature", 0, nil), field("initials", 1, nil), field("date", 2, nil), field("signer_name", 3, nil), field("signer_email", 4, nil),
		field("custom_text", 5, nil), field("number", 6, rig.J{"min": 10}), field("date_input", 7, nil), field("checkbox", 8, nil),
		field("choice", 9, rig.J{"options": []string{"Attic", "Cellar"}}), field("attachment", 10, nil),
		field("radio", 0, rig.J{"option": "Cash", "x": 300}), field("radio", 1, rig.J{"option": "Card", "x": 300}),
	}
	who.answers = rig.J{
		"initials": "AB", "custom_text": "Two keys", "number": "37.5", "date_input": "2027-03-02", "checkbox": true, "choice": "Cellar", "radio": "Card",
	}
	s.values = rig.With(who.answers, rig.J{"signer_name": "Ada Berg", "signer_email": who.email, "attachment": attachmentName})
	s.shown = map[string]int{"Two keys": 1, "Cellar": 1, "Attic": 0, "Ada Berg": 1, attachmentName: 1}
	s.once = append(s.once, "signer.viewed", "signer.attached")
	s.then(who, s.getLink, s.open, s.reportViewed, s.viewPage, s.save, s.hasSaved, s.attach, s.sign, s.fetchAttachment)
}

func planFromTemplate(s *story) {
	who := s.useTemplate(givenRent)
	who.language = s.nextLanguage()
	s.do(s.sendTemplate)
	s.then(who, s.getLink, s.open, s.viewPage, s.sign)
}

func planByMember(s *story) {
	who := s.useTemplate(givenRent)
	s.owed[who.email] = s.office.member
	s.do(s.sendAsMember, s.readSigners)
	s.takeTurn(who, s.sign)
}

func planPublicLink(s *story) {
	who := s.useTemplate(usualRent)
	s.once = append(s.once, "signer.public_link")
	s.then(who, s.askAsVisitor, s.getConfirmation, s.confirm)
	s.do(s.readSigners)
	s.then(who, s.open, s.sign)
}

// sendADayAhead plans a document whose signer is invited before the faults, and lets a day pass.
func (s *story) sendADayAhead(cover rig.J) *signer {
	who := s.send(1)
	s.cover, s.startsEarly, who.mailed = cover, true, true
	s.then(who, s.getLink)
	s.do(s.dayHasPassed)
	return who
}

func planReminded(s *story) {
	who := s.sendADayAhead(rig.J{"reminder_days": 1})
	s.once = append(s.once, "signer.reminded")
	s.then(who, s.getNewerLink, s.open, s.sign)
}

func planExpired(s *story) {
	who := s.sendADayAhead(rig.J{"expiry_days": 1})
	s.once = append(s.once, "signer.expired", "signer.reopened")
	s.then(who, s.isToldOfExpiry, s.refused(http.StatusGone), s.onSigner(http.MethodPost, "", "/reopen"), s.getNewerLink, s.open, s.sign)
}

func planHelpersReopen(s *story) {
	who := s.send(1)
	who.options = rig.J{"name": who.mark, "verification": "email_code"}
	s.do(s.isSent)
	s.then(who, s.onSigner(http.MethodGet, "/test", "/code"), s.onSigner(http.MethodPost, "/test", "/expire"),
		s.onSigner(http.MethodPost, "", "/reopen"), s.signByHelper)
}

func planHelpersDecline(s *story) {
	who := s.send(1)
	s.do(s.isSent)
	s.then(who, s.onSigner(http.MethodPost, "/test", "/decline"))
}

// kindsOf returns the kinds of count documents, from a run's first on.
func kindsOf(first, count int) []kind {
	kinds := make([]kind, count)
	for i := range kinds {
		kinds[i] = kindOf(first + i)
	}
	return kinds
}
