package rig

import (
	"net/http"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// Template is a template as its owner handles it.
type Template struct {
	ID string
	// Path is "/templates/" and the id.
	Path  string
	Roles []string
	// Created is the answer that created it.
	Created *Response
	Owner   *Caller
}

// Ready returns a draft whose file is ready, with the signers, fields and draft's members of a create-and-send body.
func (c *Caller) Ready(envelope J, file []byte) *Document {
	c.t.Helper()
	d := c.Adopt(c.Post("/documents", With(envelope, J{"signers": nil})).Expect(http.StatusCreated)).Upload(file)
	signers, _ := envelope["signers"].([]J)
	for _, signer := range signers {
		id := c.Post(d.Path+"/signers", With(signer, J{"fields": nil})).Expect(http.StatusCreated).Text("id")
		fields, _ := signer["fields"].([]J)
		for _, field := range fields {
			c.Post(d.Path+"/signature-fields", With(field, J{"signer_id": id})).Expect(http.StatusCreated)
		}
	}
	d.Prepared().Has("failure_detail", nil)
	return d
}

// SaveAsTemplate makes a template of a document whose file is ready, with a role for each signer.
func (d *Document) SaveAsTemplate(name string, roles ...string) *Template {
	d.t.Helper()
	created := d.Owner.Post("/templates", J{"document_id": d.ID, "name": name, "roles": roles}).Expect(http.StatusCreated)
	id := created.Text("id")
	return &Template{ID: id, Path: "/templates/" + id, Roles: roles, Created: created, Owner: d.Owner}
}

// Template returns a template of two pages, with a signature field for each role. The first role has the further fields too.
// The draft that it is made from is deleted, so that the account has no document.
func (c *Caller) Template(name string, roles []string, fields ...J) *Template {
	c.t.Helper()
	envelope := Envelope(len(roles))
	first := envelope["signers"].([]J)[0]
	first["fields"] = append(first["fields"].([]J), fields...)
	source := c.Ready(envelope, pdftest.Simple(2))
	template := source.SaveAsTemplate(name, roles...)
	c.Do(http.MethodDelete, source.Path, nil).Expect(http.StatusNoContent)
	return template
}

// Use is a body for /send, or a row of a batch, with a new address in each role.
func (t *Template) Use() J {
	var signers []J
	for _, role := range t.Roles {
		signers = append(signers, J{"role": role, "email": Address("signer")})
	}
	return J{"signers": signers}
}

// Send makes a document from the template.
func (t *Template) Send(use J) *Document {
	t.Owner.t.Helper()
	created := t.Owner.Post(t.Path+"/send", use).Expect(http.StatusAccepted)
	d := t.Owner.Document(created.Text("id"))
	d.Created = created
	return d
}
