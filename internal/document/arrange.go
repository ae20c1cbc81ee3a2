package document

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Arrangement is all of a draft's signers, in signing order, all of its fields, and how it is to be sent.
// The editor chooses the ids of new ones, so that saving twice is the same as saving once.
type Arrangement struct {
	// Revision is that of the draft which the editor started from.
	Revision string           `json:"revision"`
	Signers  []ArrangedSigner `json:"signers"`
	Fields   []ArrangedField  `json:"fields"`
	// Form stays as it is if left out.
	Form *SendForm `json:"form,omitempty"`
}

// ArrangedSigner is what the editor can set of a signer.
type ArrangedSigner struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	Name  string `json:"name"`
	// Delivery is empty where the document's applies.
	Delivery Delivery `json:"delivery,omitempty" enum:"email,none,in_person"`
	SignerOptions
}

var (
	errStale  = problem.New(problem.Conflict, "document.stale")
	textOwnID = lang.T("document.own_id")
)

// Arrangement returns the signers, fields and form as they are. Its revision changes when they do, and at no other time.
func (d *Document) Arrangement() Arrangement {
	a := Arrangement{Signers: []ArrangedSigner{}, Fields: []ArrangedField{}, Form: d.sendForm()}
	for _, s := range d.Signers {
		a.Signers = append(a.Signers, ArrangedSigner{s.ID, cmp.Or(s.Email, d.Typed.Addresses[s.ID]), s.Name, s.Delivery, s.SignerOptions})
	}
	for _, f := range d.Fields {
		a.Fields = append(a.Fields, d.arrangedField(f))
	}
	encoded, _ := json.Marshal(a) // it holds only strings and numbers that came from JSON
	a.Revision = fmt.Sprintf("%.16x", sha256.Sum256(encoded))
	return a
}

// CheckRevision refuses someone who has not seen the arrangement as it is now.
func (d *Document) CheckRevision(seen string) error {
	if seen != d.Arrangement().Revision {
		return errStale
	}
	return nil
}

// SentAs reports whether the owner has sent this very revision by hand.
func (d *Document) SentAs(revision string) bool {
	return d.SendRequested() && revision != "" && d.Sending.Revision == revision
}

// Editable reports whether signers and fields can still be changed.
func (d *Document) Editable() bool { return d.editable() == nil }

// Arrange replaces a draft's signers, fields and form. A signer whose id stays keeps all that an arrangement leaves out.
// Addresses, the fields' members and the form are taken however unfinished, and are checked on sending.
// An arrangement made from an older revision is refused, unless it changes nothing.
func (d *Document) Arrange(wanted Arrangement, layout *Layout) ([]Event, error) {
	if err := d.editable(); err != nil {
		return nil, err
	}
	before, signersBefore := d.Arrangement(), d.Signers
	if err := d.replaceSigners(wanted.Signers); err != nil {
		return nil, err
	}
	if err := d.replaceFields(wanted.Fields, layout); err != nil {
		return nil, err
	}
	if wanted.Form != nil && !reflect.DeepEqual(wanted.Form, before.Form) {
		if err := d.SetDateFormat(wanted.Form.DateFormat); err != nil {
			return nil, problem.Within(err, "form")
		}
		d.keepForm(*wanted.Form)
	}
	after := d.Arrangement()
	if after.Revision == before.Revision {
		return nil, nil
	}
	if wanted.Revision != before.Revision {
		return nil, errStale
	}
	events := signerChanges(signersBefore, d.Signers)
	if !reflect.DeepEqual(before.Fields, after.Fields) {
		// An entry for each of 500 fields would not fit one commit.
		events = append(events, happened(FieldsArranged, "", "count", itoa(len(after.Fields)))...)
	}
	events = append(events, d.matchWorkingFile(layout)...)
	if len(events) == 0 {
		events = happened(DraftTyped, "")
	}
	return events, d.checkRoom()
}

// replaceSigners names every signer who is wrong, so that a form can mark them all at once.
func (d *Document) replaceSigners(wanted []ArrangedSigner) error {
	if len(wanted) > MaxSigners {
		return problem.Within(errTooManySigners, "signers")
	}
	var signers []Signer
	var errs []error
	taken, unfinished := idSet{}, map[string]string{}
	for i, w := range wanted {
		signer, err := d.arrangedSigner(w, taken)
		errs = append(errs, problem.Within(err, "signers", i))
		if typed := strings.TrimSpace(w.Email); signer.Email == "" && typed != "" {
			unfinished[w.ID] = typed
		}
		signers = append(signers, signer)
	}
	if err := allFaults(errs...); err != nil {
		return err
	}
	before := d.Signers
	d.Signers, d.Typed.Addresses = signers, unfinished
	return checkNoFall(before, signers, func(i int) []any { return []any{"signers", i, "group"} })
}

func (d *Document) arrangedSigner(wanted ArrangedSigner, taken idSet) (Signer, error) {
	signer := Signer{ID: wanted.ID, Status: Awaited}
	if known, err := d.Signer(wanted.ID); err == nil {
		signer = *known
	}
	signer.Delivery = wanted.Delivery
	err := cmp.Or(taken.claim(wanted.ID), wanted.Delivery.check())
	if err != nil {
		return signer, err
	}
	signer.Email, _ = address.Clean(wanted.Email) // it stays empty until it is an address
	if signer.SignerOptions, err = wanted.clean(); err != nil {
		return signer, err
	}
	signer.Name, err = cleanText(wanted.Name, MaxName, "name")
	return signer, err
}

type idSet map[string]bool

// claim admits an id once, and only in the form that Paraph's own ids have.
func (taken idSet) claim(id string) error {
	parsed, err := uuid.Parse(id)
	if err != nil || parsed.Version() != 4 || parsed.String() != id || taken[id] {
		return problem.Invalid(textOwnID, "id")
	}
	taken[id] = true
	return nil
}

func (s *Signer) arrangedLike(other Signer) bool {
	return s.ID == other.ID && s.Email == other.Email && s.Name == other.Name && s.Delivery == other.Delivery && s.SignerOptions == other.SignerOptions
}

func signerChanges(before, after []Signer) []Event {
	var events []Event
	var order, unmoved []string
	for _, s := range after {
		order = append(order, s.ID)
	}
	for _, s := range before {
		if slices.Contains(order, s.ID) {
			unmoved = append(unmoved, s.ID)
		} else {
			events = append(events, happened(SignerRemoved, s.ID, "email", s.Email)...)
		}
	}
	for _, s := range after {
		details := s.described()
		if !slices.Contains(unmoved, s.ID) {
			unmoved = append(unmoved, s.ID)
			events = append(events, happened(SignerAdded, s.ID, details...)...)
		} else if !slices.ContainsFunc(before, s.arrangedLike) {
			events = append(events, happened(SignerChanged, s.ID, details...)...)
		}
	}
	if !slices.Equal(order, unmoved) {
		events = append(events, happened(SignersReordered, "", "signer_ids", strings.Join(order, ","))...)
	}
	return events
}
