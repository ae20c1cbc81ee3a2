package document

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// maxEntriesBytes lets one transaction write all of a signer's entries, and one answer carry them.
const maxEntriesBytes = 2_500_000

var errEntriesTooLarge = problem.Invalid(lang.T("entries.too_large"), "fields")

// Entries is what a signer has entered and not yet signed. Its JSON form is a stored format.
type Entries struct {
	// Placed begins with the pictures, so that a change of text leaves the start of the JSON as it is.
	Placed []PlacedMark `json:"placed,omitempty"`
	// Drafts holds text that is still being typed, by field id.
	Drafts map[string]string `json:"drafts,omitempty"`
}

// PlacedMark is a mark, without a field id of its own, and all the fields that show it.
type PlacedMark struct {
	Mark     Mark     `json:"mark"`
	FieldIDs []string `json:"field_ids"`
}

// EntriesChange names only the fields that it changes. An empty mark empties its field, or ends its draft.
type EntriesChange struct {
	Marks, Drafts []Mark
}

// EntriesOwner names the person whose entries these are. A new link keeps the name, and a correction changes it for good.
func (s *Signer) EntriesOwner() string { return s.ID + "." + strconv.Itoa(s.Corrections) }

// EntriesOwners returns those whose entries are kept. One who has expired is among them, since they can be reopened.
func (d *Document) EntriesOwners() []string {
	var owners []string
	for _, s := range d.Signers {
		if d.Status == Pending && !s.TurnAt.IsZero() && s.DecidedAt.IsZero() {
			owners = append(owners, s.EntriesOwner())
		}
	}
	return owners
}

// SaveEntries applies a change to a signer's entries, and reports whether their being at work has changed the document.
// It takes what signing would refuse, such as text that does not fit, so that unfinished work is kept too.
func (d *Document) SaveEntries(signerID string, e *Entries, change EntriesChange, now time.Time) (changed bool, err error) {
	s, err := d.MaySign(signerID, now)
	if err != nil {
		return false, err
	}
	fields, err := d.RuledFieldsOf(signerID)
	if err != nil {
		return false, err
	}
	if err := checkEntries(fields, change.Marks, "fields"); err != nil {
		return false, err
	}
	if err := checkEntries(fields, change.Drafts, "drafts"); err != nil {
		return false, err
	}
	e.apply(change, fields)
	if encoded, err := json.Marshal(e); err != nil || len(encoded) > maxEntriesBytes {
		return false, errEntriesTooLarge
	}
	return d.holdReminder(s, now), nil
}

func checkEntries(fields []RuledField, marks []Mark, member string) error {
	for i, mark := range marks {
		if !slices.ContainsFunc(fields, func(f RuledField) bool { return f.ID == mark.FieldID }) {
			return problem.Invalid(lang.T("document.not_one_your_fields"), member, i, "id")
		}
		if utf8.RuneCountInString(mark.Text) > MaxText {
			return problem.Invalid(lang.T("entries.text_too_long").With(MaxText), member, i, "text")
		}
	}
	return nil
}

func (e *Entries) apply(change EntriesChange, fields []RuledField) {
	for _, mark := range change.Marks {
		e.place(mark, slices.ContainsFunc(fields, func(f RuledField) bool { return f.ID == mark.FieldID && !f.Start().empty() }))
	}
	if e.Drafts == nil {
		e.Drafts = map[string]string{}
	}
	for _, draft := range change.Drafts {
		if e.Drafts[draft.FieldID] = draft.Text; draft.Text == "" {
			delete(e.Drafts, draft.FieldID)
		}
	}
}

// place keeps an empty mark only where it clears a starting value, which would otherwise come back.
func (e *Entries) place(mark Mark, hasStart bool) {
	id := mark.FieldID
	mark.FieldID = ""
	if len(mark.PNG) == 0 {
		mark.PNG = nil // as it is once stored
	}
	for i := range e.Placed {
		e.Placed[i].FieldIDs = slices.DeleteFunc(e.Placed[i].FieldIDs, func(other string) bool { return other == id })
	}
	switch i := slices.IndexFunc(e.Placed, func(p PlacedMark) bool { return reflect.DeepEqual(p.Mark, mark) }); {
	case mark.empty() && !hasStart:
	case i >= 0:
		e.Placed[i].FieldIDs = append(e.Placed[i].FieldIDs, id)
	case mark.PNG != nil:
		e.Placed = slices.Insert(e.Placed, 0, PlacedMark{mark, []string{id}})
	default:
		e.Placed = append(e.Placed, PlacedMark{mark, []string{id}})
	}
	e.Placed = slices.DeleteFunc(e.Placed, func(p PlacedMark) bool { return len(p.FieldIDs) == 0 })
}
