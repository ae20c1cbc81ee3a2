package document

import (
	"cmp"
	"slices"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Typesetter knows the fonts, which this package does not.
type Typesetter interface {
	// Missing returns the first letter of a text that cannot be drawn, or "".
	Missing(text string) (string, error)
	// Fits reports whether a text that can be drawn is legible in a field.
	Fits(field Field, text string, page Size) (bool, error)
}

// a4 stands for a page whose size is not known yet. No larger page takes smaller text.
var a4 = Size{595, 842}

// CheckStarts refuses what the sender gave these fields if it cannot be drawn, since a signer could not mend it.
// A value is held against every box that shows it. The layout can be nil.
func (d *Document) CheckStarts(fields []Field, layout *Layout, setter Typesetter) error {
	drawable, fitting := map[string]bool{}, map[boxedText]bool{}
	for _, s := range d.Signers {
		wanted := fieldsOf(fields, s.ID)
		if len(wanted) == 0 {
			continue
		}
		ruled, err := d.RuledFieldsOf(s.ID)
		if err != nil {
			return err
		}
		ids, names := map[string]bool{}, map[string]bool{}
		for _, w := range wanted {
			ids[w.ID], names[w.Name] = true, w.Name != ""
		}
		for _, f := range ruled {
			if !ids[f.ID] && !names[f.Name] {
				continue
			}
			start := d.Fill(f.Field, f.Start(), s.Language).Text()
			if err := f.checkLetters(setter, drawable, ValueMember, start); err != nil {
				return err
			}
			if err := f.checkLetters(setter, drawable, OptionsMember, f.Options...); err != nil {
				return err
			}
			if err := f.checkAnswerable(setter, layout, fitting); err != nil {
				return err
			}
			if layout.formHolds(f.Field) {
				continue
			}
			if fits, err := f.fits(setter, layout, start); err != nil || !fits {
				return cmp.Or[error](err, problem.Invalid(lang.T("field.value_does_not_fit").With(f.called(), f.Page), string(ValueMember)))
			}
		}
	}
	return nil
}

// formHolds reports whether a field's value is the PDF's own. That is drawn as small as it must be, as a viewer would.
func (l *Layout) formHolds(f Field) bool {
	return f.Form != nil && l != nil && l.Form != nil && slices.ContainsFunc(l.Form.Fields, func(own FormField) bool {
		return own.Page == f.Page && oneLine(own.Text) == oneLine(f.Value)
	})
}

// checkLetters notes in drawable what has passed, since many fields can have one long list.
func (f RuledField) checkLetters(setter Typesetter, drawable map[string]bool, member Member, texts ...string) error {
	for _, text := range texts {
		if text == "" || drawable[text] {
			continue
		}
		letter, err := setter.Missing(text)
		if err != nil {
			return err
		}
		if letter != "" {
			return problem.Invalid(lang.T("field.value_has_no_font").With(f.called(), f.Page, lang.Character(letter)), string(member))
		}
		drawable[text] = true
	}
	return nil
}

// boxedText is the same for the fields in which a text is set alike.
type boxedText struct {
	text      string
	page      int
	size      Size
	anchored  bool
	fieldType FieldType
}

// checkAnswerable refuses a box that is too small for an answer which its signer cannot shorten: any option, or the number
// nearest to zero. A form's author has matched those to its box. It notes in fitting what has passed.
func (f RuledField) checkAnswerable(setter Typesetter, layout *Layout, fitting map[boxedText]bool) error {
	if f.Form != nil {
		return nil
	}
	member, texts, refusal := OptionsMember, f.Options, lang.T("field.choice_does_not_fit")
	switch tooSmall := lang.T("field.bound_does_not_fit"); {
	case f.Min != "" && f.Rules.Compare(f.Min, "0") > 0:
		member, texts, refusal = MinMember, []string{f.Min}, tooSmall
	case f.Max != "" && f.Rules.Compare(f.Max, "0") < 0:
		member, texts, refusal = MaxMember, []string{f.Max}, tooSmall
	}
	for _, text := range texts {
		key := boxedText{text, f.Page, Size{f.Width, f.Height}, f.Anchor != nil, f.Type}
		if fitting[key] {
			continue
		}
		if fits, err := f.fits(setter, layout, text); err != nil || !fits {
			return cmp.Or[error](err, problem.Invalid(refusal.With(f.called(), f.Page, text), string(member)))
		}
		fitting[key] = true
	}
	return nil
}

func (f RuledField) fits(setter Typesetter, layout *Layout, text string) (bool, error) {
	if text == "" {
		return true, nil
	}
	page := a4
	if layout != nil && f.Page <= len(layout.Pages) {
		page = layout.Pages[f.Page-1]
	}
	return setter.Fits(f.Field, text, page)
}

// checkStarts is CheckStarts for all the fields with which a document is about to be sent.
func (l *Layout) checkStarts(d *Document, all []Field) error {
	if l.Typesetter == nil {
		return nil
	}
	sent := *d
	sent.Fields = all
	return problem.Within(sent.CheckStarts(all, l, l.Typesetter), "fields")
}
