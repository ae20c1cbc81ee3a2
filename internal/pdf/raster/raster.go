// Package raster turns a mark's PNG into ink, and ink into the samples of a PDF image.
package raster

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
)

const (
	// maxPixels bounds the memory that decoding a mark's picture takes.
	maxPixels = 4 << 20
	// maxInkPixels bounds what a viewer holds for one picture, however large its field.
	maxInkPixels = 500_000
	// maxDensity is in pixels a point. Shrinking by a whole factor ends between half of it and all: 180 to 360 dpi.
	maxDensity = 5
	// sharpSide is the length in pixels that even the smallest field may keep, since the report shows its picture larger.
	sharpSide = 320
)

// Picture is a PNG whose header has been read.
type Picture struct {
	file        []byte
	stored      image.Point
	orientation Orientation
}

// Open reads a PNG's size and orientation. It refuses one that is too large before any pixel is read.
func Open(file []byte) (Picture, error) {
	config, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return Picture{}, err
	}
	if config.Width*config.Height > maxPixels {
		return Picture{}, fmt.Errorf("a picture of %d by %d pixels is too large", config.Width, config.Height)
	}
	return Picture{file, image.Pt(config.Width, config.Height), OrientationOf(file)}, nil
}

// Size is the picture's size in pixels when it stands upright.
func (p Picture) Size() image.Point { return p.orientation.Size(p.stored) }

// Shrink returns the factor by which the picture is finer than a box of this size in points needs.
func (p Picture) Shrink(width, height float64) int {
	size := p.Size()
	x, y := float64(size.X), float64(size.Y)
	forBox := min(max(x/width, y/height)/maxDensity, max(x, y)/sharpSide)
	factor := max(1, int(math.Ceil(forBox)))
	for small := shrunk(size, factor); small.X*small.Y > maxInkPixels; small = shrunk(size, factor) {
		factor++
	}
	return factor
}

func shrunk(size image.Point, factor int) image.Point {
	return size.Add(image.Pt(factor-1, factor-1)).Div(factor)
}

// Ink returns the picture upright, shrunk by a factor, and with its paper transparent.
// If nothing stands out from the paper, written is false, and the ink is a veil in the paper's colour.
func (p Picture) Ink(shrink int) (ink *image.NRGBA, written bool, err error) {
	decoded, err := png.Decode(bytes.NewReader(p.file))
	if err != nil {
		return nil, false, err
	}
	paper := findPaper(decoded)
	if ink, written = lift(decoded, paper, shrink); !written {
		// A dark shape with no writing on it is itself the mark.
		ink, written = lift(decoded, whitePaper(p.stored), shrink)
		written = written && paper.hasDark
	}
	return p.orientation.Apply(ink), written, nil
}

// lift measures how much each pixel darkens its paper, and averages that over squares of shrink pixels.
// It goes row by row, so that no second copy of a large picture is made.
func lift(picture image.Image, paper paper, shrink int) (ink *image.NRGBA, found bool) {
	size := picture.Bounds().Size()
	ink = image.NewNRGBA(image.Rectangle{Max: shrunk(size, shrink)})
	row := rowReader(picture)
	sums := make([][3]int, ink.Rect.Dx())
	var strongest, strongestShrunk int
	for y := range size.Y {
		strongest = max(strongest, paper.addInk(sums, row(y), y, shrink))
		if (y+1)%shrink != 0 && y+1 < size.Y {
			continue
		}
		out := ink.Pix[y/shrink*ink.Stride:]
		for x := range sums {
			sum := &sums[x]
			if sum[0]|sum[1]|sum[2] == 0 {
				continue
			}
			most := max(sum[0], sum[1], sum[2])
			// The most transparent colour that looks the same on white lets most of the page through.
			for c, part := range sum {
				out[4*x+c] = byte(255 - 255*part/most)
			}
			count := (y%shrink + 1) * min(shrink, size.X-x*shrink)
			alpha := (most + count - 1) / count
			out[4*x+3], strongestShrunk = byte(alpha), max(strongestShrunk, alpha)
			*sum = [3]int{}
		}
	}
	// Averaging makes a hairline pale, so it gets its strength back.
	for i := 3; strongestShrunk < strongest && i < len(ink.Pix); i += 4 {
		ink.Pix[i] = byte(int(ink.Pix[i]) * strongest / strongestShrunk)
	}
	return ink, strongest > 0
}

// Colours returns red, green and blue for each pixel. With onWhite they are as they look on white paper.
func Colours(pixels *image.NRGBA, onWhite bool) []byte {
	samples := make([]byte, len(pixels.Pix)/4*3)
	for from, to := pixels.Pix, samples; len(from) >= 4 && len(to) >= 3; from, to = from[4:], to[3:] {
		if !onWhite {
			to[0], to[1], to[2] = from[0], from[1], from[2]
			continue
		}
		for c, sample := range from[:3] {
			to[c] = byte(255 - (255-int(sample))*int(from[3])/255)
		}
	}
	return samples
}

// OneColour returns the colour of ink that has only one, as a pen's has.
func OneColour(pixels *image.NRGBA) (rgb []byte, ok bool) {
	const unseen = 4 * 255 // a difference in colour, times alpha
	strongest := pixels.Pix[:4]
	for p := pixels.Pix; len(p) >= 4; p = p[4:] {
		if p[3] > strongest[3] {
			strongest = p[:4]
		}
	}
	for p := pixels.Pix; len(p) >= 4; p = p[4:] {
		for c := 0; p[3] > 0 && c < 3; c++ {
			if int(max(p[c], strongest[c])-min(p[c], strongest[c]))*int(p[3]) > unseen {
				return nil, false
			}
		}
	}
	return strongest[:3], true
}
