package account

import (
	"math"
	"testing"
)

func contrast(light, dark Color) float64 {
	luminance := func(c Color) (sum float64) {
		for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
			share := float64(c[i]) / 255
			sum += weight * max(math.Pow((share+0.055)/1.055, 2.4), min(share, 0.04045)/12.92)
		}
		return sum
	}
	return (luminance(light) + 0.05) / (luminance(dark) + 0.05)
}

func TestAColourIsReadAsPeopleTypeIt(t *testing.T) {
	for _, typed := range []string{"#aabbcc", "#AABBCC", "aabbcc", "#abc", "ABC", " #aBc\n", "# aabbcc;"} {
		if got, err := ParseColor(typed); err != nil || got.String() != "#aabbcc" {
			t.Errorf("%q: got %s, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "#", "red", "#abcd", "#aabbccdd", "#abg", "#aabbcc;}body{", "€"} {
		if got, err := ParseColor(typed); err == nil {
			t.Errorf("%q was read as %s", typed, got)
		}
	}
}

func TestEveryColourIsReadableOnItsOwnTint(t *testing.T) {
	for n := range 1 << 12 {
		given := Color{byte(n >> 8 * 17), byte(n >> 4 & 15 * 17), byte(n & 15 * 17)}
		shown := given.Readable()
		if got := contrast(shown.Paled(0.92), shown); got < 4.5 {
			t.Fatalf("%s became %s, with a contrast of %.2f", given, shown, got)
		}
	}
}

func TestADarkColourStaysAndALightOneKeepsItsHue(t *testing.T) {
	if navy := (Color{0x1f, 0x3a, 0x8a}); navy.Readable() != navy {
		t.Errorf("navy became %s", navy.Readable())
	}
	if got := (Color{0xff, 0xcc, 0}).Readable(); math.Abs(float64(got[1])/float64(got[0])-0.8) > 0.05 || got[2] != 0 || got[0] < 100 {
		t.Errorf("yellow became %s", got)
	}
}
