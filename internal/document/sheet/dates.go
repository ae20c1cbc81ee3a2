package sheet

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var (
	midnight  = lazily(`(?i)[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM)$`)
	shortYear = lazily(`^\d\d?[./-](?:\d\d?|\pL+)[./-]\d\d$`)
	monthWord = lazily(`\pL{3,}\.?`)
)

// dateLayouts has both orders of day and month wherever both are in use. With dots the day comes first.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2. 1. 2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006",
	"2 Jan 2006", "2. Jan 2006", "2-Jan-2006", "Jan 2, 2006", "Jan 2 2006",
}

// readDate returns a date as a field takes it. It refuses one that can be two days, as 02/03/2027 can.
func readDate(c Cell) (string, error) {
	if c.Day != "" {
		return c.Day, nil
	}
	text := strings.Join(strings.Fields(c.Text), " ")
	text = monthWord().ReplaceAllStringFunc(midnight().ReplaceAllString(text, ""), shortMonth)
	found := ""
	for _, layout := range dateLayouts {
		parsed, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		day := parsed.Format(time.DateOnly)
		if found != "" && found != day {
			return "", problem.Invalid(lang.T("sheet.ambiguous_date").With(c.Text, found, day))
		}
		found = day
	}
	switch {
	case found != "":
		return found, nil
	case shortYear().MatchString(text):
		return "", problem.Invalid(lang.T("sheet.short_year").With(quoted(c.Text)))
	}
	return "", problem.Invalid(lang.T("sheet.expected_date").With(quoted(c.Text)))
}

// shortMonth turns an English or German month, or its first letters, into what package time reads.
func shortMonth(word string) string {
	start := strings.ToLower(strings.TrimSuffix(word, "."))
	for _, l := range []lang.Language{lang.English, lang.German} {
		for i, name := range strings.Split(lang.T("lang.months").In(l), ", ") {
			if strings.HasPrefix(strings.ToLower(name), start) {
				return time.Month(i + 1).String()[:3]
			}
		}
	}
	return word
}
