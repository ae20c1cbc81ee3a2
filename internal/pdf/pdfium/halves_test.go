package pdfium

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestALongFileIsSearchedInHalvesWithTheSameResult(t *testing.T) {
	const pages = manyPages + 1
	var d pdftest.Document
	for i := range pages {
		d.Pages = append(d.Pages, pdftest.Page{Texts: line(72, 700, fmt.Sprintf("[%d]", i+1))})
	}
	file := d.Bytes()
	for _, limit := range []int{1, pages / 2, pages/2 + 1, pages, pages + 1} {
		q := Query{Pattern: bracketed.Pattern, MaxPages: pages, MaxMatches: limit}
		whole, wholeErr := shared.ask(t.Context(), request{Kind: findRequest, File: file, Query: q})
		halved, err := Find(t.Context(), file, q)
		if errors.Join(wholeErr, err) != nil || len(halved) != min(limit, pages) || !slices.Equal(halved, whole.Matches) {
			t.Errorf("with a limit of %d: %v, %v, and in one piece %v, %v", limit, halved, err, whole.Matches, wholeErr)
		}
	}
	if _, err := Find(t.Context(), file, Query{MaxPages: pages - 1, MaxMatches: 1}); !errors.Is(err, ErrTooManyPages) {
		t.Errorf("one page too many: %v", err)
	}
}
