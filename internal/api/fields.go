package api

import (
	"cmp"
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// SignatureFieldIn places a field on the page as it is displayed, in points from the top left corner.
type SignatureFieldIn struct {
	FieldType fieldTypeName `json:"field_type" set:"FieldType" example:"signature"`
	Label     string        `json:"label,omitempty" doc:"Tells the signer what the field is for. At most 255 characters."`
	Required  *bool         `json:"required,omitempty" doc:"True if absent. With false, the field may stay empty or unchecked. Not for a signature, initials or what Paraph fills in."`
	Name      string        `json:"name,omitempty" doc:"Your key, of at most 64 characters. One signer's fields with the same name are asked once and share the value. The buttons of a radio group need one."`
	FieldMembersIn
	File   int     `json:"file,omitempty" minimum:"1" doc:"Which of the document's files the page counts in, from 1. The first if absent."`
	Page   int     `json:"page" minimum:"1" doc:"Counts from 1. The origin of x and y is this page's top left corner as a viewer shows it, after its crop box and rotation." example:"1"`
	X      float64 `json:"x" minimum:"0" doc:"From the left edge of the page to that of the box, in points (1/72 inch)." example:"72"`
	Y      float64 `json:"y" minimum:"0" doc:"From the top edge of the page down to that of the box, in points." example:"700"`
	Width  float64 `json:"width" minimum:"1" doc:"In points." example:"180"`
	Height float64 `json:"height" minimum:"1" doc:"In points." example:"50"`
	StatedPage
}

// StatedPage is the page size that a field is checked against. It is not stored.
type StatedPage struct {
	PageWidth  float64 `json:"page_width,omitempty" exclusiveMinimum:"0" doc:"In points. If given, x + width must not exceed it." example:"595"`
	PageHeight float64 `json:"page_height,omitempty" exclusiveMinimum:"0" doc:"In points. If given, y + height must not exceed it." example:"842"`
}

func (p StatedPage) size() document.Size {
	return document.Size{Width: p.PageWidth, Height: p.PageHeight}
}

func (in SignatureFieldIn) spec() document.FieldSpec {
	return document.FieldSpec{
		Type: document.FieldType(in.FieldType), Label: in.Label, Optional: in.Required != nil && !*in.Required, StatedPage: in.size(),
		FieldMembers: in.over(document.FieldMembers{Name: in.Name}), File: cmp.Or(in.File, 1),
		Box: document.Box{Page: in.Page, X: in.X, Y: in.Y, Width: in.Width, Height: in.Height},
	}
}

// SignatureFieldCreateIn is a field with its signer.
type SignatureFieldCreateIn struct {
	SignerID string `json:"signer_id" format:"uuid" example:"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42"`
	SignatureFieldIn
}

// SignatureFieldUpdateIn changes the members that it gives.
type SignatureFieldUpdateIn struct {
	SignerID  string        `json:"signer_id,omitempty" format:"uuid"`
	FieldType fieldTypeName `json:"field_type,omitempty" set:"FieldType"`
	Label     *string       `json:"label,omitempty" doc:"An empty label removes it."`
	Required  *bool         `json:"required,omitempty"`
	Name      *string       `json:"name,omitempty" doc:"An empty name removes it."`
	FieldMembersIn
	File   int      `json:"file,omitempty" minimum:"1" doc:"Which of the document's files the page counts in, from 1."`
	Page   int      `json:"page,omitempty" minimum:"1" doc:"Counts from 1. The origin of x and y is this page's top left corner as a viewer shows it, after its crop box and rotation."`
	X      *float64 `json:"x,omitempty" minimum:"0" doc:"From the left edge of the page to that of the box, in points (1/72 inch)." example:"300"`
	Y      *float64 `json:"y,omitempty" minimum:"0" doc:"From the top edge of the page down to that of the box, in points."`
	Width  float64  `json:"width,omitempty" minimum:"1" doc:"In points."`
	Height float64  `json:"height,omitempty" minimum:"1" doc:"In points."`
	StatedPage
}

func (in SignatureFieldUpdateIn) change(d *document.Document, f *document.Field) document.FieldSpec {
	spec := f.Spec().Retyped(cmp.Or(document.FieldType(in.FieldType), f.Type))
	spec.File, spec.Page = fileAndPage(d, *f)
	spec.Label, spec.Name = *cmp.Or(in.Label, &f.Label), *cmp.Or(in.Name, &f.Name)
	spec.Optional = !*cmp.Or(in.Required, new(!spec.Optional))
	spec.FieldMembers, spec.File, spec.StatedPage = in.over(spec.FieldMembers), cmp.Or(in.File, spec.File), in.size()
	spec.Box = document.Box{
		Page: cmp.Or(in.Page, spec.Page), X: *cmp.Or(in.X, &f.X), Y: *cmp.Or(in.Y, &f.Y),
		Width: cmp.Or(in.Width, f.Width), Height: cmp.Or(in.Height, f.Height),
	}
	return spec
}

// onlyDrafts is the refusal of an edit once sending is requested.
var onlyDrafts = []problem.Code{problem.Conflict}

func fieldOperations() []operation {
	return []operation{
		define(about{
			name: "list-fields", summary: "List the fields", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "Those of all signers. What the signers entered is in `/values`.",
		}, getDocument, as(fieldsOut)),
		define(about{
			name: "create-field", summary: "Add a field", needs: access.WriteDocuments, statuses: []int{http.StatusCreated}, refusals: onlyDrafts,
			description: "Once the file is ready the field is checked against the real page. An overhang of up to 2 pt is moved inward.",
		}, createField, as(func(d *document.Document) SignatureFieldOut { return fieldOut(d, d.Fields[len(d.Fields)-1]) })),
		define(about{
			name: "update-field", summary: "Change a field", needs: access.WriteDocuments, statuses: []int{http.StatusOK}, refusals: onlyDrafts,
			description: "Only until sending is requested. A member that is absent stays as it is.",
		}, updateField, showField),
		define(about{
			name: "delete-field", summary: "Remove a field", needs: access.WriteDocuments, statuses: []int{http.StatusNoContent}, refusals: onlyDrafts,
			description: "Only until sending is requested.",
		}, deleteField, noContent),
		valuesOperation(),
	}
}

func createField(c *call, in SignatureFieldCreateIn) (*document.Document, error) {
	return c.Documents.AddField(c.ctx, c.by, c.documentID(), canonicalID(in.SignerID), in.spec())
}

func updateField(c *call, in SignatureFieldUpdateIn) (*document.Document, error) {
	if in.SignerID != "" {
		in.SignerID = canonicalID(in.SignerID)
	}
	return c.Documents.ChangeField(c.ctx, c.by, c.documentID(), c.ids["field_id"], in.SignerID, in.change)
}

func showField(c *call, d *document.Document, _ *reply) (SignatureFieldOut, error) {
	field, err := d.Field(c.ids["field_id"])
	return fieldOut(d, orZero(field)), err
}

func deleteField(c *call, _ nothing) (*document.Document, error) {
	return c.Documents.RemoveField(c.ctx, c.by, c.documentID(), c.ids["field_id"])
}
