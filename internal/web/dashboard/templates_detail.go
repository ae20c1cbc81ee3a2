package dashboard

import (
	"cmp"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

type templateDetail struct {
	document.Template
	People []roleRow
	// Picture is the first page. It is nil while the file is being converted, and if that has failed.
	Picture *editorPage
	// Obstacle says why nothing can be sent from the template.
	Obstacle *lang.Text
	Link     *linkCard
	// MayChange is false for a sender and a colleague's template.
	MayChange bool
}

// roleRow is a role with the options that hold for it, its own or else the template's.
type roleRow struct {
	document.Signer
	FieldCount int
	// Parallel is whether a neighbour is on turn at the same time.
	Parallel bool
}

func roleRows(t document.Template) (rows []roleRow) {
	for i, role := range t.Signers {
		role.Delivery, role.Verification = cmp.Or(role.Delivery, t.Defaults.Delivery), cmp.Or(role.Verification, t.Defaults.Verification)
		rows = append(rows, roleRow{role, len(t.FieldsOf(role.ID)), t.WithPrevious(i) || t.WithPrevious(i+1)})
	}
	return rows
}

// obstacleOf also minds a role without fields, which only a request to the API can make up for.
func obstacleOf(t document.Template) *lang.Text {
	if err := t.CheckUsable(); err != nil {
		return new(problem.From(err).Message())
	}
	if err := t.CheckEveryRoleHasFields(); err != nil {
		role, _ := problem.From(err).Faults[0].Place[1].(int)
		return new(lang.T("templates.role_needs_field").With(t.Signers[role].Name))
	}
	return nil
}

func (q *request) templateDetail(t document.Template) (*templateDetail, error) {
	detail := &templateDetail{Template: t, People: roleRows(t), Obstacle: obstacleOf(t), MayChange: q.by.MayChange(t.Owner)}
	layout, err := q.Documents.Layout(q.ctx, q.by, t.Document)
	if err != nil {
		return nil, err
	}
	if layout != nil {
		detail.Picture = &q.editorPages(templatePath(t.ID), t.Document, layout)[0]
	}
	if detail.MayChange {
		detail.Link, err = q.linkCard(t)
	}
	return detail, err
}

func showTemplate(q *request, t document.Template) error {
	detail, err := q.templateDetail(t)
	if err != nil {
		return err
	}
	return q.show("template", detail)
}
