package pdf_test

import (
	"bytes"
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/authority"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

var recordedSigners = []record.Signer{
	{Name: "Zoë (李) \\ >> 😀", Email: "zoe@example.com", SignedAt: time.Date(2026, 3, 1, 9, 30, 5, 0, time.UTC)},
	{Email: "second@example.com", SignedAt: time.Date(2026, 3, 2, 23, 59, 59, 0, time.UTC)},
}

// certifiedJob has a certificate of two pages.
func certifiedJob(t *testing.T, sealer *pdf.Sealer) pdf.Job {
	t.Helper()
	d := sheet.New(sealer.Fonts)
	for _, title := range []string{"Certificate begins", "Certificate ends"} {
		d.Add(sheet.Stack(
			d.Text(title, sheet.Width, text.Style{Size: 20}).As(sheet.Title),
			d.Picture(cornerMark(t, 1).PNG, 100, 40).Described("A mark"), sheet.Gap(500)))
	}
	return pdf.Job{Time: time.Now(), Signers: recordedSigners, TrailHash: "5e1f", Certificate: d}
}

func wantRecord(t *testing.T, sealed []byte, ca *pdftest.CA, certificate record.Pages) *pdf.Verdict {
	t.Helper()
	verdict, err := pdf.Verify(sealed, ca.Roots())
	must(t, err)
	want := &record.Record{Kind: record.Document, Signers: recordedSigners, TrailHash: "5e1f", Certificate: certificate}
	if !verdict.OK() || !reflect.DeepEqual(verdict.Record, want) {
		t.Fatalf("the record is %+v, in %+v", verdict.Record, verdict)
	}
	return verdict
}

func TestTheCertificateFollowsTheLastPageOfAnyTree(t *testing.T) {
	sealer, ca := newSealer(t)
	job := certifiedJob(t, sealer)
	alone, err := job.Certificate.File(nil)
	must(t, err)
	want := pdftest.Render(t, alone, 2)

	inheriting := pdftest.Numbered(2)
	inheriting.Tree = "/Rotate 90 /MediaBox [50 50 700 900] /CropBox [60 60 400 850] /UserUnit 2"
	nested := pdftest.Document{Objects: []string{
		"<< /Type /Pages /Parent 2 0 R /Kids [6 0 R 7 0 R] /Count 9 /Rotate 180 >>",
		"<< /Type /Page /Parent 5 0 R >>", "<< /Type /Page /Parent 5 0 R >>",
	}, Tree: "/Room 0"}.Bytes()
	nested = bytes.Replace(bytes.Replace(nested, []byte("/Kids []"), []byte("/Kids [5 0 R]"), 1), []byte("/Room 0"), []byte("  "), 1)
	for name, working := range map[string][]byte{
		"prepared":       prepare(t, inheriting.Bytes()).File,
		"inheriting":     inheriting.Bytes(),
		"nested":         nested,
		"wrong count":    bytes.Replace(pdftest.Simple(2), []byte("/Count 2"), []byte("/Count 7"), 1),
		"object streams": qpdf(t, pdftest.Simple(2), "--object-streams=generate"),
	} {
		t.Run(name, func(t *testing.T) {
			sealed, err := sealer.Seal(t.Context(), working, job)
			must(t, err)
			wantRecord(t, sealed, ca, record.Pages{First: 3, Last: 4})
			if updates := bytes.Count(sealed[len(working):], []byte("%%EOF")); updates != 1 || !bytes.HasPrefix(sealed, working) {
				t.Errorf("the seal took %d updates", updates)
			}
			pdftest.Run(t, "qpdf", "--check", pdftest.Save(t, sealed))
			if verdict := pdftest.PyHanko(t, sealed, ca.PEM()); !verdict.Accepted {
				t.Errorf("pyHanko: %+v", verdict)
			}
			if !reflect.DeepEqual(pdftest.Render(t, sealed, 4), want) {
				t.Error("the certificate's last page does not look as it does alone")
			}
			if changed := changes(t, prepare(t, working).File, sealed, 2); !changed.Empty() {
				t.Errorf("the document's last page changed in %v", changed)
			}
		})
	}
}

func TestTheCertificateIsLabelledByItsPlaceAndHasTheWatermark(t *testing.T) {
	sealer, _ := newSealer(t)
	labelled := pdftest.Numbered(2)
	labelled.Catalog = "/PageLabels << /Kids [5 0 R] >>"
	labelled.Objects = []string{"<< /Limits [0 3] /Nums [0 << /S /r >> 1 << /P (Annex) >> 3 << /P (Gone) >>] >>"}
	job := certifiedJob(t, sealer)
	plain := seal(t, sealer, labelled.Bytes(), job)
	labels := string(pdftest.Run(t, "qpdf", "--json", "--json-key=pagelabels", pdftest.Save(t, plain)))
	if !strings.Contains(labels, `"/St": 3`) || !strings.Contains(labels, "Annex") || strings.Contains(labels, "Gone") {
		t.Errorf("the labels are %s", labels)
	}
	job.Watermark = "TEST"
	marked := seal(t, sealer, labelled.Bytes(), job)
	for _, page := range []int{3, 4} {
		if changed := changes(t, plain, marked, page); !image.Pt(297, 421).In(changed) {
			t.Errorf("page %d has its watermark in %v", page, changed)
		}
	}
	job.Marks = []pdf.Mark{cornerMark(t, 3)}
	if _, err := sealer.Seal(t.Context(), pdftest.Simple(2), job); err == nil {
		t.Error("a mark was put on the certificate")
	}
}

func TestASignedFileGetsNoCertificateAndKeepsItsOwn(t *testing.T) {
	sealer, ca := newSealer(t)
	job := certifiedJob(t, sealer)
	job.Marks = []pdf.Mark{cornerMark(t, 1)}
	for name, test := range map[string]struct {
		upload []byte
		pages  int
		own    *record.Record
	}{
		"signed":    {pdftest.Earlier{}.Sign(t, ca, pdftest.Simple(1)), 1, nil},
		"encrypted": {pdftest.Earlier{}.Sign(t, ca, encryptedPage(t)), 1, nil},
		"sealed": {seal(t, sealer, pdftest.Simple(1), job), 3,
			&record.Record{Kind: record.Document, Signers: recordedSigners, TrailHash: "5e1f", Certificate: record.Pages{First: 2, Last: 3}}},
	} {
		t.Run(name, func(t *testing.T) {
			job.Marks[0].Page = test.pages
			sealed := seal(t, sealer, test.upload, job)
			if earlier := wantRecord(t, sealed, ca, record.Pages{}).Signatures[0]; !reflect.DeepEqual(earlier.Record, test.own) {
				t.Errorf("the earlier signature records %+v", earlier.Record)
			}
			if got := len(prepare(t, sealed).Pages); got != test.pages {
				t.Errorf("it has %d pages", got)
			}
			if verdict := pdftest.PyHanko(t, sealed, ca.PEM()); !verdict.Accepted || !verdict.Signatures[0].Unharmed {
				t.Errorf("pyHanko: %+v", verdict)
			}
		})
	}
}

func encryptedPage(t *testing.T) []byte {
	t.Helper()
	return encrypt(t, prepare(t, pdftest.Simple(1)).File, "", "owner", "256")
}

func TestARecordThatWasChangedAfterSealingIsNotReported(t *testing.T) {
	sealer, ca := newSealer(t)
	sealed := seal(t, sealer, pdftest.Simple(1), certifiedJob(t, sealer))
	changed := bytes.Replace(sealed, []byte("D:20260301"), []byte("D:20250301"), 1)
	for i, file := range [][]byte{changed, fmt.Appendf(bytes.Clone(sealed), "more")} {
		verdict, err := pdf.Verify(file, ca.Roots())
		must(t, err)
		if verdict.Intact() || verdict.Record != nil {
			t.Errorf("file %d: %+v", i, verdict)
		}
	}
}

func TestTheLongestDocumentTakesACertificateAndADocumentTimestamp(t *testing.T) {
	ca, key := pdftest.NewCA(t), pdftest.NewKey(t)
	ca.Publish(t)
	sealer, _ := newSealer(t)
	sealer.Key, sealer.Chain, sealer.Level = key, ca.Issue(t, "Example Seal", key), pdf.LevelLTA
	sealer.Authorities = &authority.Client{TimestampURL: ca.NewTSA(t, "Example Time").URL}
	sealed := seal(t, sealer, pdftest.Simple(pdf.MaxPages), certifiedJob(t, sealer))
	if verdict := wantRecord(t, sealed, ca, record.Pages{First: pdf.MaxPages + 1, Last: pdf.MaxPages + 2}); verdict.Level != pdf.LevelLTA {
		t.Errorf("the level is %s", verdict.Level)
	}
}

func TestTheCertificateKeepsPDFAValid(t *testing.T) {
	sealer, _ := newSealer(t)
	job := certifiedJob(t, sealer)
	job.Watermark = "TEST"
	files := map[string][]byte{}
	for _, part := range []int{1, 2} {
		files[fmt.Sprint("part", part)] = seal(t, sealer, pdftest.Archival(t, part), job)
	}
	verdicts := pdftest.VeraPDF(t, files)
	for name := range files {
		if !verdicts[name].Compliant {
			t.Errorf("%s: %+v", name, verdicts[name])
		}
	}
}
