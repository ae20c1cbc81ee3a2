package text

import (
	"math"
	"strconv"
)

// AppendNumber appends a number as an operand, to a thousandth. It is several times faster than formatting a float.
func AppendNumber(to []byte, number float64) []byte {
	thousandths := int64(math.Round(number * 1000))
	if thousandths < 0 {
		to, thousandths = append(to, '-'), -thousandths
	}
	to = strconv.AppendInt(to, thousandths/1000, 10)
	if part := thousandths % 1000; part != 0 {
		to = append(to, '.', byte('0'+part/100), byte('0'+part/10%10), byte('0'+part%10))
	}
	return to
}

// appendCode appends two bytes in hexadecimal.
func appendCode(to []byte, code int) []byte {
	const digits = "0123456789ABCDEF"
	return append(to, digits[code>>12&15], digits[code>>8&15], digits[code>>4&15], digits[code&15])
}

// FillColor returns the operators that choose a colour, as [Style] describes it.
func FillColor(c [3]float64, space string) string {
	if c[0] == c[1] && c[1] == c[2] {
		return string(AppendNumber(nil, c[0])) + " g"
	}
	var parts []byte
	for _, part := range c {
		parts = append(AppendNumber(parts, part), ' ')
	}
	if space == "" {
		return string(parts) + "rg"
	}
	return "/" + space + " cs " + string(parts) + "sc"
}
