package logo_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/logo"
)

var (
	red  = color.NRGBA{200, 0, 0, 255}
	blue = color.NRGBA{0, 0, 200, 255}
)

func paint(on *image.NRGBA, area image.Rectangle, ink color.Color) *image.NRGBA {
	draw.Draw(on, area, image.NewUniform(ink), image.Point{}, draw.Src)
	return on
}

func plain(width, height int, ink color.Color) *image.NRGBA {
	return paint(image.NewNRGBA(image.Rect(0, 0, width, height)), image.Rect(0, 0, width, height), ink)
}

func asPNG(t *testing.T, picture image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func prepared(t *testing.T, file []byte, width, height int) image.Image {
	t.Helper()
	got, err := logo.Prepare(file)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(got.PNG))
	if err != nil || picture.Bounds().Size() != image.Pt(width, height) || got.Width != width || got.Height != height {
		t.Fatalf("got %d × %d, want %d × %d (%v)", got.Width, got.Height, width, height, err)
	}
	if bytes.Contains(got.PNG, []byte("secret")) {
		t.Error("the file's metadata is kept")
	}
	return picture
}

func TestAnyShapeIsShrunkAndNoneEnlarged(t *testing.T) {
	prepared(t, asPNG(t, plain(1200, 600, red)), 240, 120)
	prepared(t, asPNG(t, plain(9600, 8, red)), 480, 1)
	prepared(t, asPNG(t, plain(30, 3600, red)), 1, 120)
	prepared(t, append(asPNG(t, plain(16, 16, red)), "<script>secret"...), 16, 16)
}

func TestMarginsGoAndTransparencyStays(t *testing.T) {
	ring := paint(plain(900, 900, color.Transparent), image.Rect(400, 400, 500, 440), red)
	got := prepared(t, asPNG(t, paint(ring, image.Rect(410, 410, 490, 430), color.Transparent)), 100, 40)
	if _, _, _, alpha := got.At(50, 20).RGBA(); alpha != 0 || got.At(2, 2) != red {
		t.Errorf("the middle is %v and the rim %v", got.At(50, 20), got.At(2, 2))
	}
	var onWhite bytes.Buffer
	if err := gif.Encode(&onWhite, paint(plain(300, 300, color.White), image.Rect(100, 100, 160, 120), color.Black), nil); err != nil {
		t.Fatal(err)
	}
	prepared(t, onWhite.Bytes(), 60, 20)
}

func TestAWhiteLogoGetsADarkGround(t *testing.T) {
	got := prepared(t, asPNG(t, paint(plain(200, 100, color.Transparent), image.Rect(50, 25, 150, 75), color.White)), 120, 70)
	rim, _, _, alpha := got.At(2, 2).RGBA()
	if middle, _, _, _ := got.At(60, 35).RGBA(); rim > 0x4000 || alpha != 0xffff || middle != 0xffff {
		t.Errorf("the middle is %v and the rim %v", got.At(60, 35), got.At(2, 2))
	}
}

func TestAPhotoIsTurnedAsItsEXIFSays(t *testing.T) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, paint(plain(240, 960, red), image.Rect(0, 480, 240, 960), blue), nil); err != nil {
		t.Fatal(err)
	}
	segment := func(marker byte, data string) []byte {
		return append([]byte{0xff, marker, 0, byte(len(data) + 2)}, data...)
	}
	turnRight := "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00secret"
	got := prepared(t, slices.Concat(file.Bytes()[:2], segment(0xe1, "http://ns.adobe.com/xap/1.0/"), segment(0xe1, turnRight), file.Bytes()[2:]), 480, 120)
	if r, _, b, _ := got.At(20, 60).RGBA(); b < r {
		t.Errorf("the left is %v, and should be the blue that was at the bottom", got.At(20, 60))
	}
}

func TestWhatCannotBeTakenIsRefusedWithItsCause(t *testing.T) {
	whole := asPNG(t, plain(64, 64, red))
	huge := slices.Clone(whole)
	binary.BigEndian.PutUint64(huge[16:], 9000<<32|9000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for cause, files := range map[string][][]byte{
		"SVG":                  {[]byte("\ufeff<?xml version=\"1.0\"?>\n<svg onload=\"alert(1)\"/>")},
		"not a PNG":            {[]byte("%PDF-1.7"), []byte("\x00\x00\x00\x18ftypheic"), {}},
		"cannot be read":       {whole[:len(whole)-30], whole[:20]},
		"larger than 4 MB":     {make([]byte, logo.MaxBytes+1)},
		"megapixels":           {huge},
		"white or transparent": {asPNG(t, plain(9, 9, color.White)), asPNG(t, plain(9, 9, color.Transparent))},
	} {
		for _, file := range files {
			_, err := logo.Prepare(file)
			if refusal, ok := errors.AsType[*problem.Error](err); !ok || !strings.Contains(refusal.Message().In(lang.English), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
	}
}
