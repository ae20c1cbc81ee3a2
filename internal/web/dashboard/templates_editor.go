package dashboard

import "github.com/paraph/paraph/internal/document"

// showTemplateEditor leaves a template whose file is not ready to its own page, which follows the conversion.
func showTemplateEditor(q *request, t document.Template) error {
	layout, err := q.Documents.Layout(q.ctx, q.by, t.Document)
	if err != nil {
		return err
	}
	if layout == nil {
		return q.redirect(templatePath(t.ID))
	}
	return q.openEditor(editorView{Document: t.Document, Path: templatePath(t.ID), Title: t.Name()}, layout)
}

func showTemplatePicture(q *request, t document.Template) error { return q.answerPicture(t.Document) }

func readTemplateForm(q *request, t document.Template) error { return q.answerForm(t.Document) }

func answerTemplate(q *request, t document.Template) error {
	return q.answerArrangement(t.Document, t.CheckArrangement())
}

func arrangeTemplate(q *request, in document.Arrangement) error {
	t, err := q.Templates.Arrange(q.ctx, q.by, q.id("id"), in)
	if err != nil {
		return err
	}
	return answerTemplate(q, t)
}
