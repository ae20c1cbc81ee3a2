package sheet

import (
	"cmp"
	"fmt"

	"github.com/paraph/paraph/internal/pdf/raster"
)

// picture is an image XObject.
type picture struct {
	dictEntries string
	samples     []byte
}

// Picture shows the ink of a PNG on white, as large as fits a box, at the box's left. It is decoration until it is Described.
func (d *Document) Picture(png []byte, width, height float64) Block {
	b, err := d.Ink(png, width, height)
	d.err = cmp.Or(d.err, err)
	return b
}

// Ink is Picture for a caller that can do without a picture which cannot be read.
func (d *Document) Ink(png []byte, width, height float64) (Block, error) {
	source, err := raster.Open(png)
	if err != nil {
		return Block{}, err
	}
	pixels, _, err := source.Ink(source.Shrink(width, height))
	if err != nil {
		return Block{}, err
	}
	size := pixels.Rect.Size()
	dict := fmt.Sprintf("/Type /XObject /Subtype /Image /Width %d /Height %d /BitsPerComponent 8 /ColorSpace %s", size.X, size.Y, raster.SRGB)
	d.pictures = append(d.pictures, picture{dict, raster.Colours(pixels, true)})
	scale := min(width/float64(size.X), height/float64(size.Y))
	w, h := scale*float64(size.X), scale*float64(size.Y)
	return drawn(fmt.Appendf(nil, "q %.3f 0 0 %.3f 0 %.3f cm /P%d Do Q\n", w, h, -(height+h)/2, len(d.pictures)), w, height, ""), nil
}
