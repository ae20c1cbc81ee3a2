package pdf

import (
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
)

const (
	// standardNamespace holds the structure types of PDF 2.0.
	standardNamespace = "http://iso.org/pdf2/ssn"
	// maxStructureDepth ends circles of parents and of roles.
	maxStructureDepth = 64
)

// groupingRoles are the types of element that can hold any paragraph, figure or field.
var groupingRoles = []string{"Document", "DocumentFragment", "Part", "Art", "Sect", "Div"}

// structureEntries lead from one part of the structure tree to another, and never to a page.
var structureEntries = []string{"K", "A", "ParentTree", "IDTree", "Kids", "Nums", "Names", "RoleMap", "ClassMap", "Namespaces"}

// structure adds to the structure tree of a tagged file. A nil structure stands for a file that gets no tags.
type structure struct {
	// source is where the tree is read. If it is not file, what is broken or endless there does not keep file from being written.
	file, source *object.File
	root         object.Ref
	namespace    object.Object // nil unless the file uses that of PDF 2.0
	parents      *parentTree
	edited       map[object.Ref]object.Dict
	// inserted holds, for each old element, its new children by the child that they follow. Zero stands for the end.
	inserted map[object.Ref]map[object.Ref]object.Array
	pages    map[*page]*taggedPage
}

// openStructure returns the structure of a working file, or nil if it has none that can be read.
func openStructure(f *object.File, pages []*page) *structure {
	if f.Catalog()["StructTreeRoot"] == nil {
		return nil
	}
	source, err := f.Reopen()
	if err != nil {
		return nil
	}
	return readStructure(f, source, pages)
}

func readStructure(f, source *object.File, pages []*page) *structure {
	ref, numbered := f.Catalog()["StructTreeRoot"].(object.Ref)
	if !numbered {
		return nil
	}
	root, _ := source.Resolve(ref).(object.Dict)
	if kind := source.Name(root["Type"]); kind != "StructTreeRoot" && (kind != "" || root["K"] == nil) {
		return nil
	}
	s := &structure{
		file: f, source: source, root: ref, parents: readParentTree(source, root, pages),
		edited: map[object.Ref]object.Dict{}, inserted: map[object.Ref]map[object.Ref]object.Array{}, pages: map[*page]*taggedPage{},
	}
	for _, namespace := range source.Array(root["Namespaces"]) {
		if source.Text(source.Dict(namespace)["NS"]) == standardNamespace {
			s.namespace = namespace
		}
	}
	if source.Err() != nil {
		return nil
	}
	return s
}

// element returns an old structure element, or nil if o is anything else.
func (s *structure) element(o object.Object) object.Dict {
	_, numbered := o.(object.Ref)
	dict, _ := s.source.Resolve(o).(object.Dict)
	if kind := s.source.Name(dict["Type"]); !numbered || s.source.Name(dict["S"]) == "" || (kind != "" && kind != "StructElem") {
		return nil
	}
	return dict
}

// role returns the standard type that an element's own type is mapped to.
func (s *structure) role(element object.Dict) string {
	f := s.source
	name, namespace := f.Name(element["S"]), element["NS"]
	for range maxStructureDepth {
		roles := f.Dict(f.Dict(s.root)["RoleMap"])
		if namespace != nil {
			roles = f.Dict(f.Dict(namespace)["RoleMapNS"])
		}
		target := f.List(roles[name])
		if len(target) == 0 {
			break
		}
		if name, namespace = f.Name(target[0]), nil; len(target) > 1 {
			namespace = target[1]
		}
	}
	return name
}

func (s *structure) isGroup(o object.Object) bool {
	element := s.element(o)
	return element != nil && slices.Contains(groupingRoles, s.role(element))
}

// spot is a place in the reading order: after a child of an old element or, if that is zero, at its end.
type spot struct{ parent, after object.Ref }

// end returns the end of the document.
func (s *structure) end() spot {
	if top := s.source.List(s.source.Dict(s.root)["K"]); len(top) == 1 && s.isGroup(top[0]) {
		return spot{parent: top[0].(object.Ref)}
	}
	return spot{parent: s.root}
}

// behind returns the first spot after an element that is outside any paragraph, list or table.
func (s *structure) behind(o object.Object) (spot, bool) {
	var path []object.Ref
	for ; s.element(o) != nil && len(path) < maxStructureDepth; o = s.element(o)["P"] {
		path = append(path, o.(object.Ref))
	}
	if top, _ := o.(object.Ref); top != s.root || len(path) == 0 {
		return spot{}, false
	}
	at := spot{parent: s.root}
	for _, ref := range slices.Backward(path) {
		if !s.isGroup(ref) {
			at.after = ref
			break
		}
		at.parent = ref
	}
	return at, true
}

// newElement adds an element that its parent does not list yet.
func (s *structure) newElement(parent object.Ref, role string, entries object.Dict) object.Ref {
	element := object.Dict{"Type": object.Name("StructElem"), "S": object.Name(role), "P": parent, "NS": s.namespace}
	maps.Copy(element, entries)
	ref := s.file.Add(element)
	s.edited[ref] = element
	return ref
}

// insert adds an element to the reading order, behind those that were inserted there before.
func (s *structure) insert(at spot, role string, entries object.Dict) object.Ref {
	ref := s.newElement(at.parent, role, entries)
	if s.inserted[at.parent] == nil {
		s.inserted[at.parent] = map[object.Ref]object.Array{}
	}
	s.inserted[at.parent][at.after] = append(s.inserted[at.parent][at.after], ref)
	return ref
}

// edit returns the root or an element for changing.
func (s *structure) edit(ref object.Ref) object.Dict {
	if s.edited[ref] == nil {
		s.edited[ref] = object.Dict{}
		maps.Copy(s.edited[ref], s.source.Dict(ref))
		s.file.Set(ref, s.edited[ref])
	}
	return s.edited[ref]
}

// adopt makes kid the last child of an element.
func (s *structure) adopt(ref object.Ref, kid object.Object) {
	element := s.edit(ref)
	element["K"] = append(slices.Clip(s.source.List(element["K"])), kid)
}

// finish links all that was added into the tree.
func (s *structure) finish() {
	if s == nil {
		return
	}
	for parent, added := range s.inserted {
		var kids object.Array
		for _, kid := range s.source.List(s.edit(parent)["K"]) {
			kids = append(kids, kid)
			if ref, numbered := kid.(object.Ref); numbered {
				kids = append(kids, added[ref]...)
				delete(added, ref)
			}
		}
		// What is left belongs at the end, or behind a child that its parent does not list.
		for _, after := range slices.SortedFunc(maps.Keys(added), func(a, b object.Ref) int { return int(b.ObjectNumber - a.ObjectNumber) }) {
			kids = append(kids, added[after]...)
		}
		s.edit(parent)["K"] = kids
	}
	if len(s.parents.added) > 0 {
		s.parents.write(s.file, s.edit(s.root))
	}
}

// dropUnreadableTags makes null of the parts of the structure tree that cannot be read. No page looks different without them.
func dropUnreadableTags(f *object.File) {
	f.Tolerate(func() {
		seen := map[object.Ref]bool{}
		for waiting := (object.Array{f.Catalog()["StructTreeRoot"]}); len(waiting) > 0; {
			next := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			if ref, numbered := next.(object.Ref); numbered {
				if seen[ref] {
					continue
				}
				seen[ref] = true
			}
			switch o := f.Resolve(next).(type) {
			case object.Array:
				waiting = append(waiting, o...)
			case object.Dict:
				for _, key := range structureEntries {
					if o[key] != nil {
						waiting = append(waiting, o[key])
					}
				}
			}
		}
	})
}
