package pdf

import (
	"errors"
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/excerpt"
	"github.com/paraph/paraph/internal/pdf/object"
)

const (
	// A file within both of these is as quickly read whole as by ranges.
	smallFileBytes = 1 << 20
	smallFilePages = 200

	// Once an index has taken this many bytes or steps, the remaining pages get no excerpt.
	maxIndexBytes = 64 << 20
	maxIndexSteps = 20_000_000
)

// WorthExcerpts reports whether a page of such a file is shown sooner from an excerpt.
func WorthExcerpts(working []byte, pages int) bool {
	return len(working) > smallFileBytes || pages > smallFilePages
}

// IndexPages returns the index from which excerpt.Read makes a small PDF for any page of a working file. In that PDF the
// page has its number, and is drawn, read and stamped as in the working file. It has no tags, bookmarks or attached files,
// and is not encrypted. A page for which that is not certain has no excerpt.
func IndexPages(working []byte) (excerpt.Index, error) {
	return indexPages(working, func(int) bool { return true })
}

// Excerpt returns the excerpt of one page, counted from 1, of a working file that has no index.
func Excerpt(working []byte, page int) ([]byte, error) {
	index, err := indexPages(working, func(number int) bool { return number == page })
	if err != nil {
		return nil, err
	}
	return index.Excerpt(working, page)
}

func indexPages(working []byte, wanted func(page int) bool) (_ excerpt.Index, err error) {
	defer recoverAsDamaged(&err)
	f, err := object.Open(working)
	if err != nil {
		return excerpt.Index{}, damaged(err)
	}
	walk := pageWalk{file: f}
	pages, err := walk.all()
	if err != nil {
		return excerpt.Index{}, damaged(err)
	}
	hasKids := func(p *page) bool { return p.dict["Kids"] != nil }
	if walk.faulty || f.Dict(f.Catalog()["Pages"])["Parent"] != nil || slices.ContainsFunc(pages, hasKids) {
		return excerpt.Index{}, errors.New("viewers may read the page tree differently")
	}
	x := newExcerpter(f, pages)
	for i, p := range pages {
		if !wanted(i + 1) {
			continue
		}
		objects, ok := x.objectsOf(p)
		if f.Err() != nil || x.exhausted() {
			break
		}
		if ok {
			x.index.SetPage(i+1, objects)
		}
	}
	return x.index.Finish(), nil
}

// excerpter finds the objects of each page. It copies an object once, however many pages need it.
type excerpter struct {
	file    *object.File
	index   *excerpt.Writer
	links   *extrasReader
	catalog *excerptNode
	nodes   map[excerptKey]*excerptNode
	next    int // the next free number
	// steps and unpacked are the work done so far.
	steps, unpacked int
}

func newExcerpter(f *object.File, pages []*page) *excerpter {
	return &excerpter{
		file: f, index: excerpt.NewWriter(len(pages)), links: &extrasReader{file: f, pages: pages},
		catalog: &excerptNode{number: excerpt.Catalog, source: f.Catalog(), role: asCatalog},
		nodes:   map[excerptKey]*excerptNode{}, next: excerpt.FirstFree,
	}
}

func (x *excerpter) exhausted() bool {
	return x.steps > maxIndexSteps || x.index.Size() > maxIndexBytes
}

// pageNeeds is what one page is known to need so far.
type pageNeeds struct {
	nodes []*excerptNode
	has   map[*excerptNode]bool
	// names is one set for all that the page draws, since a form may use the resources of whatever draws it.
	names    map[string]bool
	anyName  bool
	selected map[*excerptNode]object.Dict // the entries in use, by list of resources
}

func (n *pageNeeds) add(node *excerptNode) {
	if !n.has[node] {
		n.has[node], n.nodes = true, append(n.nodes, node)
	}
}

// objectsOf returns the objects of a page's excerpt, unless it cannot have one.
func (x *excerpter) objectsOf(p *page) (objects []excerpt.Object, ok bool) {
	dict := maps.Clone(p.dict)
	maps.Copy(dict, p.inherited)
	needs := &pageNeeds{has: map[*excerptNode]bool{}, names: map[string]bool{}, selected: map[*excerptNode]object.Dict{}}
	needs.add(x.catalog)
	needs.add(&excerptNode{number: excerpt.Page, source: dict, role: asPage})
	// Resources that are in use can name further ones, so this goes on until a round adds nothing.
	for done := 0; done < len(needs.nodes); x.selectResources(needs) {
		for ; done < len(needs.nodes); done++ {
			if !x.follow(needs.nodes[done], needs) || x.exhausted() {
				return nil, false
			}
		}
	}
	for _, node := range needs.nodes {
		if entries, isList := needs.selected[node]; isList {
			objects = append(objects, excerpt.Object{Number: node.number, Text: x.index.Add(object.Source(entries))})
		} else {
			objects = append(objects, node.stored)
		}
	}
	return objects, true
}

// follow adds what a node needs, and reports whether an excerpt can hold the node.
func (x *excerpter) follow(node *excerptNode, needs *pageNeeds) bool {
	if node.role.isList() {
		needs.selected[node] = object.Dict{}
		return true
	}
	x.store(node)
	x.steps += 1 + len(node.needs) + len(node.names)
	for _, needed := range node.needs {
		needs.add(needed)
	}
	for _, name := range node.names {
		needs.names[name] = true
	}
	needs.anyName = needs.anyName || node.anyName
	return !node.unclear
}

// selectResources takes from each list of resources what the page names. Many programs write one list for all pages.
func (x *excerpter) selectResources(needs *pageNeeds) {
	x.steps += len(needs.nodes)
	for _, list := range needs.nodes {
		selected, isList := needs.selected[list]
		if !isList || x.exhausted() {
			continue
		}
		entries := x.file.Dict(list.source)
		candidates := maps.Keys(entries)
		if !needs.anyName && len(needs.names) < len(entries) {
			candidates = maps.Keys(needs.names)
		}
		for _, name := range slices.Sorted(candidates) { // sorted, so that a file always gives the same index
			if x.steps++; selected[name] == nil && entries[name] != nil && (needs.anyName || needs.names[name]) {
				entry := x.entry(list, name)
				selected[name] = entry.ref()
				needs.add(entry)
			}
		}
	}
}
