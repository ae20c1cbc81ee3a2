package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/webhook"
)

type invariant string

const (
	wrongAnswer   invariant = "a client gets the right answer or is told to retry"
	reachesItsEnd invariant = "every document reaches its end, and no good file fails"
	signatureKept invariant = "no acknowledged signature is missing"
	oneDocument   invariant = "one create makes one document"
	inTurn        invariant = "nobody is invited out of turn"
	eventsArrive  invariant = "every event arrives, under one id"
	chainVerifies invariant = "every audit chain verifies"
	happensOnce   invariant = "what was done once is in the trail once"
	filesOwned    invariant = "no file is left without an owner"
	nothingDue    invariant = "nothing is still due"
)

func (r *run) check() {
	r.checking = true
	arrived, items := r.arrivedEvents(), r.items()
	r.each(r.stories, func(s *story) {
		s.checkEnd()
		if s.id == "" {
			return
		}
		s.checkTrail()
		s.checkTurns()
		s.checkEvents(arrived[s.id])
		s.checkMail()
		s.checkSearch(items)
		if s.kind.status == "signed" && s.allSigned() {
			s.checkSeal()
		}
		if s.values != nil {
			s.checkValues()
		}
	})
	r.checkRemains(items)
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
		s.find(reachesItsEnd, "it is stuck %d steps before its end", len(s.steps))
	} else {
		s.counts.add("documents " + s.kind.name)
	}
	if s.id == "" {
		return
	}
	if s.deleted {
		s.api(http.MethodGet, s.path(), nil, http.StatusNotFound)
		return
	}
	r, _ := s.api(http.MethodGet, s.path(), nil, http.StatusOK)
	if r.Text("status") != s.kind.status {
		s.find(reachesItsEnd, "it is %s. %s", r.Text("status"), r.Text("failure_detail"))
	}
	for i, who := range s.signers {
		if status := r.Text(fmt.Sprintf("signers.%d.status", i)); who.acknowledged && status != "signed" {
			s.find(signatureKept, "signer %d is %s", i, status)
		}
	}
	s.readTrail()
}

func (s *story) entries(event document.EventType, signerID string) []audit.Entry {
	return slices.DeleteFunc(slices.Clone(s.trail), func(e audit.Entry) bool { return e.Event != string(event) || e.SignerID != signerID })
}

// consent is the event with which a signer agrees.
func (who *signer) consent() document.EventType {
	if who.mark == "" {
		return document.SignerApproved
	}
	return document.SignerSigned
}

func (s *story) timeOf(e audit.Entry) time.Time {
	at, err := time.Parse(audit.TimeLayout, e.CreatedAt)
	rig.Must(s.t, err)
	return at
}

func (s *story) checkTrail() {
	if err := audit.Verify(s.trail); err != nil || len(s.trail) == 0 {
		s.find(chainVerifies, "%d entries: %v", len(s.trail), err)
	}
	for _, event := range s.once {
		if n := len(slices.DeleteFunc(slices.Clone(s.trail), func(e audit.Entry) bool { return e.Event != event })); n != 1 {
			s.find(happensOnce, "the trail has %s %d times", event, n)
		}
	}
	for i, who := range s.signers {
		if !who.acknowledged {
			continue
		}
		s.counts.add("signatures acknowledged")
		if n := len(s.entries(who.consent(), who.id)); n != 1 {
			s.find(signatureKept, "the trail has %d signatures of signer %d", n, i)
		}
	}
}

// checkTurns allows no audit entry about a signer, and no mail to them, before the signature that precedes their turn.
func (s *story) checkTurns() {
	for i := 1; i < len(s.signers); i++ {
		who, ahead, turn := s.signers[i], s.signers[i-1], s.stack.Now()
		if who.options["group"] != nil {
			ahead = s.signers[0]
		}
		for _, e := range s.trail {
			if e.Event == string(ahead.consent()) && e.SignerID == ahead.id {
				turn = s.timeOf(e)
				break
			}
			if e.SignerID == who.id && e.Event != string(document.SignerAdded) && e.Event != string(document.FieldAdded) {
				s.find(inTurn, "%s for signer %d", e.Event, i)
			}
		}
		for _, mail := range s.mailsTo(who.email) {
			if mail.SentAt.Before(turn) {
				s.find(inTurn, "signer %d got the mail %q", i, mail.Subject)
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

// checkEvents lets an erasure end the deliveries that were still to come.
func (s *story) checkEvents(arrived map[string][]string) {
	for _, e := range s.trail {
		reported := webhook.Event{Type: document.EventType(e.Event)}.AsReported().Type
		if !slices.Contains(webhook.EventTypes(), reported) {
			continue
		}
		what, id := string(reported)+" "+e.SignerID, webhook.EventID(e.ID)
		if !slices.Contains(arrived[what], id) && !s.erased {
			s.find(eventsArrive, "%s did not arrive as %s", what, id)
		}
		if len(arrived[what]) > 0 {
			arrived[what] = slices.DeleteFunc(arrived[what], func(other string) bool { return other == id })
		}
	}
	for what, ids := range arrived {
		if len(ids) > 0 {
			s.find(eventsArrive, "%s arrived as %v, which is not in the trail", what, ids)
		}
	}
}

// owns reports whether a text holds the id of a document or template that a client was given and has not deleted.
func (r *run) owns(text string) bool {
	return r.batch != nil && r.batch.owns(text) || r.office != nil && strings.Contains(text, r.office.template.ID) ||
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
			if !strings.HasPrefix(key, topology.SettingsPrefix) && !strings.HasPrefix(key, topology.ErasurePrefix) && !r.owns(key) {
				r.find(filesOwned, "%s", key)
			}
		}
	}
}
