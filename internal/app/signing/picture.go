package signing

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/raster"
	"github.com/paraph/paraph/internal/problem"
)

const (
	maxImageBytes  = 512 << 10
	maxImagePixels = 4_000_000
	// maxEntryPixels keeps the decoding of one request's pictures within the function's time.
	maxEntryPixels = 100 * maxImagePixels
	// rowCost is the work, in pixels, that even the shortest row of a picture takes.
	rowCost = 16
)

var (
	errImageTooLarge  = problem.Invalid(lang.T("signing.image_too_large"), "image_png")
	errImagesTooLarge = problem.Invalid(lang.T("signing.images_too_large"), "fields")
	errNotPNG         = problem.Invalid(lang.T("signing.not_png"), "image_png")
	errBlank          = problem.Invalid(lang.T("signing.blank"), "image_png")
)

// checkPictureTotal reads only headers, so that it refuses before any time is spent.
func checkPictureTotal(marks []document.Mark) error {
	seen, total := map[string]bool{}, 0
	for _, mark := range marks {
		config, err := png.DecodeConfig(bytes.NewReader(mark.PNG))
		pixels := config.Width * config.Height
		if err != nil || pixels > maxImagePixels || seen[string(mark.PNG)] {
			continue // cleanPicture names what is wrong with a single one
		}
		seen[string(mark.PNG)] = true
		switch config.ColorModel {
		case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
			pixels *= 2
		}
		total += max(pixels, rowCost*config.Height)
	}
	if total > maxEntryPixels {
		return errImagesTooLarge
	}
	return nil
}

func checkPictureHeader(file []byte) error {
	size, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return errNotPNG
	}
	if len(file) > maxImageBytes || size.Width*size.Height > maxImagePixels {
		return errImageTooLarge
	}
	return nil
}

// cleanPicture returns the PNG that is stored for a picture that fills these fields:
// upright, without its paper or metadata, and no finer than the largest of them needs.
func cleanPicture(file []byte, fills []document.Field) ([]byte, error) {
	if err := checkPictureHeader(file); err != nil {
		return nil, err
	}
	picture, err := raster.Open(file)
	if err != nil {
		return nil, errNotPNG
	}
	shrink := math.MaxInt
	for _, field := range fills {
		shrink = min(shrink, picture.Shrink(field.Width, field.Height))
	}
	ink, written, err := picture.Ink(shrink)
	if err != nil {
		return nil, errNotPNG
	}
	if !written {
		return nil, errBlank
	}
	var stored bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&stored, ink); err != nil {
		return nil, fmt.Errorf("encode a mark's picture: %w", err)
	}
	return stored.Bytes(), nil
}
