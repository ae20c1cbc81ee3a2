package sheet

import (
	"fmt"
	"image"
	"image/color"

	"github.com/paraph/paraph/internal/pdf/text"
)

// Rectangle is a filled area, or a rule if it is thin.
func Rectangle(width, height float64, c Color) Block {
	return drawn(fmt.Appendf(nil, "q %s 0 0 %.2f %.2f re f Q\n", text.FillColor(c, colorSpace), width, -height), width, height, "")
}

// Squares draws the dark pixels of a picture as black squares, which stay sharp at any size, on a white ground.
// The border is in pixels, and width includes it.
func Squares(pixels image.Image, border int, width float64) Block {
	bounds := pixels.Bounds()
	all := bounds.Inset(-border)
	side := width / float64(all.Dx())
	ops := fmt.Appendf(nil, "q %.4f 0 0 %.4f 0 0 cm 1 g 0 0 %d %d re f 0 g\n", side, -side, all.Dx(), all.Dy())
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			start := x
			for x < bounds.Max.X && color.GrayModel.Convert(pixels.At(x, y)).(color.Gray).Y < 128 {
				x++
			}
			if x > start {
				ops = fmt.Appendf(ops, "%d %d %d 1 re\n", start-all.Min.X, y-all.Min.Y, x-start)
			}
		}
	}
	return drawn(append(ops, "f Q\n"...), width, side*float64(all.Dy()), "")
}
