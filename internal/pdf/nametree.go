package pdf

import "github.com/paraph/paraph/internal/pdf/object"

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
