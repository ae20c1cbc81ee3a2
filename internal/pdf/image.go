package pdf

import (
	"bytes"
	"image"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/raster"
)

// picture is an image XObject.
type picture struct {
	ref      object.Ref
	shrink   int // by how much it is smaller than its PNG
	archival bool
}

// drawPicture shows the picture as large as fits, undistorted, at the left of its box like text.
// Pictures are cleaned on entry, but an earlier release stored them as they came.
func (s *stamper) drawPicture(mark Mark) ([]byte, object.Dict, error) {
	source, err := raster.Open(mark.PNG)
	if err != nil {
		return nil, nil, err
	}
	image, known := s.pictures[string(mark.PNG)]
	if shrink := source.Shrink(mark.Width, mark.Height); !known || shrink < image.shrink {
		ink, _, err := source.Ink(shrink)
		if err != nil {
			return nil, nil, err
		}
		archival := isPDFA(s.file)
		image = picture{addPicture(s.file, ink, archival), shrink, archival}
		s.pictures[string(mark.PNG)] = image
	}
	size := source.Size()
	factor := min(mark.Width/float64(size.X), mark.Height/float64(size.Y))
	width, height := float64(size.X)*factor, float64(size.Y)*factor
	operators := scale(width, height).then(shift(0, (mark.Height-height)/2)).concat() + " /Picture Do"
	resources := object.Dict{"XObject": object.Dict{"Picture": image.ref}}
	if !image.archival {
		// Like real ink, it only darkens, so print shows through a stroke.
		operators = "/Ink gs " + operators
		resources["ExtGState"] = object.Dict{"Ink": object.Dict{"BM": object.Name("Multiply")}}
	}
	return []byte(operators), resources, nil
}

// isPDFA reports whether the file's metadata claims conformance with a part of PDF/A.
func isPDFA(f *object.File) bool {
	stream, ok := f.Stream(f.Catalog()["Metadata"])
	if !ok {
		return false
	}
	metadata, err := f.Decode(stream)
	return err == nil && bytes.Contains(metadata, []byte("aiim.org/pdfa/ns/id"))
}

// addPicture embeds ink. For PDF/A, whose first part forbids transparency, it blends soft edges with white
// and cuts the rest out with a stencil.
func addPicture(f *object.File, pixels *image.NRGBA, archival bool) object.Ref {
	dict := imageDict(pixels.Rect.Size(), 8)
	dict["ColorSpace"] = f.Parse(raster.SRGB)
	switch {
	case pixels.Opaque():
	case archival:
		dict["Mask"] = f.Add(stencil(pixels))
	default:
		dict["SMask"] = f.Add(softMask(pixels))
	}
	if rgb, ok := raster.OneColour(pixels); ok && !archival { // which spares compressing most of the bytes
		dict["ColorSpace"] = object.Array{object.Name("Indexed"), dict["ColorSpace"], object.Int(0), object.Bytes(rgb)}
		dict["BitsPerComponent"] = object.Int(1)
		return f.Add(object.Compress(dict, make([]byte, (pixels.Rect.Dx()+7)/8*pixels.Rect.Dy())))
	}
	return f.Add(object.Compress(dict, raster.Colours(pixels, archival)))
}

func imageDict(size image.Point, bits int) object.Dict {
	return object.Dict{
		"Type": object.Name("XObject"), "Subtype": object.Name("Image"),
		"Width": object.Int(size.X), "Height": object.Int(size.Y), "BitsPerComponent": object.Int(bits),
	}
}

func softMask(pixels *image.NRGBA) object.Stream {
	alpha := make([]byte, len(pixels.Pix)/4)
	for i := range alpha {
		alpha[i] = pixels.Pix[4*i+3]
	}
	dict := imageDict(pixels.Rect.Size(), 8)
	dict["ColorSpace"] = object.Name("DeviceGray")
	return object.Compress(dict, alpha)
}

// stencil leaves out what is much paler than the strongest ink, since all that it keeps covers the page.
func stencil(pixels *image.NRGBA) object.Stream {
	var strongest byte
	for i := 3; i < len(pixels.Pix); i += 4 {
		strongest = max(strongest, pixels.Pix[i])
	}
	size := pixels.Rect.Size()
	rowBytes := (size.X + 7) / 8
	leftOut := make([]byte, rowBytes*size.Y)
	for y := range size.Y {
		for x := range size.X {
			if pixels.NRGBAAt(x, y).A <= strongest/4 {
				leftOut[y*rowBytes+x/8] |= 0x80 >> (x % 8)
			}
		}
	}
	dict := imageDict(size, 1)
	dict["ImageMask"] = object.Bool(true)
	return object.Compress(dict, leftOut)
}
