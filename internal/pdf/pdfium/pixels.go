package pdfium

import (
	"context"
	"encoding/binary"
	"image"
)

// maxTint is how far a pixel's colours may differ for it to count as grey.
const maxTint = 17

// pixels is a picture on its way to the parent.
type pixels struct {
	Pix    []byte
	Stride int
	Rect   image.Rectangle
	IsGrey bool
}

// Draw is Render without the encoding. It returns an *image.Gray for a page without colour, and otherwise an opaque *image.RGBA.
func Draw(ctx context.Context, file []byte, page, widthPixels int) (image.Image, error) {
	r, err := askForPicture(ctx, request{Kind: renderRequest, File: file, Page: page, Width: widthPixels, Raw: true})
	if err != nil {
		return nil, err
	}
	return r.Pixels.image(), nil
}

func (p pixels) image() image.Image {
	if p.IsGrey {
		return &image.Gray{Pix: p.Pix, Stride: p.Stride, Rect: p.Rect}
	}
	return &image.RGBA{Pix: p.Pix, Stride: p.Stride, Rect: p.Rect}
}

func (f file) pixels(number, width int) (pixels, error) {
	picture, err := f.draw(number, width, MaxPixels)
	if err != nil {
		return pixels{}, err
	}
	return pixelsOf(picture), nil
}

// pixelsOf sends a page without colour at a quarter of the size.
func pixelsOf(picture *image.RGBA) pixels {
	grey := image.NewGray(picture.Rect)
	for y := range picture.Rect.Dy() {
		from, to := picture.Pix[y*picture.Stride:], grey.Pix[y*grey.Stride:][:grey.Stride]
		for x := range to {
			pixel := binary.LittleEndian.Uint32(from[4*x:])
			r, g, b := uint8(pixel), uint8(pixel>>8), uint8(pixel>>16)
			if (r != g || g != b) && max(r, g, b)-min(r, g, b) > maxTint {
				return pixels{picture.Pix, picture.Stride, picture.Rect, false}
			}
			to[x] = g
		}
	}
	return pixels{grey.Pix, grey.Stride, grey.Rect, true}
}
