package dashboard

import (
	"compress/gzip"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/spreadsheet"
)

const (
	// maxFailedShown keeps the page short, since it is fetched again and again. The results have all.
	maxFailedShown = 100
	// compressedFrom is the size from which results are compressed, which keeps the largest within a function's answer.
	compressedFrom = 1 << 20
)

func (d *dashboard) batchRoutes() {
	d.private("GET /app/templates/{id}/batches", forSenders(func(q *request) error { return q.showBatchForm(nil) }))
	d.private("GET /app/templates/{id}/batches/sample", forSenders(downloadSample))
	d.route(postFile, func(q *request) error {
		session := q.cookie(sessionCookie)
		if err := q.authenticate(session); err != nil {
			return err
		}
		if err := q.by.Check(access.WriteAndSend); err != nil {
			return err
		}
		if err := q.parseFileForm(); err != nil {
			return q.showBatchForm(err)
		}
		if !q.r.PostForm.Has(checkedField) {
			return previewBatch(q) // which changes nothing, and must be made anew for another file
		}
		return q.once(session, startBatch)
	})
	d.private("GET /app/batches/{id}", showBatch)
	d.private("GET /app/batches/{id}/stop", forSenders(askToStopBatch))
	d.private("POST /app/batches/{id}/stop", stopBatch)
	d.private("GET /app/batches/{id}/results", downloadResults)
}

func batchesPath(templateID string) string { return templatePath(templateID) + "/batches" }

type batchSummary struct{ *batch.Batch }

func (b batchSummary) Path() string { return "/app/batches/" + b.ID }

func (b batchSummary) State() *badge {
	switch {
	case b.Status == batch.Held:
		return toned("warn", lang.T("dashboard.batch.held"))
	case b.Running():
		return toned("active", lang.T("dashboard.batch.sending"))
	case b.Status == batch.Stopped:
		return toned("", lang.T("dashboard.batch.stopped"))
	case b.Failed() > 0:
		return toned("bad", lang.T("dashboard.batch.with_failures"))
	}
	return toned("good", lang.T("dashboard.batch.done"))
}

// Phase tells the page's script whether the counts can still change. After a stop they can, until the last documents are prepared.
func (b batchSummary) Phase() string {
	if b.Sent()+b.Failed() < b.Total {
		return "running"
	}
	return "done"
}

// batchesOf returns a template's batches from a cursor on, newest first.
func (q *request) batchesOf(templateID, cursor string) (summaries []batchSummary, _ error) {
	all, err := q.Batches.List(q.ctx, q.by, cursor, 0)
	for _, b := range all {
		if b.TemplateID == templateID {
			summaries = append(summaries, batchSummary{b})
		}
	}
	return summaries, err
}

func (b batchSummary) cursor() string { return batches.Cursor(b.Batch) }

type batchDetail struct {
	batchSummary
	Back string
	// FailedRows have each failed for a cause of their own.
	FailedRows []batch.Outcome
	MoreFailed int
	// FirstUnsent is the number of the row at which the batch ended early, or zero.
	FirstUnsent int
}

func showBatch(q *request) error {
	progress, err := q.Batches.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	detail := batchDetail{batchSummary: batchSummary{progress.Batch}, Back: batchesPath(progress.TemplateID)}
	if progress.Queued() == 0 && progress.Next < len(progress.Rows) {
		detail.FirstUnsent = progress.Rows[progress.Next].Number
	}
	failed := slices.DeleteFunc(progress.Rows[:progress.Next], func(row batch.Outcome) bool { return row.Error == nil })
	detail.FailedRows, detail.MoreFailed = failed[:min(len(failed), maxFailedShown)], max(0, len(failed)-maxFailedShown)
	return q.show("batch", detail)
}

func askToStopBatch(q *request) error {
	progress, err := q.Batches.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	path := batchSummary{progress.Batch}.Path()
	if progress.Queued() == 0 {
		return q.redirect(path)
	}
	return q.ask(question{
		Title: lang.T("dashboard.batch.stop_question"), Consequence: lang.T("dashboard.batch.stop_consequence"), Button: lang.T("dashboard.batch.stop"),
		Subject: progress.TemplateName, Back: path,
	})
}

// stopBatch leaves no notice: the page says whether the stop came in time.
func stopBatch(q *request) error {
	b, err := q.Batches.Stop(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	return q.redirect(batchSummary{b}.Path())
}

func downloadResults(q *request) error {
	progress, err := q.Batches.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	language := q.site.Language(q.r)
	content, err := q.Batches.Results(q.ctx, q.by, progress.ID, language, language)
	if err != nil {
		return err
	}
	if len(content) < compressedFrom || !strings.Contains(q.r.Header.Get("Accept-Encoding"), "gzip") {
		return q.attachCSV(progress.TemplateName, "-results.csv", content)
	}
	q.w.Header().Set("Content-Encoding", "gzip")
	if err := q.attachCSV(progress.TemplateName, "-results.csv", nil); err != nil {
		return err
	}
	compressed := gzip.NewWriter(q.w)
	if _, err := compressed.Write(content); err != nil {
		return err
	}
	return compressed.Close()
}

// attachCSV names a download after a template.
func (q *request) attachCSV(name, ending string, content []byte) error {
	return q.attach(documents.FileOf(&document.Document{File: document.File{Filename: name}}, ending, content), spreadsheet.MediaType)
}
