package certificate_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"regexp"
	"testing"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/render/certificate"
)

// withEachKindOfMark has a pen's ink, a picture in two colours, typed names and no mark.
func withEachKindOfMark(t *testing.T) certificate.Facts {
	stamp := image.NewNRGBA(image.Rect(0, 0, 300, 100))
	draw.Draw(stamp, image.Rect(20, 20, 280, 26), image.NewUniform(color.NRGBA{200, 0, 0, 255}), image.Point{}, draw.Src)
	draw.Draw(stamp, image.Rect(20, 70, 280, 76), image.NewUniform(color.NRGBA{0, 0, 200, 255}), image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, stamp); err != nil {
		t.Fatal(err)
	}
	facts := signedBy("Ada Lovelace", "Charles Babbage", "ليلى عبد الله", "山田 \uE000\u200B", "")
	facts.Filled[0].Mark, facts.Filled[1].Mark = document.Mark{PNG: scribble(t)}, document.Mark{PNG: file.Bytes()}
	return facts
}

func TestItIsTaggedAndNeedsNoOutputIntent(t *testing.T) {
	file, _ := asFile(t, withEachKindOfMark(t), loadFonts(t, systemFonts))
	path := pdftest.Save(t, file)
	source := pdftest.Run(t, "qpdf", "--qdf", path, "-")
	if found := regexp.MustCompile(`/Device(RGB|CMYK)|/SMask|/ExtGState|\d \d[\d.]* (rg|RG) `).Find(source); found != nil {
		t.Errorf("it holds %s, which some PDF/A files must not", found)
	}
	if count := bytes.Count(source, []byte("/Alt ")); count != 5 {
		t.Errorf("%d alternative texts, want one for the QR code and each of four marks", count)
	}
	structure := pdftest.Run(t, "pdfinfo", "-struct-text", path)
	order := `(?s)H1[^"]*"Certificate of completion".*H2[^"]*"Signers \(5\)".*H3[^"]*"Ada Lovelace".*Figure.*H3[^"]*"Charles Babbage"`
	if !regexp.MustCompile(order).Match(structure) || bytes.Contains(structure, []byte("Page 1 of")) {
		t.Errorf("a screen reader gets:\n%s", structure)
	}
}
