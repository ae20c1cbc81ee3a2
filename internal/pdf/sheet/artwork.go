package sheet

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"sync"
)

// keptArtworks bounds the memory of artworks. A logo takes at most 400 KB there, and most take a tenth of that.
const keptArtworks = 32

// artworks holds pictures by their PNG. An account's logo is on each of its papers,
// and converting it takes longer than the rest of a seal.
var artworks struct {
	sync.Mutex
	byFile map[string]picture
}

// Artwork shows a small PNG with all of its colours, as large as fits a box. It is decoration until it is Described.
func (d *Document) Artwork(file []byte, width, height float64) (Block, error) {
	p, err := artwork(file)
	if err != nil {
		return Block{}, err
	}
	return d.place(p, width, height), nil
}

func artwork(file []byte) (picture, error) {
	artworks.Lock()
	defer artworks.Unlock()
	if p, known := artworks.byFile[string(file)]; known {
		return p, nil
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return picture{}, err
	}
	if artworks.byFile == nil || len(artworks.byFile) == keptArtworks {
		artworks.byFile = map[string]picture{}
	}
	p := newPicture(asNRGBA(decoded))
	artworks.byFile[string(file)] = p
	return p, nil
}

func asNRGBA(decoded image.Image) *image.NRGBA {
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return decoded
	case *image.RGBA: // a PNG without transparency, whose pixels are the same either way
		return (*image.NRGBA)(decoded)
	}
	pixels := image.NewNRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels
}
