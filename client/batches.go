package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// BatchStatus is where a batch stands.
type BatchStatus string

// The statuses of a batch. The last two are final.
const (
	BatchSending BatchStatus = "sending"
	// BatchHeld waits for room under one of the account's limits, and goes on by itself.
	BatchHeld      BatchStatus = "held"
	BatchCompleted BatchStatus = "completed"
	BatchStopped   BatchStatus = "stopped"
)

// Batch is many documents from one template.
type Batch struct {
	ID           string      `json:"id"`
	TemplateID   string      `json:"template_id"`
	TemplateName string      `json:"template_name"`
	Status       BatchStatus `json:"status"`
	Total        int         `json:"total"`
	Sent         int         `json:"sent"`
	// Failed includes the rows that a stop left unsent.
	Failed int `json:"failed"`
	// Reason says why the batch is held, or why it ended early.
	Reason    string    `json:"reason"`
	CreatedAt time.Time `json:"created_at"`
	// Rows is filled in only by [Client.Batch].
	Rows []BatchRow `json:"rows"`
	// IgnoredColumns is filled in only by [Client.CreateBatchFromCSV]. It has the headings that mean nothing to the template.
	// A long list ends with a count of the rest, such as "+12".
	IgnoredColumns []string `json:"ignored_columns,omitempty"`
}

// Done reports whether every row is sent or has failed.
func (b Batch) Done() bool { return b.Sent+b.Failed == b.Total }

// BatchRow is what became of one row.
type BatchRow struct {
	// Row counts from 1. For CSV it is the number that a spreadsheet shows.
	Row int `json:"row"`
	// Status is queued, preparing, sent, failed or stopped.
	Status     string `json:"status"`
	DocumentID string `json:"document_id"`
	Error      string `json:"error"`
	ErrorCode  string `json:"error_code"`
}

// csvBody is a request's body that goes as it is.
type csvBody []byte

func batchPath(id string) string { return "/batches/" + url.PathEscape(id) }

type batchInput struct {
	Rows []TemplateSendInput `json:"rows"`
}

// CreateBatch checks every row, and then sends a document for each in the background.
func (c *Client) CreateBatch(ctx context.Context, templateID string, rows []TemplateSendInput, options ...Option) (Batch, error) {
	return call[Batch](ctx, c, http.MethodPost, templatePath(templateID)+"/batches", batchInput{rows}, options...)
}

// CreateBatchFromCSV is [Client.CreateBatch] for the rows of a CSV file.
func (c *Client) CreateBatchFromCSV(ctx context.Context, templateID string, csv []byte, options ...Option) (Batch, error) {
	answer, err := c.api(ctx, http.MethodPost, templatePath(templateID)+"/batches", csvBody(csv), options...)
	if err != nil {
		return Batch{}, err
	}
	batch, err := decode[Batch](answer)
	for escaped := range strings.SplitSeq(answer.header.Get("Paraph-Ignored"), ", ") {
		if heading, err := url.PathUnescape(escaped); err == nil && heading != "" {
			batch.IgnoredColumns = append(batch.IgnoredColumns, heading)
		}
	}
	return batch, err
}

// Batch returns a batch with its rows.
func (c *Client) Batch(ctx context.Context, id string) (Batch, error) {
	return call[Batch](ctx, c, http.MethodGet, batchPath(id), nil)
}

// Batches returns one page of batches, newest first, and the next page's cursor if there is one.
func (c *Client) Batches(ctx context.Context, limit int, cursor string) (batches []Batch, next string, err error) {
	return page[Batch](ctx, c, "/batches", limit, cursor)
}

// StopBatch leaves the remaining rows unsent. Documents that are sent stay as they are.
func (c *Client) StopBatch(ctx context.Context, id string, options ...Option) (Batch, error) {
	return call[Batch](ctx, c, http.MethodPost, batchPath(id)+"/stop", nil, options...)
}

// BatchResults returns CSV with a line for each row: its document's status, and what the signers have entered.
func (c *Client) BatchResults(ctx context.Context, id string) ([]byte, error) {
	answer, err := c.api(ctx, http.MethodGet, batchPath(id)+"/results", nil)
	return answer.body, err
}
