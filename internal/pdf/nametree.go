package pdf

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/pdf/object"
)

// maxNameTreeDepth is far more than any balanced tree needs.
const maxNameTreeDepth = 64

// eachNamed visits the entries of one of the catalog's name trees, in the order in which they are written.
func eachNamed(f *object.File, tree string, visit func(name, value object.Object)) {
	eachInTree(f, f.Dict(f.Catalog()["Names"])[tree], "Names", visit)
}

// eachInTree visits the entries of a name tree, whose leaves list "Names", or of a number tree, whose leaves list "Nums".
func eachInTree(f *object.File, root object.Object, list string, visit func(key, value object.Object)) {
	seen := map[object.Ref]bool{}
	var walk func(node object.Object, depth int)
	walk = func(node object.Object, depth int) {
		ref, numbered := node.(object.Ref)
		if numbered && seen[ref] || depth > maxNameTreeDepth {
			return
		}
		seen[ref] = true
		dict := f.Dict(node)
		for pairs := f.Array(dict[list]); len(pairs) >= 2; pairs = pairs[2:] {
			visit(pairs[0], pairs[1])
		}
		for _, kid := range f.Array(dict["Kids"]) {
			walk(kid, depth+1)
		}
	}
	walk(root, 0)
}

// nameTree holds the entries of a name tree that is to be written, by the bytes of their names.
type nameTree map[string]object.Object

// add puts a number behind a name that is taken.
func (t nameTree) add(name string, value object.Object) {
	free := name
	for number := len(t); t[free] != nil; number++ {
		free = name
		for _, c := range "-" + strconv.Itoa(number) {
			if strings.HasPrefix(name, "\xFE\xFF") { // UTF-16
				free += "\x00"
			}
			free += string(c)
		}
	}
	t[free] = value
}

func (t nameTree) write(f *object.File) object.Ref {
	var kids object.Array
	for names := range slices.Chunk(slices.Sorted(maps.Keys(t)), maxLeaf) {
		var pairs object.Array
		for _, name := range names {
			pairs = append(pairs, object.Bytes([]byte(name)), t[name])
		}
		if len(names) == len(t) {
			return f.Add(object.Dict{"Names": pairs})
		}
		kids = append(kids, f.Add(object.Dict{"Limits": object.Array{pairs[0], pairs[len(pairs)-2]}, "Names": pairs}))
	}
	return f.Add(object.Dict{"Kids": kids})
}
