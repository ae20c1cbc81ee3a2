package pdfium

import (
	"context"
	"image"

	"github.com/klippa-app/go-pdfium/requests"
)

// Part is a square of a displayed page, in points from its top left corner. What lies beyond the page is white.
type Part struct{ X, Y, Side float64 }

// DrawPart is Draw for a part of a page.
func DrawPart(ctx context.Context, file []byte, page int, part Part, sidePixels int) (image.Image, error) {
	r, err := shared.ask(ctx, request{Kind: partRequest, File: file, Page: page, Width: sidePixels, Part: part})
	if err != nil {
		return nil, err
	}
	return r.Pixels.image(), nil
}

func (f file) part(number int, part Part, side int) (pixels, error) {
	picture, err := f.drawPart(number, side, side, &requests.RenderPageCrop{X: part.X, Y: part.Y, Width: part.Side, Height: part.Side})
	if err != nil {
		return pixels{}, err
	}
	return pixelsOf(picture), nil
}
