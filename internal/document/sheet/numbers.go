package sheet

import (
	"strings"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var (
	// Each has the whole part and the decimals as its groups. In India, digits are grouped in twos before the last three.
	withPoint = lazily(`^(\d*|[1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?: \d{3})+))(?:\.(\d+))?$`)
	withComma = lazily(`^(\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?: \d{3})+))(?:,(\d+))?$`)
)

// ReadNumber returns a number as a field takes it. It refuses one that means two things, as 1,234 and 1.234 do.
func ReadNumber(c Cell) (string, error) {
	if c.Number != "" {
		return c.Number, nil
	}
	digits, sign := strings.TrimSpace(strings.Map(plainDigit, c.Text)), ""
	if rest, negative := strings.CutPrefix(digits, "-"); negative {
		digits, sign = rest, "-"
	}
	digits = strings.TrimSpace(strings.TrimPrefix(digits, "+"))
	english, german := plainNumber(withPoint().FindStringSubmatch(digits)), plainNumber(withComma().FindStringSubmatch(digits))
	switch {
	case english == "" && german == "":
		return "", problem.Invalid(lang.T("sheet.expected_number").With(quoted(c.Text)))
	case english == "" || english == german:
		return sign + german, nil
	case german == "":
		return sign + english, nil
	}
	whole := sign + strings.Map(onlyDigit, digits)
	return "", problem.Invalid(lang.T("sheet.ambiguous_number").With(c.Text, whole, sign+digits+"0"))
}

// plainDigit drops a currency's sign, and makes a space of whatever else groups digits.
func plainDigit(r rune) rune {
	switch {
	case unicode.Is(unicode.Sc, r):
		return -1
	case unicode.IsSpace(r) || r == '\'' || r == '’':
		return ' '
	case r == '−':
		return '-'
	}
	return r
}

func onlyDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func plainNumber(match []string) string {
	if match == nil {
		return ""
	}
	return strings.TrimSuffix(strings.Map(onlyDigit, match[1])+"."+match[2], ".")
}
