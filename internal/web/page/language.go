package page

import (
	"cmp"
	"io/fs"
	"net/http"
	"strings"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/settings"
)

const (
	// languageParameter is in the links of the menu of languages.
	languageParameter = "lang"
	// languageHeader is how a page's script names the language of its page, whatever has been chosen elsewhere since.
	languageHeader = "Paraph-Page-Language"
)

// ForSenders makes a site that is in German or English, and has no menu of languages.
func ForSenders(s settings.Settings, templates fs.FS) *Site {
	return &Site{settings: s, templates: templates, forSenders: true}
}

// Language returns the language that a request's pages are in.
func (s *Site) Language(r *http.Request) lang.Language {
	if s.forSenders {
		return lang.PreferredBySender(r.Header.Get("Accept-Language"), lang.Language(s.settings.Language))
	}
	return cmp.Or(NamedLanguage(r), lang.Language(s.settings.Language))
}

// NamedLanguage is the language that a request asks for, or "" if it names none that there is.
func NamedLanguage(r *http.Request) lang.Language {
	return cmp.Or(ofScript(r), PickedLanguage(r), lang.Preferred(r.Header.Get("Accept-Language"), ""))
}

// PickedLanguage is the one from the menu, or "".
func PickedLanguage(r *http.Request) lang.Language {
	l, _ := lang.Parse(r.URL.Query().Get(languageParameter))
	return l
}

func ofScript(r *http.Request) lang.Language {
	l, _ := lang.Parse(r.Header.Get(languageHeader))
	return l
}

// RefusalLanguage is for a refusal in JSON: that of the page which will show it, and for a program German or English.
func RefusalLanguage(r *http.Request) lang.Language {
	return cmp.Or(ofScript(r), lang.OfAPI(r.Header.Get("Accept-Language")))
}

// Prefer ranks a language above the browser's for the rest of a request. One from the menu still comes first.
func Prefer(r *http.Request, l lang.Language) {
	if l != "" {
		r.Header.Set("Accept-Language", strings.TrimSuffix(string(l)+", "+r.Header.Get("Accept-Language"), ", "))
	}
}

// KeepingLanguage carries a language from the menu on to a URL that has no query.
func KeepingLanguage(r *http.Request, url string) string {
	if l := PickedLanguage(r); l != "" && url != "" {
		return url + "?" + languageParameter + "=" + string(l)
	}
	return url
}
