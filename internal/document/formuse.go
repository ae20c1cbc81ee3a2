package document

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// FormUse asks for a field at each box of the file's own form. Signers are given by their place in the order, from 1.
type FormUse struct {
	Signer int `json:"signer"`
	// Fields is by name. It is dropped once the fields are made.
	Fields map[string]FormChange `json:"fields,omitempty"`
}

// FormChange replaces what the form says of one field, in the members that are set.
type FormChange struct {
	Signer int `json:"signer,omitempty"`
	// Value is a string, or true for a ticked box. An empty string clears the field.
	Value    any     `json:"value,omitempty"`
	ReadOnly *bool   `json:"read_only,omitempty"`
	Required *bool   `json:"required,omitempty"`
	Label    *string `json:"label,omitempty"`
}

var (
	textNoSuchPlace  = lang.T("form.no_such_signer")
	errNoForm        = problem.Invalid(lang.T("form.none"))
	errFormTaken     = problem.Invalid(lang.T("form.already_taken"))
	errNoRoomForForm = problem.Invalid(lang.T("form.no_room"))
)

func (use *FormUse) same(other *FormUse) bool {
	return other != nil && use.Signer == other.Signer &&
		maps.EqualFunc(use.Fields, other.Fields, func(a, b FormChange) bool { return reflect.DeepEqual(a, b) })
}

// names reports whether the signer at this place is to get fields from the form.
func (use *FormUse) names(place int) bool {
	return use != nil && (use.Signer == place ||
		slices.ContainsFunc(slices.Collect(maps.Values(use.Fields)), func(c FormChange) bool { return c.Signer == place }))
}

// checkFormUse refuses what is wrong whatever the file turns out to hold.
func (d *Document) checkFormUse(use *FormUse) error {
	if use == nil {
		return nil
	}
	if err := d.checkFormSigner(use.Signer); err != nil {
		return err
	}
	if slices.ContainsFunc(d.Fields, Field.fromForm) {
		return errFormTaken
	}
	for _, name := range slices.Sorted(maps.Keys(use.Fields)) {
		if place := use.Fields[name].Signer; place != 0 {
			if err := d.checkFormSigner(place); err != nil {
				return problem.Within(err, "fields", name)
			}
		}
	}
	// While the request waits, the item holds it twice: once for lists.
	if encoded, err := json.Marshal(use); err != nil || d.size()+2*len(encoded) > maxDraftBytes {
		return errNoRoomForForm
	}
	return nil
}

// checkFormSigner refuses a place in the order at which nobody can have fields.
func (d *Document) checkFormSigner(place int) error {
	switch {
	case place < 1 || place > len(d.Signers):
		return problem.Invalid(textNoSuchPlace.With(place, len(d.Signers)), "signer")
	case d.Signers[place-1].Approves():
		return problem.Invalid(lang.T("form.for_approver").With(place), "signer")
	}
	return nil
}

func (f Field) fromForm() bool { return f.Form != nil }

// FormSpecs describes the fields that the file's own form gives if nothing in it is changed.
func (l *Layout) FormSpecs() (specs []FieldSpec, _ error) {
	boxes, err := l.FormFields()
	if err != nil {
		return nil, err
	}
	for _, box := range boxes {
		if box.fillable() {
			specs = append(specs, box.spec())
		}
	}
	if len(specs) > MaxFields {
		return nil, errFormTooLarge.With(len(specs), MaxFields)
	}
	return specs, nil
}

// fillable is false for a box that would neither take nor show anything as a field.
func (f FormField) fillable() bool { return !f.Fixed && (!f.ReadOnly || f.Text != "") }

func (f FormField) spec() FieldSpec {
	spec := FieldSpec{Type: f.Type, Label: f.Label, Optional: !f.Required, Box: f.Box, FieldMembers: FieldMembers{
		Name: f.Name, ReadOnly: f.ReadOnly, MaxLength: f.MaxLength, Options: f.Options, Option: f.Option, Form: &f.FormBox,
	}}
	_ = spec.SetValue(f.Value()) // it takes every type that Value gives
	return spec
}

// changed returns the box's field as the sender wants it.
func (f FormField) changed(change FormChange) (FieldSpec, error) {
	spec := f.spec()
	if f.Fixed {
		return spec, problem.Invalid(lang.T("form.fixed"))
	}
	spec.Label = *cmp.Or(change.Label, &spec.Label)
	spec.Optional = !*cmp.Or(change.Required, &f.Required)
	spec.ReadOnly = *cmp.Or(change.ReadOnly, &spec.ReadOnly)
	if change.Value == nil {
		return spec, nil
	}
	return spec, spec.SetValue(change.Value)
}

// addFormFields appends the fields of the file's form, if that was asked for.
func (d *Document) addFormFields(layout *Layout) error {
	use := d.Sending.Form
	if use == nil {
		return nil
	}
	boxes, err := layout.FormFields()
	if err != nil {
		return problem.Invalid(problem.From(err).Detail)
	}
	if len(boxes) == 0 {
		return errNoForm
	}
	changes, err := use.byName(boxes)
	if err != nil {
		return err
	}
	for _, box := range boxes {
		change, changed := changes[box.Name]
		if !box.fillable() && (!changed || box.Fixed && change.Value == nil && !change.opens()) {
			continue
		}
		spec, err := box.changed(change)
		var field Field
		if err == nil {
			field, err = d.newField(uuid.NewString(), d.Signers[cmp.Or(change.Signer, use.Signer)-1].ID, spec, layout)
		}
		if err != nil {
			return problem.Within(err, "fields", box.Name)
		}
		d.Fields = append(d.Fields, field)
	}
	// The fields now hold the changes, which would take room a second time.
	how := *d.Sending
	how.Form = &FormUse{Signer: use.Signer}
	d.Sending = &how
	return d.checkFormFits()
}

func (c FormChange) opens() bool { return c.ReadOnly != nil && !*c.ReadOnly }

// byName returns the changes under the names that the boxes have, and refuses one that fits none.
func (use *FormUse) byName(boxes []FormField) (map[string]FormChange, error) {
	changes := map[string]FormChange{}
	for _, given := range slices.Sorted(maps.Keys(use.Fields)) {
		i := slices.IndexFunc(boxes, func(f FormField) bool { return given != "" && (f.Name == given || f.FullName == given) })
		if i < 0 {
			return nil, problem.Invalid(lang.T("form.unknown_name"), "fields", given)
		}
		change, name := use.Fields[given], boxes[i].Name
		chosen, _ := change.Value.(string)
		if boxes[i].Option != "" && change.Value != nil && change.Value != "" && !slices.Contains(OptionsOf(boxes, name), chosen) {
			return nil, problem.Invalid(lang.T("field.not_an_option"), "fields", given, "value")
		}
		changes[name] = change
	}
	return changes, nil
}

func (d *Document) checkFormFits() error {
	switch {
	case len(d.Fields) > MaxFields:
		return problem.Invalid(errFormTooLarge.Detail.With(len(d.Fields), MaxFields))
	case d.checkRoom() != nil:
		return errNoRoomForForm
	}
	return nil
}

// checkNobodyLeftOut refuses a signer who was to get fields from the form, and has none.
func (d *Document) checkNobodyLeftOut() error {
	for i, signer := range d.Signers {
		if d.Sending.Form != nil && d.lacksFields(&signer) {
			return problem.Invalid(lang.T("form.signer_has_none").With(i+1), "form")
		}
	}
	return nil
}

// settleForm notes what became of the file's form, in a document that has just got all its fields.
func (d *Document) settleForm(layout *Layout) (events []Event) {
	if d.Sending.Form != nil {
		for _, signer := range d.Signers {
			if taken := slices.DeleteFunc(d.FieldsOf(signer.ID), func(f Field) bool { return !f.fromForm() }); len(taken) > 0 {
				events = append(events, happened(FormTaken, signer.ID, "count", itoa(len(taken)))...)
			}
		}
	} else if !slices.ContainsFunc(d.Fields, Field.fromForm) {
		d.Sending.FlattenedFields = layout.unfilledBoxes()
	}
	return append(events, d.matchWorkingFile(layout)...)
}

// FlattenedFields is the size of an unfilled form that was sent without its fields, and otherwise 0.
func (d *Document) FlattenedFields() int {
	if !d.SendRequested() {
		return 0
	}
	return d.Sending.FlattenedFields
}

// matchWorkingFile takes the working file without the form's values while fields stand for them, and otherwise the one with.
func (d *Document) matchWorkingFile(layout *Layout) []Event {
	if layout == nil || layout.Form == nil || layout.Form.BlankSHA256 == "" {
		return nil
	}
	hash, event := layout.Form.ShownSHA256, FormRestored
	if slices.ContainsFunc(d.Fields, Field.fromForm) {
		hash, event = layout.Form.BlankSHA256, FormCleared
	}
	if hash == d.Preparation.WorkingSHA256 {
		return nil
	}
	d.Preparation.WorkingSHA256 = hash
	return happened(event, "", "working_sha256", hash)
}
