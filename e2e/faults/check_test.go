package faults

import (
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/webhook"
)

type invariant string

const (
	wrongAnswer    invariant = "a client gets the right answer or is told to retry"
	reachesItsEnd  invariant = "every document reaches its end, and no good file fails"
	oneSeal        invariant = "every fully signed document has exactly one valid seal"
	signatureKept  invariant = "no acknowledged signature is missing"
	oneDocument    invariant = "one create makes one document"
	inTurn         invariant = "nobody is invited out of turn"
	eventsArrive   invariant = "every event arrives, under one id"
	chainVerifies  invariant = "every audit chain verifies"
	mailArrives    invariant = "every copy and cancellation is mailed"
	bundleVerifies invariant = "every evidence bundle matches its manifest"
	filesOwned     invariant = "no file is left without an owner"
	nothingDue     invariant = "nothing is still due"
)

// pyHankoEvery is the share of stories whose seal a second validator checks too.
const pyHankoEvery = 50

func (r *run) check() {
	arrived := r.arrivedEvents()
	r.each(r.stories, func(s *story) {
		s.checkEnd()
		s.checkTrail()
		s.checkTurns()
		s.checkEvents(arrived[s.id])
		s.checkMail()
		if len(s.signers) > 0 && s.allSigned() {
			s.checkSeal()
		}
	})
	if r.batch != nil {
		r.batch.check()
	}
	r.checkDocuments()
	r.checkFiles()
	for _, due := range r.due() {
		r.find(nothingDue, "%s %s, at %s", due.Kind, due.ID, due.At)
	}
}

func (s *story) checkEnd() {
	s.counts.add("documents")
	if len(s.steps) > 0 {
		s.find(reachesItsEnd, "%s (%s) is stuck %d steps before its end", s.name, s.fate, len(s.steps))
	} else {
		s.counts.add("documents " + string(s.fate))
	}
	if s.deleted {
		s.api(http.MethodGet, s.path(), nil, http.StatusNotFound)
		return
	}
	r, _ := s.api(http.MethodGet, s.path(), nil, http.StatusOK)
	if r.Text("status") != s.fate.status() {
		s.find(reachesItsEnd, "%s is %s, not %s. %s", s.name, r.Text("status"), s.fate, r.Text("failure_detail"))
	}
	for i, who := range s.signers {
		if status := r.Text(fmt.Sprintf("signers.%d.status", i)); who.acknowledged && status != "signed" {
			s.find(signatureKept, "%s: signer %d is %s", s.name, i, status)
		}
	}
	s.readTrail()
}

func (s *story) entries(event document.EventType, signerID string) []audit.Entry {
	return slices.DeleteFunc(slices.Clone(s.trail), func(e audit.Entry) bool { return e.Event != string(event) || e.SignerID != signerID })
}

func (s *story) checkTrail() {
	if err := audit.Verify(s.trail); err != nil || len(s.trail) == 0 {
		s.find(chainVerifies, "%s, with %d entries: %v", s.name, len(s.trail), err)
	}
	for i, who := range s.signers {
		if !who.acknowledged {
			continue
		}
		s.counts.add("signatures acknowledged")
		if n := len(s.entries(document.SignerSigned, who.id)); n != 1 {
			s.find(signatureKept, "%s: the trail has %d signatures of signer %d", s.name, n, i)
		}
	}
}

// checkTurns allows no audit entry about a signer, and no mail to them, before the signature that precedes their turn.
func (s *story) checkTurns() {
	for i := 1; i < len(s.signers); i++ {
		who, ahead, turn := s.signers[i], s.signers[i-1], s.stack.Now()
		if s.fate == inParallel {
			ahead = s.signers[0]
		}
		for _, e := range s.trail {
			if e.Event == string(document.SignerSigned) && e.SignerID == ahead.id {
				var err error
				turn, err = time.Parse(audit.TimeLayout, e.CreatedAt)
				rig.Must(s.t, err)
				break
			}
			if e.SignerID == who.id && e.Event != string(document.SignerAdded) && e.Event != string(document.FieldAdded) {
				s.find(inTurn, "%s: %s for signer %d", s.name, e.Event, i)
			}
		}
		for _, mail := range s.stack.Inbox.Messages() {
			if mail.To == who.email && mail.SentAt.Before(turn) {
				s.find(inTurn, "%s: signer %d got the mail %q", s.name, i, mail.Subject)
			}
		}
	}
}

// arrivedEvents returns, for each document, the ids under which each type and signer has arrived.
func (r *run) arrivedEvents() map[string]map[string][]string {
	arrived := map[string]map[string][]string{}
	for _, request := range r.receiver.Received() {
		var event struct {
			ID, Type string
			Data     map[string]string
		}
		rig.Must(r.t, json.Unmarshal(request.Body, &event))
		id, what := event.Data["document_id"], event.Type+" "+event.Data["signer_id"]
		if arrived[id] == nil {
			arrived[id] = map[string][]string{}
		}
		if slices.Contains(arrived[id][what], event.ID) {
			r.counts.add("events that arrived again")
		} else {
			r.counts.add("events that arrived")
			arrived[id][what] = append(arrived[id][what], event.ID)
		}
	}
	return arrived
}

func (s *story) checkEvents(arrived map[string][]string) {
	for _, e := range s.trail {
		if !slices.Contains(webhook.EventTypes(), document.EventType(e.Event)) {
			continue
		}
		what := e.Event + " " + e.SignerID
		if !slices.Equal(arrived[what], []string{webhook.EventID(e.ID)}) {
			s.find(eventsArrive, "%s (%s): %s arrived under the ids %v", s.name, s.fate, e.Event, arrived[what])
		}
		delete(arrived, what)
	}
	for what := range arrived {
		s.find(eventsArrive, "%s: %s arrived, and is not in the trail", s.name, what)
	}
}

func (s *story) checkSeal() {
	bucket, prefix, ca := s.stack.Settings.ArchiveBucket, topology.SealedPrefix+s.id+".pdf", s.stack.CA
	if s.fate.inTestMode() {
		bucket, prefix, ca = s.stack.Settings.FilesBucket, topology.DocumentPrefix+s.id+"/sealed", s.stack.TestCA
	}
	versions, err := s.stack.S3().ListObjectVersions(s.t.Context(), &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: &prefix})
	rig.Must(s.t, err)
	download, _ := s.api(http.MethodGet, s.path()+"/download/sealed", nil, http.StatusOK, http.StatusNotFound)
	completions := len(s.entries(document.DocumentCompleted, ""))
	if len(versions.Versions) != 1 || completions != 1 || download.Status != http.StatusOK {
		s.find(oneSeal, "%s: %d object versions, %d completions, download %d", s.name, len(versions.Versions), completions, download.Status)
		return
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	if verdict, err := pdf.Verify(download.Body, roots); err != nil || !verdict.OK() || len(verdict.Signatures) != 1 {
		s.find(oneSeal, "%s: %+v, %v", s.name, verdict, err)
		return
	}
	s.counts.add("seals verified")
	text := rig.TextBeforeCertificate(s.t, download.Body)
	for i, who := range s.signers {
		if strings.Count(text, who.mark) != 1 {
			s.find(signatureKept, "%s: the sealed file does not show the mark of signer %d once: %q", s.name, i, text)
		}
	}
	if slices.Index(s.stories, s)%pyHankoEvery == 0 {
		s.counts.add("seals checked by pyHanko too")
		if verdict := pdftest.PyHanko(s.t, download.Body, ca); !verdict.Accepted {
			s.find(oneSeal, "%s: pyHanko says %+v", s.name, verdict)
		}
	}
}

// owns reports whether a text holds the id of a document that a client was given and has not deleted.
func (r *run) owns(text string) bool {
	return r.batch != nil && r.batch.owns(text) ||
		slices.ContainsFunc(r.stories, func(s *story) bool { return s.id != "" && !s.deleted && strings.Contains(text, s.id) })
}

func (r *run) checkDocuments() {
	listed := map[string]bool{}
	for _, s := range r.stories {
		if listed[s.key] {
			continue
		}
		listed[s.key] = true
		var documents []struct{ ID, Filename string }
		r.stack.Caller(s.key).Get("/documents").Expect(http.StatusOK).Into(&documents)
		for _, d := range documents {
			if !r.owns(d.ID) {
				r.find(oneDocument, "no client knows of %s, a %s", d.ID, d.Filename)
			}
		}
	}
}

func (r *run) checkFiles() {
	for _, bucket := range []string{r.stack.Settings.FilesBucket, r.stack.Settings.ArchiveBucket} {
		for _, key := range r.stack.Objects(bucket, "") {
			if !strings.HasPrefix(key, topology.SettingsPrefix) && !r.owns(key) {
				r.find(filesOwned, "%s", key)
			}
		}
	}
}
