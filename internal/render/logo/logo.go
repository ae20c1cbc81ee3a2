// Package logo turns a picture, as people save it, into the small PNG that pages, mail and PDFs show.
package logo

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	_ "image/gif"  // a format that logos come in
	_ "image/jpeg" // likewise
	"image/png"
	"math"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // likewise

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/raster"
	"github.com/paraph/paraph/internal/problem"
)

// Limits on a file. In Base64, MaxBytes fits a request to Lambda.
const (
	MaxMB         = 4
	MaxBytes      = MaxMB << 20
	MaxMegapixels = 25
	maxSide       = 16_000
)

// The most that is kept, in pixels: three times the size at which a logo is shown.
const (
	keptWidth  = 480
	keptHeight = 120
)

// faint is by how much of 255 a pixel may differ from its ground, and not be seen.
const faint = 24

// ErrTooLarge refuses a file of more than MaxBytes.
var ErrTooLarge = refusal(lang.T("brand.logo_too_large").With(MaxMB))

func refusal(why lang.Text) error { return problem.Invalid(why, "logo") }

// Picture is a PNG with its size in pixels. The zero Picture is no logo.
type Picture struct {
	PNG           []byte
	Width, Height int
}

// Within returns the largest size at which the picture fits a box.
func (p Picture) Within(width, height float64) (float64, float64) {
	scale := min(width/float64(p.Width), height/float64(p.Height))
	return scale * float64(p.Width), scale * float64(p.Height)
}

// Prepare returns a picture upright, without its margins, shrunk, and encoded anew, so that nothing but its pixels is left.
func Prepare(file []byte) (Picture, error) {
	pixels, err := decode(file)
	if err != nil {
		return Picture{}, err
	}
	shape, inked := extents(pixels)
	if inked.Empty() && (shape.Empty() || pixels.Opaque()) {
		return Picture{}, refusal(lang.T("brand.logo_blank"))
	}
	if pixels.Opaque() {
		shape = inked
	}
	orientation := raster.OrientationOf(file)
	small := shrink(pixels.SubImage(shape), orientation.Size(image.Pt(keptWidth, keptHeight)))
	if inked.Empty() {
		small = shrink(onDarkGround(small), orientation.Size(image.Pt(keptWidth, keptHeight)))
	}
	small = orientation.Apply(small)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, small); err != nil {
		return Picture{}, fmt.Errorf("encoding a logo: %w", err)
	}
	return Picture{encoded.Bytes(), small.Rect.Dx(), small.Rect.Dy()}, nil
}

// decode goes by the content, and checks the size before it reads a pixel.
func decode(file []byte) (*image.RGBA, error) {
	if len(file) > MaxBytes {
		return nil, ErrTooLarge
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case format == "" && bytes.Contains(file[:min(len(file), 4096)], []byte("<svg")):
		return nil, refusal(lang.T("brand.logo_svg"))
	case format == "":
		return nil, refusal(lang.T("brand.logo_format"))
	case err != nil:
		return nil, refusal(lang.T("brand.logo_damaged"))
	case max(size.Width, size.Height) > maxSide || size.Width*size.Height > MaxMegapixels*1e6:
		return nil, refusal(lang.T("brand.logo_too_many_pixels").With(size.Width, size.Height, MaxMegapixels, maxSide))
	}
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, refusal(lang.T("brand.logo_damaged"))
	}
	pixels := image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
	draw.Draw(pixels, pixels.Rect, decoded, decoded.Bounds().Min, draw.Src)
	return pixels, nil
}

// extents returns the box around all that is not transparent, and the one around all that shows on white.
func extents(pixels *image.RGBA) (shape, inked image.Rectangle) {
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			pixel, place := pixels.RGBAAt(x, y), image.Rect(x, y, x+1, y+1)
			if pixel.A > faint {
				shape = shape.Union(place)
			}
			if pixel.A-min(pixel.R, pixel.G, pixel.B, pixel.A) > faint {
				inked = inked.Union(place)
			}
		}
	}
	return shape, inked
}

// shrink fits a picture into a box, and never enlarges it.
func shrink(picture image.Image, box image.Point) *image.NRGBA {
	width, height := float64(picture.Bounds().Dx()), float64(picture.Bounds().Dy())
	scale := min(1, float64(box.X)/width, float64(box.Y)/height)
	small := image.NewNRGBA(image.Rect(0, 0, max(1, int(math.Round(width*scale))), max(1, int(math.Round(height*scale)))))
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
	return small
}

// onDarkGround is for a white logo, which would not show on pages or on paper.
func onDarkGround(picture *image.NRGBA) image.Image {
	plate := image.NewNRGBA(picture.Rect.Inset(-min(picture.Rect.Dx(), picture.Rect.Dy()) / 5))
	draw.Draw(plate, plate.Rect, image.NewUniform(color.NRGBA{0x1c, 0x22, 0x30, 0xff}), image.Point{}, draw.Src)
	draw.Draw(plate, picture.Rect, picture, image.Point{}, draw.Over)
	return plate
}
