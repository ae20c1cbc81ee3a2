package sheet

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/pdf/raster"
	"github.com/paraph/paraph/internal/pdf/text"
)

// colorSpace names the calibrated colours among the resources. PDF/A allows them with any output intent.
const colorSpace = "RGB"

// Role is a standard structure type of tagged PDF.
type Role string

// The roles.
const (
	Paragraph  Role = "P"
	Title      Role = "H1"
	Heading    Role = "H2"
	Subheading Role = "H3"
	Figure     Role = "Figure"
)

// Element is one piece of marked content that a screen reader reads.
type Element struct {
	Role Role
	// Alt is what stands for a Figure.
	Alt string
	// Box is left, bottom, right and top on the page.
	Box [4]float64
}

// Page is a page whose parts are written, and which lacks only its dictionary.
type Page struct {
	Width, Height float64
	// Content and Resources are the numbers of objects.
	Content, Resources int
	// Elements are in reading order, and each one's index is its MCID. All other content is marked as an artifact.
	Elements []Element
}

// Writer adds objects to a PDF.
type Writer interface {
	text.ObjectWriter
	// Stored adds a stream whose data is already as dictEntries says, and leaves the data unchanged.
	Stored(dictEntries string, data []byte) int
}

// WritePages writes the pages' content, font and pictures into a file. It can be called for several files.
// What it writes is allowed in every part of PDF/A.
func (d *Document) WritePages(w Writer) ([]Page, error) {
	pages := make([]Page, len(d.pages))
	for i, body := range d.pages {
		var header, footer Block
		if d.Margins != nil {
			header, footer = d.Margins(i+1, len(pages))
		}
		whole := Overlay(header.Decoration().At(0, headerTop), body.At(0, top), footer.Decoration().At(0, footerTop))
		if d.RightToLeft {
			whole = whole.mirrored()
		}
		ops, elements := whole.content()
		pages[i] = Page{Width: pageWidth, Height: pageHeight, Content: w.Stored(deflated, deflate(ops)), Elements: elements}
	}
	font, err := d.glyphs.Embed(w)
	if err := cmp.Or(d.err, err); err != nil {
		return nil, err
	}
	var pictures strings.Builder
	for i, p := range d.pictures {
		fmt.Fprintf(&pictures, "/P%d %d 0 R\n", i+1, w.Stored(p.dictEntries, p.packed))
	}
	resources := w.Object(fmt.Sprintf("<< /Font %s /ColorSpace << /%s %s >> /XObject << %s>> >>", font, colorSpace, raster.SRGB, &pictures))
	for i := range pages {
		pages[i].Resources = resources
	}
	return pages, nil
}

// content returns the operators of a block that hangs from the top of the page, at its left margin.
func (b Block) content() (ops []byte, elements []Element) {
	const framing = 80 // about how many bytes place and mark a piece
	size := 0
	for _, p := range b.pieces {
		size += len(p.ops) + framing
	}
	ops = make([]byte, 0, size)
	for _, p := range b.pieces {
		x, y := left+p.right, pageHeight-p.down
		if p.role == "" {
			ops = append(ops, "/Artifact BMC\n"...)
		} else {
			ops = fmt.Appendf(ops, "/%s <</MCID %d>> BDC\n", p.role, len(elements))
			elements = append(elements, Element{p.role, p.alt, [4]float64{x, y - p.height*p.scale, x + p.width*p.scale, y}})
		}
		ops = append(placed(ops, p.ops, p.scale, x, y), "EMC\n"...)
	}
	return ops, elements
}

// placed appends operators that are scaled, and then moved to x and y.
func placed(to, ops []byte, scale, x, y float64) []byte {
	to = append(to, "q "...)
	for _, number := range [...]float64{scale, 0, 0, scale, x, y} {
		to = append(text.AppendNumber(to, number), ' ')
	}
	return append(append(append(to, "cm\n"...), ops...), "Q\n"...)
}

func reference(number int) string { return strconv.Itoa(number) + " 0 R" }
