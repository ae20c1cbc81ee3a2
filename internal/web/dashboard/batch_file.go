package dashboard

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/document/sheet/xlsx"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/spreadsheet"
)

const (
	// postFile takes a file twice: to preview it, and then in checkedField to send it.
	postFile     = "POST /app/templates/{id}/batches"
	checkedField = "checked"
	// maxFileFormBytes has room for the largest file as the preview's form carries it.
	maxFileFormBytes = sheet.MaxBytes*4/3 + 64<<10
)

var (
	errNoFile = problem.Invalid(lang.T("dashboard.batch.no_file"))
	// checkedFile is how the preview's form carries the file, so that nothing is stored of one that is never sent.
	checkedFile = base64.RawURLEncoding
)

// parseFileForm keeps the whole form in memory.
func (q *request) parseFileForm() error {
	err := q.r.ParseMultipartForm(maxFileFormBytes)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return sheet.ErrTooLarge
	}
	if err != nil {
		return errNoFile
	}
	return nil
}

// batchHeading is what the pages before a batch say of its template.
type batchHeading struct {
	Name, TemplatePath, Path string
	Test                     bool
}

func headingOf(t document.Template) batchHeading {
	return batchHeading{t.Name(), templatePath(t.ID), batchesPath(t.ID), t.Mode == account.Test}
}

type batchForm struct {
	batchHeading
	Columns                  []*sheet.Column
	MaxRows, MaxMB, MaxBytes int
	Faults                   []problem.Fault
	Batches                  []batchSummary
	Paging                   paging
}

// showBatchForm asks for a file and lists the template's batches, with why the last file was refused if it was.
func (q *request) showBatchForm(refusal error) error {
	t, err := q.Templates.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	form := batchForm{batchHeading: headingOf(t), Columns: sheet.Columns(t), MaxRows: batch.MaxRows, MaxMB: sheet.MaxMB, MaxBytes: sheet.MaxBytes}
	earlier, err := q.batchesOf(t.ID, q.r.URL.Query().Get("cursor"))
	if err != nil {
		return err
	}
	form.Batches, form.Paging = turn(q, form.Path, earlier, batchSummary.cursor)
	if refusal == nil {
		refusal = t.CheckUsable()
	}
	if refusal == nil {
		return q.show("batches", form)
	}
	if form.Faults = problem.From(refusal).Faults; len(form.Faults) > 0 {
		refusal = problem.New(problem.ValidationError, "dashboard.batch.refused")
	}
	return q.refuse(refusal, "batches", form)
}

func downloadSample(q *request) error {
	t, err := q.Templates.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	language := q.site.Language(q.r)
	headings, cells := sheet.Sample(t, language, q.now())
	writer, row := spreadsheet.In(language), make([]string, len(cells))
	for i, cell := range cells {
		headings[i], row[i] = writer.Text(headings[i]), writer.Text(cell.Text)
		if cell.Number != "" {
			row[i] = writer.Number(cell.Number)
		}
	}
	content, err := writer.File([][]string{headings, row})
	if err != nil {
		return err
	}
	return q.attachCSV(t.Name(), "-sample.csv", content)
}

// rowReader notes the columns that it has ignored.
type rowReader struct{ ignored []string }

// read goes by a file's content, since its name and type are often wrong.
func (r *rowReader) read(content []byte, t document.Template, check sheet.Check) ([]batch.Row, error) {
	read := sheet.ReadCSV
	if xlsx.IsWorkbook(content) {
		read = xlsx.Read
	}
	file, err := read(content, t, check)
	r.ignored = file.Ignored
	return file.Rows, err
}

func (q *request) uploadedFile() (name string, content []byte, _ error) {
	file, about, err := q.r.FormFile("file")
	if err != nil {
		return "", nil, errNoFile
	}
	content, err = io.ReadAll(file)
	return about.Filename, content, errors.Join(err, file.Close())
}

// startBatch checks the file again, since the template and the account's room can have changed after the preview.
func startBatch(q *request) error {
	content, err := checkedFile.DecodeString(q.r.PostFormValue(checkedField))
	if err != nil {
		return q.showBatchForm(errNoFile)
	}
	b, err := q.Batches.CreateFromFile(q.ctx, q.by, q.id("id"), content, new(rowReader).read)
	if err != nil {
		return q.showBatchForm(err)
	}
	return q.redirect(batchSummary{b}.Path())
}
