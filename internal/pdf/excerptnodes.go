package pdf

import (
	"maps"
	"reflect"
	"slices"

	"github.com/paraph/paraph/internal/pdf/content"
	"github.com/paraph/paraph/internal/pdf/excerpt"
	"github.com/paraph/paraph/internal/pdf/object"
)

// maxCopiedStream is the largest stream that the index holds itself, which spares a request for it.
const maxCopiedStream = 1 << 10

// excerptNode is a numbered object of the excerpts.
type excerptNode struct {
	number int
	source object.Object
	role   excerptRole
	// entries holds those entries of a list of resources that some page has named.
	entries map[string]*excerptNode

	// The rest is known once it is stored. A list never is, since each page has its own version.
	stored excerpt.Object
	needs  []*excerptNode
	// names are those by which it may ask for resources. With anyName, they are not known.
	names   []string
	anyName bool
	// unclear means that it is used, or refers to a page or the catalog, in a way that is not understood.
	unclear bool
}

func (n *excerptNode) ref() object.Ref { return refTo(n.number) }

func refTo(number int) object.Ref { return object.Ref{ObjectNumber: object.Int(number)} }

// excerptKey identifies a node: by its number in the file or, for a list of resources, which need have none, by its address.
type excerptKey struct {
	number  object.Int
	address uintptr
	role    excerptRole
}

func (x *excerpter) newNode(source object.Object, role excerptRole) *excerptNode {
	x.next++
	return &excerptNode{number: x.next - 1, source: source, role: role}
}

func (x *excerpter) node(key excerptKey, source object.Object) *excerptNode {
	if x.nodes[key] == nil {
		x.nodes[key] = x.newNode(source, key.role)
	}
	return x.nodes[key]
}

// entry returns the node of an entry in a list of resources.
func (x *excerpter) entry(list *excerptNode, name string) *excerptNode {
	source := x.file.Dict(list.source)[name]
	role := resourceRole(x.file, list.role, source)
	if ref, ok := source.(object.Ref); ok {
		return x.node(excerptKey{number: ref.ObjectNumber, role: role}, ref)
	}
	if list.entries == nil {
		list.entries = map[string]*excerptNode{}
	}
	if list.entries[name] == nil {
		list.entries[name] = x.newNode(source, role)
	}
	return list.entries[name]
}

// store puts a node into the index and finds what it needs, unless that has been done.
func (x *excerpter) store(n *excerptNode) {
	if n.stored.Number != 0 {
		return
	}
	n.stored.Number = n.number
	var copied object.Object
	if stream, ok := x.file.Stream(n.source); ok {
		copied = x.storeStream(n, stream)
	} else {
		copied = x.copy(n, x.file.Resolve(n.source), n.role)
	}
	switch n.role {
	case asCatalog:
		copied.(object.Dict)["Pages"] = refTo(excerpt.PageTree)
	case asPage:
		copied.(object.Dict)["Parent"] = refTo(excerpt.PageTree)
	}
	n.stored.Text = x.index.Add(object.Source(copied))
}

// storeStream stores a stream's data, and returns its dictionary.
func (x *excerpter) storeStream(n *excerptNode, stream object.Stream) object.Dict {
	if offset, inFile := x.file.Offset(stream); inFile && len(stream.Raw) > maxCopiedStream {
		n.stored.Data = excerpt.Leave(stream.Raw, offset)
	} else {
		n.stored.Data = x.index.Add(stream.Raw)
	}
	if n.role == asContent {
		x.readNames(n, stream)
	}
	// Where viewers expect a dictionary, they take a stream's too.
	n.unclear = !slices.Contains([]excerptRole{asIs, asContent, asFieldValue}, n.role) || stream.Dict["CharProcs"] != nil || stream.Dict["G"] != nil
	dict := x.copyDict(n, stream.Dict, streamRoles)
	dict["Length"] = object.Int(len(stream.Raw))
	return dict
}

func (x *excerpter) readNames(n *excerptNode, stream object.Stream) {
	if x.unpacked > maxAllContent {
		n.anyName = true
		return
	}
	operators, whole := x.file.DecodeWhole(stream, maxPageContent)
	if !whole {
		x.unpacked, n.anyName = x.unpacked+min(maxPageContent, len(stream.Raw)*maxPacking), true
		return
	}
	x.unpacked += len(operators)
	n.addNames(operators)
}

func (n *excerptNode) addNames(operators []byte) {
	names, complete := content.Names(operators)
	n.names, n.anyName = append(n.names, names...), n.anyName || !complete
}

// copy returns what an excerpt keeps of a part of n, with new numbers, and notes in n what that needs.
func (x *excerpter) copy(n *excerptNode, o object.Object, role excerptRole) object.Object {
	f := x.file
	switch {
	case role == leftOut:
		return nil
	case role == asDestination: // by its page's index, so that neither that page nor the named destinations are needed
		if page := x.links.destination(o); page > 0 {
			return object.Array{object.Int(page - 1), object.Name("Fit")}
		}
		return nil
	case role == asOperators:
		n.addNames(f.Bytes(o))
		role = asIs
	case role.isList():
		if list := f.Dict(o); list != nil {
			return n.need(x.node(excerptKey{address: reflect.ValueOf(list).Pointer(), role: role}, list))
		}
		role = asIs
	}
	switch o := o.(type) {
	case object.Ref:
		if kind := f.Name(f.Dict(o)["Type"]); kind == "Page" || kind == "Pages" || kind == "Catalog" {
			n.unclear = true
		}
		if f.Resolve(o) == nil || n.unclear {
			return nil
		}
		return n.need(x.node(excerptKey{number: o.ObjectNumber, role: role}, o))
	case object.Array:
		items := make(object.Array, len(o))
		for i, item := range o {
			items[i] = x.copy(n, item, role)
		}
		return items
	case object.Dict:
		return x.copyDict(n, o, rolesIn(f, o, role))
	}
	return o
}

func (x *excerpter) copyDict(n *excerptNode, dict object.Dict, roles entryRoles) object.Dict {
	copied := make(object.Dict, len(dict))
	for _, key := range slices.Sorted(maps.Keys(dict)) {
		copied[key] = x.copy(n, dict[key], roles.of(key))
	}
	return copied
}

func (n *excerptNode) need(other *excerptNode) object.Ref {
	n.needs = append(n.needs, other)
	return other.ref()
}
