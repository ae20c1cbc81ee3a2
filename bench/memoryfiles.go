package main

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const (
	largestFile = 50 * mebibyte
	// nearlyLargest leaves room for what encrypting, joining or converting adds.
	nearlyLargest  = largestFile - mebibyte
	mostPages      = 2000
	a4Across, a4Up = 2480, 3508 // at 300 dpi
)

// grainyPage is a colour JPEG of an A4 page at 300 dpi, of just under a tenth of the largest file.
func (s *realStack) grainyPage() []byte {
	picture := image.NewYCbCr(image.Rect(0, 0, a4Across, a4Up), image.YCbCrSubsampleRatio420)
	random := rand.NewChaCha8([32]byte{})
	for _, plane := range [][]byte{picture.Y, picture.Cb, picture.Cr} {
		_, _ = random.Read(plane) // it never fails
	}
	var encoded bytes.Buffer
	s.check(jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 40}))
	return encoded.Bytes()
}

// another returns the same JPEG with other bytes, so that no program can keep one for both.
func another(picture []byte, i int) []byte {
	return slices.Concat(picture[:2], []byte{0xff, 0xfe, 0, 3, byte(i)}, picture[2:])
}

func (s *realStack) largestScan() []byte {
	d, picture := pdftest.Document{Size: largestFile}, s.grainyPage()
	for i := range nearlyLargest / len(picture) {
		d.Objects = append(d.Objects, imageObject(a4Across, a4Up, "DCTDecode", another(picture, i)))
		d.Pages = append(d.Pages, pdftest.Page{
			Entries: fmt.Sprintf("/Resources << /XObject << /Scan %d 0 R >> >>", pdftest.FirstObject+i), Content: "595 0 0 842 0 0 cm /Scan Do",
		})
	}
	return d.Bytes()
}

func imageObject(width, height int, filter string, data []byte) string {
	const entries = "/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /%s"
	return pdftest.Stream(fmt.Sprintf(entries, width, height, filter), string(data))
}

// heaviestPage is a file of the largest size whose one page has pictures that nearly fill PDFium's memory.
func (s *realStack) heaviestPage() []byte {
	const pictures, side = 18, 4000
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, err := packer.Write(make([]byte, 3*side*side))
	s.check(err)
	s.check(packer.Close())
	d := pdftest.Document{Size: largestFile}
	var names, content string
	for i := range pictures {
		d.Objects = append(d.Objects, imageObject(side, side, "FlateDecode", packed.Bytes()))
		names += fmt.Sprintf("/P%d %d 0 R ", i, pdftest.FirstObject+i)
		// Only a corner of each is on the page, which saves time and no memory.
		content += fmt.Sprintf("q 4000 0 0 4000 %d 800 cm /P%d Do Q\n", 560+i, i)
	}
	d.Pages = []pdftest.Page{{Entries: "/Resources << /XObject << " + names + ">> >>", Content: content}}
	return d.Bytes()
}

// encrypted has qpdf restrict a file, which then opens without a password.
func (s *realStack) encrypted(file []byte) []byte {
	folder, err := os.MkdirTemp("", "paraph-bench-")
	if !s.check(err) {
		return nil
	}
	defer func() { s.check(os.RemoveAll(folder)) }()
	plain := filepath.Join(folder, "plain.pdf")
	s.check(os.WriteFile(plain, file, 0o600))
	file, err = exec.CommandContext(s.ctx, "qpdf", "--stream-data=preserve", "--encrypt", "", "owner", "256", "--print=none", "--", plain, "-").Output()
	s.check(err)
	return file
}

// withLostCrossReferences is a file whose end points to the wrong place, so that all of it must be searched for objects.
func withLostCrossReferences(file []byte) []byte {
	return slices.Concat(file[:bytes.LastIndex(file, []byte("startxref"))], []byte("startxref\n1\n%%EOF\n"))
}

// largestDOCX has some 300 pages of text, and is filled up with photographs.
func (s *realStack) largestDOCX() []byte {
	d := docxtest.Document{Body: strings.Repeat(docxtest.Paragraph(clause), 300*linesPerPage), Parts: map[string][]byte{}}
	picture := s.grainyPage()
	for i := range nearlyLargest / len(picture) {
		id := fmt.Sprint("photo", i)
		d.Parts["word/media/"+id+".jpeg"] = another(picture, i)
		d.Relationships += docxtest.Internal(id, "image", "media/"+id+".jpeg")
		d.Body += docxtest.Picture(`r:embed="`+id+`"`, "")
	}
	return d.Bytes()
}

// stroke is a PNG of a slanted line, a different one for each number.
func (s *realStack) stroke(picture draw.Image, number int) []byte {
	size := picture.Bounds().Size()
	for x := range size.X {
		for y := range 20 {
			picture.Set(x, x*(size.Y-100)/size.X+y+number%80, color.NRGBA{R: uint8(number), G: 30, B: 90, A: 255})
		}
	}
	var encoded bytes.Buffer
	s.check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture))
	return encoded.Bytes()
}

// largestSignatures gives a new picture of 4 megapixels each time.
func (s *realStack) largestSignatures() func() []byte {
	made := 0
	return func() []byte {
		made++
		return s.stroke(image.NewNRGBA(image.Rect(0, 0, 4000, 1000)), made)
	}
}

// largestLogo has 25 megapixels of 16 bits a colour.
func (s *realStack) largestLogo() []byte {
	return s.stroke(image.NewNRGBA64(image.Rect(0, 0, 5000, 5000)), 0)
}

func (s *realStack) workbook(rows [][]string) []byte {
	book := excelize.NewFile()
	for i, row := range rows {
		s.check(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	var file bytes.Buffer
	s.check(book.Write(&file))
	return file.Bytes()
}
