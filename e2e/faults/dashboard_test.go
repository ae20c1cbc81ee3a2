package faults

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"

	"github.com/paraph/paraph/e2e/rig"
)

// submit logs a member in and posts a form, and begins again after a 5xx.
// Each try has a new session, since a hand-over ends the one that it was made in.
func (s *story) submit(member, path string, form url.Values, expected ...int) (*rig.Response, bool) {
	for range triesPerRound {
		browser, wanted := rig.DashboardVisitor(s.t, s.stack), expected
		r := browser.Post(rig.LoginPath(s.t, s.stack, member), nil)
		if r.Status == http.StatusSeeOther {
			form.Set("once", rand.Text())
			r = browser.Post(path, form)
		} else {
			wanted = nil
		}
		s.lastAnswer.Store(r)
		switch {
		case slices.Contains(wanted, r.Status):
			return r, true
		case r.Status < http.StatusInternalServerError:
			s.find(wrongAnswer, "the dashboard answered %d: %.2000s", r.Status, r.Body)
			return r, false
		}
		s.counts.add(clientRetries)
	}
	return nil, false
}

func (s *story) handOver(who *signer) bool {
	r, ok := s.submit(s.owner.Email, "/app"+s.path()+"/signers/"+who.id+"/in-person", url.Values{}, http.StatusSeeOther)
	if ok {
		who.link = s.stack.LinkIn(r.Header.Get("Location")).URL
	}
	return ok
}

// signInPerson differs from sign in that the link on the device ends with the signature.
func (s *story) signInPerson(who *signer) bool { return s.signUnless(who, http.StatusGone) }
