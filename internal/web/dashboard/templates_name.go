package dashboard

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var errNoRoles = problem.New(problem.Conflict, "templates.needs_signer")

// namingForm asks for a template's name and, if it is a new one, for those of its roles.
type namingForm struct {
	Title      lang.Text
	Path, Back string
	Name       *entry
	Roles      []*entry
	Mistakes   *mistakes
}

func (q *request) namingForm(title lang.Text, back, name string) *namingForm {
	label := lang.T("templates.name")
	return &namingForm{Title: title, Path: q.r.URL.Path, Back: back, Name: &entry{
		ID: "name", Name: "name", Control: lineControl, Label: label, Caption: label, Value: name, Required: true, place: []any{"name"},
	}}
}

func (f *namingForm) entries() []*entry { return append([]*entry{f.Name}, f.Roles...) }

func (q *request) refuseNaming(form *namingForm, err error) error {
	form.Mistakes = markEntries(form.entries(), err)
	return q.refuse(err, "template-name", form)
}

// newTemplateForm starts with the file's name, and with roles that will do as they are.
func (q *request) newTemplateForm(d *document.Document) *namingForm {
	back := pathOf(d)
	if d.Editable() {
		back += "/edit"
	}
	form := q.namingForm(lang.T("templates.save_as"), back, strings.TrimSuffix(d.Filename, path.Ext(d.Filename)))
	for i, role := range defaultRoles(d, q.site.Language(q.r)) {
		id, label := fmt.Sprint("role-", i), lang.T("templates.role_of").With(i+1)
		e := &entry{ID: id, Name: id, Control: lineControl, Label: label, Caption: label, Value: role, Required: true, place: []any{"roles", i}}
		if s := d.Signers[i]; s.Email != "" {
			e.Hints = []lang.Text{lang.T("templates.role_was").With(s.DisplayName())}
		}
		form.Roles = append(form.Roles, e)
	}
	return form
}

// defaultRoles takes a name without an address for a role, as in a draft that was made to become a template.
func defaultRoles(d *document.Document, in lang.Language) (roles []string) {
	count := map[string]int{}
	for _, s := range d.Signers {
		role := lang.T("templates.default_role").In(in)
		if s.Approves() {
			role = lang.T("templates.default_approver").In(in)
		}
		if s.Email == "" {
			role = cmp.Or(s.Name, role)
		}
		roles = append(roles, role)
		count[role]++
	}
	for i, role := range roles {
		if count[role] > 1 {
			roles[i] = fmt.Sprint(role, " ", i+1)
		}
	}
	return roles
}

// withSource gives a handler the form for the document that the path names, unless no template can be made of it.
func withSource(handle func(*request, *namingForm) error) func(*request) error {
	return func(q *request) error {
		d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
		if err != nil {
			return err
		}
		if err := d.Usable(); err != nil {
			return q.refuseOnDocument(err)
		}
		if len(d.Signers) == 0 {
			return q.refuseOnDocument(errNoRoles)
		}
		return handle(q, q.newTemplateForm(d))
	}
}

func askToSaveTemplate(q *request, form *namingForm) error { return q.show("template-name", form) }

func saveTemplate(q *request, form *namingForm) error {
	q.readEntries(form.entries())
	spec := templates.Spec{DocumentID: q.id("id"), Name: form.Name.Value}
	for _, role := range form.Roles {
		spec.Roles = append(spec.Roles, role.Value)
	}
	t, err := q.Templates.Create(q.ctx, q.by, spec)
	if err != nil {
		return q.refuseNaming(form, err)
	}
	return q.done(templatePath(t.ID), lang.T("templates.saved"))
}

func (q *request) renamingForm(t document.Template) *namingForm {
	return q.namingForm(lang.T("templates.rename_title"), templatePath(t.ID), t.Name())
}

func askForTemplateName(q *request, t document.Template) error {
	return q.show("template-name", q.renamingForm(t))
}

func renameTemplate(q *request, t document.Template) error {
	form := q.renamingForm(t)
	q.readEntries(form.entries())
	if _, err := q.Templates.Rename(q.ctx, q.by, t.ID, form.Name.Value, nil); err != nil {
		return q.refuseNaming(form, err)
	}
	return q.done(form.Back, lang.T("templates.renamed"))
}
