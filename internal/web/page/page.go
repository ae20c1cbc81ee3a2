// Package page renders HTML in Paraph's frame, in the reader's language, with the headers that every page has.
package page

import (
	"bytes"
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/assets"
)

//go:embed templates
var frame embed.FS

// OnceField is the form field whose value differs each time that a form is rendered.
const OnceField = "once"

// Site renders one group of pages.
//
// A page is templates/<name>.html. It defines "title" and "main", and can define "head", "navigation", "above-main" and "footer".
// Files named templates/_*.html are there for every page of the group. Templates have these functions:
//
//	t "id" args...                 a message of the catalogue, in the reader's language
//	forms "id"                     a message by plural form, for a script
//	say text                       a lang.Text in the reader's language
//	url "/app/keys/" id            the parts, joined, below the base URL
//	asset "sign.js"                the URL of a file in package assets
//	when time                      a <time> element, which a script turns into the reader's zone
//	once                           the hidden field that every posted form has, by which a repeat is known
//	language, brand                the reader's language, and the operator's name
//	languages                      every lang.Language
type Site struct {
	settings  settings.Settings
	templates fs.FS
	parsed    sync.Map
	// forSenders keeps the pages in German or English.
	forSenders bool
}

// New makes a site from a folder that holds templates/.
func New(s settings.Settings, templates fs.FS) *Site { return &Site{settings: s, templates: templates} }

// Page is one answer.
type Page struct {
	Name string
	// Status is 200 if zero.
	Status int
	Data   any
	// Language is the request's if empty.
	Language lang.Language
	// Brand is the stack's if zero.
	Brand brand.Brand
	// Policy replaces directives of the Content-Security-Policy.
	Policy map[string]string
}

var strictPolicy = map[string]string{
	"default-src": "'none'", "script-src": "'self'", "style-src": "'self'", "img-src": "'self' blob:",
	"connect-src": "'self'", "base-uri": "'none'", "form-action": "'self'", "frame-ancestors": "'none'",
}

// Render answers with a page.
func (s *Site) Render(w http.ResponseWriter, r *http.Request, p Page) {
	if p.Language == "" {
		p.Language = s.Language(r)
	}
	var html bytes.Buffer
	parsed, err := s.parse(p.Name, p.Language)
	if err == nil {
		err = parsed.ExecuteTemplate(&html, "frame.html", s.framed(p))
	}
	if err != nil {
		gateway.Fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Language", string(p.Language))
	w.Header().Set("Content-Security-Policy", policy(p.Policy))
	w.WriteHeader(max(p.Status, http.StatusOK))
	_, _ = html.WriteTo(w) // the writer is a buffer
}

// framed is what the frame sees. A page's own templates see only Data.
type framed struct {
	Name, LogoPath, ColorPath string
	Data                      any
}

func (s *Site) framed(p Page) framed {
	if p.Brand.Name == "" {
		return framed{s.settings.BrandName, assets.LogoPath(p.Brand), "/assets/brand.css", p.Data}
	}
	return framed{p.Brand.Name, assets.LogoPath(p.Brand), assets.ColorPath(p.Brand.Color), p.Data}
}

func policy(changes map[string]string) string {
	directives := maps.Clone(strictPolicy)
	maps.Copy(directives, changes)
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(directives)) {
		parts = append(parts, name+" "+directives[name])
	}
	return strings.Join(parts, "; ")
}

// parse reads a page when it is first shown, so that a cold start pays for one page only.
func (s *Site) parse(name string, language lang.Language) (*template.Template, error) {
	key := name + "." + string(language)
	if parsed, ok := s.parsed.Load(key); ok {
		return parsed.(*template.Template), nil
	}
	parsed, err := template.New("").Funcs(s.functions(language)).ParseFS(frame, "templates/frame.html")
	if err != nil {
		return nil, err
	}
	shared, _ := fs.Glob(s.templates, "templates/_*.html") // the pattern is well formed
	if parsed, err = parsed.ParseFS(s.templates, append(shared, "templates/"+name+".html")...); err != nil {
		return nil, err
	}
	s.parsed.Store(key, parsed)
	return parsed, nil
}

func (s *Site) functions(language lang.Language) template.FuncMap {
	return template.FuncMap{
		"t": func(id string, args ...any) string {
			return lang.T(id).With(args...).In(language)
		},
		"forms":           func(id string) map[string]string { return lang.T(id).Forms(language) },
		"languages":       lang.All,
		"hasLanguageMenu": func() bool { return !s.forSenders },
		"say":             func(text lang.Text) string { return text.In(language) },
		"url":             func(parts ...string) string { return s.settings.BaseURL + strings.Join(parts, "") },
		"asset":           func(name string) string { return s.settings.BaseURL + assets.Path(name) },
		"language":        func() lang.Language { return language },
		"brand":           func() string { return s.settings.BrandName },
		"handedCookie":    func() string { return CookieName(s.settings.BaseURL, HandedCookie) },
		"once": func() template.HTML {
			return template.HTML(fmt.Sprintf(`<input type="hidden" name="%s" value="%s">`, OnceField, rand.Text()))
		},
		"when": func(t time.Time) template.HTML {
			shown := template.HTMLEscapeString(language.FormatTime(t.UTC(), lang.T("page.time_layout")))
			return template.HTML(fmt.Sprintf(`<time datetime="%s">%s</time>`, t.UTC().Format(time.RFC3339), shown))
		},
	}
}

// Private gives every answer of a handler the headers that keep it, and its URL, to the reader.
func Private(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Robots-Tag", "noindex")
		handler.ServeHTTP(w, r)
	})
}

// AtBaseURL sends a browser that has come by another host name to the base URL, the only origin whose scripts a page may load.
// Links that were mailed before a custom domain was added come that way.
func AtBaseURL(baseURL string, handler http.Handler) http.Handler {
	base, err := url.Parse(baseURL)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		elsewhere := err == nil && r.Host != "" && !strings.EqualFold(r.Host, strings.TrimSuffix(base.Host, ":80"))
		if elsewhere && r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") {
			http.Redirect(w, r, baseURL+r.URL.RequestURI(), http.StatusFound)
			return
		}
		handler.ServeHTTP(w, r)
	})
}

// WantsJSON reports whether a request comes from a script or a program, and not from a browser's address bar or form.
func WantsJSON(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "json") }
