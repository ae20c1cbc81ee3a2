package pdfium

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"strings"
	"unicode/utf16"

	library "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// file is an open PDF, inside the child.
type file struct {
	engine   library.Pdfium
	document references.FPDF_DOCUMENT
	// labelled means that labelLayers found something hidden.
	labelled bool
	// skipWidth is that of the Query being answered.
	skipWidth float64
}

// page names a page. The engine keeps only the last one that it was asked about in memory.
func (f file) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: number - 1}}
}

// textPage is a page's characters, which have indexes from 0 to count.
type textPage struct {
	file
	number int
	handle references.FPDF_TEXTPAGE
	count  int
	text   string
	// read keeps what letters returned.
	read reading
}

func (f file) loadText(number int) (*textPage, error) {
	if f.labelled {
		if err := f.leaveOutHidden(number); err != nil {
			return nil, err
		}
	}
	loaded, err := f.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: f.page(number)})
	if err != nil {
		return nil, err
	}
	counted, err := f.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return nil, err
	}
	p := &textPage{file: f, number: number, handle: loaded.TextPage, count: counted.Count}
	if p.count <= 0 {
		return p, nil
	}
	read, err := f.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.handle, Count: p.count})
	if err != nil {
		return nil, err
	}
	p.text = read.Text
	return p, nil
}

func (p *textPage) close() error {
	_, err := p.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.handle})
	return err
}

// plainLines undoes PDFium's line ends, and its two marks for a hyphen at the end of a line.
var plainLines = strings.NewReplacer("\r\n", "\n", "\x02", "-\n", "\uFFFE", "-\n")

func (f file) text(number int) (string, error) {
	p, err := f.loadText(number)
	if err != nil {
		return "", err
	}
	return plainLines.Replace(p.text), p.close()
}

// textWithout is text without what a search for the pattern finds.
func (f file) textWithout(number int, source string) (string, error) {
	displayed, err := f.rotation(number)
	if err != nil {
		return "", err
	}
	p, err := f.loadText(number)
	if err != nil {
		return "", err
	}
	found, err := p.hiddenLetters(source, displayed)
	if err != nil {
		return "", err
	}
	if len(found) == 0 {
		return plainLines.Replace(p.text), p.close()
	}
	letters, err := p.letters()
	if err != nil {
		return "", err
	}
	for _, l := range found {
		letters[l.index].character = 0
	}
	return plainLines.Replace(letters.text()), p.close()
}

// text joins the halves of characters past U+FFFF, and leaves out letters that are 0.
func (r reading) text() string {
	var units []uint16
	for _, l := range r {
		if utf16.IsSurrogate(l.character) {
			units = append(units, uint16(l.character))
		} else if l.character != 0 {
			units = utf16.AppendRune(units, l.character)
		}
	}
	return string(utf16.Decode(units))
}

func (f file) pageCount() (int, error) {
	pages, err := f.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.document})
	if err != nil {
		return 0, err
	}
	return pages.PageCount, nil
}

func (f file) render(number, width int) ([]byte, error) {
	picture, err := f.draw(number, width, MaxPixels)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}

// draw returns a page as displayed, as large as fits into a width and a height.
func (f file) draw(number, width, height int) (*image.RGBA, error) {
	return f.drawPart(number, width, height, nil)
}

// drawPart is draw for a part of the page, or for all of it if that is nil.
func (f file) drawPart(number, width, height int, part *requests.RenderPageCrop) (*image.RGBA, error) {
	rendered, err := f.engine.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: f.page(number), Width: width, Height: height, Crop: part, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
		RenderForm: true, // signed files keep their fields, and take marks as widgets
	})
	if err != nil {
		return nil, err
	}
	defer rendered.Cleanup()
	drawn := rendered.Result.RenderedImage.(*image.RGBA) // the format that is not asked to be grey
	if rendered.Result.HasTransparency {
		return onPaper(drawn), nil
	}
	return &image.RGBA{Pix: bytes.Clone(drawn.Pix), Stride: drawn.Stride, Rect: drawn.Rect}, nil
}

// onPaper puts white behind a page. PDFium's colours are not multiplied by their alpha, whatever the type says.
func onPaper(drawn *image.RGBA) *image.RGBA {
	picture := &image.NRGBA{Pix: drawn.Pix, Stride: drawn.Stride, Rect: drawn.Rect}
	paper := image.NewRGBA(picture.Bounds())
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, picture, paper.Rect.Min, draw.Over)
	return paper
}
