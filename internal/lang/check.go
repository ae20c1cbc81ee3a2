package lang

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const leftOut = "%.0s"

var (
	verbPattern = lazyPattern(`%([-+# 0-9.]*)(?:\[(\d+)\])?(.?)`)
	// strayPattern is what looks like a value to fill in, in a message that takes none and so is shown as it stands.
	strayPattern = lazyPattern(`%[#0-9.]*(\[\d+\])?[sdvqU]\b|\{\w+\}`)
	// Scripts fill in {name} and #.
	placeholderPattern = lazyPattern(`\{\w+\}|#`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// formats gives a message's formats by plural form.
func (m message) formats() map[string]string {
	if m.forms == nil {
		return map[string]string{"other": m.format}
	}
	return m.forms
}

// verbs gives the verb that a format has for each argument. One that it skips has none, and nor has a format that fmt would garble.
func verbs(format string) []string {
	const mostArguments = 20
	var found []string
	position := 0
	for _, verb := range verbPattern().FindAllStringSubmatch(format, -1) {
		if verb[3] == "%" {
			continue
		}
		position++
		if verb[2] != "" {
			position, _ = strconv.Atoi(verb[2])
		}
		if position < 1 || position > mostArguments {
			return []string{""}
		}
		for len(found) < position {
			found = append(found, "")
		}
		written := "%" + verb[1] + verb[3]
		if earlier := found[position-1]; earlier != "" && earlier != written {
			return []string{""}
		}
		found[position-1] = written
	}
	return found
}

func placeholders(format string) []string {
	found := placeholderPattern().FindAllString(verbPattern().ReplaceAllString(format, ""), -1)
	slices.Sort(found)
	return found
}

// alike reports whether a translation takes the same values as its pattern.
func alike(pattern, translation string) bool {
	if len(verbs(pattern))+len(placeholders(pattern)) == 0 {
		return !strayPattern().MatchString(translation)
	}
	sameVerb := func(a, b string) bool { return a != "" && (a == b || b == leftOut) }
	return slices.EqualFunc(verbs(pattern), verbs(translation), sameVerb) && slices.Equal(placeholders(pattern), placeholders(translation))
}

// has reports whether the language's catalogue is meant to hold a message.
func (l Language) has(id string) bool {
	return l == l.ForSenders() || isForSigners(id) || id == l.Name().id
}

// check says what keeps a message from standing for an id in a language.
func (m message) check(l Language, id string) error {
	pattern, known := builtIn(English)[id]
	switch {
	case !known && id != l.Name().id:
		return errors.New("there is no such message: internal/lang/catalogues/en.json lists the ids")
	case !l.has(id):
		return errors.New("only senders read this message, so it exists in de and en alone")
	}
	want := pattern.formats()["other"]
	for _, format := range m.formats() {
		if strings.TrimSpace(format) == "" {
			return errors.New("the text is empty")
		}
		if !alike(want, format) {
			return fmt.Errorf("%q must take the same values as %q", format, want)
		}
	}
	if m.forms != nil || pattern.forms != nil {
		if got, want := slices.Sorted(maps.Keys(m.formats())), formsOf(l); !slices.Equal(got, want) {
			return fmt.Errorf("it has the plural forms %v, and needs %v", got, want)
		}
	}
	return checkDates(id, m.formats()["other"])
}

// formsOf lists the plural forms that whole numbers take.
func formsOf(l Language) []string {
	forms := map[string]bool{"other": true}
	for count := range 200 {
		forms[formOf(l, count)] = true
	}
	return slices.Sorted(maps.Keys(forms))
}

func checkDates(id, text string) error {
	if n := len(strings.Split(text, monthSeparator)); (id == longMonths.id || id == shortMonths.id) && n != 12 {
		return fmt.Errorf("it has %d names, and needs 12 with a comma and a space between them", n)
	}
	day := time.Date(2030, 3, 2, 9, 15, 0, 0, time.UTC)
	readsAlike := func(other time.Time) bool { return day.Format(text) == other.Format(text) }
	if strings.HasSuffix(id, "_layout") && slices.ContainsFunc([]time.Time{day.AddDate(1, 0, 0), day.AddDate(0, 1, 0), day.AddDate(0, 0, 1)}, readsAlike) {
		return fmt.Errorf("%q must show the day, month and year of the sample date, as in \"2 January 2006\"", text)
	}
	return nil
}
