package dashboard

import (
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const templatesPath = "/app/templates"

func (d *dashboard) templateRoutes() {
	d.private("GET /app/documents/{id}/template", forSenders(withSource(askToSaveTemplate)))
	d.private("POST /app/documents/{id}/template", forSenders(withSource(saveTemplate)))
	d.private("GET /app/templates", listTemplates)
	d.private("GET /app/templates/{id}", withTemplate(showTemplate))
	d.private("GET /app/templates/{id}/rename", withOwnTemplate(askForTemplateName))
	d.private("POST /app/templates/{id}/rename", withOwnTemplate(renameTemplate))
	d.private("GET /app/templates/{id}/delete", withOwnTemplate(askToDeleteTemplate))
	d.private("POST /app/templates/{id}/delete", deleteTemplate)
	d.private("GET /app/templates/{id}/use", forSenders(beginUse))
	d.private("GET /app/templates/{id}/use/{use}", forSenders(withTemplate(showUse)))
	d.private("POST /app/templates/{id}/use/{use}", forSenders(withTemplate(sendUse)))
	d.private("GET /app/templates/{id}/edit", withOwnTemplate(showTemplateEditor))
	d.private("GET /app/templates/{id}/pages/{page}", withTemplate(showTemplatePicture))
	d.private("GET /app/templates/{id}/form", withOwnTemplate(readTemplateForm))
	d.private("GET /app/templates/{id}/draft", withTemplate(answerTemplate))
	d.private("POST /app/templates/{id}/draft", withJSON(arrangeTemplate))
}

func templatePath(id string) string { return templatesPath + "/" + id }

// withTemplate gives a handler the template that the path names.
func withTemplate(handle func(*request, document.Template) error) func(*request) error {
	return func(q *request) error {
		t, err := q.Templates.Get(q.ctx, q.by, q.id("id"))
		if err != nil {
			return err
		}
		return handle(q, t)
	}
}

var errColleaguesTemplate = problem.New(problem.Forbidden, "member.colleagues_template")

// withOwnTemplate is withTemplate for the pages on which a template is changed.
func withOwnTemplate(handle func(*request, document.Template) error) func(*request) error {
	return forSenders(withTemplate(func(q *request, t document.Template) error {
		if !q.by.MayChange(t.Owner) {
			return errColleaguesTemplate
		}
		return handle(q, t)
	}))
}

type templateList struct {
	Rows   []document.Template
	Paging paging
}

func listTemplates(q *request) error {
	found, err := q.Templates.List(q.ctx, q.by, q.r.URL.Query().Get("cursor"), pageSize+1)
	if err != nil {
		return err
	}
	var list templateList
	list.Rows, list.Paging = turn(q, templatesPath, found, templates.Cursor)
	return q.show("templates", list)
}

func askToDeleteTemplate(q *request, t document.Template) error {
	return q.ask(question{
		Title: lang.T("templates.delete_title"), Button: lang.T("dashboard.delete"),
		Consequence: lang.T("templates.delete_effect"), Subject: t.Name(), Back: templatePath(t.ID),
	})
}

func deleteTemplate(q *request) error {
	if err := q.Templates.Delete(q.ctx, q.by, q.id("id")); err != nil {
		return err
	}
	return q.done(templatesPath, lang.T("templates.deleted"))
}
