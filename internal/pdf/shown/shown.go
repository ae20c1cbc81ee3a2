// Package shown lists the glyphs that each page shows, without knowing what they mean, and makes a specimen of them.
// A reader that takes the specimen's text then knows which characters a page can hold, without having read the page.
//
// Readers differ on whatever is unusual or malformed, so such a page is reported as unknown and never guessed at.
package shown

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/paraph/paraph/internal/pdf/object"
)

// Limits that bound time and memory. A page that would pass one is unknown.
const (
	maxFonts       = 1000
	maxGlyphs      = 20_000
	maxPageContent = 8 << 20
	maxContent     = 64 << 20
	maxNesting     = 32
	// unspent is the part of a file's budget that is left alone, since the caller has less memory than that.
	unspent = 256 << 20
)

// Glyph stands for one code in one font.
type Glyph int32

// Page is what a page's content and its forms show. Annotations and patterns are no part of that.
type Page struct {
	// Known means that Glyphs and Replacements are complete.
	Known  bool
	Glyphs []Glyph
	// Replacements are the text strings, still encoded, that marked content gives as its ActualText.
	Replacements [][]byte
}

// Inventory is what all pages show.
type Inventory struct {
	Pages []Page

	file  *object.File
	fonts []*font
	// byAddress has a font's dictionary for its key, which need not be a numbered object. It holds nil for an unusual font.
	byAddress map[uintptr]*font
	// lastUser says, for each glyph, which Page had it last, so that few are listed twice.
	lastUser []*Page
	forms    map[object.Ref]*Page
	nodes    map[object.Ref]bool
	decoded  int
}

var errUnusualTree = errors.New("readers may differ on the order of the pages")

// Read fails for a file of which no page can be known.
func Read(file []byte) (_ *Inventory, err error) {
	defer recoverAsError(&err)
	if !bytes.HasPrefix(file, []byte("%PDF-")) {
		return nil, errors.New("readers may differ on where the file starts")
	}
	f, err := object.Open(file)
	if err != nil {
		return nil, err
	}
	f.Spend(unspent)
	v := &Inventory{file: f, byAddress: map[uintptr]*font{}, forms: map[object.Ref]*Page{}, nodes: map[object.Ref]bool{}}
	err = v.visit(f.Catalog()["Pages"], object.Ref{}, nil, 0)
	return v, errors.Join(err, f.Err())
}

// recoverAsError is there because the parser of objects is not proof against every file.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("read an object: %v", cause)
	}
}

// visit adds the pages at or below a node of the page tree.
func (v *Inventory) visit(node object.Object, parent object.Ref, resources object.Dict, depth int) error {
	f := v.file
	ref, numbered := node.(object.Ref)
	dict := f.Dict(node)
	statedParent, _ := dict["Parent"].(object.Ref)
	if !numbered || v.nodes[ref] || depth > maxNesting || statedParent != parent {
		return errUnusualTree
	}
	v.nodes[ref] = true
	if _, stated := dict["Resources"]; stated {
		resources = f.Dict(dict["Resources"])
	}
	kind, before := f.Name(dict["Type"]), len(v.Pages)
	if kind == "Page" && dict["Kids"] == nil {
		v.Pages = append(v.Pages, *v.read(f.List(dict["Contents"]), resources, 0))
		return nil
	}
	for _, kid := range f.Array(dict["Kids"]) {
		if err := v.visit(kid, ref, resources, depth+1); err != nil {
			return err
		}
	}
	if count := len(v.Pages) - before; kind != "Pages" || count == 0 || count != f.Int(dict["Count"]) {
		return errUnusualTree
	}
	return nil
}

// read goes through the streams of a page, or the one of a form.
func (v *Inventory) read(streams object.Array, resources object.Dict, depth int) *Page {
	var source []byte
	for _, part := range streams {
		stream, isStream := v.file.Stream(part)
		limit := min(maxPageContent-len(source), maxContent-v.decoded)
		if !isStream || limit <= 0 {
			return &Page{}
		}
		data, whole := v.file.DecodeWhole(stream, limit)
		if !whole {
			v.decoded += limit // it may have taken that much to find out
			return &Page{}
		}
		v.decoded += len(data)
		source = append(append(source, data...), ' ')
	}
	w := walk{Inventory: v, page: &Page{}, resources: resources, depth: depth}
	w.page.Known = w.follow(source)
	return w.page
}
