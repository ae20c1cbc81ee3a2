package dashboard

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

// repeatWindow is how long after a batch another of its size is taken for a possible slip.
const repeatWindow = 24 * time.Hour

type batchPreview struct {
	batchHeading
	// Once is the upload form's, so that a preview which Back or a reload has made anew still starts no second batch.
	Once           string
	Filename, File string
	Total          int
	Warnings       []lang.Text
	// Limit is set if the account has no room for the rows.
	Limit *lang.Text

	// The rest is of the first row. Pages is empty while a template with variables is being converted.
	Number       int
	Entries      []previewEntry
	Pages        []previewPage
	HasVariables bool
}

type previewEntry struct{ Heading, Text string }

type previewPage struct {
	editorPage
	Fields []previewField
}

type previewField struct {
	document.Box
	Look     document.Look
	Words    lang.Text
	FontSize float64
	// Open is set for a field that is left to its signer, which Words then names.
	Open bool
}

func previewBatch(q *request) error {
	filename, content, err := q.uploadedFile()
	if err != nil {
		return q.showBatchForm(err)
	}
	var reader rowReader
	sender, rows, err := q.Batches.ReadFile(q.ctx, q.by, q.id("id"), content, reader.read)
	if err != nil {
		return q.showBatchForm(err)
	}
	t := sender.Template
	preview := batchPreview{
		batchHeading: headingOf(t), Once: cmp.Or(q.r.PostFormValue(page.OnceField), rand.Text()),
		Filename: filename, File: checkedFile.EncodeToString(content), Total: len(rows),
		Number: rows[0].Number, Entries: q.previewEntries(t, rows[0].Use), HasVariables: len(t.Variables) > 0,
	}
	if err := q.Batches.CheckRoom(q.ctx, q.by, t, len(rows)); problem.From(err).Code != problem.Internal {
		preview.Limit = new(problem.From(err).Message())
	} else if err != nil {
		return err
	}
	if preview.Warnings, err = q.repeats(t, rows); err != nil {
		return err
	}
	preview.Warnings = append(preview.Warnings, gaps(t, rows)...)
	if len(reader.ignored) > 0 {
		preview.Warnings = append(preview.Warnings, lang.T("dashboard.batch.ignored_columns").With(strings.Join(reader.ignored, ", ")))
	}
	first, err := sender.Check(rows[0].Use)
	if err != nil {
		return err
	}
	if preview.Pages, err = q.previewPages(t, first); err != nil {
		return err
	}
	return q.show("batch-preview", preview)
}

// repeats warns of what would send someone the same document twice. That can be meant, so it is not refused.
func (q *request) repeats(t document.Template, rows []batch.Row) (warnings []lang.Text, _ error) {
	seen := map[string]int{}
	for _, row := range rows {
		use, err := json.Marshal(row.Use)
		if err != nil {
			return nil, err
		}
		if earlier, repeated := seen[string(use)]; repeated {
			warnings = append(warnings, lang.T("dashboard.batch.same_rows").With(earlier, row.Number))
			break
		}
		seen[string(use)] = row.Number
	}
	earlier, err := q.batchesOf(t.ID, "")
	if slices.ContainsFunc(earlier, func(b batchSummary) bool { return b.Total == len(rows) && q.now().Sub(b.CreatedAt) < repeatWindow }) {
		warnings = append(warnings, lang.T("dashboard.batch.same_size"))
	}
	return warnings, err
}

// gaps warns of the first variable that a row leaves empty, which the first row's preview may not show.
func gaps(t document.Template, rows []batch.Row) []lang.Text {
	names := t.VariableNames()
	for _, row := range rows {
		if i := slices.IndexFunc(names, func(name string) bool { return row.Use.Variables[name] == "" }); i >= 0 {
			return []lang.Text{lang.T("dashboard.batch.empty_variable").With(row.Number, names[i])}
		}
	}
	return nil
}

func (q *request) previewEntries(t document.Template, use document.Use) (entries []previewEntry) {
	for _, column := range sheet.Columns(t) {
		if text := q.valueText(column.In(use)); text != "" {
			entries = append(entries, previewEntry{column.Heading, text})
		}
	}
	return entries
}

// previewPages lays a document's fields over its template's pages.
func (q *request) previewPages(t document.Template, d *document.Document) (pages []previewPage, _ error) {
	layout, err := q.Documents.Layout(q.ctx, q.by, t.Document)
	if err != nil || layout == nil {
		return nil, err
	}
	for _, p := range q.editorPages(templatePath(t.ID), t.Document, layout) {
		pages = append(pages, previewPage{editorPage: p})
	}
	for i := range d.Signers {
		fields, err := d.RuledFieldsOf(d.Signers[i].ID)
		if err != nil {
			return nil, err
		}
		for _, f := range fields {
			if f.Page <= len(pages) {
				pages[f.Page-1].Fields = append(pages[f.Page-1].Fields, q.previewField(f, &d.Signers[i], d.DateFormat))
			}
		}
	}
	return pages, nil
}

var tickSigns = map[document.Look]string{document.SquareLook: "✓", document.CircleLook: "●"}

func (q *request) previewField(f document.RuledField, s *document.Signer, dates document.DateFormat) previewField {
	text := f.Start().Text
	switch {
	case f.Start().Checked:
		text = tickSigns[f.Rules.Look]
	case f.Rules.Fill != nil && f.Rules.Look == document.TextLook: // the day of signing is not known yet
		text = f.Rules.Fill(s, time.Time{})
	case f.Rules.Write != nil && text != "":
		text = f.Rules.Write(text, dates, cmp.Or(s.Language, lang.English))
	}
	shown := previewField{Box: f.Box, Look: f.Rules.Look, Words: lang.Verbatim(text), Open: text == "" && f.Rules.Input != document.TickInput && !f.ReadOnly}
	if shown.Open {
		shown.Words = lang.T("dashboard.batch.left_to").With(f.Rules.Name, s.DisplayName())
	}
	shown.FontSize = fontSizeFor(shown.Words.In(q.site.Language(q.r)), f.Box)
	return shown
}

// fontSizeFor estimates the size, in points, at which a text fits its box.
func fontSizeFor(text string, box document.Box) float64 {
	const usual, lineHeight, letterArea = 11, 1.2, 0.8
	byArea := math.Sqrt(box.Width * box.Height / (letterArea * float64(max(1, utf8.RuneCountInString(text)))))
	return math.Floor(min(usual, box.Height/lineHeight, byArea)*10) / 10
}
