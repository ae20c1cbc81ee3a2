package dashboard

import (
	"errors"
	"slices"
	"strconv"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

func (d *dashboard) publicLinkRoutes() {
	d.private("GET /app/templates/{id}/link", withOwnTemplate(showLinkForm))
	d.private("POST /app/templates/{id}/link", withOwnTemplate(saveLink))
	d.private("GET /app/templates/{id}/link/delete", withOwnTemplate(askToDeleteLink))
	d.private("POST /app/templates/{id}/link/delete", deleteLink)
}

// linkCard is the public link on its template's page.
type linkCard struct {
	URL     string
	Signers []document.RoleSigner
	// Trouble says why visitors are turned away.
	Trouble *lang.Text
}

// linkCard is nil for a template without a link.
func (q *request) linkCard(t document.Template) (*linkCard, error) {
	if t.Reuse.Link == nil {
		return nil, nil
	}
	link, err := q.PublicLinks.Of(q.by, t)
	if err != nil {
		return nil, err
	}
	card := &linkCard{URL: link.URL, Signers: link.Signers}
	trouble, err := q.PublicLinks.Trouble(q.ctx, q.by, t.ID)
	if trouble != nil {
		card.Trouble = new(trouble.Message())
	}
	return card, err
}

// linkForm asks for what is the same in every document from a link.
type linkForm struct {
	document.Template
	Inputs []linkInput
}

type linkInput struct {
	Name, Type, Value string
	Label             lang.Text
	Required          bool
	Mistake           *lang.Text
}

// newLinkForm marks the inputs that the faults name. It reports whether there is one.
func newLinkForm(t document.Template, people []document.RoleSigner, variables document.Variables, faults []problem.Fault) (form linkForm, marked bool) {
	form.Template = t
	add := func(input linkInput, place ...any) {
		for _, fault := range faults {
			if slices.Equal(fault.Place, place) {
				input.Mistake, marked = &fault.Message, true
			}
		}
		form.Inputs = append(form.Inputs, input)
	}
	for i, person := range people {
		n := strconv.Itoa(i)
		add(linkInput{Name: "email-" + n, Type: "email", Value: person.Email, Label: lang.T("public_link.email_of").With(person.Role), Required: true}, "signers", i, "email")
		add(linkInput{Name: "name-" + n, Type: "text", Value: person.Name, Label: lang.T("public_link.name_of").With(person.Role)}, "signers", i, "name")
	}
	given := variables.ByKey()
	for _, name := range t.VariableNames() {
		add(linkInput{Name: "variable-" + name, Value: given[document.VariableKey(name)], Label: lang.T("public_link.variable").With(name)}, "variables", name)
	}
	return form, marked
}

// linkPeople returns someone for each role after the first: the link's own, with any options that the API gave them, or else a blank.
func linkPeople(t document.Template) (people []document.RoleSigner) {
	if t.Reuse.Link != nil {
		return t.LinkSigners()
	}
	for _, role := range t.Roles()[min(1, len(t.Signers)):] {
		people = append(people, document.RoleSigner{Role: role})
	}
	return people
}

func showLinkForm(q *request, t document.Template) error {
	if err := t.CheckUsable(); err != nil {
		return err
	}
	var variables document.Variables
	if t.Reuse.Link != nil {
		variables = t.Reuse.Link.Variables
	}
	form, _ := newLinkForm(t, linkPeople(t), variables, nil)
	return q.show("template-link", form)
}

func saveLink(q *request, t document.Template) error {
	people, variables := linkPeople(t), document.Variables{}
	for i := range people {
		n := strconv.Itoa(i)
		people[i].Email, people[i].Name = q.r.PostFormValue("email-"+n), q.r.PostFormValue("name-"+n)
	}
	for _, name := range t.VariableNames() {
		if value := q.r.PostFormValue("variable-" + name); q.r.PostForm.Has("variable-" + name) {
			variables[name] = value
		}
	}
	_, err := q.PublicLinks.Set(q.ctx, q.by, t.ID, people, variables)
	if err == nil {
		return q.done(templatePath(t.ID), lang.T("public_link.saved"))
	}
	refusal := problem.From(err)
	form, marked := newLinkForm(t, people, variables, refusal.Faults)
	if marked {
		return q.render(page.Page{Name: "template-link", Status: status(refusal), Data: form}, nil)
	}
	return q.refuse(err, "template-link", form)
}

func askToDeleteLink(q *request, t document.Template) error {
	return q.ask(question{
		Title: lang.T("public_link.delete_question"), Button: lang.T("public_link.delete"),
		Consequence: lang.T("public_link.delete_consequence"), Subject: t.Name(), Back: templatePath(t.ID),
	})
}

func deleteLink(q *request) error {
	if err := q.PublicLinks.End(q.ctx, q.by, q.id("id")); err != nil && !errors.Is(err, document.ErrNoPublicLink) {
		return err
	}
	return q.done(templatePath(q.id("id")), lang.T("public_link.deleted"))
}
