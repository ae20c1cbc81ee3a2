package lang

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// formats gives a message's formats by plural form.
func (m message) formats() map[string]string {
	if m.forms == nil {
		return map[string]string{"other": m.format}
	}
	return m.forms
}

const leftOut = "%.0s"

var (
	verbPattern = regexp.MustCompile(`%([-+# 0-9.]*)(?:\[(\d+)\])?(.?)`)
	// Scripts fill in {name} and #.
	placeholderPattern = regexp.MustCompile(`\{\w+\}|#`)
)

// verbs gives the verb that a format has for each argument. One that it skips has none.
func verbs(format string) []string {
	var found []string
	position := 0
	for _, verb := range verbPattern.FindAllStringSubmatch(format, -1) {
		if verb[3] == "%" {
			continue
		}
		position++
		if verb[2] != "" {
			position, _ = strconv.Atoi(verb[2])
		}
		for len(found) < position {
			found = append(found, "")
		}
		found[position-1] = "%" + verb[1] + verb[3]
	}
	return found
}

func placeholders(format string) []string {
	found := placeholderPattern.FindAllString(verbPattern.ReplaceAllString(format, ""), -1)
	slices.Sort(found)
	return found
}

// alike reports whether a translation takes the same values as its pattern.
func alike(pattern, translation string) bool {
	sameVerb := func(a, b string) bool { return a != "" && (a == b || b == leftOut) }
	return slices.EqualFunc(verbs(pattern), verbs(translation), sameVerb) && slices.Equal(placeholders(pattern), placeholders(translation))
}

func TestAlikeTellsMismatchedMessages(t *testing.T) {
	const pattern = "%s on page %d, {name} #"
	for translation, want := range map[string]bool{
		"# {name} %s %d": true, "%[2]d %[1]s {name} #": true, "%s%.0s 100%% {name} #": true,
		"%d %s {name} #": false, "%s {name} #": false, "%[2]d {name} #": false, "%s %d %d {name} #": false,
		"%s %d {nom} #": false, "%s %d {name}": false, "%s %d {name} # 100%": false,
	} {
		if alike(pattern, translation) != want {
			t.Errorf("%q: want %t", translation, want)
		}
	}
}

func TestEveryCatalogueMatchesTheEnglishOne(t *testing.T) {
	english := catalogueOf(English)
	for _, l := range All() {
		t.Run(string(l), func(t *testing.T) {
			c := readStrictly(t, l)
			belongs := func(id string) bool { return l == l.ForSenders() || isForSigners(id) }
			for id, pattern := range english {
				if m, found := c[id]; found {
					wantMatching(t, l, id, m, pattern)
				} else if belongs(id) && !strings.HasPrefix(id, namePrefix) {
					t.Errorf("%s.json lacks %s", l, id)
				}
			}
			for id := range c {
				if _, found := english[id]; (!found || !belongs(id)) && !strings.HasPrefix(id, namePrefix) {
					t.Errorf("%s.json has %s, which it has no use for", l, id)
				}
			}
			if _, found := c[l.Name().id]; !found {
				t.Errorf("%s.json lacks %s", l, l.Name().id)
			}
		})
	}
}

// readStrictly fails on what catalogueOf passes over: a broken file, and an id that stands twice.
func readStrictly(t *testing.T, l Language) (c catalogue) {
	t.Helper()
	data, err := catalogueFiles.ReadFile("catalogues/" + string(l) + ".json")
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		t.Fatalf("%s.json: %v", l, err)
	}
	for id := range c {
		if strings.Count(string(data), `"`+id+`":`) > 1 {
			t.Errorf("%s.json has %s twice", l, id)
		}
	}
	return c
}

func wantMatching(t *testing.T, l Language, id string, m, pattern message) {
	t.Helper()
	for _, format := range m.formats() {
		if want := pattern.formats()["other"]; format == "" || !alike(want, format) {
			t.Errorf("%s.json: %s is %q, which does not match %q", l, id, format, want)
		}
	}
	if m.forms == nil && pattern.forms == nil {
		return
	}
	needed := map[string]bool{"other": true}
	for count := range 200 {
		needed[formOf(l, count)] = true
	}
	if got, want := slices.Sorted(maps.Keys(m.formats())), slices.Sorted(maps.Keys(needed)); !slices.Equal(got, want) {
		t.Errorf("%s.json: %s has the plural forms %v, want %v", l, id, got, want)
	}
}

func TestEveryLanguageNamesTwelveMonths(t *testing.T) {
	for _, l := range All() {
		for _, names := range []Text{T("lang.months"), T("lang.short_months")} {
			if n := len(strings.Split(names.In(l), ", ")); n != 12 {
				t.Errorf("%s.json: %s has %d names between commas", l, names.id, n)
			}
		}
	}
}

func TestEveryLayoutShowsTheWholeDate(t *testing.T) {
	day := time.Date(2030, 3, 2, 9, 15, 0, 0, time.UTC)
	for _, l := range All() {
		for id := range catalogueOf(l) {
			if !strings.HasSuffix(id, "_layout") {
				continue
			}
			for _, other := range []time.Time{day.AddDate(1, 0, 0), day.AddDate(0, 1, 0), day.AddDate(0, 0, 1)} {
				if shown := l.FormatTime(day, T(id)); shown == l.FormatTime(other, T(id)) {
					t.Errorf("%s.json: %s also shows %s as %q", l, id, other, shown)
				}
			}
		}
	}
}
