package pdf

import (
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
)

// maxLeaf keeps the entries of one node within the length that the first part of PDF/A allows an array.
const maxLeaf = 4000

// parentTree leads from marked content and annotations to their structure elements (ISO 32000-1, 14.7.4.4).
type parentTree struct {
	old   map[int]object.Object
	kids  object.Array // of the old root, if its entries are all below them
	added map[int]object.Object
	next  int
}

func readParentTree(f *object.File, structureRoot object.Dict, pages []*page) *parentTree {
	t := &parentTree{old: map[int]object.Object{}, added: map[int]object.Object{}, next: max(0, f.Int(structureRoot["ParentTreeNextKey"]))}
	eachInTree(f, structureRoot["ParentTree"], "Nums", func(key, value object.Object) {
		t.old[f.Int(key)] = value
		t.next = max(t.next, f.Int(key)+1)
	})
	for _, p := range pages { // a page can have a key that the tree has lost
		if key := p.dict["StructParents"]; key != nil {
			t.next = max(t.next, f.Int(key)+1)
		}
	}
	if root := f.Dict(structureRoot["ParentTree"]); root["Nums"] == nil {
		t.kids = f.Array(root["Kids"])
	}
	return t
}

// add returns the key of a new entry.
func (t *parentTree) add(value object.Object) object.Int {
	t.added[t.next] = value
	t.next++
	return object.Int(t.next - 1)
}

// write gives the structure a new root for its parent tree. The old nodes stay as they are, since
// in a broken file they can be anything.
func (t *parentTree) write(f *object.File, structureRoot object.Dict) {
	entries := maps.Clone(t.added)
	if len(t.kids) == 0 {
		maps.Copy(entries, t.old)
	}
	pairs := func(keys []int) (all object.Array) {
		for _, key := range keys {
			all = append(all, object.Int(key), entries[key])
		}
		return all
	}
	keys := slices.Sorted(maps.Keys(entries))
	structureRoot["ParentTreeNextKey"] = object.Int(t.next)
	if len(t.kids) == 0 && len(keys) <= maxLeaf {
		structureRoot["ParentTree"] = f.Add(object.Dict{"Nums": pairs(keys)})
		return
	}
	kids := slices.Clone(t.kids)
	for leaf := range slices.Chunk(keys, maxLeaf) {
		limits := object.Array{object.Int(leaf[0]), object.Int(leaf[len(leaf)-1])}
		kids = append(kids, f.Add(object.Dict{"Limits": limits, "Nums": pairs(leaf)}))
	}
	structureRoot["ParentTree"] = f.Add(object.Dict{"Kids": kids})
}
