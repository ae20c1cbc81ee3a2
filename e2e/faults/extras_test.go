package faults

import (
	"archive/zip"
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/render/evidence"
)

// planExtras gives the steps of the fates that use several files, groups, options, codes, corrections or the test helpers.
func (s *story) planExtras() {
	switch s.fate {
	case inParallel:
		s.addSigners(3)
		s.takeTurn(s.signers[0], s.sign)
		for _, who := range s.signers[1:] {
			who.options = rig.J{"group": 1}
			s.then(who, s.getLink, s.open)
		}
		s.steps = append(s.steps, s.signAtOnce)
	case withOptions:
		s.addSigners(1)
		archive := s.name + "-archive@example.com"
		s.cover, s.owed[archive] = rig.J{"subject": "Lease", "message": "Hello", "metadata": rig.J{"order": s.name}, "cc": []string{archive}}, "/download"
		s.signers[0].options = rig.J{"language": "de", "redirect_url": "https://app.example.com/", "fields": []rig.J{
			rig.Field("signature", 1, 72, 200), rig.Field("checkbox", 1, 72, 300), rig.With(rig.Field("custom_text", 1, 72, 400), rig.J{"required": false}),
		}}
		s.takeTurn(s.signers[0], s.sign)
	case joined:
		s.addSigners(1)
		s.cover = rig.Named(s.name+".pdf", "rules.pdf", "annex.pdf")
		s.takeTurn(s.signers[0], s.sign)
	case withCode:
		s.addSigners(1)
		s.signers[0].options = rig.J{"verification": "email_code"}
		s.then(s.signers[0], s.getLink, s.refused(http.StatusForbidden), s.unlocker(), s.open, s.sign)
	case corrected:
		s.addSigners(1)
		s.then(s.signers[0], s.getLink, s.correct, s.refused(http.StatusNotFound))
		s.takeTurn(s.signers[0], s.sign)
	case cancelled:
		s.addSigners(3)
		s.takeTurn(s.signers[0], s.sign)
		s.then(s.signers[1], s.getLink, s.cancel, s.refused(http.StatusGone))
	case helpersReopen:
		s.addSigners(1)
		who := s.signers[0]
		who.options = rig.J{"name": who.mark, "verification": "email_code"}
		s.steps = append(s.steps, s.isSent)
		s.then(who, s.onSigner(http.MethodGet, "/test", "/code"), s.onSigner(http.MethodPost, "/test", "/expire"),
			s.onSigner(http.MethodPost, "", "/reopen"), s.signByHelper)
	case helpersDeclined:
		s.addSigners(1)
		s.steps = append(s.steps, s.isSent)
		s.then(s.signers[0], s.onSigner(http.MethodPost, "/test", "/decline"))
	}
}

func (s *story) signAtOnce() bool {
	var signing sync.WaitGroup
	for _, who := range s.signers {
		if !who.acknowledged {
			signing.Go(func() { s.sign(who) })
		}
	}
	signing.Wait()
	return s.allSigned()
}

func (s *story) allSigned() bool {
	return !slices.ContainsFunc(s.signers, func(who *signer) bool { return !who.acknowledged })
}

// refused is a step in which the signer's link must give this status.
func (s *story) refused(status int) func(*signer) bool {
	return func(who *signer) bool {
		_, ok := s.request(http.MethodGet, who.link, nil, nil, status)
		return ok
	}
}

func (s *story) onSigner(method, prefix, action string) func(*signer) bool {
	return func(who *signer) bool {
		_, ok := s.api(method, prefix+s.path()+"/signers/"+who.id+action, nil, http.StatusOK)
		return ok
	}
}

func (s *story) signByHelper(who *signer) bool {
	who.acknowledged = s.onSigner(http.MethodPost, "/test", "/sign")(who)
	return who.acknowledged
}

func (s *story) correct(who *signer) bool {
	right := "right-" + who.email
	_, ok := s.api(http.MethodPatch, s.path()+"/signers/"+who.id, rig.J{"email": right}, http.StatusOK)
	if ok {
		who.email = right
		s.epoch++
	}
	return ok
}

func (s *story) cancel(*signer) bool {
	_, ok := s.api(http.MethodPost, s.path()+"/cancel", rig.J{"reason": "Withdrawn"}, http.StatusOK)
	for _, told := range s.signers[:2] {
		if ok && told.mailed {
			s.owed[told.email] = "Withdrawn"
		}
	}
	return ok
}

// unlocker returns a step that acts as a signer does: it enters the newest code, and asks for another if that fails or none comes.
func (s *story) unlocker() func(*signer) bool {
	var askedAt time.Time
	seen := 0
	return func(who *signer) bool {
		for range 2 {
			if s.stack.Now().Sub(askedAt) >= document.CodeLifetime {
				r, ok := s.request(http.MethodPost, who.link+"/code", nil, nil, http.StatusOK)
				if !ok && r.Status != http.StatusTooManyRequests {
					return false
				}
				if ok {
					askedAt = s.stack.Now()
				}
			}
			if !s.layer.active.Load() {
				s.stack.Settle() // or the hour until the next round would outlast the code
			}
			codes := s.codesFor(who)
			if len(codes) == seen {
				return false
			}
			r, ok := s.request(http.MethodPost, who.link+"/verify", rig.J{"code": codes[len(codes)-1]}, nil, http.StatusOK, http.StatusForbidden)
			if !ok {
				return false
			}
			if seen = len(codes); r.Status == http.StatusOK {
				who.link = r.Text("url")
				return true
			}
			if r.Text("code") == "code_expired" {
				askedAt = time.Time{}
			}
		}
		return false
	}
}

func (s *story) codesFor(who *signer) (codes []string) {
	for _, mail := range s.stack.Inbox.Messages() {
		if mail.To == who.email && strings.HasPrefix(mail.Subject, "Your code") {
			codes = append(codes, s.stack.CodeIn(rig.Mail{Text: mail.Text}))
		}
	}
	return codes
}

func (s *story) fetchEvidence() bool {
	r, ok := s.api(http.MethodGet, s.path()+"/evidence", nil, http.StatusOK)
	if !ok {
		return false
	}
	archive, err := zip.NewReader(bytes.NewReader(r.Body), int64(len(r.Body)))
	var verdict *evidence.Verdict
	if err == nil {
		verdict, err = evidence.Check(archive)
	}
	if err != nil || len(verdict.Findings) > 0 {
		s.find(bundleVerifies, "%s: %+v, %v", s.name, verdict, err)
	}
	s.counts.add("evidence bundles checked")
	return true
}

func (s *story) checkMail() {
	for address, text := range s.owed {
		if !slices.ContainsFunc(s.stack.MailsTo(address), func(mail rig.Mail) bool { return strings.Contains(mail.Text, text) }) {
			s.find(mailArrives, "%s (%s): %s got no mail with %q", s.name, s.fate, address, text)
		}
	}
}
