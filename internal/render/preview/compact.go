package preview

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
)

const (
	// maxBytes fits Lambda's 6 MB answer after Base64.
	maxBytes = 4 << 20
	// greys is enough for the edges of letters, and takes four bits a pixel.
	greys = 16
	// smallShare is the bytes a pixel below which a PNG shows text, so that a JPEG is not worth trying.
	smallShare = 0.08
)

// qualities are tried in turn. Only a very tall page that is all noise gets past the first.
var qualities = []int{80, 40, 10}

// encode returns a PNG, which suits text, or else a JPEG if that is smaller, as it is for scans and photographs.
func encode(picture image.Image) ([]byte, error) {
	reduced := picture
	if grey, ok := picture.(*image.Gray); ok {
		reduced = inFewGreys(grey)
	}
	var sharp bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&sharp, reduced); err != nil {
		return nil, err
	}
	if size := picture.Bounds().Size(); sharp.Len() <= min(int(smallShare*float64(size.X*size.Y)), maxBytes) {
		return sharp.Bytes(), nil
	}
	for _, quality := range qualities {
		var soft bytes.Buffer
		if err := jpeg.Encode(&soft, picture, &jpeg.Options{Quality: quality}); err != nil {
			return nil, err
		}
		switch {
		case sharp.Len() <= min(soft.Len(), maxBytes):
			return sharp.Bytes(), nil
		case soft.Len() <= maxBytes:
			return soft.Bytes(), nil
		}
	}
	return nil, errors.New("preview: the picture is too large at any quality")
}

func inFewGreys(grey *image.Gray) *image.Paletted {
	const step = 255 / (greys - 1)
	few := &image.Paletted{Pix: make([]uint8, len(grey.Pix)), Stride: grey.Stride, Rect: grey.Rect, Palette: make(color.Palette, greys)}
	for i := range few.Palette {
		few.Palette[i] = color.Gray{Y: uint8(i * step)}
	}
	var nearest [256]uint8
	for shade := range nearest {
		nearest[shade] = uint8((shade + step/2) / step)
	}
	for i, shade := range grey.Pix {
		few.Pix[i] = nearest[shade]
	}
	return few
}
