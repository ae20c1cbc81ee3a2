// Package spreadsheet writes CSV in which what people typed stays text.
package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/lang"
)

const (
	// MediaType is that of what File writes.
	MediaType = "text/csv; charset=utf-8"
	// byteOrderMark is what makes Excel read UTF-8.
	byteOrderMark = "\uFEFF"
	// textMark in front of a cell keeps a spreadsheet from calculating or converting it.
	textMark = "'"
	// maxExactDigits is how many digits of a number a spreadsheet keeps.
	maxExactDigits = 15
)

var (
	formulaStart = lazily(`^[\s\p{Z}\p{Cf}"]*[=+\-@＝＋－＠]`)
	// convertible is what a spreadsheet may take for a number, a time or a date.
	convertible = lazily(`^[(.,]?\d[\d.,:/ %)eE+-]*$`)
	// shownAsTyped is the part of that which comes to no harm: a whole number that is short enough not to be shown as 1.2E+11, and an ISO date.
	shownAsTyped = lazily(`^(?:0|[1-9]\d{0,10}|\d{4}-\d\d-\d\d)$`)
	leadingZero  = lazily(`^-?0\d`)
)

// lazily keeps the work out of the API's start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Writer writes CSV as Excel expects it where a language is spoken.
type Writer struct {
	separator    rune
	decimalPoint string
}

// In returns the Writer for a language.
func In(language lang.Language) Writer {
	separator, _ := utf8.DecodeRuneInString(lang.T("csv.separator").In(language))
	return Writer{separator, lang.T("csv.decimal_point").In(language)}
}

// Text is a cell that stays the text that it is.
func (Writer) Text(typed string) string {
	if formulaStart().MatchString(typed) || convertible().MatchString(typed) && !shownAsTyped().MatchString(typed) {
		return textMark + typed
	}
	return typed
}

// Number is a cell to calculate with, from a number such as -1234.50. One that would lose digits stays text.
func (s Writer) Number(plain string) string {
	written := strings.Replace(plain, ".", s.decimalPoint, 1)
	if digits := strings.NewReplacer("-", "", ".", "").Replace(plain); len(digits) > maxExactDigits || leadingZero().MatchString(plain) {
		return textMark + written
	}
	return written
}

// File writes rows of cells that Text and Number have made.
func (s Writer) File(rows [][]string) ([]byte, error) {
	file := bytes.NewBufferString(byteOrderMark)
	writer := csv.NewWriter(file)
	writer.Comma, writer.UseCRLF = s.separator, true
	err := writer.WriteAll(rows)
	return file.Bytes(), err
}
