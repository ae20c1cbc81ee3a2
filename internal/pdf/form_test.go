package pdf_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/text"
)

func button(state, shown string) string {
	return fmt.Sprintf("/FT /Btn /AS /%s /AP << /N << /%s %s >> >>", shown, state, stored)
}

func TestAFormIsReadAsAViewerOffersIt(t *testing.T) {
	type fields = []pdf.FormField
	for name, test := range map[string]struct {
		entries []string
		want    fields
	}{
		"text": {
			[]string{`/V (a\r\nb) /TU (Your  address) /Ff 4098 /MaxLen 40 /Q 2`},
			fields{{Kind: pdf.FormText, Value: "a\nb", Tooltip: "Your address", Required: true, Multiline: true, MaxLength: 40, Align: text.Right, FontSize: 12}},
		},
		"comb": {
			[]string{"/Ff 16777217 /MaxLen 9 /Q 1 /DA (/Helv 0 Tf)"},
			fields{{Kind: pdf.FormText, ReadOnly: true, Comb: true, MaxLength: 9, Align: text.Center}},
		},
		"list": {
			[]string{"/FT /Ch /V (de) /Opt [( ) [(de) (Germany)] (France) (France)]"},
			fields{{Kind: pdf.FormChoice, Value: "Germany", Options: []string{"Germany", "France"}, Align: text.Start, FontSize: 12}},
		},
		"checkboxes that exclude each other": {
			[]string{button("A", "Off"), button("B", "B")},
			fields{{Kind: pdf.FormRadio, Option: "A"}, {Kind: pdf.FormRadio, Option: "B", Value: "B"}},
		},
		"one checkbox twice": {
			[]string{button("On", "Off"), button("On", "Off")},
			fields{{Kind: pdf.FormCheckbox, Option: "On"}, {Kind: pdf.FormCheckbox, Option: "On"}},
		},
		"numbered radio button": {[]string{button("1", "Off") + " /Ff 32768 /Opt [(No) (Yes)]"}, fields{{Kind: pdf.FormRadio, Option: "Yes"}}},
		"signature":             {[]string{"/FT /Sig"}, fields{{Kind: pdf.FormSignature}}},
		"nothing to fill":       {[]string{"/F 2", "/FT /Btn /Ff 65536", "/Ff 8192", "/FT /Sig /Ff 1"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var given []pdftest.Field
			for i, entries := range test.entries {
				given = append(given, pdftest.Field{Name: "field", Rect: row(float64(i)), Entries: entries})
			}
			for i := range test.want {
				test.want[i].Name, test.want[i].Box = "field", pdf.Box{Page: 1, X: 200, Y: float64(122 + 40*i), Width: 200, Height: 20}
			}
			if got := prepare(t, formWith("", given...)).Form.Fields; !reflect.DeepEqual(got, test.want) {
				t.Errorf("got  %+v\nwant %+v", got, test.want)
			}
		})
	}
}

func TestAFormBoxInheritsAndFollowsItsTurnedAndCroppedPage(t *testing.T) {
	upload := pdftest.Document{
		Objects: []string{"<< /T (person) /MaxLen 7 /TU (Inherited) >>"},
		Pages: []pdftest.Page{{Entries: "/Rotate 90 /CropBox [100 100 500 700]", Fields: []pdftest.Field{
			{Name: "city", Rect: [4]float64{130, 800, 110, 600}, Entries: "/Parent " + stored},
			{Name: "outside", Rect: [4]float64{10, 10, 90, 30}},
		}}},
	}.Bytes()
	got := prepare(t, upload).Form.Fields
	want := pdf.Box{Page: 1, X: 500, Y: 10, Width: 100, Height: 20}
	if len(got) != 1 || got[0].Box != want || got[0].Name != "person.city" || got[0].MaxLength != 7 || got[0].Tooltip != "Inherited" {
		t.Errorf("got %+v", got)
	}
}

func TestTheBlankFileKeepsFramesAndLosesValues(t *testing.T) {
	const look = "0 g 0 0 20 20 re f /Tx BMC 100 0 20 20 re f BT /Helv 12 Tf 30 5 Td (Old) Tj ET EMC"
	framed := prepare(t, pdftest.Document{
		Objects: []string{pdftest.Stream("/Subtype /Form /BBox [0 0 200 20] /Resources << /Font << /Helv 3 0 R >> >>", look)},
		Pages:   []pdftest.Page{{Fields: []pdftest.Field{{Name: "a", Value: "Old", Rect: row(0), Entries: "/AP << /N " + stored + " >>"}}}},
	}.Bytes())
	if page := pdftest.Render(t, framed.Blank, 1); grey(page, 210, 132) > 50 || grey(page, 310, 132) < 200 {
		t.Error("want the frame's square, and not the one that belongs to the value")
	}
	for _, prepared := range []*pdf.Prepared{framed, prepare(t, filledForm(""))} {
		if left := strings.TrimSpace(pdftest.ExtractText(t, prepared.Blank)); left != "" {
			t.Errorf("%q is left", left)
		}
	}
	if prepare(t, formWith("", pdftest.Field{Name: "empty", Rect: row(0)})).Blank != nil {
		t.Error("an empty form has a second file")
	}
}
