package preview

import (
	"image"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
)

func TestTheTallestNoisiestPictureFitsALambdaAnswer(t *testing.T) {
	width := slices.Max(Widths)
	noise := image.NewRGBA(image.Rect(0, 0, width, maxAspect*width))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // it never fails
	for alpha := 3; alpha < len(noise.Pix); alpha += 4 {
		noise.Pix[alpha] = 255
	}
	small, err := encode(noise)
	if err != nil || len(small)*4/3 > 6_000_000 || http.DetectContentType(small) != "image/jpeg" {
		t.Errorf("got %d bytes of %s, %v", len(small), http.DetectContentType(small), err)
	}
}
