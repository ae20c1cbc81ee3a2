package api

import (
	"mime"
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/lang"
)

// maxBatchMB still fits into Lambda's request of 6 MB once the gateway has encoded it.
const maxBatchMB = 4

// BatchIn is many uses of one template.
type BatchIn struct {
	Rows []TemplateSendIn `json:"rows" nullable:"false" minItems:"1" maxItems:"5000" doc:"Each is a body of the template's /send."`

	csv []byte
}

func (in *BatchIn) takeCSV(content []byte) { in.csv = content }

// BatchOut is how far a batch has come.
type BatchOut struct {
	ID           string  `json:"id" format:"uuid" example:"7d3e9a52-6c1f-4b08-9e47-2a5f8c0d1b63"`
	TemplateID   string  `json:"template_id" format:"uuid" example:"3b8f1c64-9d27-4e5a-b0c3-7f2a6d9e4c18"`
	TemplateName string  `json:"template_name" example:"Lease"`
	Status       string  `json:"status" set:"BatchStatus" doc:"A held batch waits for room under a limit, and goes on by itself." example:"sending"`
	Total        int     `json:"total" doc:"How many rows it has." example:"30"`
	Sent         int     `json:"sent" doc:"How many rows were sent." example:"12"`
	Failed       int     `json:"failed" doc:"Includes the rows that a stop left unsent. The batch is done when sent and failed add up to total." example:"0"`
	Reason       *string `json:"reason" doc:"Why the batch is held, or why it ended early."`
	CreatedAt    string  `json:"created_at" format:"date-time" example:"2026-03-02T09:15:00.000000+00:00"`
}

// BatchDetailOut is a batch with its rows.
type BatchDetailOut struct {
	BatchOut
	Rows []BatchRowOut `json:"rows" nullable:"false"`
}

// BatchRowOut is what has become of one row.
type BatchRowOut struct {
	Row        int     `json:"row" doc:"Counts from 1. For CSV it is the number that a spreadsheet shows." example:"1"`
	Status     string  `json:"status" set:"BatchRowStatus" example:"sent"`
	DocumentID *string `json:"document_id" format:"uuid" doc:"Null until the row has a document." example:"0b9e4f7a-52c3-5d18-8a6e-1c7d3f9b2e40"`
	Error      *string `json:"error" doc:"Why the row was not sent."`
	ErrorCode  *string `json:"error_code" doc:"The code of that error." set:"ErrorCode"`
}

func batchOperations() []operation {
	return []operation{
		define(about{
			name: "create-batch", summary: "Send a template to many", needs: access.WriteAndSend, statuses: []int{http.StatusAccepted},
			description: "Takes up to 5,000 rows as JSON, or as text/csv with the columns `<role> email`, `<role> name`, `<role> language` and the names of fields and variables. " +
				"Every row is checked first: after a refusal nothing is sent.",
			refusals:            unsendableTemplate,
			needsIdempotencyKey: true, bodyMB: maxBatchMB,
		}, createBatch, showBatch),
		define(about{
			name: "list-batches", summary: "List batches", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "Newest first, without their rows, and complete unless `limit` is given.",
			query:       pageQuery(), headers: pageHeaders,
		}, listBatches, showPage(batchOut)),
		define(about{
			name: "get-batch", summary: "Read a batch with its rows", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "Poll it until `sent` and `failed` add up to `total`.",
		}, getBatch, showBatchDetail),
		define(about{
			name: "stop-batch", summary: "Stop a batch", needs: access.SendDocuments, statuses: []int{http.StatusOK},
			description: "No further document is made. Those that are made stay as they are, and so does a batch that has ended.",
		}, stopBatch, showBatch),
		define(about{
			name: "get-batch-results", summary: "Download a batch's results", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "CSV with a line for each row: its document's status, its signers, and what they have entered.",
		}, getBatchResults, as(func(content []byte) csvFile { return content })),
	}
}

func (c *call) batchID() string { return c.ids["batch_id"] }

func createBatch(c *call, in BatchIn) (*batch.Batch, error) {
	if in.Rows == nil {
		return c.Batches.CreateFromFile(c.ctx, c.by, c.templateID(), in.csv, c.readCSV)
	}
	rows := make([]batch.Row, len(in.Rows))
	for i, row := range in.Rows {
		rows[i] = batch.Row{Number: i + 1, Use: row.use()}
	}
	return c.Batches.Create(c.ctx, c.by, c.templateID(), rows)
}

// readCSV has the answer name the columns that were ignored.
func (c *call) readCSV(content []byte, t document.Template, check sheet.Check) ([]batch.Row, error) {
	file, err := sheet.ReadCSV(content, t, check)
	for _, heading := range file.Ignored {
		c.ignored.Add(heading)
	}
	return file.Rows, err
}

func listBatches(c *call, _ nothing) (*page[*batch.Batch], error) {
	return readPage(c, "/batches", batches.Cursor, func(cursor string, limit int) ([]*batch.Batch, error) {
		return c.Batches.List(c.ctx, c.by, cursor, limit)
	})
}

func getBatch(c *call, _ nothing) (*batches.Progress, error) {
	return c.Batches.Get(c.ctx, c.by, c.batchID())
}

func stopBatch(c *call, _ nothing) (*batch.Batch, error) {
	return c.Batches.Stop(c.ctx, c.by, c.batchID())
}

// getBatchResults writes commas and decimal points in every language, since a program reads them.
func getBatchResults(c *call, _ nothing) ([]byte, error) {
	return c.Batches.Results(c.ctx, c.by, c.batchID(), lang.English, c.language())
}

func batchOut(c *call, b *batch.Batch) BatchOut {
	out := BatchOut{
		ID: b.ID, TemplateID: b.TemplateID, TemplateName: b.TemplateName, Status: string(b.Status),
		Total: b.Total, Sent: b.Sent(), Failed: b.Failed(), CreatedAt: timestamp(b.CreatedAt),
	}
	if b.Reason != nil {
		out.Reason = new(b.Reason.Detail.In(c.language()))
	}
	return out
}

func showBatch(c *call, b *batch.Batch, _ *reply) (BatchOut, error) { return batchOut(c, b), nil }

func showBatchDetail(c *call, p *batches.Progress, _ *reply) (BatchDetailOut, error) {
	return batchDetailOut(c, p), nil
}

func batchDetailOut(c *call, p *batches.Progress) BatchDetailOut {
	language := c.language()
	return BatchDetailOut{batchOut(c, p.Batch), each(p.Rows, func(row batch.Outcome) BatchRowOut {
		out := BatchRowOut{Row: row.Number, Status: string(row.Status), DocumentID: orNull(row.DocumentID)}
		if row.Error != nil {
			out.Error, out.ErrorCode = new(row.Error.Detail.In(language)), new(string(row.Error.Code))
		}
		return out
	})}
}

// csvTaker is a body that can also come as CSV.
type csvTaker interface{ takeCSV(content []byte) }

// sendsCSV goes by the type that the request names. Windows calls a .csv file an Excel file.
func (c *call) sendsCSV() bool {
	switch mediaType, _, _ := mime.ParseMediaType(c.request.Header.Get("Content-Type")); mediaType {
	case "text/csv", "application/csv", "text/tab-separated-values", "application/vnd.ms-excel":
		return true
	}
	return false
}
