//go:build corpus

package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/excerpt/excerpttest"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Most of the files are too small to get an index from the service, so the test makes one.
func TestExcerptsShowTheirPagesAsTheWholeFilesDo(t *testing.T) {
	folder := corpusFolder(t)
	fonts, err := text.Load("/usr/share/fonts")
	rig.Must(t, err)
	for _, e := range readManifest(t, folder) {
		if e.expect != "seal" || slices.Contains(e.traits, "docx") {
			continue
		}
		t.Run(e.file, func(t *testing.T) {
			upload, err := os.ReadFile(filepath.Join(folder, e.file))
			rig.Must(t, err)
			prepared, err := pdf.PrepareWithFonts(upload, fonts)
			rig.Must(t, err)
			index, err := pdf.IndexPages(prepared.File)
			rig.Must(t, err)
			last := len(prepared.Pages)
			for page := 1; page <= last; page++ {
				part, err := index.Excerpt(prepared.File, page)
				rig.Must(t, err)
				switch page {
				case last:
					mark := pdf.Mark{Box: pdf.Box{Page: page, X: 2, Y: 2, Width: 100, Height: 30}, Text: "Signed"}
					excerpttest.WantAlike(t, fonts, prepared.File, part, page, mark)
				case 1, last / 2:
					excerpttest.WantAlike(t, fonts, prepared.File, part, page)
				}
			}
		})
	}
}
