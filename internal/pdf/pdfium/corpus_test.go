//go:build corpus

package pdfium

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode"
)

// Few real files have a brace, so this holds every other character to the same rule: a page has only those that were foreseen.
// PARAPH_CORPUS names a folder of files, as for e2e/corpus.
func TestRealPagesHoldOnlyTheCharactersThatWereForeseen(t *testing.T) {
	folder := os.Getenv("PARAPH_CORPUS")
	corpus, _ := filepath.Glob(filepath.Join(folder, "*.pdf"))
	faults, _ := filepath.Glob(filepath.Join(folder, "../faults/*/*.pdf"))
	var total, skipped int
	for _, path := range slices.Concat(corpus, faults) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		inspect(t, source, func(f file, pages int) {
			foreseen, _ := f.characters(source)
			if total += pages; len(foreseen) != pages {
				return
			}
			for i, page := range foreseen {
				if page.mayHoldBrace() {
					continue
				}
				if err := wantForeseen(t, path, f, i+1, page); err != nil {
					t.Logf("%s: PDFium cannot read page %d, so no search found anything there: %.60v", path, i+1, err)
					return
				}
				skipped++
			}
		})
	}
	if t.Logf("%d of %d pages are skipped, in %d files", skipped, total, len(corpus)+len(faults)); skipped == 0 {
		t.Error("this proves nothing")
	}
}

func wantForeseen(t *testing.T, name string, f file, number int, page pageCharacters) error {
	// PDFium adds spaces and line ends, and marks a hyphen at the end of a line.
	foreseen := map[rune]bool{' ': true, '\r': true, '\n': true, 2: true, 0xFFFE: true}
	for _, glyph := range page.Glyphs {
		for _, r := range page.meanings[glyph] {
			foreseen[r] = true
		}
	}
	p, err := f.loadText(number)
	if err != nil {
		return err
	}
	// Replacements bring characters of their own, and those in right-to-left text are mirrored and normalised.
	exact := len(page.Replacements) == 0 && !slices.ContainsFunc([]rune(p.text), runsLeftward)
	for _, r := range p.text {
		if mayBecomeBrace(r) || exact && !foreseen[r] && r < unicode.ReplacementChar {
			t.Errorf("%s, page %d: %q was not foreseen", name, number, r)
			break
		}
	}
	return p.close()
}
