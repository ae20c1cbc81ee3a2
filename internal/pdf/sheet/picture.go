package sheet

import (
	"cmp"
	"fmt"
	"image"
	"image/color"

	"github.com/paraph/paraph/internal/pdf/raster"
)

// picture is an image XObject.
type picture struct {
	dictEntries string
	packed      []byte
	size        image.Point
}

// newPicture blends ink with white, since PDF/A-1 forbids transparency. Pure white is masked out,
// because a viewer may show a calibrated white as a faint tint.
func newPicture(pixels *image.NRGBA) picture {
	size := pixels.Rect.Size()
	dict := fmt.Sprintf("/Type /XObject /Subtype /Image /Width %d /Height %d /BitsPerComponent 8 /ColorSpace ", size.X, size.Y)
	rgb, ok := raster.OneColour(pixels)
	if !ok {
		return picture{dict + raster.SRGB + " /Mask [255 255 255 255 255 255]" + deflated, deflate(raster.Colours(pixels, true)), size}
	}
	// A pen's ink takes one byte a pixel, which is its strength.
	shades := image.NewNRGBA(image.Rect(0, 0, 256, 1))
	for strength := range 256 {
		shades.SetNRGBA(strength, 0, color.NRGBA{rgb[0], rgb[1], rgb[2], byte(strength)})
	}
	samples := make([]byte, size.X*size.Y)
	for i := range samples {
		samples[i] = pixels.Pix[4*i+3]
	}
	return picture{dict + fmt.Sprintf("[/Indexed %s 255 <%X>] /Mask [0 0]", raster.SRGB, raster.Colours(shades, true)) + deflated, deflate(samples), size}
}

// Picture shows the ink of a PNG on white, as large as fits a box, at the box's left. It is decoration until it is Described.
func (d *Document) Picture(file []byte, width, height float64) Block {
	b, err := d.Ink(file, width, height)
	d.err = cmp.Or(d.err, err)
	return b
}

// Ink is Picture for a caller that can do without a picture which cannot be read.
func (d *Document) Ink(file []byte, width, height float64) (Block, error) {
	source, err := raster.Open(file)
	if err != nil {
		return Block{}, err
	}
	pixels, _, err := source.Ink(source.Shrink(width, height))
	if err != nil {
		return Block{}, err
	}
	return d.place(newPicture(pixels), width, height), nil
}

func (d *Document) place(p picture, width, height float64) Block {
	size := p.size
	d.pictures = append(d.pictures, p)
	scale := min(width/float64(size.X), height/float64(size.Y))
	w, h := scale*float64(size.X), scale*float64(size.Y)
	return drawn(fmt.Appendf(nil, "q %.3f 0 0 %.3f 0 %.3f cm /P%d Do Q\n", w, h, -(height+h)/2, len(d.pictures)), w, height, "")
}
