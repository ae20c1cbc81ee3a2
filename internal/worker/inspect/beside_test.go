package inspect

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestAFieldIsNamedByTheWordsBesideIt(t *testing.T) {
	const text, box = "{{svc:custom_text:1}}", "{{svc:checkbox:1}}"
	const declaration = "I have read the house rules and agree to the"
	// at draws in letters 6 pt wide, on lines 13 pt apart. The capitals X, Y and Z stand for Hebrew letters.
	at := func(column, line int, words string) string {
		return fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", 20+6*column, 400-13*line, words)
	}
	cases := []struct {
		name, content string
		want          []string
	}{
		{"before a text", at(0, 0, "Place of birth: "+text+" (town)"), []string{"Place of birth"}},
		{"after a checkbox", at(0, 0, "Pets: "+box+" One cat "+box+" A dog"), []string{"One cat", "A dog"}},
		{"before each checkbox", at(0, 0, "Aye "+box+" No "+box), []string{"Aye", "No"}},
		{"two on a line", at(0, 0, "Town:"+text+", street ....... "+text), []string{"Town", "street"}},
		{"a line to write on", at(0, 0, "IBAN: ________"+text), []string{"IBAN"}},
		{"the cell to the left", at(40, 0, text) + at(0, 3, "Other") + at(0, 0, "1.") + at(10, 0, "Tax number"), []string{"Tax number"}},
		{"a table's head", at(0, 0, "First name") + at(30, 0, "Last name") + at(0, 2, text) + at(30, 2, text), []string{"First name", "Last name"}},
		{"another column", at(0, 0, "I agree "+box) + at(50, 0, "The rent is due"), []string{"I agree"}},
		{"another field's words", at(0, 0, "Name: "+text) + at(0, 1, text), []string{"Name", ""}},
		{"a wrapped sentence", at(0, 0, box+" "+declaration) + at(19, 1, "fees.") + at(0, 2, "Next clause"), []string{declaration + " fees."}},
		{"a list", at(0, 0, box+" "+declaration) + at(0, 1, box+" Other"), []string{declaration, "Other"}},
		{"a long line", at(0, 0, strings.Repeat("word ", 17)+"end "+text), []string{"…" + strings.Repeat("word ", 15) + "end"}},
		{"a signature", at(0, 0, "Tenant: {{svc:signature:1}}"), []string{""}},
		{"nothing near", at(0, 0, "Heading") + at(0, 9, text), []string{""}},
		{"from the right", at(0, 0, "XX "+text+" :ZZY YX"), []string{"אב בגג"}},
		{"from the right, after", at(0, 0, "ZY Acme Ltd YX ZZ "+box), []string{"גג אב Acme Ltd בג"}},
		{"turned text", "0 1 -1 0 600 0 cm " + at(0, 0, "Place: "+text) + at(0, 2, box+" I agree"), []string{"Place", "I agree"}},
	}
	file := pdftest.Document{Objects: []string{
		"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding /ToUnicode 6 0 R >>",
		pdftest.Stream("", "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <58> <5A> <05D0> endbfrange"),
	}}
	for _, c := range cases {
		file.Pages = append(file.Pages, pdftest.Page{Entries: "/Resources << /Font << /F 5 0 R >> >>", Content: c.content})
	}
	search, err := searchAnchors(t.Context(), &document.Document{}, file.Bytes(), "svc")
	if err != nil {
		t.Fatal(err)
	}
	got := make([][]string, len(cases))
	for _, hit := range search.Hits {
		got[hit.Page-1] = append(got[hit.Page-1], hit.Beside)
	}
	for i, c := range cases {
		if !slices.Equal(got[i], c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got[i], c.want)
		}
	}
}
