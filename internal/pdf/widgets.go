package pdf

import (
	"fmt"

	"github.com/paraph/paraph/internal/pdf/object"
)

// The name of a field that Paraph adds is fieldPrefix, a role and a number.
const (
	fieldPrefix = "Paraph"
	markRole    = "Mark"
)

// formEditor adds signature fields to a file's form.
type formEditor struct {
	file  *object.File
	dict  object.Dict
	taken map[string]bool
	count int
	tags  *structure
}

func editForm(f *object.File) *formEditor {
	catalog := f.Catalog()
	if acroForm(f) == nil {
		catalog["AcroForm"] = f.Add(object.Dict{"Fields": object.Array{}})
		f.Touch(f.Trailer["Root"])
	}
	if !f.Touch(catalog["AcroForm"]) {
		f.Touch(f.Trailer["Root"])
	}
	e := &formEditor{file: f, dict: acroForm(f), taken: map[string]bool{}}
	for _, top := range f.Array(e.dict["Fields"]) {
		e.taken[f.Text(f.Dict(top)["T"])] = true
	}
	return e
}

// addStamps shows each stamp as a read-only signature field. New signature fields are
// the only visible addition that leaves earlier signatures valid, and viewers draw them whatever became of the page's content.
func (e *formEditor) addStamps(p *page, stamps []stamp) {
	for _, s := range stamps {
		e.addSignatureField(p, markRole, s)["Ff"] = object.Int(fieldReadOnly)
	}
}

// addSignatureField adds an empty signature field that looks like the stamp, and returns it.
func (e *formEditor) addSignatureField(p *page, role string, look stamp) object.Dict {
	f := e.file
	if corner := visibleBox(f, p.inherited); look.area == (rect{}) && corner.left < 0 && corner.bottom < 0 {
		// PDF/UA asks for no tag on a field that is not within the page. A tag on a timestamp would invalidate the seal.
		look.area = rect{corner.left, corner.bottom, corner.left, corner.bottom}
	}
	widget := object.Dict{
		"Type":    object.Name("Annot"),
		"Subtype": object.Name("Widget"),
		"FT":      object.Name("Sig"),
		"T":       object.Text(e.freeName(role)),
		"TU":      optionalText(look.label.words),
		"F":       object.Int(annotationPrint | annotationLocked),
		"P":       p.ref,
		"Rect":    look.area.array(),
		"AP":      object.Dict{"N": look.form},
	}
	ref := f.Add(widget)
	p.annotate(f, ref)
	if e.tags.orderTabs(p); !look.area.empty() {
		e.tags.tagWidget(p, ref, look.label)
	}
	fields := append(f.Array(e.dict["Fields"]), ref)
	if list, numbered := e.dict["Fields"].(object.Ref); numbered {
		f.Set(list, fields)
	} else {
		e.dict["Fields"] = fields
	}
	return widget
}

func (e *formEditor) freeName(role string) string {
	for {
		e.count++
		if name := fmt.Sprintf("%s%s%d", fieldPrefix, role, e.count); !e.taken[name] {
			return name
		}
	}
}
