package raster

import (
	"bytes"
	"encoding/binary"
	"image"
)

// Orientation says how stored pixels are put upright: rows and columns are swapped first, and then mirrored.
type Orientation struct{ swap, mirrorX, mirrorY bool }

// orientations has the values of the EXIF tag. Any other leaves a picture as it is.
var orientations = map[uint16]Orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {swap: true},
	6: {swap: true, mirrorX: true},
	7: {swap: true, mirrorX: true, mirrorY: true},
	8: {swap: true, mirrorY: true},
}

const exifPrefix = "Exif\x00\x00"

// OrientationOf reads the EXIF data of a PNG or a JPEG.
func OrientationOf(file []byte) Orientation {
	switch {
	case bytes.HasPrefix(file, []byte("\x89PNG\r\n\x1a\n")):
		return pngOrientation(file)
	case bytes.HasPrefix(file, []byte("\xff\xd8")):
		return jpegOrientation(file)
	}
	return Orientation{}
}

// jpegOrientation looks through the segments before the pixels.
func jpegOrientation(file []byte) Orientation {
	const marker, head, app1, startOfScan = 2, 4, 0xe1, 0xda
	for rest := file[marker:]; len(rest) >= head && rest[0] == 0xff && rest[1] != startOfScan; {
		end := marker + int(binary.BigEndian.Uint16(rest[marker:]))
		if end < head || end > len(rest) {
			break
		}
		if exif, found := bytes.CutPrefix(rest[head:end], []byte(exifPrefix)); found && rest[1] == app1 {
			return exifOrientation(exif)
		}
		rest = rest[end:]
	}
	return Orientation{}
}

// pngOrientation looks for the eXIf chunk of a PNG.
func pngOrientation(file []byte) Orientation {
	const signature, frame = 8, 12
	for rest := file[signature:]; len(rest) >= frame; {
		length := int(binary.BigEndian.Uint32(rest))
		if length > len(rest)-frame {
			break
		}
		if string(rest[4:8]) == "eXIf" {
			// Some programs leave in the prefix that the data has in a JPEG.
			return exifOrientation(bytes.TrimPrefix(rest[8:8+length], []byte(exifPrefix)))
		}
		rest = rest[frame+length:]
	}
	return Orientation{}
}

func exifOrientation(exif []byte) Orientation {
	const header, entrySize, tag, typeLong = 8, 12, 0x0112, 4
	if len(exif) < header {
		return Orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	first := int(order.Uint32(exif[4:])) + 2
	if first > len(exif) {
		return Orientation{}
	}
	entries := exif[first:]
	for range min(int(order.Uint16(exif[first-2:])), len(entries)/entrySize) {
		switch {
		case order.Uint16(entries) != tag:
			entries = entries[entrySize:]
		case order.Uint16(entries[2:]) == typeLong:
			return orientations[uint16(order.Uint32(entries[8:]))]
		default:
			return orientations[order.Uint16(entries[8:])]
		}
	}
	return Orientation{}
}

// Size returns the size of a picture once it is upright.
func (o Orientation) Size(stored image.Point) image.Point {
	if o.swap {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// Apply puts a picture upright.
func (o Orientation) Apply(stored *image.NRGBA) *image.NRGBA {
	if o == (Orientation{}) {
		return stored
	}
	size := o.Size(stored.Rect.Size())
	upright := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range stored.Rect.Dy() {
		for x := range stored.Rect.Dx() {
			to := o.Size(image.Pt(x, y))
			if o.mirrorX {
				to.X = size.X - 1 - to.X
			}
			if o.mirrorY {
				to.Y = size.Y - 1 - to.Y
			}
			upright.SetNRGBA(to.X, to.Y, stored.NRGBAAt(x, y))
		}
	}
	return upright
}
