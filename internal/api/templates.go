package api

import (
	"net/http"
	"slices"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// TemplateIn says what a template is made from.
type TemplateIn struct {
	DocumentID string   `json:"document_id" format:"uuid" doc:"A document in any state whose file is ready." example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	Name       string   `json:"name" doc:"At most 255 characters." example:"Sales contract"`
	Roles      []string `json:"roles" nullable:"false" maxItems:"50" doc:"A name of at most 64 characters for each of the document's signers, in signing order. They must differ in more than case." example:"[\"Buyer\"]"`
}

func (in TemplateIn) spec() templates.Spec {
	return templates.Spec{DocumentID: canonicalID(in.DocumentID), Name: in.Name, Roles: in.Roles}
}

// TemplateReplaceIn is a TemplateIn that can do without a document, since a template outlives the one that it was made from.
type TemplateReplaceIn struct {
	DocumentID string   `json:"document_id,omitempty" format:"uuid" doc:"A document in any state whose file is ready. If absent, only the names change." example:"0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"`
	Name       string   `json:"name" doc:"At most 255 characters." example:"Sales contract"`
	Roles      []string `json:"roles,omitempty" nullable:"false" maxItems:"50" doc:"A name for each signer, in signing order. Required with document_id." example:"[\"Buyer\"]"`
}

// TemplateOut is a template.
type TemplateOut struct {
	ID        string             `json:"id" format:"uuid" example:"7d3e5b19-2f64-4a8c-b1d7-9c0a4e6f2b35"`
	Name      string             `json:"name" example:"Sales contract"`
	Mode      string             `json:"mode" set:"Mode" example:"live"`
	Roles     []string           `json:"roles" nullable:"false" doc:"In signing order." example:"[\"Buyer\"]"`
	Fields    []TemplateFieldOut `json:"fields" nullable:"false"`
	Variables []string           `json:"variables" nullable:"false" doc:"The names of the placeholders such as {{svc:var:salary}}. Sending needs a value for each." example:"[]"`
	Filename  string             `json:"filename" example:"contract.pdf"`
	PageCount *int               `json:"page_count" doc:"Null for a moment after a template with variables is saved. It can be sent meanwhile." example:"3"`
	CreatedAt string             `json:"created_at" format:"date-time" example:"2026-03-02T09:15:00.000000+00:00"`
	UpdatedAt string             `json:"updated_at" format:"date-time" example:"2026-03-02T09:15:00.000000+00:00"`
}

// TemplateFieldOut is a field of a template.
type TemplateFieldOut struct {
	ID   string `json:"id" format:"uuid" doc:"Each document's copy of the field has an id of its own." example:"c2a4e6f8-1b3d-4f57-9a6c-8e0b2d4f6a81"`
	Role string `json:"role" example:"Buyer"`
	PlacedFieldOut
}

func (c *call) templateID() string { return c.ids["template_id"] }

func templateOperations() []operation {
	unusableSource := slices.Concat([]problem.Code{problem.NotFound, problem.NotReady}, unusableFile)
	return []operation{
		define(about{
			name: "create-template", summary: "Save a document as a template", needs: access.WriteDocuments, statuses: []int{http.StatusCreated},
			description: "The template takes the document's files, fields, signers' options and options for sending, " +
				"and nobody's name, address or entries. It outlives the document.",
			refusals: unusableSource,
		}, createTemplate, as(templateOut)),
		define(about{
			name: "list-templates", summary: "List templates", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "Newest first, and complete unless `limit` is given. A new one can take a moment to be listed.",
			headers:     pageHeaders, query: pageQuery(),
		}, listTemplates, showPage(func(_ *call, t document.Template) TemplateOut { return templateOut(t) })),
		define(about{
			name: "get-template", summary: "Read a template", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "Its roles, the names of its fields and its variables are what sending takes.",
		}, getTemplate, as(templateOut)),
		define(about{
			name: "replace-template", summary: "Replace or rename a template", needs: access.WriteDocuments, statuses: []int{http.StatusOK},
			description: "It keeps its id. Documents that were made from it stay as they are. A change that would break its public link is a 409.",
			refusals:    append([]problem.Code{problem.Conflict}, unusableSource...),
		}, replaceTemplate, as(templateOut)),
		define(about{
			name: "delete-template", summary: "Delete a template", needs: access.WriteDocuments, statuses: []int{http.StatusNoContent},
			description: "Documents that were made from it stay as they are.",
		}, deleteTemplate, noContent),
		sendTemplateOperation(),
	}
}

func createTemplate(c *call, in TemplateIn) (document.Template, error) {
	return c.Templates.Create(c.ctx, c.by, in.spec())
}

func listTemplates(c *call, _ nothing) (*page[document.Template], error) {
	return readPage(c, "/templates", templates.Cursor, func(cursor string, limit int) ([]document.Template, error) {
		return c.Templates.List(c.ctx, c.by, cursor, limit)
	})
}

func getTemplate(c *call, _ nothing) (document.Template, error) {
	return c.Templates.Get(c.ctx, c.by, c.templateID())
}

func replaceTemplate(c *call, in TemplateReplaceIn) (document.Template, error) {
	if in.DocumentID == "" {
		return c.Templates.Rename(c.ctx, c.by, c.templateID(), in.Name, in.Roles)
	}
	return c.Templates.Replace(c.ctx, c.by, c.templateID(), TemplateIn(in).spec())
}

func deleteTemplate(c *call, _ nothing) (nothing, error) {
	return nothing{}, c.Templates.Delete(c.ctx, c.by, c.templateID())
}

func templateOut(t document.Template) TemplateOut {
	roles := map[string]string{}
	for i, role := range t.Roles() {
		roles[t.Signers[i].ID] = role
	}
	return TemplateOut{
		ID: t.ID, Name: t.Name(), Mode: string(t.Mode), Roles: t.Roles(), Variables: t.VariableNames(),
		Fields: each(t.Fields, func(f document.Field) TemplateFieldOut {
			return TemplateFieldOut{ID: f.ID, Role: roles[f.SignerID], PlacedFieldOut: fieldOut(t.Document, f).PlacedFieldOut}
		}),
		Filename: t.Filename, PageCount: orNull(t.Preparation.PageCount), CreatedAt: timestamp(t.CreatedAt), UpdatedAt: timestamp(t.UpdatedAt),
	}
}
