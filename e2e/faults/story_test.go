package faults

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

// triesPerRound is how often a client repeats a request before it backs off until the clock has moved.
const triesPerRound = 4

const clientRetries = "client retries after a 5xx"

// tinyPDF has a short page, since each page is drawn and the time for that goes by its height. a4PDF has room for many fields.
var (
	tinyPDF = pdftest.Document{Pages: []pdftest.Page{{
		Entries: "/MediaBox [0 0 595 180]", Texts: []pdftest.Text{{X: 72, Y: 140, Value: "Agreement, page 1"}},
	}}}.Bytes()
	a4PDF = pdftest.Simple(1)
)

// story is one document as its sender and signers handle it, with all that they were told.
type story struct {
	*run
	// name is one word, which is in the filename and the signers' addresses.
	name, key string
	owner     *rig.Account
	kind      kind
	signers   []*signer
	// steps are still to do. One that returns false is tried again in the next round.
	steps []func() bool
	// startsEarly stories go on before the faults begin, until they wait for a day to pass.
	startsEarly, waitsForTheDay bool

	// cover holds further members of the create call.
	cover rig.J
	files [][]byte
	// epoch parts the idempotency keys of two calls to one path.
	epoch int

	// owed lists, for an address, a text that one of its mails must have by the end.
	owed map[string]string
	// once lists events that the trail must have exactly once.
	once []string
	// values are what /values must give, by name. shown is how often the sealed pages must have a text.
	values rig.J
	shown  map[string]int

	id         string
	created    *rig.Response
	lastAnswer atomic.Pointer[rig.Response]
	// trail is read before a deletion, and otherwise at the end.
	trail           []audit.Entry
	deleted, erased bool
	failed          atomic.Bool
}

type signer struct {
	// An approver has no mark.
	id, email, mark, link, language string
	mailed                          bool
	// options holds further members of the signer in the create call.
	options rig.J
	// answers is what they enter, by the fields' names. entries is the same as their link takes it.
	answers      rig.J
	entries      []rig.J
	attachment   attachment
	acknowledged bool
}

func (r *run) newStory(n int, k kind, owner *rig.Account) *story {
	s := &story{
		run: r, name: fmt.Sprintf("contract%03d", n), owner: owner, key: owner.Live.Key, kind: k,
		files: [][]byte{tinyPDF}, owed: map[string]string{},
	}
	if k.testMode {
		s.key = owner.Test.Key
	}
	k.plan(s)
	if k.status == "signed" {
		s.do(s.download, s.fetchEvidence)
	}
	return s
}

func (s *story) addSigners(n int) {
	for i := range n {
		s.signers = append(s.signers, &signer{
			email: fmt.Sprintf("%s-signer-%d@example.com", s.name, i), mark: fmt.Sprintf("Mark%dof%s", i, s.name),
			mailed: s.random.IntN(2) == 0, options: rig.J{}, answers: rig.J{},
		})
	}
}

// send plans an upload for n signers, and returns the first of them. With none, the document stays a draft.
func (s *story) send(n int) *signer {
	s.addSigners(n)
	s.do(s.create, s.upload, s.complete)
	if n == 0 {
		return nil
	}
	return s.signers[0]
}

func (s *story) do(steps ...func() bool) { s.steps = append(s.steps, steps...) }

func (s *story) takeTurn(who *signer, decide func(*signer) bool) {
	s.then(who, s.getLink, s.open, decide)
}

func (s *story) then(who *signer, steps ...func(*signer) bool) {
	for _, step := range steps {
		s.do(func() bool { return step(who) })
	}
}

func (s *story) proceed() {
	for len(s.steps) > 0 && s.steps[0]() {
		s.steps = s.steps[1:]
	}
}

func (s *story) dayHasPassed() bool {
	s.waitsForTheDay = true
	return s.begun
}

func (s *story) find(broken invariant, format string, values ...any) {
	s.failed.Store(true)
	s.run.find(broken, "%s (%s): %s", s.name, s.kind.name, fmt.Sprintf(format, values...))
}

// request repeats a request after a 5xx, as the API's documentation says to. It reports whether the answer
// has one of the expected statuses. Any other answer that does not ask for a retry is a finding.
func (s *story) request(method, url string, body any, headers []string, expected ...int) (r *rig.Response, ok bool) {
	for range triesPerRound {
		r = rig.Request(s.t, method, url, body, append([]string{"Accept", "application/json", "Accept-Language", "en"}, headers...)...)
		if !s.checking {
			s.lastAnswer.Store(r)
		}
		switch {
		case slices.Contains(expected, r.Status):
			return r, true
		case r.Status >= http.StatusInternalServerError:
			s.counts.add(clientRetries)
		case r.Status == http.StatusTooManyRequests || bytes.Contains(r.Body, []byte(`"idempotency_key_in_use"`)):
			s.counts.add("client retries after being told to wait")
			return r, false
		default:
			s.find(wrongAnswer, "%s %s answered %d: %.600s", method, url, r.Status, r.Body)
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
	if len(s.signers) > 0 {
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
		input := rig.J{"email": who.email, "fields": []rig.J{rig.Field("signature", 1, float64(20+185*i), 120)}}
		if !who.mailed {
			input["delivery"] = "none"
		}
		if who.language != "" {
			input["language"] = who.language
		}
		inputs = append(inputs, rig.With(input, who.options))
	}
	return inputs
}

func (s *story) upload() bool {
	for i, file := range s.files[1:] {
		if !s.put(s.created, fmt.Sprintf("more_uploads.%d.", i), file) {
			return false
		}
	}
	return s.put(s.created, "", s.files[0])
}

// put sends a file to the upload URL that an answer has below a path.
func (s *story) put(answer *rig.Response, path string, file []byte) bool {
	headers := []string{"Content-Type", answer.Text(path + "upload_headers.Content-Type")}
	_, ok := s.request(http.MethodPut, answer.Text(path+"upload_url"), file, headers, http.StatusOK)
	return ok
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
		who.link = s.newestLink(who)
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

func (s *story) sign(who *signer) bool { return s.signUnless(who, http.StatusConflict) }

// signUnless takes one status as a signer does: it says that an earlier try went through. The checks hold Paraph to that.
func (s *story) signUnless(who *signer, alreadyDone int) bool {
	entry := rig.J{"consent": true, "time_zone": "Europe/Berlin", "fields": who.entries}
	_, who.acknowledged = s.request(http.MethodPost, who.link, entry, nil, http.StatusOK, alreadyDone)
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
