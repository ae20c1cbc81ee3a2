package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

// Exported gives documents and trails the API's shapes outside of a request, for an account's export.
type Exported struct{ Language lang.Language }

// Document is what reading a document answers, with the list of its fields.
func (e Exported) Document(d *document.Document) any {
	asked := &call{request: &http.Request{Header: http.Header{"Accept-Language": {string(e.Language)}}}}
	return struct {
		DocumentDetailOut
		Fields []SignatureFieldOut `json:"fields"`
	}{asked.documentDetailOut(d), fieldsOut(d)}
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

// Trail is what reading an audit trail answers.
func (Exported) Trail(trail []audit.Entry) any { return auditTrailOut(trail) }

// Values is what reading a document's values answers.
func (Exported) Values(values []document.Value) any { return valuesOut(values) }
