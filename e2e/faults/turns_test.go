package faults

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document"
)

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

func (s *story) forward(who *signer) bool {
	next := "next-" + who.email
	_, ok := s.request(http.MethodPost, who.link+"/forward", rig.J{"email": next}, nil, http.StatusOK)
	if ok {
		who.email, who.mailed, s.owed[s.owner.Email] = next, true, next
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
				s.settle() // or the hour until the next round would outlast the code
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
	for _, mail := range s.mailsTo(who.email) {
		if strings.HasPrefix(mail.Subject, "Your code") {
			codes = append(codes, s.stack.CodeIn(rig.Mail{Text: mail.Text}))
		}
	}
	return codes
}
