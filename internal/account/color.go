package account

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// maxLuminance gives a contrast of 5.5 with white, which leaves WCAG's 4.5 on tinted backgrounds.
const maxLuminance = 1.05/5.5 - 0.05

// Color is red, green and blue.
type Color [3]byte

// ParseColor reads three or six hexadecimal digits, with or without a # before them.
func ParseColor(typed string) (Color, error) {
	digits := strings.Trim(typed, "#; \t\r\n\u00a0")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != len(Color{}) {
		return Color{}, problem.Invalid(lang.T("brand.bad_color"), "color")
	}
	return Color(channels), nil
}

// String writes the colour as #rrggbb.
func (c Color) String() string { return fmt.Sprintf("#%x", c[:]) }

// Readable darkens the colour until it works as text on white, and under white text.
func (c Color) Readable() Color {
	for 0.2126*linear(c[0])+0.7152*linear(c[1])+0.0722*linear(c[2]) > maxLuminance {
		c = Color{darker(c[0]), darker(c[1]), darker(c[2])}
	}
	return c
}

// Paled mixes the colour with a share of white, from 0 to 1.
func (c Color) Paled(white float64) Color {
	for i, channel := range c {
		c[i] += byte(float64(255-channel) * white)
	}
	return c
}

func darker(channel byte) byte { return byte(float64(channel) * 0.97) }

func linear(channel byte) float64 {
	c := float64(channel) / 255
	if c <= 0.04045 {
		return c / 12.92
	}
	return math.Pow((c+0.055)/1.055, 2.4)
}
