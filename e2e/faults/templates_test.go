package faults

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
)

const usualRent, givenRent = "700", "950.5"

// office is an account with a member who may send, and a template that has a public link.
type office struct {
	owner              *rig.Account
	template           *rig.Template
	member, publicLink string
}

// newOffice is called before the faults begin.
func newOffice(r *run, owner *rig.Account) *office {
	o := &office{owner: owner, member: rig.Address("member")}
	_, err := r.stack.Admin().AddMember(r.t.Context(), owner.Email, account.NewMember{Email: o.member, Role: "sender"})
	rig.Must(r.t, err)
	o.template = owner.Live.Template("Lease", []string{"Tenant"}, field("number", 5, rig.J{"name": "rent", "value": usualRent, "read_only": true}))
	o.publicLink = o.template.PublicLink()
	return o
}

// useTemplate moves a story to the office's account, and returns its one signer.
func (s *story) useTemplate(rent string) *signer {
	if s.office == nil {
		s.office = newOffice(s.run, s.owner)
	}
	s.owner, s.key = s.office.owner, s.office.owner.Live.Key
	s.values, s.shown = rig.J{"rent": rent}, map[string]int{rent: 1}
	s.addSigners(1)
	s.signers[0].mailed = true
	return s.signers[0]
}

func (s *story) sendTemplate() bool {
	who := s.signers[0]
	use := rig.J{"signers": []rig.J{{"email": who.email, "language": who.language}}, "values": rig.J{"rent": givenRent}}
	r, ok := s.api(http.MethodPost, s.office.template.Path+"/send", use, http.StatusAccepted)
	if ok {
		s.id, who.id = r.Text("id"), r.Text("signers.0.id")
	}
	return ok
}

func (s *story) readSigners() bool {
	r, ok := s.api(http.MethodGet, s.path(), nil, http.StatusOK)
	for i, who := range s.signers {
		if ok {
			who.id = r.Text(fmt.Sprintf("signers.%d.id", i))
		}
	}
	return ok
}

var documentPage = regexp.MustCompile(`/app/documents/([0-9a-f-]{36})`)

// sendAsMember posts the same form until it leads to a document, or says which one it has made before.
func (s *story) sendAsMember() bool {
	form := url.Values{"email:Tenant": {s.signers[0].email}, "value:rent": {givenRent}}
	r, ok := s.submit(s.office.member, "/app"+s.office.template.Path+"/use/"+s.name, form, http.StatusSeeOther, http.StatusConflict)
	if !ok {
		return false
	}
	found := documentPage.FindStringSubmatch(r.Header.Get("Location") + string(r.Body))
	if found == nil {
		s.find(wrongAnswer, "the form's answer names no document: %d to %q", r.Status, r.Header.Get("Location"))
		return false
	}
	s.id = found[1]
	return true
}

// askAsVisitor takes a 429 as a sign that earlier tries went through, whose mails will come.
func (s *story) askAsVisitor(who *signer) bool {
	visitor := rig.J{"name": "Ada Berg", "email": who.email}
	_, ok := s.request(http.MethodPost, s.office.publicLink, visitor, nil, http.StatusAccepted, http.StatusTooManyRequests)
	return ok
}

// getConfirmation keeps to one mail. Each request that was stored has its own, and would make a document of its own.
func (s *story) getConfirmation(who *signer) bool {
	for _, mail := range s.mailsTo(who.email) {
		if strings.Contains(mail.Text, "/public/confirm/") {
			who.link = s.stack.ConfirmationIn(rig.Mail{Text: mail.Text})
			return true
		}
	}
	return false
}

func (s *story) confirm(who *signer) bool {
	r, ok := s.request(http.MethodPost, who.link, nil, nil, http.StatusOK)
	if ok {
		s.id, who.link = r.Text("document_id"), r.Text("signing_url")
	}
	return ok
}
