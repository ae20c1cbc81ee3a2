package signing

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Saved is a signer's unsigned entries, or a change to them, as JSON gives it.
type Saved struct {
	Fields []SavedMark `json:"fields" required:"false" maxItems:"600"`
	Drafts []Draft     `json:"drafts" required:"false" maxItems:"600"`
}

// SavedMark is an entry as signing takes it. One that repeats an earlier entry can name it in place of a value.
type SavedMark struct {
	MarkIn
	SameAs string `json:"same_as,omitempty"`
}

// Draft is text that is still being typed.
type Draft struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}

// Saved returns what the visiting signer has entered so far.
func (s *Service) Saved(ctx context.Context, v *Visit) (Saved, error) {
	if v.Signer == nil {
		return Saved{}, errReadOnly
	}
	entries, err := s.store.Entries(ctx, v.Document, v.Signer)
	saved := Saved{Fields: []SavedMark{}, Drafts: []Draft{}}
	for _, placed := range entries.Placed {
		for i, id := range placed.FieldIDs {
			if i > 0 && len(placed.Mark.PNG) > 0 {
				saved.Fields = append(saved.Fields, SavedMark{MarkIn: MarkIn{ID: id}, SameAs: placed.FieldIDs[0]})
			} else {
				saved.Fields = append(saved.Fields, SavedMark{MarkIn: markOut(id, placed.Mark)})
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(entries.Drafts)) {
		saved.Drafts = append(saved.Drafts, Draft{id, entries.Drafts[id]})
	}
	return saved, err
}

// markOut is the reverse of Marks.
func markOut(fieldID string, mark document.Mark) MarkIn {
	out := MarkIn{ID: fieldID, Text: mark.Text, Font: mark.Font, Checked: mark.Checked}
	if mark.File != nil {
		out.AttachmentID = mark.File.ID
	}
	if len(mark.PNG) > 0 {
		out.ImagePNG = pngURLPrefix + base64.StdEncoding.EncodeToString(mark.PNG)
	}
	return out
}

// Save changes the entries that it names, on condition that the link still works. Even an empty change shows that the signer is at work.
func (s *Service) Save(ctx context.Context, v *Visit, in Saved) error {
	if v.Signer == nil {
		return errReadOnly
	}
	change, err := in.change()
	if err != nil {
		return err
	}
	return s.store.UpdateEntries(ctx, v.Document.ID, v.Signer.EntriesOwner(), func(d *document.Document, entries *document.Entries, now time.Time) (bool, error) {
		if _, err := d.OpenLink(v.link.SignerID, v.link.Generation, now); err != nil {
			return false, err
		}
		return d.SaveEntries(v.Signer.ID, entries, change, now)
	})
}

func (in Saved) change() (change document.EntriesChange, err error) {
	var given []MarkIn
	for _, field := range in.Fields {
		given = append(given, field.MarkIn)
	}
	if change.Marks, err = Marks(given); err != nil {
		return change, err
	}
	for i, mark := range change.Marks {
		if len(mark.PNG) > 0 {
			if err := checkPictureHeader(mark.PNG); err != nil {
				return change, problem.Within(err, "fields", i)
			}
		}
		if sameAs := strings.ToLower(in.Fields[i].SameAs); sameAs != "" {
			first := slices.IndexFunc(change.Marks[:i], func(m document.Mark) bool { return m.FieldID == sameAs })
			if first < 0 {
				return change, problem.Invalid(lang.T("entries.same_as_unknown"), "fields", i, "same_as")
			}
			change.Marks[i] = change.Marks[first]
			change.Marks[i].FieldID = mark.FieldID
		}
	}
	for _, draft := range in.Drafts {
		change.Drafts = append(change.Drafts, document.Mark{FieldID: strings.ToLower(draft.ID), Text: draft.Text})
	}
	return change, nil
}

// BrowserKey returns the key for what the visiting signer's browser could not send yet.
func (s *Service) BrowserKey(ctx context.Context, v *Visit) ([]byte, error) {
	return s.keyring.BrowserKey(ctx, v.Signer.EntriesOwner())
}
