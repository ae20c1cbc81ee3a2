package pdf_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

// taggedJob has a mark of each kind for a pdftest.Tagged. The last lies under its comment, and so is a field.
func taggedJob(t *testing.T, fonts *text.Fonts) pdf.Job {
	t.Helper()
	certificate := sheet.New(fonts)
	certificate.About.Language = "en"
	picture := cornerMark(t, 1)
	certificate.Add(certificate.Text("Certificate", sheet.Width, text.Style{Size: 12}).As(sheet.Title))
	certificate.Add(certificate.Picture(picture.PNG, 100, 40).Described("A code"))
	picture.Description, picture.Language = "Unterschrift von Jörg", "de"
	at := func(page int, x, y float64) pdf.Box { return pdf.Box{Page: page, X: x, Y: y, Width: 90, Height: 24} }
	return pdf.Job{Certificate: certificate, Watermark: "TEST", Marks: []pdf.Mark{
		picture,
		{Box: at(1, 108, 125), Text: "2031-05-04", Description: "Date", Placeholder: pdftest.TaggedPlaceholder, Cover: &pdf.Box{X: 108, Y: 131, Width: 48, Height: 13}},
		{Box: at(1, 300, 300), Text: "Ada", Script: true, Description: "Signature of Ada"},
		{Box: at(1, 300, 400), Square: true, Ticked: true, Description: "Box checked by Ada"},
		{Box: at(2, 305, 480), Text: "Read", Description: "Entry by Ada"},
	}}
}

func TestTaggedFilesKeepTheirStandard(t *testing.T) {
	a := newAuthorities(t, pdf.LevelLTA)
	files, profiles := map[string][]byte{}, map[string]string{}
	for name, c := range map[string]struct {
		pdftest.Tagged
		profile string
	}{
		"UA-1":             {pdftest.Tagged{Standard: pdftest.UA1}, "PDF/UA-1"},
		"UA-2":             {pdftest.Tagged{Standard: pdftest.UA2}, "PDF/UA-2"},
		"A-1a":             {pdftest.Tagged{Standard: pdftest.A1a}, "PDF/A-1a"},
		"A-2a":             {pdftest.Tagged{Standard: pdftest.A2a}, "PDF/A-2a"},
		"leaves and H":     {pdftest.Tagged{Standard: pdftest.UA1, ParentTree: pdftest.TaggedLeaves, Heading: "H"}, "PDF/UA-1"},
		"origin within it": {pdftest.Tagged{Standard: pdftest.UA1, Tree: "/MediaBox [-20 -20 595 842]"}, "PDF/UA-1"},
	} {
		sealed := seal(t, a.Sealer, c.Bytes(), taggedJob(t, a.Fonts))
		a.wantAccepted(t, sealed)
		files[name+" uploaded"], files[name+" sealed"] = c.Bytes(), sealed
		profiles[name+" uploaded"], profiles[name+" sealed"] = c.profile, c.profile
	}
	verdicts := pdftest.VeraPDF(t, files)
	for name, profile := range profiles {
		if verdict := verdicts[name]; !verdict.Compliant || !strings.HasPrefix(strings.ToUpper(verdict.ProfileName), strings.ToUpper(profile)) {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

// spoken returns the alternative texts of a file, with their languages, in reading order.
func spoken(t *testing.T, file []byte) (texts []string) {
	t.Helper()
	f, err := object.Open(file)
	must(t, err)
	var walk func(element object.Dict)
	walk = func(element object.Dict) {
		if element["Alt"] != nil {
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Name(element["S"]), f.Text(element["Alt"]), f.Text(element["Lang"]))))
		}
		for _, kid := range f.List(element["K"]) {
			walk(f.Dict(kid))
		}
	}
	walk(f.Dict(f.Catalog()["StructTreeRoot"]))
	return texts
}

func TestMarksAreReadAfterTheirPage(t *testing.T) {
	sealer, _ := newSealer(t)
	sealed := seal(t, sealer, pdftest.Tagged{Standard: pdftest.UA1}.Bytes(), taggedJob(t, sealer.Fonts))
	const want = "Form Town: Leeds|Form Agreed: ✓|Figure Unterschrift von Jörg de|P Signature of Ada: Ada|Figure Box checked by Ada|" +
		"Form TEST|Form Entry by Ada: Read|Figure A code"
	if got := strings.Join(spoken(t, sealed), "|"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	rest := string(pdftest.Run(t, "pdfinfo", "-struct-text", pdftest.Save(t, sealed)))
	if strings.Contains(rest, "TEST") || strings.Contains(rest, pdftest.TaggedPlaceholder) {
		t.Errorf("the watermark or the placeholder is read: %s", rest)
	}
	for _, words := range []string{"Agreement", "Dated", "Leeds", "2031-05-04", "Annex", "Certificate"} {
		_, after, found := strings.Cut(rest, `"`+words)
		if !found {
			t.Fatalf("poppler does not read %q in %s", words, rest)
		}
		rest = after
	}
}

func TestASignedFileKeepsItsStructureAndNamesItsMarks(t *testing.T) {
	sealer, ca := newSealer(t)
	upload := pdftest.Earlier{}.Sign(t, ca, prepare(t, pdftest.Tagged{Standard: pdftest.UA1}.Bytes()).File)
	sealed := seal(t, sealer, upload, taggedJob(t, sealer.Fonts))
	if verdict := pdftest.PyHanko(t, sealed, ca.PEM()); !verdict.Accepted || !verdict.Signatures[0].Unharmed {
		t.Errorf("pyHanko: %+v", verdict)
	}
	if !bytes.Contains(sealed, []byte("/TU (Signature of Ada: Ada)")) {
		t.Error("the signature's field has no name for a screen reader")
	}
}

func TestABrokenStructureNeverStopsASeal(t *testing.T) {
	sealer, ca := newSealer(t)
	var many strings.Builder
	for key := range 20_000 {
		fmt.Fprintf(&many, "%d 6 0 R ", key)
	}
	const root = "<< /Type /StructTreeRoot /K 6 0 R /ParentTree 7 0 R /RoleMap << /A /B /B /A >> >>"
	for name, objects := range map[string][]string{
		"no root":            {"(text)"},
		"empty":              {"<< /Type /StructTreeRoot >>"},
		"circles":            {root, "<< /S /A /P 6 0 R /K [6 0 R 5 0 R] >>", "<< /Kids [7 0 R] /Nums [0 [6 0 R]] >>"},
		"other objects":      {"<< /Type /StructTreeRoot /K 2 0 R /ParentTree 1 0 R /Namespaces [7] >>"},
		"unreadable element": {root, "<< /S /Document /K [", "<< /Nums [0 [6 0 R]] >>"},
		"unreadable parents": {root, "<< /S /Document /P 5 0 R >>", "<< /Nums ["},
		"many parents":       {root, "<< /S /Document /P 5 0 R >>", "<< /Nums [" + many.String() + "] >>"},
	} {
		t.Run(name, func(t *testing.T) {
			page := pdftest.Page{Entries: "/StructParents 0", Content: "/P <</MCID 2000000000>> BDC EMC"}
			file := pdftest.Document{Catalog: "/StructTreeRoot 5 0 R", Objects: objects, Pages: []pdftest.Page{page, page}}.Bytes()
			for _, working := range [][]byte{file, prepare(t, file).File} {
				job := taggedJob(t, sealer.Fonts)
				job.Marks, job.Watermark = job.Marks[:1], ""
				sealed, err := sealer.Seal(t.Context(), working, job)
				must(t, err)
				wantOnlyCornerInk(t, working, sealed, 1)
				if verdict, err := pdf.VerifySeal(sealed, ca.Roots()); err != nil || !verdict.Seal().Intact {
					t.Errorf("the seal is not intact: %v", err)
				}
			}
		})
	}
}
