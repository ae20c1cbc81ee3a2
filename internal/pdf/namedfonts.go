package pdf

import (
	"cmp"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/substitute"
	"github.com/paraph/paraph/internal/pdf/text"
)

// settleFonts is checkNamedFonts for a file that is rewritten. It also repairs Type 3 fonts, and returns the numbers
// of the pages that use those. It embeds no substitute: a viewer that has the sender's font should go on using it.
func settleFonts(f *object.File, pages []*page, fonts *text.Fonts) ([]int, error) {
	plan := planFonts(f, pages, 1, fonts)
	if err := cmp.Or(f.Err(), fontRefusal(plan)); err != nil {
		return nil, err
	}
	return plan.Repair()
}

// checkNamedFonts refuses a file whose text WithSubstitutes could not show.
func checkNamedFonts(f *object.File, pages []*page, fonts *text.Fonts) error {
	return fontRefusal(planFonts(f, pages, 1, fonts))
}

// WithSubstitutes returns a file from which to draw one page, counted from 1, with the right letters. That is the file
// itself, or a copy with substitutes for fonts that it only names, and with its inline images repaired.
// The copy is only for drawing and reading text.
// A file that cannot be copied is returned as it is, since the renderer may still make sense of it.
func WithSubstitutes(file []byte, page int, fonts *text.Fonts) []byte {
	return WithSubstitutesIn(file, page, page, fonts)
}

func planFonts(f *object.File, pages []*page, firstNumber int, fonts *text.Fonts) *substitute.Plan {
	listed := make([]substitute.Page, len(pages))
	for i, p := range pages {
		// A page has resources of its own once something was drawn on it.
		resources := p.dict["Resources"]
		if f.Resolve(resources) == nil {
			resources = p.inherited["Resources"]
		}
		listed[i] = substitute.Page{Number: firstNumber + i, Dict: p.dict, Resources: resources}
	}
	return substitute.NewPlan(f, listed, fonts)
}

func fontRefusal(plan *substitute.Plan) error {
	if plan.Failure == nil {
		return nil
	}
	return &UnusableError{Cause: FontNotEmbedded, Page: plan.Failure.Page, Subject: plan.Failure.Font}
}
