package pdf_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func partsOf(t *testing.T, uploads ...[]byte) []pdf.Part {
	t.Helper()
	var parts []pdf.Part
	for i, upload := range uploads {
		parts = append(parts, pdf.Part{Name: fmt.Sprintf("Anlage ä%d.pdf", i+1), File: prepare(t, upload).File})
	}
	return parts
}

// join checks that the result is sound, and that each of its pages looks and reads as in its own file.
func join(t *testing.T, uploads ...[]byte) []byte {
	t.Helper()
	parts := partsOf(t, uploads...)
	joined, err := pdf.Join(parts)
	must(t, err)
	pdftest.Run(t, "qpdf", "--check", pdftest.Save(t, joined))
	at, words := 0, ""
	for _, part := range parts {
		own := pdftest.ExtractText(t, part.File)
		words += own
		for page := range strings.Count(own, "\f") {
			if at++; !reflect.DeepEqual(pdftest.Render(t, joined, at), pdftest.Render(t, part.File, page+1)) {
				t.Errorf("page %d does not look like page %d of %s", at, page+1, part.Name)
			}
		}
	}
	if got := pdftest.ExtractText(t, joined); got != words {
		t.Errorf("the text is %q, want %q", got, words)
	}
	return joined
}

func open(t *testing.T, file []byte) *object.File {
	t.Helper()
	f, err := object.Open(file)
	must(t, err)
	return f
}

func TestJoinedPagesKeepTheirLook(t *testing.T) {
	layered := func(configuration string) []byte {
		return pdftest.Document{
			Catalog: "/OCProperties << /OCGs [5 0 R] /D << /Order [5 0 R] " + configuration + " >> >>",
			Objects: []string{"<< /Type /OCG /Name (Draft) >>"},
			Pages:   []pdftest.Page{{Entries: "/Resources << /Properties << /L 5 0 R >> >>", Content: "/OC /L BDC 50 50 200 200 re f EMC"}},
		}.Bytes()
	}
	form := func(value string) []byte {
		return pdftest.Document{Pages: []pdftest.Page{{Fields: []pdftest.Field{{Name: "name", Value: value, Rect: [4]float64{72, 600, 272, 620}}}}}}.Bytes()
	}
	turned := pdftest.Numbered(2)
	turned.Tree = "/MediaBox [0 500 400 842] /Rotate 90"
	newest := bytes.Replace(pdftest.Simple(1), []byte("%PDF-1.7"), []byte("%PDF-2.0"), 1)
	joined := join(t, layered("/BaseState /OFF"), layered(""), form("Ada"), form("Grace"), turned.Bytes(), newest,
		qpdf(t, pdftest.Simple(1), "--object-streams=generate"))
	if !bytes.HasPrefix(joined, []byte("%PDF-2.0")) {
		t.Errorf("the file starts with %q", joined[:8])
	}
	sealer, _ := newSealer(t)
	wantOnlyCornerInk(t, joined, seal(t, sealer, joined, pdf.Job{Marks: []pdf.Mark{cornerMark(t, 6)}}), 6)
}

// linked has two pages. Its first has links of each kind to the second, and one to a name that only other files define.
func linked(name, missing string) []byte {
	const second = "12 0 R"
	links := ""
	for i, target := range []string{
		"/Dest [" + second + " /Fit]", "/Dest (end)", "/Dest /old", "/A << /S /GoTo /D (" + name + ") >>", "/Dest [1 /Fit]",
		"/A << /S /Named /N /LastPage >>", "/A << /S /GoTo /D (" + missing + ") >>",
	} {
		links += fmt.Sprintf("<< /Subtype /Link /Rect [10 %d 90 %d] %s >>", 20*i+10, 20*i+25, target)
	}
	d := pdftest.Numbered(2)
	d.Pages[0].Entries = "/Annots [" + links + "]"
	d.Catalog = fmt.Sprintf("/Outlines 5 0 R /Dests << /old [%s /Fit] >> /PageLabels << /Nums [0 << /S /r >>] >> "+
		"/Names << /Dests << /Names [(%s) [%[1]s /Fit] (end) << /D [%[1]s /Fit] >>] >> "+
		"/EmbeddedFiles << /Names [(terms.txt) << /Type /Filespec /F (terms.txt) /EF << /F 8 0 R >> >>] >> >>", second, name)
	d.Objects = []string{
		"<< /First 6 0 R /Last 6 0 R /Count 2 >>",
		"<< /Title (Terms) /Parent 5 0 R /Dest (end) /First 7 0 R /Last 7 0 R /Count 1 >>",
		"<< /Title (Pay) /Parent 6 0 R /A << /S /GoTo /D /old >> >>",
		pdftest.Stream("", name),
	}
	return d.Bytes()
}

func TestJoinedLinksStayWithinTheirFile(t *testing.T) {
	joined := join(t, linked("a", "b"), pdftest.Simple(1), linked("b", "a"))
	for i, first := range []int{1, 4} {
		extras, err := pdf.ReadExtras(joined, first)
		must(t, err)
		if len(extras.Links) != 6 || slices.ContainsFunc(extras.Links, func(l pdf.Link) bool { return l.ToPage != first+1 }) {
			t.Errorf("page %d has the links %+v, want 6 to the next page", first, extras.Links)
		}
		attached, err := pdf.Unpack(joined, i)
		must(t, err)
		if want := "ab"[i : i+1]; string(attached) != want {
			t.Errorf("attachment %d holds %q, want %q", i, attached, want)
		}
	}
	for _, c := range []struct{ key, pattern, want string }{
		// qpdf lists a bookmark's page before its children, and its title after them.
		{"outlines", `"(?:destpageposfrom1|title)": "?([^",\n]+)`, "1|2|2|Pay|Terms|Anlage ä1.pdf|3|Anlage ä2.pdf|4|5|5|Pay|Terms|Anlage ä3.pdf"},
		{"pagelabels", `"(?:index|/S|/St)": "?([^",\n]+)`, "0|/r|1|2|/D|3|3|/r|1"},
	} {
		var got []string
		for _, match := range regexp.MustCompile(c.pattern).FindAllSubmatch(qpdf(t, joined, "--json=2", "--json-key="+c.key), -1) {
			got = append(got, string(match[1]))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("the %s are %q, want %s", c.key, got, c.want)
		}
	}
}

func TestJoinedFilesKeepTheirTagsAndClaimNoStandard(t *testing.T) {
	first := pdftest.Tagged{Standard: pdftest.UA1}.Bytes()
	second := bytes.Replace(pdftest.Tagged{Standard: pdftest.A2a, ParentTree: pdftest.TaggedLeaves}.Bytes(), []byte("/Contract /Document"), []byte("/Contract /Sect    "), 1)
	joined := join(t, first, second)
	tree := string(pdftest.Run(t, "pdfinfo", "-struct-text", pdftest.Save(t, joined)))
	for word, want := range map[string]int{"Part": 2, "Sect": 1, "H1": 2, `"Agreement"`: 2, `"Annex"`: 2} {
		if strings.Count(tree, word) != want {
			t.Errorf("%s is not %d times in\n%s", word, want, tree)
		}
	}
	f := open(t, joined)
	parents := f.Array(f.Dict(f.Dict(f.Catalog()["StructTreeRoot"])["ParentTree"])["Nums"])
	for i, page := range f.Array(f.Dict(f.Catalog()["Pages"])["Kids"]) {
		key := slices.Index(parents, f.Dict(page)["StructParents"])
		if key < 0 || f.Dict(f.Array(parents[key+1])[0])["Pg"] != page {
			t.Errorf("the content of page %d leads to the tags of another", i+1)
		}
	}
	if f.Catalog()["Metadata"] != nil || f.Catalog()["OutputIntents"] == nil || !f.Bool(f.Dict(f.Catalog()["MarkInfo"])["Marked"]) {
		t.Errorf("the catalog of two tagged files is %v", f.Catalog())
	}
	if f = open(t, join(t, pdftest.Simple(1), first)); f.Catalog()["OutputIntents"] != nil || f.Bool(f.Dict(f.Catalog()["MarkInfo"])["Marked"]) {
		t.Errorf("the catalog of a plain and a tagged file is %v", f.Catalog())
	}
}

func TestJoinNamesTheFileThatItRefuses(t *testing.T) {
	sealer, _ := newSealer(t)
	for cause, upload := range map[pdf.Cause][]byte{
		pdf.SignedPart:   seal(t, sealer, pdftest.Simple(1), pdf.Job{}),
		pdf.TooManyPages: pdftest.Simple(pdf.MaxPages),
	} {
		_, err := pdf.Join(partsOf(t, pdftest.Simple(1), upload, pdftest.Simple(1)))
		wantCause(t, err, cause)
		if refused, ok := errors.AsType[*pdf.PartError](err); !ok || refused.Index != 1 {
			t.Errorf("got %v, want it to name the second file", err)
		}
	}
}
