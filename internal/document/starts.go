package document

import (
	"slices"
	"unicode/utf8"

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
	drawable := map[string]bool{}
	for _, s := range d.Signers {
		wanted := fieldsOf(fields, s.ID)
		if len(wanted) == 0 {
			continue
		}
		ruled, err := d.RuledFieldsOf(s.ID)
		if err != nil {
			return err
		}
		for _, f := range ruled {
			if !slices.ContainsFunc(wanted, func(w Field) bool { return w.ID == f.ID || w.Name != "" && w.Name == f.Name }) {
				continue
			}
			start := d.Fill(f.Field, f.Start(), s.Language).Text()
			if err := f.checkLetters(setter, drawable, ValueMember, start); err != nil {
				return err
			}
			if err := f.checkLetters(setter, drawable, OptionsMember, f.Options...); err != nil {
				return err
			}
			// A form's author has matched its options to its box.
			if f.Form == nil && len(f.Options) > 0 {
				longest := slices.MaxFunc(f.Options, func(a, b string) int { return utf8.RuneCountInString(a) - utf8.RuneCountInString(b) })
				if err := f.checkFit(setter, layout, OptionsMember, longest); err != nil {
					return err
				}
			}
			if layout.formHolds(f.Field) {
				continue
			}
			if err := f.checkFit(setter, layout, ValueMember, start); err != nil {
				return err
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

func (f RuledField) checkFit(setter Typesetter, layout *Layout, member Member, text string) error {
	if text == "" {
		return nil
	}
	page := a4
	if layout != nil && f.Page <= len(layout.Pages) {
		page = layout.Pages[f.Page-1]
	}
	if fits, err := setter.Fits(f.Field, text, page); err != nil || fits {
		return err
	}
	if member == OptionsMember {
		return problem.Invalid(lang.T("field.option_does_not_fit").With(f.called(), f.Page), string(member))
	}
	return problem.Invalid(lang.T("field.value_does_not_fit").With(f.called(), f.Page), string(member))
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
