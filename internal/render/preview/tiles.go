package preview

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// tileSide is in pixels, as is firstSide: a page's longer side at zoom level 0. Each further level doubles that.
	tileSide  = 1024
	firstSide = 1536
	// A page has levels until it has sharpEnough pixels for a point, within these numbers of them.
	// One more would pass 50,000 pixels, beyond which PDFium bends lines.
	fewestLevels, mostLevels = 4, 6
	sharpEnough              = 12
)

// ErrNoPicture is for a page or a tile that the document does not have.
var ErrNoPicture = problem.New(problem.NotFound, "sign.no_picture")

// Grid is the tiles of a page.
type Grid struct {
	size   document.Size
	levels int
}

// GridOf returns the grid of a page of this size.
func GridOf(size document.Size) Grid {
	g := Grid{size, fewestLevels}
	for g.levels < mostLevels && g.scale(g.levels-1) < sharpEnough {
		g.levels++
	}
	return g
}

// scale returns the pixels for a point.
func (g Grid) scale(level int) float64 {
	return float64(int(firstSide)<<level) / max(g.size.Width, g.size.Height)
}

// String describes the grid for a script, in pixels: the width of the page's widest picture, a tile's side, and the page's width at each level.
func (g Grid) String() string {
	widest := float64(slices.Max(Widths))
	described := fmt.Sprintf("%.0f %d", min(widest, maxAspect*widest*g.size.Width/g.size.Height), tileSide)
	for level := range g.levels {
		described += fmt.Sprintf(" %.1f", g.size.Width*g.scale(level))
	}
	return described
}

// part returns what a tile shows, if the grid has it.
func (g Grid) part(level, column, row int) (pdfium.Part, bool) {
	if level < 0 || level >= g.levels || min(column, row) < 0 {
		return pdfium.Part{}, false
	}
	side := tileSide / g.scale(level)
	part := pdfium.Part{X: float64(column) * side, Y: float64(row) * side, Side: side}
	return part, part.X < g.size.Width && part.Y < g.size.Height
}

// Asked returns what a URL's query asks for of a page: the Picture of a width, or the tile at a zoom, column and row.
func (p *Previews) Asked(ctx context.Context, d *document.Document, page int, query url.Values) (data []byte, contentType string, err error) {
	number := func(name string) int {
		if n, err := strconv.Atoi(query.Get(name)); err == nil {
			return n
		}
		return -1
	}
	if width := number("width"); slices.Contains(Widths, width) {
		return p.Picture(ctx, d, page, width)
	}
	if !query.Has("zoom") || !hasPage(d, page) {
		return nil, "", ErrNoPicture
	}
	data, err = p.tile(ctx, d, page, number("zoom"), number("column"), number("row"))
	return data, http.DetectContentType(data), err
}

// tile draws a part of a page's picture, larger. It is not stored: a plan has thousands, and few are looked at twice.
func (p *Previews) tile(ctx context.Context, d *document.Document, page, level, column, row int) ([]byte, error) {
	layout, err := p.files.Layout(ctx, d)
	if err != nil {
		return nil, err
	}
	part, exists := GridOf(layout.Pages[page-1]).part(level, column, row)
	if !exists {
		return nil, ErrNoPicture
	}
	file, err := p.finished(ctx, d, page)
	if err != nil {
		return nil, err
	}
	picture, err := pdfium.DrawPart(ctx, file, page, part, tileSide)
	if err != nil {
		return nil, fmt.Errorf("draw a tile of page %d: %w", page, err)
	}
	return encode(picture)
}
