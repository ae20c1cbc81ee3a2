package document

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var textOnlyOptional = lang.T("document.only_optional")

// Size is in PDF points.
type Size struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Box is a place on a page as displayed, measured from its top left corner. Pages count from 1.
type Box struct {
	Page   int     `json:"page"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Field is a box that one signer fills.
type Field struct {
	ID       string    `json:"id"`
	SignerID string    `json:"signer_id"`
	Type     FieldType `json:"type"`
	Label    string    `json:"label,omitempty"`
	// Optional lets the signer leave the field empty, or unticked.
	Optional bool `json:"optional,omitempty"`
	FieldMembers
	Box
	// File is the one of several files that the sender counted the page in, from 1, and FilePage that page.
	// Box.Page counts through all files once the layout is known.
	File     int `json:"file,omitempty"`
	FilePage int `json:"file_page,omitempty"`
	// Anchor is the placeholder that made the field. It is nil for a field that was placed by coordinates.
	Anchor *Placeholder `json:"anchor,omitempty"`
	// AnchorPlace says, from 1, which of the placeholders with Anchor's text the field follows when variables move them.
	AnchorPlace int `json:"anchor_place,omitempty"`
}

// Placeholder is an anchor's text as it stands in the file, and the box around its letters.
type Placeholder struct {
	Text string `json:"text"`
	Box
}

// FieldSpec describes a field. StatedPage is the page size that the sender has in mind; a zero side is not checked.
type FieldSpec struct {
	Type     FieldType
	Label    string
	Optional bool
	FieldMembers
	Box
	// File, from 1, is the file in which Page counts. With zero it counts through all of them.
	File       int
	StatedPage Size
}

// AddField gives a signer a field. It becomes the last of d.Fields.
func (d *Document) AddField(signerID string, spec FieldSpec, layout *Layout) ([]Event, error) {
	if err := d.editable(); err != nil {
		return nil, err
	}
	if err := d.addField(signerID, spec, layout); err != nil {
		return nil, err
	}
	return d.Fields[len(d.Fields)-1].event(FieldAdded), d.checkRoom()
}

func (d *Document) addField(signerID string, spec FieldSpec, layout *Layout) error {
	if len(d.Fields) >= MaxFields {
		return errTooManyFields
	}
	field, err := d.newField(uuid.NewString(), signerID, spec, layout)
	d.Fields = append(d.Fields, field)
	return err
}

// ChangeField replaces what a field is, where it is and whose it is.
func (d *Document) ChangeField(id, signerID string, spec FieldSpec, layout *Layout) ([]Event, error) {
	field, err := d.Field(id)
	if err != nil {
		return nil, err
	}
	if err := d.editable(); err != nil {
		return nil, err
	}
	if *field, err = d.newField(id, signerID, spec, layout); err != nil {
		return nil, err
	}
	return field.event(FieldChanged), d.checkRoom()
}

// RemoveField takes a field out of a draft.
func (d *Document) RemoveField(id string) ([]Event, error) {
	field, err := d.Field(id)
	if err != nil {
		return nil, err
	}
	events := field.event(FieldRemoved)
	d.Fields = slices.DeleteFunc(d.Fields, func(f Field) bool { return f.ID == id })
	return events, d.editable()
}

// Field returns the field with this id.
func (d *Document) Field(id string) (*Field, error) {
	i := slices.IndexFunc(d.Fields, func(f Field) bool { return f.ID == id })
	if i < 0 {
		return nil, errNoField
	}
	return &d.Fields[i], nil
}

// FieldsOf returns one signer's fields.
func (d *Document) FieldsOf(signerID string) []Field { return fieldsOf(d.Fields, signerID) }

func fieldsOf(fields []Field, signerID string) []Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.SignerID != signerID })
}

func (f *Field) event(t EventType) []Event {
	details := []string{"field_id", f.ID, "field_type", string(f.Type), "page", itoa(f.Page)}
	if f.Optional {
		details = append(details, "required", "false")
	}
	return happened(t, f.SignerID, details...)
}

// Spec describes the field as its sender did.
func (f Field) Spec() FieldSpec {
	spec := FieldSpec{Type: f.Type, Label: f.Label, Optional: f.Optional, FieldMembers: f.FieldMembers, Box: f.Box, File: f.File}
	spec.Page = cmp.Or(f.FilePage, f.Page)
	return spec
}

// newField checks a field by itself, and against those in d.Fields that share its name.
func (d *Document) newField(id, signerID string, spec FieldSpec, layout *Layout) (Field, error) {
	signer, err := d.Signer(signerID)
	if err != nil {
		return Field{}, err
	}
	if err := cmp.Or(signer.checkMayHaveFields(), spec.check()); err != nil {
		return Field{}, err
	}
	field := Field{ID: id, SignerID: signerID, Type: spec.Type, Optional: spec.Optional, Box: spec.Box}
	if err := d.CheckFile(cmp.Or(spec.File, 1)); err != nil {
		return Field{}, err
	}
	if spec.File != 0 && d.IsJoined() {
		field.File, field.FilePage = spec.File, spec.Page
	}
	if field.Label, err = cleanText(spec.Label, MaxName, "label"); err != nil {
		return Field{}, err
	}
	if field.FieldMembers, err = spec.cleanFor(spec.Type); err != nil {
		return Field{}, err
	}
	if err := field.checkAmong(d.Fields); err != nil || layout == nil {
		return field, err
	}
	return d.place(field, layout)
}

func (spec FieldSpec) check() error {
	switch rules, err := spec.Type.Rules(); {
	case err != nil:
		return problem.Invalid(lang.T("document.there_no_such_field"), "field_type")
	case spec.Optional && !rules.CanBeOptional && (spec.Form == nil || !rules.FilledBySigner()):
		return problem.Invalid(textOnlyOptional, "required")
	case spec.Page < 1:
		return problem.Invalid(textAtLeast.With(1), "page")
	case spec.X < 0:
		return problem.Invalid(textAtLeast.With(0), "x")
	case spec.Y < 0:
		return problem.Invalid(textAtLeast.With(0), "y")
	case spec.Width < 1:
		return problem.Invalid(textAtLeast.With(1), "width")
	case spec.Height < 1:
		return problem.Invalid(textAtLeast.With(1), "height")
	case spec.StatedPage.Width > 0 && spec.X+spec.Width > spec.StatedPage.Width+roundoff:
		return problem.Invalid(lang.T("document.x_width_greater_than"), "x")
	case spec.StatedPage.Height > 0 && spec.Y+spec.Height > spec.StatedPage.Height+roundoff:
		return problem.Invalid(lang.T("document.y_height_greater_than"), "y")
	}
	return nil
}
