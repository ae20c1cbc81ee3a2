package pdf

import (
	"regexp"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
)

// Field flags (ISO 32000-1, 12.7).
const (
	fieldReadOnly   = 1 << 0
	fieldRequired   = 1 << 1
	fieldMultiline  = 1 << 12
	fieldPassword   = 1 << 13
	fieldRadio      = 1 << 15
	fieldPushButton = 1 << 16
	fieldCombo      = 1 << 17
	fieldFileSelect = 1 << 20
	fieldComb       = 1 << 24
)

// Annotation flags (ISO 32000-1, 12.5.3).
const (
	annotationHidden   = 1 << 1
	annotationPrint    = 1 << 2
	annotationNoRotate = 1 << 4
	annotationNoView   = 1 << 5
	annotationLocked   = 1 << 7
)

// maxFieldDepth ends a chain of parents that leads in a circle.
const maxFieldDepth = 64

// field is a form field that has no fields below it.
type field struct {
	ref  object.Ref
	dict object.Dict
	name string
}

func acroForm(f *object.File) object.Dict { return f.Dict(f.Catalog()["AcroForm"]) }

// fieldEntry returns an entry of a field or widget, or the one it inherits from its parents or the form.
func fieldEntry(f *object.File, dict object.Dict, key string) object.Object {
	for depth := 0; dict != nil && depth < maxFieldDepth; depth++ {
		if value := f.Resolve(dict[key]); value != nil {
			return value
		}
		dict = f.Dict(dict["Parent"])
	}
	return f.Resolve(acroForm(f)[key])
}

func readFields(f *object.File) []field {
	var fields []field
	seen := map[object.Ref]bool{}
	var visit func(nodes object.Array, prefix string, depth int)
	visit = func(nodes object.Array, prefix string, depth int) {
		for _, node := range nodes {
			ref, numbered := node.(object.Ref)
			dict := f.Dict(node)
			if !numbered || dict == nil || seen[ref] || depth > maxFieldDepth {
				continue
			}
			seen[ref] = true
			name, kids := prefix+f.Text(dict["T"]), f.Array(dict["Kids"])
			f.Spend(len(name))
			if slices.ContainsFunc(kids, func(kid object.Object) bool { return f.Dict(kid)["T"] != nil }) {
				visit(kids, name+".", depth+1)
			} else {
				fields = append(fields, field{ref, dict, name})
			}
		}
	}
	visit(f.Array(acroForm(f)["Fields"]), "", 0)
	return fields
}

func (fd field) signature(f *object.File) object.Dict { return f.Dict(fd.dict["V"]) }

// signedFields returns the fields that hold a signature or a document timestamp.
func signedFields(f *object.File) []field {
	return slices.DeleteFunc(readFields(f), func(fd field) bool { return fd.signature(f)["ByteRange"] == nil })
}

// isCertified reports whether an author's signature forbids new fields, which it does at each of its levels.
func isCertified(f *object.File) bool { return f.Dict(f.Catalog()["Perms"])["DocMDP"] != nil }

// lockFields makes the fields of a signed file read-only, unless a signature has rules that this could break.
func lockFields(f *object.File) {
	fields := readFields(f)
	for _, fd := range fields {
		if signature := fd.signature(f); signature != nil && (fd.dict["Lock"] != nil || signature["Reference"] != nil) {
			return
		}
	}
	for _, fd := range fields {
		flags := f.Int(fieldEntry(f, fd.dict, "Ff"))
		if flags&fieldReadOnly == 0 && f.Name(fieldEntry(f, fd.dict, "FT")) != "Sig" {
			fd.dict["Ff"] = object.Int(flags | fieldReadOnly)
			f.Touch(fd.ref)
		}
	}
}

// isDynamicXFA reports whether the pages are only a placeholder for a form that the viewer lays out itself.
func isDynamicXFA(f *object.File) bool {
	parts := f.List(acroForm(f)["XFA"])
	if len(parts) > 0 && f.Bool(f.Catalog()["NeedsRendering"]) {
		return true
	}
	return len(parts) > 0 && len(readFields(f)) == 0 && slices.ContainsFunc(parts, func(part object.Object) bool {
		return dynamicRender.MatchString(f.Text(part))
	})
}

var dynamicRender = regexp.MustCompile(`<dynamicRender\s*>\s*required`)
