package pdf

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
)

// letter is the size that viewers give a page that states none.
var letter = rect{0, 0, 612, 792}

// maxTreeNodes bounds the depth of the page tree, and ends circles that pass through no numbered node.
const maxTreeNodes = 10 * MaxPages

var inheritable = []string{"MediaBox", "CropBox", "Rotate", "Resources"}

type page struct {
	ref       object.Ref
	dict      object.Dict
	inherited object.Dict // the inheritable entries in force, the page's own included
	above     object.Dict // those in force at the parent, shared with the page's siblings
	size      Page
	// toUser takes displayed coordinates, measured from the bottom left, to the page's own.
	toUser matrix
	// changed holds the areas, in the page's own coordinates, that Prepare made to look different.
	changed []rect
}

// displayed returns where an area in the page's own coordinates is shown.
func (p *page) displayed(number int, area rect) Box {
	shown := p.toUser.inverse().bounds(area)
	return Box{Page: number, X: shown.left, Y: p.size.Height - shown.top, Width: shown.width(), Height: shown.height()}
}

// readPages returns the pages in order. Like viewers, it believes /Kids and not /Count.
func readPages(f *object.File) ([]*page, error) { return (&pageWalk{file: f, lenient: true}).all() }

// readSealedPages is readPages for a file that its certificate may have taken past MaxPages.
func readSealedPages(f *object.File) ([]*page, error) {
	return (&pageWalk{file: f, beyond: MaxPages, lenient: true}).all()
}

func (w *pageWalk) all() ([]*page, error) {
	f := w.file
	w.seen = map[object.Object]bool{}
	err := w.visit(f.Catalog()["Pages"], object.Dict{})
	switch {
	case f.Err() != nil:
		return nil, f.Err()
	case err == nil && len(w.pages) == 0:
		return nil, errors.New("the file has no pages")
	}
	return w.pages, err
}

type pageWalk struct {
	file  *object.File
	seen  map[object.Object]bool
	pages []*page
	// beyond is how many pages are allowed past MaxPages.
	beyond int
	// faulty means that a count, a parent or a box is wrong, and so is read differently by different viewers.
	faulty bool
	// lenient spares the search for faulty boxes, for a caller that does not read faulty.
	lenient bool
}

func (w *pageWalk) visit(node object.Object, above object.Dict) error {
	f := w.file
	dict := f.Dict(node)
	if !isTreeNode(f, dict) || f.Lost(dict["Kids"]) || f.Lost(dict["Resources"]) {
		return fmt.Errorf("page %d is %w", len(w.pages)+1, errMissing)
	}
	inherited := maps.Clone(above)
	for _, key := range inheritable {
		if value := dict[key]; value != nil && f.Resolve(value) != nil {
			inherited[key] = value
		}
	}
	ref, kind := f.Numbered(node), f.Name(dict["Type"])
	if kind == "Page" || (kind != "Pages" && dict["Kids"] == nil) {
		if len(w.pages) == MaxPages+w.beyond {
			return &UnusableError{Cause: TooManyPages}
		}
		w.faulty = w.faulty || (!w.lenient && hasFaultyGeometry(f, inherited))
		size, toUser := visibleBox(f, inherited).upright(f.Int(inherited["Rotate"]))
		w.pages = append(w.pages, &page{ref: ref, dict: dict, inherited: inherited, above: above, size: size, toUser: toUser})
		return nil
	}
	if w.seen[ref] {
		return errors.New("the page tree contains itself")
	}
	if w.seen[ref] = true; len(w.seen) > maxTreeNodes {
		return object.ErrTooComplex
	}
	kids := f.Array(dict["Kids"])
	if len(kids) == 0 && f.Int(dict["Count"]) > 0 {
		return fmt.Errorf("page %d is %w", len(w.pages)+1, errMissing)
	}
	before := len(w.pages)
	for _, kid := range kids {
		if err := w.visit(kid, inherited); err != nil {
			return err
		}
		parent, _ := f.Dict(kid)["Parent"].(object.Ref)
		w.faulty = w.faulty || parent != ref
	}
	w.faulty = w.faulty || f.Int(dict["Count"]) != len(w.pages)-before
	return nil
}

func hasFaultyGeometry(f *object.File, entries object.Dict) bool {
	isBox := func(key string) bool {
		return len(f.Array(entries[key])) == 4 && !readRect(f, entries[key]).intersect(visibleBox(f, entries)).empty()
	}
	return !isBox("MediaBox") || (entries["CropBox"] != nil && !isBox("CropBox")) || f.Int(entries["Rotate"])%90 != 0
}

// WithRepairedPageTree returns an upload with an update that repairs its page tree as Prepare does, and changes nothing else.
// It returns nil if the tree has no fault, or if the file cannot be updated.
func WithRepairedPageTree(upload []byte) []byte {
	repaired, err := updatePageTree(upload)
	if err != nil {
		return nil
	}
	return repaired
}

func updatePageTree(upload []byte) (repaired []byte, err error) {
	defer recoverAsDamaged(&err)
	f, err := object.Open(upload[max(0, object.HeaderOffset(upload)):])
	if err != nil {
		return nil, err
	}
	walk := pageWalk{file: f}
	pages, err := walk.all()
	if err != nil || !walk.faulty {
		return nil, err
	}
	replacePageTree(f, pages)
	repaired, _, err = f.Update()
	return repaired, err
}

// replacePageTree is rebuildPageTree for an incremental update.
func replacePageTree(f *object.File, pages []*page) {
	rebuildPageTree(f, pages)
	for _, p := range pages {
		f.Touch(p.ref)
	}
	f.Touch(f.Trailer["Root"])
}

// flatPageTree returns a root that lists every page itself. Prepare leaves such a tree, and any other is replaced.
func flatPageTree(f *object.File, pages []*page) object.Ref {
	root, numbered := f.Catalog()["Pages"].(object.Ref)
	isPage := func(kid object.Object, p *page) bool {
		ref, _ := kid.(object.Ref)
		return ref == p.ref
	}
	if !numbered || !slices.EqualFunc(f.Array(f.Dict(root)["Kids"]), pages, isPage) {
		replacePageTree(f, pages)
	}
	return f.Numbered(f.Catalog()["Pages"])
}

// isTreeNode tells a page or a list of pages, even one with no /Type, from any other dictionary.
func isTreeNode(f *object.File, dict object.Dict) bool {
	kind := f.Name(dict["Type"])
	return kind == "Page" || kind == "Pages" || dict["Kids"] != nil || dict["Contents"] != nil || dict["MediaBox"] != nil
}

func visibleBox(f *object.File, entries object.Dict) rect {
	media := readRect(f, entries["MediaBox"])
	if media.empty() {
		media = letter
	}
	if crop := readRect(f, entries["CropBox"]).intersect(media); !crop.empty() {
		return crop
	}
	return media
}

// rebuildPageTree gives each page an object of its own, and its own geometry, directly under one root.
// Viewers disagree about wrong counts, missing boxes and pages listed twice; afterwards they cannot.
func rebuildPageTree(f *object.File, pages []*page) {
	root := object.Dict{"Type": object.Name("Pages"), "Count": object.Int(len(pages))}
	rootRef := f.Add(root)
	var kids object.Array
	listed := map[object.Ref]bool{}
	for _, p := range pages {
		if listed[p.ref] {
			p.dict = p.dict.Clone().(object.Dict)
			p.ref = f.Add(p.dict)
		}
		listed[p.ref] = true
		kids = append(kids, p.ref)
	}
	for _, p := range pages {
		if f.Resolve(p.dict["Resources"]) == nil && p.above["Resources"] != nil {
			p.above["Resources"] = f.Numbered(p.above["Resources"]) // so that it is still written only once
			p.inherited["Resources"] = p.above["Resources"]
		}
		maps.Copy(p.dict, p.inherited)
		p.dict["Type"], p.dict["Parent"] = object.Name("Page"), rootRef
		if media := readRect(f, p.dict["MediaBox"]); media.empty() {
			p.dict["MediaBox"] = letter.array()
		} else if len(f.Array(p.dict["MediaBox"])) != 4 {
			p.dict["MediaBox"] = media.array()
		}
		if p.dict["CropBox"] != nil {
			p.dict["CropBox"] = visibleBox(f, p.inherited).array()
		}
		if f.Int(p.dict["Rotate"])%90 != 0 {
			delete(p.dict, "Rotate")
		}
	}
	root["Kids"] = kids
	f.Catalog()["Pages"] = rootRef
}

// annotate adds an annotation to the page.
func (p *page) annotate(f *object.File, annotation object.Ref) {
	f.Touch(p.ref)
	// A new array, because several pages may share the old one.
	p.dict["Annots"] = append(append(object.Array{}, f.Array(p.dict["Annots"])...), annotation)
}
