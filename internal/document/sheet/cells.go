package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Line is a row of a spreadsheet that is not blank. Number is as the spreadsheet shows it.
type Line struct {
	Number int
	Cells  []Cell
	Hidden bool
}

// Cell is what a spreadsheet shows in one place. Only a workbook knows more than the text.
type Cell struct {
	Text string
	// Number, as -1234.50, is set if the cell holds one, and Day, as 2027-03-02, if it holds a date.
	Number, Day string
	// Uncalculated is set for a formula that was saved without its result.
	Uncalculated bool
}

// Blank reports whether a line has nothing to read.
func (l Line) Blank() bool { return !slices.ContainsFunc(l.Cells, Cell.filled) }

// cell is empty past the line's end.
func (l Line) cell(column int) Cell {
	if column >= len(l.Cells) {
		return Cell{}
	}
	return l.Cells[column]
}

func (c Cell) filled() bool { return c.Uncalculated || hasInk(c.Text) }

func isPadding(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func hasInk(text string) bool { return strings.TrimFunc(text, isPadding) != "" }

func trimmed(text string) string { return norm.NFC.String(strings.TrimFunc(text, isPadding)) }

var (
	// formulaError is what English and German spreadsheets show in place of a value.
	formulaError = lazily(`^(?:#(?:N/A|NV|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|BEZUG|WERT|ZAHL|ÜBERLAUF)!)|#{4,}|(?:Err|Fehler):5\d\d)$`)
	// shortened is a long number, such as a phone number, of which a spreadsheet has saved only the first digits.
	shortened = lazily(`^\d[.,]\d+E\+\d\d$`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// damage refuses a cell in which the spreadsheet has lost what was meant.
func (c Cell) damage() error {
	switch {
	case c.Uncalculated:
		return problem.Invalid(lang.T("sheet.uncalculated"))
	case formulaError().MatchString(c.Text):
		return problem.Invalid(lang.T("sheet.formula_error").With(c.Text))
	case shortened().MatchString(c.Text):
		return problem.Invalid(lang.T("sheet.digits_lost").With(c.Text))
	}
	return nil
}

var (
	ticked   = []string{"true", "yes", "y", "x", "1", "on", "checked", "wahr", "ja", "j", "✓", "✔", "☑", "☒"}
	unticked = []string{"false", "no", "n", "0", "off", "unchecked", "falsch", "nein", "-", "–", "☐"}
)

func readTick(text string) (bool, error) {
	word := strings.ToLower(strings.TrimSuffix(text, "\uFE0F"))
	if !slices.Contains(ticked, word) && !slices.Contains(unticked, word) {
		return false, problem.Invalid(lang.T("sheet.expected_tick").With(quoted(text)))
	}
	return slices.Contains(ticked, word), nil
}

// readOption returns the option as the template spells it.
func readOption(c Cell, options []string) (string, error) {
	if slices.Contains(options, c.Text) {
		return c.Text, nil
	}
	loose := func(text string) string { return strings.Join(strings.Fields(unmarked(text)), " ") }
	matching := slices.DeleteFunc(slices.Clone(options), func(option string) bool {
		return !strings.EqualFold(loose(option), loose(c.Text)) && option != cmp.Or(c.Day, c.Number)
	})
	switch len(matching) {
	case 0:
		return "", problem.Invalid(lang.T("sheet.expected_option").With(quoted(c.Text), listed(options)))
	case 1:
		return matching[0], nil
	}
	return "", problem.Invalid(lang.T("sheet.ambiguous_option").With(quoted(c.Text), listed(matching)))
}

// readLanguage takes a language's name as well as its code.
func readLanguage(text string) lang.Language {
	for _, l := range lang.All() {
		for _, name := range []string{l.OwnName(), l.Name().In(lang.English), l.Name().In(lang.German)} {
			if strings.EqualFold(text, name) {
				return l
			}
		}
	}
	return lang.Language(text)
}

// marked starts with the apostrophe that keeps a spreadsheet from calculating or converting a cell, as in Paraph's own CSV files.
var marked = lazily(`^'(?:"*[=+\-@＝＋－＠]|[(.,]?\d[\d.,:/ %)eE+-]*$)`)

func unmarked(text string) string {
	if marked().MatchString(text) {
		return text[1:]
	}
	return text
}

// quoted shortens a cell for a message.
func quoted(text string) string {
	const most = 70
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}

// listed keeps a message that offers many names readable.
func listed(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return strings.Join(names, ", ")
}
