package signing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/entry"
)

// cleanMarks checks what a signer entered, and returns it as it is stored.
func (s *Service) cleanMarks(ctx context.Context, d *document.Document, signerID string, entered []document.Mark) ([]document.Mark, error) {
	layout, err := s.files.Layout(ctx, d)
	if err != nil {
		return nil, err
	}
	return d.CleanMarks(signerID, entered, func(fills []document.Field, mark document.Mark) (document.Mark, error) {
		mark, err := s.drawable(fills, mark)
		if err != nil || mark.Text == "" {
			return mark, err
		}
		if mark.Font, err = cleanFont(fills[0].Type, mark.Font); err != nil {
			return mark, err
		}
		return mark, s.checkFit(layout, fills, mark)
	})
}

// drawable refuses on entry a mark that could not be drawn later, when nobody could correct it any more.
// It is given every field that the mark fills, its own first, and returns the mark as it is stored.
func (s *Service) drawable(fills []document.Field, mark document.Mark) (_ document.Mark, err error) {
	if len(mark.PNG) > 0 {
		mark.PNG, err = cleanPicture(mark.PNG, fills)
		return mark, err
	}
	return mark, s.checkText(fills[0].Type, mark.Text)
}

func (s *Service) checkText(fieldType document.FieldType, typed string) error {
	rules, err := fieldType.Rules()
	if err != nil {
		return err
	}
	err = s.fonts.Check(typed)
	if missing, ok := errors.AsType[*text.MissingGlyphError](err); ok {
		return problem.Invalid(noFont(rules).With(lang.Character(missing.Letter)), "text")
	}
	if errors.Is(err, text.ErrTooManyMarks) {
		return problem.Invalid(lang.T("signing.letter_carries_too_many"), "text")
	}
	return err
}

// cleanFont names the default too, since a stored mark without a font is drawn as earlier releases drew it.
func cleanFont(fieldType document.FieldType, font string) (string, error) {
	rules, err := fieldType.Rules()
	if err != nil || rules.Input != document.HandwritingInput {
		return "", err
	}
	names := text.HandwritingNames()
	if font = cmp.Or(font, names[0]); !slices.Contains(names, font) {
		return "", problem.Invalid(lang.T("signing.expected_font").With(strings.Join(names, ", ")), "font")
	}
	return font, nil
}

// noFont suggests drawing only where the field takes a drawing.
func noFont(rules document.FieldRules) lang.Text {
	if rules.Input != document.HandwritingInput {
		return lang.T("signing.no_font")
	}
	return lang.T("signing.no_font_or_draw")
}

// checkFit refuses text that would be too small to read in one of the fields that it fills.
// A starting value has passed when the document was sent.
func (s *Service) checkFit(layout *document.Layout, fills []document.Field, mark document.Mark) error {
	for i, field := range fills {
		rules, err := field.Type.Rules()
		if err != nil || !rules.IsTyped() || mark.Text == field.Value {
			return err
		}
		set, err := entry.In(field, mark.Text)
		if err != nil {
			return err
		}
		set.Font = mark.Font
		switch fits, err := set.Fits(s.fonts, fit.Page(layout.Pages[field.Page-1])); {
		case err != nil:
			return fmt.Errorf("fitting text into field %s: %w", field.ID, err)
		case fits:
		case i > 0 && rules.Input != document.HandwritingInput:
			return problem.InvalidFor(field.ID, lang.T("signing.shared_does_not_fit").With(field.Page), "text")
		case i > 0:
			return problem.InvalidFor(field.ID, tooLongToRepeat.With(field.Page), "text")
		case rules.Input != document.HandwritingInput:
			return problem.Invalid(TextTooLong, "text")
		default:
			return problem.Invalid(NameTooLong, "text")
		}
	}
	return nil
}

// What a signer is told of text that does not fit, by the link and by the page as they type.
var (
	TextTooLong     = lang.T("signing.much_text_does_not")
	NameTooLong     = lang.T("signing.does_not_fit_field")
	tooLongToRepeat = lang.T("signing.repeat_does_not_fit")
)
