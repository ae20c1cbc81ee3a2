package pdf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
)

// joinedTags is the structure tree of a joined file: one Document, with a Part for each file that is tagged.
type joinedTags struct {
	parts, namespaces object.Array
	marked            int // how many parts say that all their content is tagged
	parents           parentTree
	roles, classes    object.Dict
	identified        nameTree
}

// partTags holds what a part's keys and names become, so that they differ from those of the other parts.
type partTags struct {
	keys           map[int]object.Object
	roles, classes map[string]object.Name
}

func (t *joinedTags) add(f *object.File, p *joinedPart) {
	source := p.source
	own := readStructure(source, source, p.pages)
	if own == nil {
		return
	}
	if t.parts == nil {
		t.parents.added, t.roles, t.classes, t.identified = map[int]object.Object{}, object.Dict{}, object.Dict{}, nameTree{}
	}
	root := source.Dict(own.root)
	p.tags = partTags{keys: map[int]object.Object{}, roles: map[string]object.Name{}, classes: map[string]object.Name{}}
	keys, firstKey := slices.Sorted(maps.Keys(own.parents.old)), t.parents.next
	for i, key := range keys {
		p.tags.keys[key] = object.Int(firstKey + i)
	}
	t.addRoles(p, own)
	t.addClasses(p, source.Dict(root["ClassMap"]))
	for _, key := range keys {
		t.parents.add(p.Import(own.parents.old[key]))
	}
	eachInTree(source, root["IDTree"], "Names", func(id, element object.Object) {
		t.identified[p.elementID(id)] = p.Import(element)
	})
	t.namespaces = append(t.namespaces, p.importList(root["Namespaces"])...)

	kids := slices.DeleteFunc(p.importList(root["K"]), func(kid object.Object) bool { return f.Dict(kid) == nil })
	t.parts = append(t.parts, addGroup(f, "Part", kids, object.Dict{"T": object.Text(p.name), "Lang": p.Import(source.Catalog()["Lang"])}))
	if source.Bool(source.Dict(source.Catalog()["MarkInfo"])["Marked"]) {
		t.marked++
	}
}

// addRoles maps each of the part's own types straight to its standard one, and renames those that mean something else in an earlier part.
func (t *joinedTags) addRoles(p *joinedPart, own *structure) {
	for _, name := range slices.Sorted(maps.Keys(p.source.Dict(p.source.Dict(own.root)["RoleMap"]))) {
		standard := object.Name(own.role(object.Dict{"S": object.Name(name)}))
		if earlier, taken := t.roles[name]; taken && earlier != standard {
			p.tags.roles[name] = object.Name(p.prefixed(name))
			name = p.prefixed(name)
		}
		t.roles[name] = standard
	}
}

func (t *joinedTags) addClasses(p *joinedPart, classes object.Dict) {
	for name := range classes {
		p.tags.classes[name] = object.Name(p.prefixed(name))
	}
	for name, attributes := range classes {
		t.classes[p.prefixed(name)] = p.Import(attributes)
	}
}

func (p *joinedPart) prefixed(name string) string { return fmt.Sprintf("%d-%s", p.number, name) }

func (p *joinedPart) elementID(id object.Object) string {
	return p.prefixed(string(p.source.Bytes(id)))
}

// adaptTag gives a dictionary the keys and names that the part has in the joined structure tree.
func (p *joinedPart) adaptTag(dict object.Dict) {
	f := p.source
	for _, entry := range []string{"StructParent", "StructParents"} {
		if key, ok := f.Resolve(dict[entry]).(object.Int); ok {
			dict[entry] = p.tags.keys[int(key)]
		}
	}
	if f.Name(dict["O"]) == "Table" && dict["Headers"] != nil {
		var headers object.Array
		for _, id := range f.Array(dict["Headers"]) {
			headers = append(headers, object.Bytes([]byte(p.elementID(id))))
		}
		dict["Headers"] = headers
	}
	if _, hasParent := dict["P"].(object.Ref); !hasParent || f.Name(dict["S"]) == "" {
		return // no structure element
	}
	if role, renamed := p.tags.roles[f.Name(dict["S"])]; renamed && dict["NS"] == nil {
		dict["S"] = role
	}
	if dict["ID"] != nil {
		dict["ID"] = object.Bytes([]byte(p.elementID(dict["ID"])))
	}
	if classes := slices.Clone(f.List(dict["C"])); len(classes) > 0 {
		for i, class := range classes {
			if renamed, known := p.tags.classes[f.Name(class)]; known {
				classes[i] = renamed
			}
		}
		dict["C"] = classes
	}
}

// addGroup adds a structure element, and makes it the parent of kids.
func addGroup(f *object.File, role string, kids object.Array, element object.Dict) object.Ref {
	element["Type"], element["S"], element["K"] = object.Name("StructElem"), object.Name(role), kids
	ref := f.Add(element)
	for _, kid := range kids {
		f.Dict(kid)["P"] = ref
	}
	return ref
}

// finish writes the tree. The file calls itself tagged only if each of its parts does.
func (t *joinedTags) finish(f *object.File, parts int) {
	if t.parts == nil {
		return
	}
	document := addGroup(f, "Document", t.parts, object.Dict{})
	root := object.Dict{"Type": object.Name("StructTreeRoot"), "K": document, "RoleMap": t.roles, "ClassMap": t.classes}
	extend(root, "Namespaces", t.namespaces...)
	if len(t.identified) > 0 {
		root["IDTree"] = t.identified.write(f)
	}
	t.parents.write(f, root)
	ref := f.Add(root)
	f.Dict(document)["P"], f.Catalog()["StructTreeRoot"] = ref, ref
	f.Catalog()["MarkInfo"] = object.Dict{"Marked": object.Bool(t.marked == parts)}
}
