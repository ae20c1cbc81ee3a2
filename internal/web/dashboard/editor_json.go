package dashboard

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/preview"
	"github.com/paraph/paraph/internal/trigger/jsonin"
)

func editorBodies() map[string]reflect.Type {
	return map[string]reflect.Type{
		"POST /app/documents/new":        reflect.TypeFor[uploadIn](),
		"POST /app/documents/{id}/draft": reflect.TypeFor[document.Arrangement](),
		"POST /app/templates/{id}/draft": reflect.TypeFor[document.Arrangement](),
		"POST /app/documents/{id}/send":  reflect.TypeFor[sendDraftIn](),
	}
}

// withJSON gives a handler the request's checked body.
func withJSON[T any](handle func(*request, T) error) func(*request) error {
	return func(q *request) error {
		in, err := jsonin.Request[T](q.w, q.r, maxFormBytes>>20, jsonin.Interface{Bodies: editorBodies})
		if err != nil {
			return err
		}
		return handle(q, in)
	}
}

func (q *request) answerJSON(status int, value any) error {
	q.w.Header().Set("Content-Type", "application/json")
	q.w.WriteHeader(status)
	return json.NewEncoder(q.w).Encode(value)
}

// answerDraft answers with what a use case returned.
func (q *request) answerDraft(d *document.Document, err error) error {
	if err != nil {
		return err
	}
	return q.answerArrangement(d, d.CheckArrangement())
}

// answerArrangement answers with a draft or a template, and with what is unfinished in it.
func (q *request) answerArrangement(d *document.Document, unfinished error) error {
	return q.answerJSON(http.StatusOK, struct {
		document.Arrangement
		Stage    document.Stage `json:"stage"`
		Editable bool           `json:"editable"`
		// Mistakes is what sending would refuse in the signers' addresses and the fields' members.
		Mistakes []mistake `json:"mistakes"`
		// Pictures is the version of the pages' pictures.
		Pictures string `json:"pictures"`
	}{d.Arrangement(), d.Preparation.Stage, d.Editable(), q.mistakes(unfinished), preview.Version(d)})
}

// mistake has the form of a fault in a refusal.
type mistake struct {
	Place   []any  `json:"loc"`
	Message string `json:"msg"`
}

func (q *request) mistakes(err error) []mistake {
	all := []mistake{}
	if err == nil {
		return all
	}
	for _, fault := range problem.From(err).Faults {
		all = append(all, mistake{fault.Place, fault.Message.In(q.site.Language(q.r))})
	}
	return all
}

func readDraft(q *request) error {
	return q.answerDraft(q.Documents.Get(q.ctx, q.by, q.id("id")))
}

func saveDraft(q *request, in document.Arrangement) error {
	return q.answerDraft(q.Documents.Arrange(q.ctx, q.by, q.id("id"), in))
}

func readForm(q *request) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	return q.answerForm(d)
}

// answerForm answers with the fields that the file's own form gives. The editor saves them like any others.
func (q *request) answerForm(d *document.Document) error {
	if err := d.Usable(); err != nil {
		return err
	}
	layout, err := q.Documents.Layout(q.ctx, q.by, d)
	if err != nil {
		return err
	}
	specs, err := layout.FormSpecs()
	if err != nil {
		return err
	}
	fields := []document.ArrangedField{}
	for _, spec := range specs {
		fields = append(fields, spec.Arranged())
	}
	return q.answerJSON(http.StatusOK, fields)
}

type sendDraftIn struct {
	Revision string `json:"revision"`
}

func sendDraft(q *request, in sendDraftIn) error {
	d, err := q.Documents.SendNow(q.ctx, q.by, q.id("id"), in.Revision)
	if err == nil {
		q.notify(lang.T("dashboard.document_has_been_sent"))
	}
	return q.answerDraft(d, err)
}
