package signing

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/text"
)

// SignFor signs as a signer would, on behalf of an integrator's test. It fills each required field that the entry leaves out.
// The caller sees to it that the document is a test document.
func (s *Service) SignFor(ctx context.Context, by store.Caller, documentID, signerID string, entry Entry) (*document.Document, error) {
	d, err := s.store.Document(ctx, by, documentID)
	if err != nil {
		return nil, err
	}
	signer, err := d.MaySign(signerID, s.now())
	if err != nil {
		return nil, err
	}
	if d, err = s.attachStandIns(ctx, d, signer); err != nil {
		return nil, err
	}
	if signer, err = d.Signer(signerID); err != nil {
		return nil, err
	}
	layout, err := s.files.Layout(ctx, d)
	if err != nil {
		return nil, err
	}
	entry.Consents, entry.Language = true, cmp.Or(signer.Language, entry.Language)
	if entry.Marks, err = s.withStandIns(d, layout, signer, entry.Marks); err != nil {
		return nil, err
	}
	rule, err := s.signature(ctx, d, signer, entry)
	if err != nil {
		return nil, err
	}
	return s.store.Update(ctx, by, documentID, rule)
}

func (s *Service) withStandIns(d *document.Document, layout *document.Layout, signer *document.Signer, given []document.Mark) ([]document.Mark, error) {
	fields, err := d.RuledFieldsOf(signer.ID)
	if err != nil {
		return nil, err
	}
	name := signer.DisplayName()
	if s.fonts.Check(name) != nil || !strings.ContainsFunc(name, unicode.IsLetter) {
		name = document.StandInText
	}
	marks := slices.Clone(given)
	for _, field := range document.Unanswered(fields, document.WithStarts(fields, given)) {
		if field.Rules.StandIn != nil {
			marks = append(marks, s.standIn(d, layout, field, document.Sharing(fields, field), name))
		}
	}
	return marks, nil
}

// standIn takes the first text that the field's rule admits and that fits wherever it is drawn.
// A name can be too long for its field.
func (s *Service) standIn(d *document.Document, layout *document.Layout, field document.RuledField, fills []document.Field, name string) document.Mark {
	mark := field.Rules.StandIn(field.FieldMembers, name)
	mark.FieldID = field.ID
	if mark.Text == "" {
		return mark
	}
	for _, typed := range []string{mark.Text, document.StandInText, "X", "0"} {
		other := document.Mark{FieldID: field.ID, Text: typed, Font: text.HandwritingNames()[0]}
		if _, _, err := d.CleanMark(field.SignerID, other); err == nil && s.checkFit(layout, fills, other) == nil {
			return other
		}
	}
	return mark
}
