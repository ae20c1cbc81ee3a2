package inbox

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	//go:embed inbox.html
	pageSource string
	//go:embed inbox.css
	style string

	page = template.Must(template.New("inbox").Funcs(template.FuncMap{
		"spans": spans,
		"style": func() template.CSS { return template.CSS(style) },
	}).Parse(pageSource))

	styleHash = sha256.Sum256([]byte(style))
	policy    = "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
		"'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

	linkPattern = regexp.MustCompile(`https?://[^\s<>"]*[^\s<>".,;:!?)]`)
)

// ServeHTTP answers with the inbox page, with JSON if the client accepts that,
// or, given ?html=N, with the HTML part of the Nth message, and given ?file=SHA256, with an attachment.
func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	messages := in.Messages()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	switch {
	case r.URL.Query().Has("html"):
		in.serveHTMLPart(w, r, messages)
	case r.URL.Query().Has("file"):
		in.serveAttachment(w, r)
	case strings.Contains(r.Header.Get("Accept"), "application/json"):
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(messages)
	default:
		w.Header().Set("Content-Security-Policy", policy)
		_ = page.Execute(w, newestFirst(messages))
	}
}

func (in *Inbox) serveHTMLPart(w http.ResponseWriter, r *http.Request, messages []Message) {
	number, err := strconv.Atoi(r.URL.Query().Get("html"))
	if err != nil || number < 1 || number > len(messages) {
		http.Error(w, "The inbox has no such message.", http.StatusNotFound)
		return
	}
	// Like a mail program, run no script and load nothing.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'")
	html := messages[number-1].HTML
	for _, picture := range messages[number-1].Pictures {
		if kept, found := in.attachment(picture.SHA256); found {
			html = strings.ReplaceAll(html, "cid:"+picture.Filename, "data:"+kept.ContentType+";base64,"+base64.StdEncoding.EncodeToString(kept.content))
		}
	}
	_, _ = io.WriteString(w, html)
}

func (in *Inbox) serveAttachment(w http.ResponseWriter, r *http.Request) {
	a, found := in.attachment(r.URL.Query().Get("file"))
	if !found {
		http.Error(w, "The inbox has no such file. It keeps only the latest 100 MB of attachments.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", a.ContentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.Filename}))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(a.content)
}

type numbered struct {
	Number int
	Message
}

func newestFirst(messages []Message) []numbered {
	var list []numbered
	for i, message := range slices.Backward(messages) {
		list = append(list, numbered{i + 1, message})
	}
	return list
}

// span is a piece of text and the link that follows it, if any.
type span struct{ Text, Link string }

func spans(text string) []span {
	text = strings.TrimSpace(text)
	var pieces []span
	start := 0
	for _, link := range linkPattern.FindAllStringIndex(text, -1) {
		pieces = append(pieces, span{Text: text[start:link[0]], Link: text[link[0]:link[1]]})
		start = link[1]
	}
	return append(pieces, span{Text: text[start:]})
}
