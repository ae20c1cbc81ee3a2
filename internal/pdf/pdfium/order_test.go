package pdfium

import (
	"math"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// mixedLine draws text from the left in letters 6 pt wide. H stands for a Hebrew letter, and A for an Arabic one.
func mixedLine(text string) []byte {
	return pdftest.Document{
		Objects: []string{
			"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding /ToUnicode 6 0 R >>",
			pdftest.Stream("", "1 begincodespacerange <00> <FF> endcodespacerange 2 beginbfchar <48> <05D0> <41> <0628> endbfchar"),
		},
		Pages: []pdftest.Page{{Entries: "/Resources << /Font << /F 5 0 R >> >>", Content: "BT /F 10 Tf 100 700 Td (" + text + ") Tj ET"}},
	}.Bytes()
}

func TestAPhraseInBracesIsFoundInRightToLeftText(t *testing.T) {
	const phrase = "{{svc:date:1}}"
	query := Query{Pattern: `\{\{svc:date:1\}\}`, MaxPages: 1, MaxMatches: 5}
	for text, columns := range map[string][]int{
		"HH HH HH {{svc:date:1}} HH HH HH":             {9},
		"AA AA AA }}svc:date:1{{ AA AA AA":             {9},
		"left HH {{svc:date:1}} HH right":              {8},
		"}}svc:date:1{{":                               {0},
		"}}svc:date:1}}{{svc:date:1{{ :HH HH HH HH HH": {0, 14},
		"te:1}}name:{{svc:date:1}}":                    {11},
		"HH }}other{{ HH":                              nil,
	} {
		matches, err := Find(t.Context(), mixedLine(text), query)
		if err != nil || len(matches) != len(columns) {
			t.Errorf("%s: %+v, %v", text, matches, err)
			continue
		}
		for i, m := range matches {
			if m.Text != phrase || m.Entangled || max(math.Abs(m.Box.X-100-6*float64(columns[i])), math.Abs(m.Box.Width-84)) > 1 {
				t.Errorf("%s: %+v", text, m)
			}
		}
		rest, _, err := Read(t.Context(), mixedLine(text), 1, query.Pattern)
		if err != nil || countInked(rest) != countInked(text)-len(columns)*len(phrase) || strings.Contains(rest, "svc") {
			t.Errorf("%s leaves %q, %v", text, rest, err)
		}
	}
}
