package docx_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/docx"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func filled(t *testing.T, word docxtest.Document, values document.Variables) []byte {
	t.Helper()
	pdf, detail, err := office.Make(t.Context(), word.Bytes(), docx.Variables{Prefix: "svc", Values: values})
	if err != nil {
		t.Fatal(err, detail.In(lang.English))
	}
	return pdf
}

func TestVariablesAreFilledWhereverAndHoweverWordKeepsThem(t *testing.T) {
	const by = ` w:author="Legal" w:date="2026-03-02T10:00:00Z"`
	run := docxtest.Run
	word := docxtest.Document{
		Header: docxtest.Paragraph("Offer to {{svc:var:name}}"),
		Body: paragraph(run("Salary: "), `<w:r><w:rPr><w:b/></w:rPr><w:t>{</w:t></w:r><w:proofErr w:type="spellStart"/>`, run("{svc:v"),
			`<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:del`+by+`><w:r><w:delText>x</w:delText></w:r></w:del>`,
			`<w:ins`+by+`>`+run("ar:sal")+`</w:ins>`, run(""), run("ary}"), run("} a year.")) +
			docxtest.Paragraph("{{svc:var:name}}{{svc:var:empty}}, {{ SVC : Var : Start\u00a0Date }}, at {{svc:var:address}}.") +
			docxtest.Table(docxtest.Paragraph("Cell {{svc:var:name}}"), docxtest.Paragraph(strings.Split("Split {{svc:var:name}}!", "")...)) +
			paragraph(`<w:hyperlink r:id="site">`+run("Link {{svc:var:name}}")+`</w:hyperlink>`, `<w:r><w:footnoteReference w:id="1"/></w:r>`) +
			paragraph(`<w:sdt><w:sdtPr><w:dataBinding w:xpath="/offer[1]/to[1]"/><w:text/></w:sdtPr><w:sdtContent>`+
				run("Bound {{svc:var:name}}")+`</w:sdtContent></w:sdt>`) +
			paragraph(`<w:r><w:rPr><w:vanish/></w:rPr><w:t>{{svc:var:hidden}}</w:t></w:r>`, `<w:moveFrom`+by+`>`+run("{{svc:var:moved}}")+`</w:moveFrom>`) +
			docxtest.TextBox(docxtest.Paragraph("Box {{svc:", "var:name}}")),
		Relationships: docxtest.External("site", "hyperlink", "https://example.com/terms") + docxtest.Internal("data", "customXml", "data.xml"),
		Parts:         map[string][]byte{"word/data.xml": []byte("<offer><to>Bound {{svc:var:name}}</to></offer>")},
	}
	word.Add("footnotes", `<w:footnote w:id="1">`+docxtest.Paragraph("Note {{svc:var:name}}")+`</w:footnote>`)
	pdf := filled(t, word, document.Variables{
		"name": "Żółć", "salary": "52,000 EUR", "empty": "", "start date": "2 March", "address": "Main Street 1\nLeipzig", "unused": "Never",
	})
	wantText(t, pdf, "Offer to Żółć", "Salary: 52,000 EUR a year.", "Żółć, 2 March, at Main Street 1 Leipzig.",
		"Cell Żółć", "Split Żółć!", "Link Żółć", "Bound Żółć", "Box Żółć", "Note Żółć")
	page := string(pdftest.Run(t, "pdftohtml", "-xml", "-stdout", "-i", pdftest.Save(t, pdf)))
	for _, want := range []string{"<b>52,000 EUR</b>", ">Leipzig.<", "https://example.com/terms"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}

func TestAValueIsNeitherMarkupNorAPlaceholder(t *testing.T) {
	const markup = `</w:t></w:r><w:r><w:t>&amp; $1 \1`
	word := docxtest.Document{
		Header: docxtest.Paragraph("{{svc:var:anchor}}"),
		Body: docxtest.Paragraph("A {{svc:var:markup}} B {{svc:var:other}} C {{svc:var:anchor}}") +
			paragraph(`<w:r><w:rPr><w:i/><w:sz w:val="15"/></w:rPr><w:t>D {{svc:var:start}}{{svc:var:end}} E {{{svc:var:inner}}</w:t></w:r>`) +
			docxtest.Paragraph("F {{svc:var:brace}}{{svc:signature:1}}") + docxtest.TextBox(docxtest.Paragraph("{{svc:var:anchor}}")),
	}
	pdf := filled(t, word, document.Variables{
		"markup": markup, "other": "{{svc:var:markup}}", "anchor": "{{svc:signature:1}}",
		"start": "{{svc:da", "end": "te:1}}", "inner": "{svc:date:1}}", "brace": "{",
	})
	wantText(t, pdf, "A "+markup+" B {{svc:var:markup}} C", "{{svc:signature:1}}", "D {{svc:date:1}} E {{svc:date:1}}", "F {{{svc:signature:1}}")
	found, err := pdfium.Find(t.Context(), pdf, pdfium.Query{
		Pattern: document.PlaceholderPattern("svc"), MaxPages: 1, MaxMatches: 10, SkipWidth: document.ValueBraceWidth / 100.0,
	})
	if err != nil || len(found) != 1 || found[0].Text != "{{svc:signature:1}}" || found[0].Box.X > 100 || found[0].Box.Y < 90 {
		t.Errorf("want only the file's own placeholder, got %+v, %v", found, err)
	}
}

func TestAPlaceholderThatWouldBeLeftFailsTheFileByName(t *testing.T) {
	imported := docxtest.Document{Body: docxtest.Paragraph("Terms")}
	imported.Import("txt", []byte("Pay {{svc:var:salary}}"))
	for want, word := range map[string]docxtest.Document{
		"no value: Start, bonus.": {Body: docxtest.Paragraph("{{svc:var:salary}} {{svc:var:Start}} {{svc:var:start}}"), Header: docxtest.Paragraph("{{svc:var:bonus}}")},
		"“salary” on page 1":      imported,
		"“salary” on page 2":      {Body: docxtest.PageBreak + docxtest.Paragraph("{{svc:var:salary} a year")},
	} {
		_, detail, err := office.Make(t.Context(), word.Bytes(), docx.Variables{Prefix: "svc", Values: document.Variables{"salary": "1"}})
		if !errors.Is(err, docx.Unfilled) || !strings.Contains(detail.In(lang.English), want) {
			t.Errorf("want %q, got %q, %v", want, detail.In(lang.English), err)
		}
	}
}
