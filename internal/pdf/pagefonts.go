package pdf

import (
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// WithSubstitutesIn is WithSubstitutes for the pages from first to last.
func WithSubstitutesIn(file []byte, first, last int, fonts *text.Fonts) []byte {
	if copied, err := substituteIn(file, first, last, fonts); err == nil {
		return copied
	}
	return file
}

func substituteIn(file []byte, first, last int, fonts *text.Fonts) (copied []byte, err error) {
	defer recoverAsDamaged(&err)
	f, err := object.Open(file)
	if err != nil {
		return nil, err
	}
	pages, err := readPages(f)
	if err != nil || first < 1 || last > len(pages) {
		return file, err
	}
	pages = pages[first-1 : last]
	repaired := false
	for _, p := range pages {
		repaired = p.repairInlineImages(f) || repaired
	}
	if changed, err := planFonts(f, pages, first, fonts).Apply(); err != nil || (len(changed) == 0 && !repaired) {
		return file, err
	}
	return f.Rewrite()
}
