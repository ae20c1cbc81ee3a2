package mail

import (
	"embed"
	"errors"
	"fmt"
	html "html/template"
	"strings"
	text "text/template"
	"time"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
)

//go:embed templates
var templateFiles embed.FS

var (
	textLayout = text.Must(text.ParseFS(templateFiles, "templates/layout.txt"))
	htmlLayout = html.Must(html.ParseFS(templateFiles, "templates/layout.html"))
)

// page is what the layouts show. All of it is plain text, so the HTML layout escapes all of it.
type page struct {
	Language                                       lang.Language
	Link, Code                                     string
	Subject, Heading, Greeting, Body, Button, Note string
	Fallback, Footer                               string
	// Aside leads to AsideLink, a second link beside the button's.
	Aside, AsideLink string
	// Quote holds the lines of someone's own words.
	Quote    []string
	Masthead masthead
}

type content struct{ subject, text, html string }

func render(l *letter) (content, error) {
	p, err := word(l)
	if err != nil {
		return content{}, err
	}
	p.Masthead = mastheadOf(l)
	var plain, rich strings.Builder
	err = errors.Join(textLayout.Execute(&plain, p), htmlLayout.Execute(&rich, p))
	return content{p.Subject, plain.String(), rich.String()}, err
}

// word fills a page from the template of a kind, which is laid over the one for all kinds. The templates choose messages of the catalogue.
func word(l *letter) (*page, error) {
	p := &page{Language: lang.English, Link: l.Link, Code: l.Code}
	if l.language.Known() {
		p.Language = l.language
	}
	texts, err := text.New("").Funcs(text.FuncMap{
		"t":    func(id string, args ...any) string { return lang.T(id).With(args...).In(p.Language) },
		"when": func(t time.Time) string { return p.Language.FormatTime(t.UTC(), lang.T("mail.time_layout")) },
	}).ParseFS(templateFiles, "templates/common.tmpl", "templates/"+l.mail.Kind+".tmpl")
	if err != nil {
		return nil, fmt.Errorf("read the templates of the mail %s: %w", l.mail.Kind, err)
	}
	say := func(name string) string {
		var said strings.Builder
		err = errors.Join(err, texts.ExecuteTemplate(&said, name, l))
		return said.String()
	}
	for name, part := range map[string]*string{
		"subject": &p.Subject, "heading": &p.Heading, "greeting": &p.Greeting, "body": &p.Body,
		"button": &p.Button, "note": &p.Note, "fallback": &p.Fallback, "footer": &p.Footer,
		"aside": &p.Aside, "aside_link": &p.AsideLink,
	} {
		*part = sentence(say(name), p.Language)
	}
	for line := range strings.Lines(strings.TrimSpace(say("quote"))) {
		p.Quote = append(p.Quote, oneLine(line))
	}
	return p, err
}

// oneLine also removes what could turn the direction of the text around it.
func oneLine(s string) string {
	return spaced(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, s))
}

// sentence is oneLine, but keeps the marks that hold an address or a file's name together in text that runs from right to left.
func sentence(s string, l lang.Language) string {
	if l.RightToLeft() {
		return spaced(lang.OnlyIsolates(s))
	}
	return oneLine(s)
}

// spaced leaves one space for each run of spaces and controls. One that must not break stays, since French has it before a colon.
func spaced(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsControl(r) || unicode.IsSpace(r) && r != '\u00A0' && r != '\u202F'
	}), " ")
}
