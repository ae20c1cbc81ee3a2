package lang

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"
)

// pretend gives a language that has no file a catalogue, for one test.
func pretend(t *testing.T, l Language, messages string) {
	t.Helper()
	var c catalogue
	must(t, json.Unmarshal([]byte(messages), &c))
	loaded.Store(l, c)
	t.Cleanup(func() { loaded.Delete(l) })
}

func reread(t *testing.T, text Text) (read Text) {
	t.Helper()
	stored, err := json.Marshal(text)
	must(t, err)
	must(t, json.Unmarshal(stored, &read))
	if read != text {
		t.Errorf("%s is read as %#v, want %#v", stored, read, text)
	}
	return read
}

func TestEveryKindOfArgumentReadsTheSameAfterStoring(t *testing.T) {
	type status string
	for _, c := range []struct {
		format string
		arg    any
	}{
		{"%c", 'ß'}, {"%d", -3}, {"%d", uint8(7)}, {"%d", int64(math.MaxInt64)}, {"%v", 50_000_000},
		{"%.1f", 595.276}, {"%.1f", 842.0}, {"%.0f", 20.0}, {"%v", 0.25}, {"%v", 1e21}, {"%.1f", float32(0.5)},
		{"%s", "100% %s %!d"}, {"%s", `<"a"> & \`}, {"%s", "12"}, {"%s", "null"}, {"%s", `{"id":"lang.or"}`}, {"%s", ""}, {"%q", status("draft")},
		{"%s", 15 * time.Second}, {"%v", errors.New("cut off")}, {"%v", []status{"a", "b"}}, {"%v", true}, {"%v", nil}, {"%v", math.Inf(1)},
	} {
		pretend(t, "qaa", fmt.Sprintf(`{"sample": %q}`, c.format))
		if got, want := reread(t, T("sample").With(c.arg)).In("qaa"), fmt.Sprintf(c.format, c.arg); got != want {
			t.Errorf("%s of %#v gives %q, want %q", c.format, c.arg, got, want)
		}
	}
}

func TestATextIsStoredAsItsIDAndArguments(t *testing.T) {
	text := T("problem.at_place").With(Verbatim("5%d"), T("wait.hours").With(1))
	stored, err := json.Marshal(text)
	must(t, err)
	if want := `{"id":"problem.at_place","args":[{"id":"lang.verbatim","args":["5%d"]},{"id":"wait.hours","args":[1]}]}`; string(stored) != want {
		t.Errorf("got %s, want %s", stored, want)
	}
	if read := reread(t, text); read.In(German) != "5%d: 1 Stunde" || read.In(English) != "5%d: 1 hour" {
		t.Errorf("it reads %q and %q", read.In(German), read.In(English))
	}
}

func TestWhatFormat1StoredReadsTheSame(t *testing.T) {
	var text Text
	must(t, json.Unmarshal([]byte(`{"de":"Zu 100% leer: %s","en":"100% empty: %s"}`), &text))
	for l, want := range map[Language]string{German: "Zu 100% leer: %s", English: "100% empty: %s", "qaa": "100% empty: %s"} {
		if got := reread(t, text).In(l); got != want {
			t.Errorf("%s gives %q, want %q", l, got, want)
		}
	}
}

func TestAMessageThatIsMissingReadsInEnglishOrAsItsID(t *testing.T) {
	if got := T("wait.hours").With(1).In("qaa"); got != "1 hour" {
		t.Errorf("got %q", got)
	}
	if got := T("pdf.of_a_later_release").With(1).In(German); got != "pdf.of_a_later_release" {
		t.Errorf("got %q", got)
	}
}

func TestACatalogueBringsItsOwnPluralsAndMonths(t *testing.T) {
	const maltese Language = "mt"
	pretend(t, maltese, `{
		"count": {"one": "%s: one%.0s", "few": "%s: few %d", "many": "%s: many %d", "other": "%s: other %d"},
		"long": "2 January 2006, 15:04", "short": "Jan 2006",
		"lang.months": "Jannar, Frar, Marzu", "lang.short_months": "Jan, Fra, Mar"
	}`)
	for count, want := range map[int]string{1: "n: one", 3: "n: few 3", 11: "n: many 11", 20: "n: other 20"} {
		if got := T("count").With("n", count).In(maltese); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	day := time.Date(2030, 2, 7, 9, 15, 0, 0, time.UTC)
	for layout, want := range map[string]string{"long": "7 Frar 2030, 09:15", "short": "Fra 2030"} {
		if got := maltese.FormatTime(day, T(layout)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheAPISpeaksGermanUnlessEnglishRanksHigher(t *testing.T) {
	for header, want := range map[string]Language{"": German, "fr": German, "fr, en;q=0.5": English, "de, en;q=0.5": German} {
		if got := OfAPI(header); got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
}
