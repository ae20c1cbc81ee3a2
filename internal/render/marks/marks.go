// Package marks says how a filled field is drawn, for the seal and for the pictures of pages alike.
package marks

import (
	"cmp"
	"fmt"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/render/entry"
)

// For returns what is drawn for a field. For an empty field that is only the cover over its placeholder, if it has one,
// but a checkbox or a radio button shows its frame from the moment that its state is settled.
func For(f document.FilledField) (pdf.Mark, error) {
	rules, err := f.Field.Type.Rules()
	if err != nil {
		return pdf.Mark{}, fmt.Errorf("drawing field %s: %w", f.Field.ID, err)
	}
	set, err := entry.In(f.Field, f.Text())
	if err != nil {
		return pdf.Mark{}, err
	}
	mark := pdf.Mark{
		Box: pdf.Box(set.Box), Text: set.Text, Script: set.Script, Font: f.Mark.Font, Date: set.Date, Form: set.Form, PNG: f.Mark.PNG,
		Unchecked: !rules.FilledBySigner() || f.Mark.File != nil, Filename: f.Mark.File != nil,
	}
	if f.Written != "" {
		mark.Otherwise = f.Mark.Text
	}
	if settled := f.Mark.FieldID != ""; settled && rules.Input == document.TickInput {
		mark.Square, mark.Round, mark.Ticked = true, rules.Look == document.CircleLook, f.Mark.Checked
	}
	if f.Field.Anchor != nil {
		mark.Cover, mark.Placeholder = new(pdf.Box(f.Field.Anchor.Box)), f.Field.Anchor.Text
	}
	return mark, nil
}

// Described returns what is drawn for each of a document's fields, with alternative text in the language of its signer.
// fallback is for a signer who has none.
func Described(d *document.Document, fallback lang.Language, filled []document.FilledField) ([]pdf.Mark, error) {
	var all []pdf.Mark
	for _, f := range filled {
		mark, err := For(f)
		if err != nil {
			return nil, err
		}
		signer, err := d.Signer(f.Field.SignerID)
		if err != nil {
			return nil, fmt.Errorf("describing field %s: %w", f.Field.ID, err)
		}
		rules, _ := f.Field.Type.Rules() // For has found them
		language := cmp.Or(signer.Reads(), fallback)
		mark.Description, mark.Language = describe(f, rules, signer).In(language), string(language)
		if f.Field.Label != "" {
			mark.Description += " (" + f.Field.Label + ")"
		}
		all = append(all, mark)
	}
	return all, nil
}

func describe(f document.FilledField, rules document.FieldRules, signer *document.Signer) lang.Text {
	unticked := rules.Input == document.TickInput && !f.Mark.Checked
	switch {
	case f.Field.ReadOnly && unticked:
		return lang.T("mark.read_only_unticked")
	case f.Field.ReadOnly && f.Mark.Checked:
		return lang.T("mark.read_only_ticked")
	case f.Field.ReadOnly:
		return lang.T("mark.read_only")
	case unticked:
		return rules.Unticked.With(signer.DisplayName())
	}
	return rules.Description.With(signer.DisplayName())
}
