package pdf_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/excerpt"
	"github.com/paraph/paraph/internal/pdf/excerpt/excerpttest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/text"
)

// pictureBytes is the size of each page's own picture in sharingDocument.
const pictureBytes = 256 * 256

// sharingDocument has pages that share one dictionary of resources, in which each has a picture of its own.
// Each page also draws one of contents and has one of annotations, until all are used, and others by chance.
func sharingDocument(seed uint64, pages int) pdftest.Document {
	random := rand.New(rand.NewPCG(seed, 0))
	d := pdftest.Numbered(pages)
	add := func(source string) string {
		d.Objects = append(d.Objects, source)
		return fmt.Sprintf("%d 0 R", pdftest.FirstObject+len(d.Objects)-1)
	}
	picture := func(side int) string {
		pixels := make([]byte, side*side)
		for i := range pixels {
			pixels[i] = byte(random.Uint32())
		}
		return add(pdftest.Stream(fmt.Sprintf("/Subtype /Image /Width %d /Height %[1]d /BitsPerComponent 8 /ColorSpace /DeviceGray", side), string(pixels)))
	}
	form := func(entries, operators string) string {
		return add(pdftest.Stream("/Subtype /Form /BBox [0 0 595 842] "+entries, operators))
	}
	show := func(name string) string { return "q 90 0 0 90 200 300 cm " + name + " Do Q " }
	shared, layer := add(""), add("<< /Type /OCG /Name (Draft) >>")
	xobjects := "/Small " + picture(4) + " /With#20space " + picture(4) + " /Deep " + picture(4) +
		" /Inheriting " + form("", show("/Deep")) + " /Sharing " + form("/Resources "+shared, "/Inheriting Do") +
		" /Lacking " + form("/Resources << >>", show("/Small")) + " /Layered " + form("/OC "+layer, "BT /Helv 30 Tf 50 50 Td (Off) Tj ET")
	contents := []string{
		"/Sharing Do", "/Lacking Do", "/Layered Do /OC /Draft BDC BT /Helv 30 Tf 50 90 Td (Hidden) Tj ET EMC", show("/With#20space") + show("/Sm#61ll"),
		"/Pattern cs /Tiles scn 50 400 200 200 re f", "/Masked gs 50 200 400 400 re f", "/Ramp sh", "BT /Drawn 1 Tf 50 50 Td (a) Tj /Greek 20 Tf (a) Tj ET",
	}
	look := form("", show("/Small"))
	annotations := []string{
		"/Subtype /Link /Dest (last)", "/Subtype /Link /A << /S /GoTo /D [@1 /Fit] >>", "/Subtype /Link /A << /S /Named /N /NextPage >>",
		"/Subtype /Link /A << /S /URI /URI (terms) >>", "/Subtype /Text /Contents (Why?) /T (Legal) /P @1", "/Subtype /Stamp /AP << /N " + look + " >>",
		"/Subtype /FreeText /Contents (Noted) /DA (/Helv 12 Tf 0 g)", "/Subtype /Square /C [1 0 0] /OC " + layer,
	}
	for i := range d.Pages {
		p := &d.Pages[i]
		xobjects += fmt.Sprintf(" /Own%d %s", i, picture(256))
		p.Content = fmt.Sprintf("q 99 0 0 99 400 600 cm /Own%d Do Q q %s Q q %s Q", i, contents[i%len(contents)], contents[random.IntN(len(contents))])
		p.Entries = fmt.Sprintf("/Resources %s /Rotate %d /Annots [<< /Rect [50 500 250 700] %s >> << /Rect [300 100 500 200] %s >>]",
			shared, 90*random.IntN(4), annotations[i%len(annotations)], annotations[random.IntN(len(annotations))])
	}
	d.Objects[0] = fmt.Sprintf(`<< /XObject << %s >> /Properties << /Draft %s >> /Pattern << /Tiles %s >>
		/ExtGState << /Masked << /SMask << /S /Luminosity /G %s >> >> >>
		/Shading << /Ramp << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 90 0] /Function << /FunctionType 2 /Domain [0 1] /N 1 >> >> >>
		/Font << /Helv 3 0 R /Greek << /Type /Font /Subtype /Type1 /BaseFont /Arial /Encoding << /Differences [97 /lambda] >> >>
			/Drawn << /Type /Font /Subtype /Type3 /FontBBox [0 0 600 600] /FontMatrix [1 0 0 1 0 0] /FirstChar 97 /LastChar 97 /Widths [9]
				/Encoding << /Differences [97 /a] >> /CharProcs << /a %s >> >> >> >>`,
		xobjects, layer,
		add(pdftest.Stream("/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 300 400] /XStep 50 /YStep 50 /Resources "+shared, show("/Small"))),
		form("/Group << /S /Transparency /CS /DeviceGray >> /Resources "+shared, show("/Deep")), add(pdftest.Stream("", "9 0 d0 "+show("/Deep"))))
	// Each page's dictionary follows its content, after all other objects.
	pageRef := func(page int) string { return fmt.Sprintf("%d 0 R", pdftest.FirstObject+len(d.Objects)+2*page-1) }
	for i := range d.Pages {
		d.Pages[i].Entries = strings.ReplaceAll(d.Pages[i].Entries, "@1", pageRef(1))
	}
	d.Catalog = fmt.Sprintf("/OCProperties << /OCGs [%s] /D << /OFF [%[1]s] >> >> /URI << /Base (https://example.com/) >> /Names << /Dests << /Names [(last) [%s /Fit]] >> >>",
		layer, pageRef(pages))
	return d
}

func TestAnExcerptShowsItsPageAsTheWholeFileDoesAndHoldsNoOther(t *testing.T) {
	t.Parallel()
	const pages = 8
	fonts, err := text.Load()
	must(t, err)
	withFields := sharingDocument(3, pages)
	withFields.Form = "/NeedAppearances true"
	for range 2 { // the two fields are one
		withFields.Pages = append(withFields.Pages, pdftest.Page{Fields: []pdftest.Field{{Name: "name", Value: "Jo", Rect: [4]float64{50, 50, 250, 90}}}})
	}
	for name, upload := range map[string][]byte{
		"plain":                sharingDocument(1, pages).Bytes(),
		"packed":               qpdf(t, sharingDocument(2, pages).Bytes(), "--object-streams=generate"),
		"signed and encrypted": pdftest.Earlier{}.Sign(t, pdftest.NewCA(t), encrypt(t, withFields.Bytes(), "", "owner", "256")),
	} {
		t.Run(name, func(t *testing.T) {
			prepared := prepare(t, upload)
			index, err := pdf.IndexPages(prepared.File)
			must(t, err)
			if again, _ := pdf.IndexPages(prepared.File); again.SHA256 != index.SHA256 {
				t.Error("a repeated inspection would store another index")
			}
			for page := 1; page <= len(prepared.Pages); page++ {
				part, err := index.Excerpt(prepared.File, page)
				must(t, err)
				if len(part) > 3*pictureBytes/2 {
					t.Errorf("the excerpt of page %d has %d bytes", page, len(part))
				}
				var marks []pdf.Mark
				if page%2 == 1 {
					heading := pdf.Box{Page: page, X: 70, Y: 60, Width: 120, Height: 16}
					marks = []pdf.Mark{cornerMark(t, page), {Box: heading, Cover: &heading, Placeholder: "Agreement", Text: "Signed"}}
				}
				excerpttest.WantAlike(t, fonts, prepared.File, part, page, marks...)
			}
		})
	}
}

func TestAPageThatNamesItsResourcesOddlyKeepsThemAll(t *testing.T) {
	t.Parallel()
	fonts, err := text.Load()
	must(t, err)
	d := sharingDocument(1, 3)
	d.Pages[0].Content = "99 0 0 99 400 600 cm (Own2) Do"
	d.Pages[1].Content = "99 0 0 99 400 600 cm /Own2\xFFDo"
	file := d.Bytes()
	for page := 1; page <= 2; page++ {
		part, err := pdf.Excerpt(file, page)
		must(t, err)
		excerpttest.WantAlike(t, fonts, file, part, page)
	}
}

func TestThereIsNoExcerptOfWhatIsNotUnderstood(t *testing.T) {
	d := pdftest.Numbered(2)
	d.Pages[0].Entries = "/Annots [<< /Subtype /Custom /Rect [0 0 9 9] /Uses 2 0 R >>]"
	index, err := pdf.IndexPages(d.Bytes())
	must(t, err)
	if _, err := index.Excerpt(d.Bytes(), 1); !errors.Is(err, excerpt.ErrNone) {
		t.Errorf("a page that refers to the page tree: %v", err)
	}
	_, err = index.Excerpt(d.Bytes(), 2)
	must(t, err)
	if _, err := pdf.IndexPages(bytes.Replace(pdftest.Simple(2), []byte("/Count 2"), []byte("/Count 1"), 1)); err == nil {
		t.Error("a file with a wrong count of pages got an index")
	}
}

func TestNoChangedByteGetsIntoAnExcerpt(t *testing.T) {
	file := sharingDocument(1, 2).Bytes()
	index, err := pdf.IndexPages(file)
	must(t, err)
	want, err := index.Excerpt(file, 2)
	must(t, err)
	for name, data := range map[string][]byte{"index": index.Data, "file": file} {
		refused := 0
		for at := 0; at < len(data); at += 1 + len(data)/500 {
			data[at]++
			got, err := index.Excerpt(file, 2)
			if data[at]--; errors.Is(err, excerpt.ErrMismatch) || errors.Is(err, excerpt.ErrNone) {
				refused++
			} else if !bytes.Equal(got, want) {
				t.Fatalf("byte %d of the %s changed the excerpt: %v", at, name, err)
			}
		}
		if refused == 0 {
			t.Errorf("no change to the %s was noticed", name)
		}
	}
	if _, err := index.Excerpt(file[:len(file)/2], 2); !errors.Is(err, excerpt.ErrMismatch) {
		t.Errorf("a file that is cut short: %v", err)
	}
}

func TestAnExcerptTakesFewReadsOfFewBytes(t *testing.T) {
	d := sharingDocument(1, 100)
	d.Size = 10 << 20
	file := prepare(t, d.Bytes()).File
	index, err := pdf.IndexPages(file)
	must(t, err)
	sources := map[excerpt.Source][]byte{excerpt.InIndex: index.Data, excerpt.InPDF: file}
	var reads, size atomic.Int64
	_, err = excerpt.Read(func(r excerpt.Range) ([]byte, error) {
		reads.Add(1)
		size.Add(int64(r.Length))
		return sources[r.Source][r.Offset:][:r.Length], nil
	}, index.SHA256, 100, 50)
	must(t, err)
	if reads.Load() > 6 || size.Load() > 3*pictureBytes {
		t.Errorf("it took %d reads of %d bytes", reads.Load(), size.Load())
	}
}
