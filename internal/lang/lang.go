// Package lang holds all text that people read, in one catalogue for each language, and picks the language that a reader prefers.
//
// A language is a file catalogues/<code>.json, and nothing else names it. English is the pattern that the tests hold the others to.
// German and English have every message, and the others those that signers read.
package lang

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// Language is a code of ISO 639, such as "de".
type Language string

// The two languages that the API speaks.
const (
	German  Language = "de"
	English Language = "en"
)

// All lists the languages that have a catalogue, by code. It reads none of them.
func All() []Language {
	files, _ := catalogueFiles.ReadDir("catalogues") // the folder is embedded
	all := make([]Language, len(files))
	for i, file := range files {
		all[i] = Language(strings.TrimSuffix(file.Name(), ".json"))
	}
	return all
}

// Known reports whether the language has a catalogue.
func (l Language) Known() bool { return slices.Contains(All(), l) }

// Parse takes a code as people and browsers write it, such as FR, pt-BR, en_US or zh-Hans, and reports whether it has a catalogue.
func Parse(tag string) (Language, bool) {
	base, confidence := language.Make(strings.TrimSpace(tag)).Base()
	if l := Language(base.String()); confidence == language.Exact && l.Known() {
		return l, true
	}
	return "", false
}

// namePrefix, followed by a code, is the id of a language's name. A catalogue must name its own language, and can name others.
const namePrefix = "lang.names."

// Name is what the language is called.
func (l Language) Name() Text { return T(namePrefix + string(l)) }

// Choices lists the codes of all languages, as in "de or en".
func Choices() Text {
	var codes []string
	for _, l := range All() {
		codes = append(codes, string(l))
	}
	last := len(codes) - 1
	return T("lang.or").With(strings.Join(codes[:last], ", "), codes[last])
}

// Preferred returns the language that an Accept-Language header ranks highest, or the fallback if it names none.
func Preferred(acceptLanguage string, fallback Language) Language {
	return preferredAmong(All(), acceptLanguage, fallback)
}

// PreferredBySender is Preferred for what only senders read, which is in German or English.
func PreferredBySender(acceptLanguage string, fallback Language) Language {
	return preferredAmong([]Language{German, English}, acceptLanguage, fallback.ForSenders())
}

// OfAPI is German unless an Accept-Language header ranks English higher. The API promises that, whichever catalogues there are.
func OfAPI(acceptLanguage string) Language {
	return PreferredBySender(acceptLanguage, German)
}

func preferredAmong(offered []Language, acceptLanguage string, fallback Language) Language {
	tags, _, _ := language.ParseAcceptLanguage(acceptLanguage)
	for _, tag := range tags {
		base, confidence := tag.Base()
		if l := Language(base.String()); confidence == language.Exact && slices.Contains(offered, l) {
			return l
		}
	}
	return fallback
}

const monthSeparator = ", "

var longMonths, shortMonths = T("lang.months"), T("lang.short_months")

// FormatTime writes a time in its own zone. The layout is a message in the notation of package time,
// whose "January" or "Jan" becomes the month's name in this language.
func (l Language) FormatTime(t time.Time, layout Text) string {
	pattern := layout.In(l)
	month, names := "January", longMonths
	if !strings.Contains(pattern, month) {
		month, names = "Jan", shortMonths
	}
	before, after, found := strings.Cut(pattern, month)
	if !found {
		return t.Format(pattern)
	}
	return t.Format(before) + strings.Split(names.In(l), monthSeparator)[t.Month()-1] + t.Format(after)
}
