package pdf

import (
	"cmp"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
)

// releaseWidget takes a widget that is being flattened out of the structure. Its element stays, as that of a printed field
// (ISO 32000-1, 14.8.5.6), and is returned. A widget that had none gets one if it is shown.
func (s *structure) releaseWidget(p *page, annotation object.Object, shown bool) (ref object.Ref) {
	if s == nil {
		return ref
	}
	f := s.file
	widget := f.Dict(annotation)
	switch owner := s.parents.old[f.Int(widget["StructParent"])]; {
	case widget["StructParent"] != nil && s.element(owner) != nil:
		ref = owner.(object.Ref)
		own, _ := annotation.(object.Ref)
		s.edit(ref)["K"] = slices.DeleteFunc(slices.Clone(f.List(s.edit(ref)["K"])), func(kid object.Object) bool {
			target, numbered := f.Dict(kid)["Obj"].(object.Ref)
			return numbered && target == own
		})
	case shown:
		ref = s.insert(s.page(p).end, "Form", object.Dict{"Pg": p.ref})
	default:
		return ref
	}
	element := s.edit(ref)
	if s.role(element) != "Form" {
		return ref
	}
	field := (&extrasReader{file: f, pages: []*page{p}, number: 1}).formValue(widget)
	name := cmp.Or(f.Text(element["Alt"]), field.Label)
	element["A"] = append(slices.Clone(f.List(element["A"])), printedField(f, widget, name))
	// Alternative text is read in place of the content, so it must hold the value.
	if delete(element, "Alt"); shown {
		element["Alt"] = optionalText(labelled(name, field.Value))
	}
	return ref
}

// printedField returns the attributes of a field that can no longer be filled in.
func printedField(f *object.File, widget object.Dict, name string) object.Dict {
	attributes := object.Dict{"O": object.Name("PrintField"), "Role": object.Name("tv"), "Desc": optionalText(name)}
	flags := f.Int(fieldEntry(f, widget, "Ff"))
	switch {
	case f.Name(fieldEntry(f, widget, "FT")) != "Btn":
		return attributes
	case flags&fieldPushButton != 0:
		attributes["Role"] = object.Name("pb")
		return attributes
	case flags&fieldRadio != 0:
		attributes["Role"] = object.Name("rb")
	default:
		attributes["Role"] = object.Name("cb")
	}
	if isChecked(f, widget, flags) {
		attributes["checked"] = object.Name("on")
	}
	return attributes
}

// tagFlattened gives a flattened field's element the annotation that shows the field on a page with faulty content.
func (s *structure) tagFlattened(p *page, element, annotation object.Ref) {
	if s == nil {
		return
	}
	wrapper := s.newElement(element, "Annot", object.Dict{"Pg": p.ref})
	s.adopt(element, wrapper)
	s.file.Dict(annotation)["Contents"] = s.edit(element)["Alt"]
	s.markAnnotation(p, wrapper, annotation)
}
