package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

// fate is what a document's people mean to do with it.
type fate string

const (
	signedByAll     fate = "signed by all"
	declined        fate = "declined"
	declinedDeleted fate = "declined, then deleted"
	draftDeleted    fate = "deleted during preparation"

	inParallel      fate = "signed by two at once"
	withOptions     fate = "signed with a cover, a copy and checkboxes"
	joined          fate = "joined from three files, then signed"
	withCode        fate = "signed after a code"
	corrected       fate = "corrected, then signed"
	cancelled       fate = "cancelled"
	helpersReopen   fate = "expired, reopened and signed by the test helpers"
	helpersDeclined fate = "declined by a test helper"
)

var fates = append(slices.Repeat([]fate{signedByAll}, 8), joined, declined, declinedDeleted, draftDeleted,
	inParallel, withOptions, withCode, corrected, cancelled, helpersReopen, helpersDeclined)

// status is where a document with this fate ends, unless it is deleted.
func (f fate) status() string {
	switch f {
	case declined, helpersDeclined:
		return "declined"
	case cancelled:
		return "cancelled"
	}
	return "signed"
}

func (f fate) inTestMode() bool { return f == helpersReopen || f == helpersDeclined }

// triesPerRound is how often a client repeats a request before it backs off until the clock has moved.
const triesPerRound = 4

var tinyPDF = pdftest.Simple(1)

// story is one document as its sender and signers handle it, with all that they were told.
type story struct {
	*run
	name, key string
	fate      fate
	signers   []*signer
	// steps are still to do. One that returns false is tried again in the next round.
	steps []func() bool

	// cover holds further members of the create call.
	cover rig.J
	// owed lists, for an address, a text that one of its mails must have by the end.
	owed map[string]string
	// epoch parts the idempotency keys of two calls to one path.
	epoch int

	id      string
	created *rig.Response
	// trail is read before a deletion, and otherwise at the end.
	trail   []audit.Entry
	deleted bool
}

type signer struct {
	id, email, mark, link string
	mailed                bool
	// options holds further members of the signer in the create call.
	options      rig.J
	entry        rig.J
	acknowledged bool
}

func (r *run) newStory(n int, owner *rig.Account) *story {
	s := &story{run: r, name: fmt.Sprintf("contract-%d", n), key: owner.Live.Key, fate: fates[n%len(fates)], owed: map[string]string{}}
	if s.fate.inTestMode() {
		s.key = owner.Test.Key
	}
	s.steps = []func() bool{s.create, s.upload, s.complete}
	switch s.fate {
	case signedByAll:
		s.addSigners(1 + r.random.IntN(3))
		for _, who := range s.signers {
			s.takeTurn(who, s.sign)
		}
	case declined, declinedDeleted:
		s.addSigners(3)
		s.takeTurn(s.signers[0], s.sign)
		s.takeTurn(s.signers[1], s.decline)
	default:
		s.planExtras()
	}
	if s.fate == declinedDeleted || s.fate == draftDeleted {
		s.steps = append(s.steps, s.readTrail, s.remove)
	} else if s.fate.status() == "signed" {
		s.steps = append(s.steps, s.download, s.fetchEvidence)
	}
	return s
}

func (s *story) addSigners(n int) {
	for i := range n {
		s.signers = append(s.signers, &signer{
			email: fmt.Sprintf("%s-signer-%d@example.com", s.name, i), mark: fmt.Sprintf("Mark%dof%s", i, s.name), mailed: s.random.IntN(2) == 0,
		})
	}
}

func (s *story) takeTurn(who *signer, decide func(*signer) bool) {
	s.then(who, s.getLink, s.open, decide)
}

func (s *story) then(who *signer, steps ...func(*signer) bool) {
	for _, step := range steps {
		s.steps = append(s.steps, func() bool { return step(who) })
	}
}

func (s *story) proceed() {
	for len(s.steps) > 0 && s.steps[0]() {
		s.steps = s.steps[1:]
	}
}

// request repeats a request after a 5xx, as the API's documentation says to. It reports whether the answer
// has one of the expected statuses. Any other answer that does not ask for a retry is a finding.
func (s *story) request(method, url string, body any, headers []string, expected ...int) (r *rig.Response, ok bool) {
	for range triesPerRound {
		r = rig.Request(s.t, method, url, body, append([]string{"Accept", "application/json", "Accept-Language", "en"}, headers...)...)
		switch {
		case slices.Contains(expected, r.Status):
			return r, true
		case r.Status >= http.StatusInternalServerError:
			s.counts.add("client retries after a 5xx")
		case r.Status == http.StatusTooManyRequests || r.Text("code") == "idempotency_key_in_use":
			s.counts.add("client retries after being told to wait")
			return r, false
		default:
			s.find(wrongAnswer, "%s: %s answered %d: %s", s.name, method, r.Status, r.Body)
			return r, false
		}
	}
	return r, false
}

// api gives each POST an idempotency key that is the same on every try.
func (s *story) api(method, path string, body any, expected ...int) (*rig.Response, bool) {
	headers := []string{"Authorization", "Bearer " + s.key}
	if method == http.MethodPost {
		headers = append(headers, "Idempotency-Key", fmt.Sprint(s.name, path, s.epoch))
	}
	return s.request(method, s.stack.BaseURL+topology.APIPrefix+path, body, headers, expected...)
}

func (s *story) path() string { return "/documents/" + s.id }

func (s *story) create() (ok bool) {
	path, status, body := "/documents", http.StatusCreated, rig.With(rig.J{"filename": s.name + ".pdf"}, s.cover)
	if s.fate != draftDeleted {
		path, status, body["signers"] = "/documents/create-and-send", http.StatusAccepted, s.signerInputs()
	}
	if s.created, ok = s.api(http.MethodPost, path, body, status); !ok {
		return false
	}
	s.id = s.created.Text("document_id")
	for i, who := range s.signers {
		who.id = s.created.Text(fmt.Sprintf("document.signers.%d.id", i))
	}
	return true
}

func (s *story) signerInputs() (inputs []rig.J) {
	for i, who := range s.signers {
		input := rig.J{"email": who.email, "fields": []rig.J{rig.Field("signature", 1, 72, float64(200+60*i))}}
		if !who.mailed {
			input["delivery"] = "none"
		}
		inputs = append(inputs, rig.With(input, who.options))
	}
	return inputs
}

func (s *story) upload() bool {
	targets := []string{""}
	for i := range s.created.List("more_uploads") {
		targets = append(targets, fmt.Sprintf("more_uploads.%d.", i))
	}
	for _, target := range targets {
		headers := []string{"Content-Type", s.created.Text(target + "upload_headers.Content-Type")}
		if _, ok := s.request(http.MethodPut, s.created.Text(target+"upload_url"), tinyPDF, headers, http.StatusOK); !ok {
			return false
		}
	}
	return true
}

func (s *story) complete() bool {
	_, ok := s.api(http.MethodPost, s.path()+"/complete", nil, http.StatusOK)
	return ok
}

func (s *story) isSent() bool {
	r, ok := s.api(http.MethodGet, s.path(), nil, http.StatusOK)
	return ok && r.Text("status") == "pending"
}

func (s *story) getLink(who *signer) bool {
	if who.mailed {
		who.link = "" // a link from before a correction is no sign that the new mail has come
		for _, mail := range s.stack.Inbox.Messages() {
			if mail.To == who.email && strings.Contains(mail.Text, "/sign/") {
				who.link = s.stack.LinkIn(mail.Text).URL
			}
		}
		return who.link != ""
	}
	if who == s.signers[0] && !s.isSent() {
		return false
	}
	r, ok := s.api(http.MethodPost, s.path()+"/signers/"+who.id+"/link", nil, http.StatusOK)
	if ok {
		who.link = r.Text("url")
	}
	return ok
}

func (s *story) open(who *signer) bool {
	r, ok := s.request(http.MethodGet, who.link, nil, nil, http.StatusOK)
	if !ok {
		return false
	}
	fields := []rig.J{{"id": r.Text("fields.0.id"), "text": who.mark}}
	if checkbox := r.Text("fields.1.id"); checkbox != "" {
		fields = append(fields, rig.J{"id": checkbox, "checked": true})
	}
	who.entry = rig.J{"consent": true, "time_zone": "Europe/Berlin", "fields": fields}
	return true
}

// sign takes a 409 as a signer does: it says that an earlier try went through. The checks hold Paraph to that.
func (s *story) sign(who *signer) bool {
	_, who.acknowledged = s.request(http.MethodPost, who.link, who.entry, nil, http.StatusOK, http.StatusConflict)
	return who.acknowledged
}

func (s *story) decline(who *signer) bool {
	_, ok := s.request(http.MethodPost, who.link+"/decline", rig.J{"reason": "Wrong price"}, nil, http.StatusOK, http.StatusConflict)
	return ok
}

func (s *story) download() bool {
	r, _ := s.api(http.MethodGet, s.path()+"/download/sealed", nil, http.StatusOK, http.StatusNotFound)
	return r.Status == http.StatusOK
}

func (s *story) readTrail() bool {
	r, ok := s.api(http.MethodGet, s.path()+"/audit", nil, http.StatusOK)
	if ok {
		s.trail = nil
		r.Into(&s.trail)
	}
	return ok
}

func (s *story) remove() bool {
	_, s.deleted = s.api(http.MethodDelete, s.path(), nil, http.StatusNoContent, http.StatusNotFound)
	return s.deleted
}
