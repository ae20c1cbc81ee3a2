package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

// Exported gives documents and trails the API's shapes outside of a request, for an account's export.
type Exported struct{ Language lang.Language }

func (e Exported) asked() *call {
	return &call{request: &http.Request{Header: http.Header{"Accept-Language": {string(e.Language)}}}}
}

// Document is what reading a document answers, with the list of its fields.
func (e Exported) Document(d *document.Document) any {
	return struct {
		DocumentDetailOut
		Fields []SignatureFieldOut `json:"fields"`
	}{e.asked().documentDetailOut(d), fieldsOut(d)}
}

// Template is what reading a template answers, with its roles' options and those for sending as the editor has them.
func (Exported) Template(t document.Template) any {
	arranged := t.Arrangement()
	return struct {
		TemplateOut
		Signers []document.ArrangedSigner `json:"signers"`
		Options *document.SendForm        `json:"options"`
		// Defaults has the options that the editor does not show.
		Defaults document.Defaults `json:"defaults"`
	}{templateOut(t), arranged.Signers, arranged.Form, t.Defaults}
}

// Batch is what reading a batch answers, with the rows that have no document yet.
func (e Exported) Batch(p *batches.Progress, queued []batch.Queued) any {
	return struct {
		BatchDetailOut
		Queued []batch.Queued `json:"queued,omitempty"`
	}{batchDetailOut(e.asked(), p), queued}
}

// Trail is what reading an audit trail answers.
func (Exported) Trail(trail []audit.Entry) any { return auditTrailOut(trail) }

// Values is what reading a document's values answers.
func (Exported) Values(values []document.Value) any { return valuesOut(values) }
