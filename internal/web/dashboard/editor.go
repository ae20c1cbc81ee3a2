package dashboard

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/preview"
)

func (d *dashboard) editorRoutes() {
	d.private("GET /app/documents/new", forSenders(showUpload))
	d.private("POST /app/documents/new", withJSON(startUpload))
	d.private("POST /app/documents/{id}/complete", withJSON(completeUpload))
	d.private("GET /app/documents/{id}/edit", forSenders(showEditor))
	d.private("GET /app/documents/{id}/pages/{page}", showPagePicture)
	d.private("GET /app/documents/{id}/draft", readDraft)
	d.private("GET /app/documents/{id}/form", readForm)
	d.private("POST /app/documents/{id}/draft", withJSON(saveDraft))
	d.private("POST /app/documents/{id}/send", withJSON(sendDraft))
}

// editorView is what the editor's page is made from.
type editorView struct {
	*document.Document
	// Path is that of the draft's or template's own page. The script's routes are below it.
	Path, Title string
	// Start is the script's first state, as JSON.
	Start string
	Pages []editorPage
	// Limit, if set, says which of the account's limits would refuse sending.
	Limit *lang.Text
	// Files is empty unless there are several.
	Files []editorFile
	// FormBoxes counts the fields that the file's own form would give. FormRefusal says why a form can give none.
	FormBoxes   int
	FormRefusal *lang.Text
	// DateFormats each show the same day.
	DateFormats []option
}

type editorFile struct {
	Number int
	Name   string
}

type editorPage struct {
	Number, Width, Height int
	Source, SourceSet     string
	Tiles                 preview.Grid
	// Starts is the one of several files whose first page this is.
	Starts *editorFile
}

// showEditor shows how far the file has come until it is ready, and leaves a sent document to its own page.
func showEditor(q *request) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	if !d.Editable() {
		return q.redirect("/app/documents/" + d.ID)
	}
	layout, err := q.Documents.Layout(q.ctx, q.by, d)
	if err != nil {
		return err
	}
	if layout == nil {
		return q.show("preparing", map[string]any{"Document": d, "Converts": d.HasDOCX()})
	}
	limit, err := q.Documents.LimitReached(q.ctx, q.by, d.Mode)
	if err != nil {
		return err
	}
	return q.openEditor(editorView{Document: d, Path: pathOf(d), Title: d.Filename, Limit: limit}, layout)
}

// openEditor completes a view that says what is edited.
func (q *request) openEditor(view editorView, layout *document.Layout) error {
	d := view.Document
	view.Pages, view.DateFormats = q.editorPages(view.Path, d, layout), q.dateFormats()
	view.markFiles()
	form, err := layout.FormSpecs()
	if view.FormBoxes = len(form); err != nil {
		view.FormRefusal = new(problem.From(err).Message())
	}
	start, err := json.Marshal(map[string]any{
		"arrangement": d.Arrangement(), "pages": layout.Pages, "defaults": d.Defaults, "has_form": len(form) > 0, "is_template": d.IsTemplate(),
		"max_signers": document.MaxSigners, "max_fields": document.MaxFields,
		"max_days": document.MaxExpiryDays, "max_reminders": document.MaxAutomaticReminders,
	})
	if err != nil {
		return err
	}
	view.Start = string(start)
	return q.show("editor", view)
}

func (v *editorView) markFiles() {
	if !v.IsJoined() {
		return
	}
	for _, original := range v.Originals() {
		file := editorFile{original.Index + 1, original.Filename}
		first, _ := v.PagesOf(original.Index)
		v.Files, v.Pages[first-1].Starts = append(v.Files, file), &file
	}
}

// dateFormats shows each format on the year's last day, whose number is no month's.
func (q *request) dateFormats() (formats []option) {
	day := time.Date(q.now().Year(), time.December, 31, 0, 0, 0, 0, time.UTC)
	for _, format := range document.DateFormats() {
		formats = append(formats, option{Value: string(format), Words: lang.Verbatim(q.site.Language(q.r).FormatTime(day, format.Layout()))})
	}
	return formats
}

func (q *request) editorPages(path string, d *document.Document, layout *document.Layout) []editorPage {
	pages := make([]editorPage, len(layout.Pages))
	for i, size := range layout.Pages {
		p := editorPage{Number: i + 1, Width: int(math.Ceil(size.Width)), Height: int(math.Ceil(size.Height)), Tiles: preview.GridOf(size)}
		var sources []string
		for _, width := range preview.Widths {
			p.Source = fmt.Sprintf("%s%s/pages/%d?width=%d&v=%s", q.baseURL, path, p.Number, width, preview.Version(d))
			sources = append(sources, fmt.Sprintf("%s %dw", p.Source, width))
		}
		p.SourceSet = strings.Join(sources, ", ")
		pages[i] = p
	}
	return pages
}

func showPagePicture(q *request) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	return q.answerPicture(d)
}

func (q *request) answerPicture(d *document.Document) error {
	number, _ := strconv.Atoi(q.r.PathValue("page")) // what is not a number is 0, which is no page
	picture, contentType, err := q.Previews.Asked(q.ctx, d, number, q.r.URL.Query())
	if err != nil {
		return err
	}
	q.w.Header().Set("Content-Type", contentType)
	if q.r.FormValue("v") == preview.Version(d) {
		q.w.Header().Set("Cache-Control", "private, max-age=3600")
	}
	q.w.Header().Set("Vary", "Cookie") // the cache must not outlast the session, as on a device that is handed over
	q.w.WriteHeader(http.StatusOK)
	_, err = q.w.Write(picture)
	return err
}
