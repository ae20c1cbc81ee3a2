package pdf

import (
	"cmp"
	"net/url"

	"github.com/paraph/paraph/internal/pdf/object"
)

// adaptLink makes a link, bookmark or action lead where it did while its file stood alone.
func (p *joinedPart) adaptLink(dict object.Dict) {
	f := p.source
	if dict["Dest"] != nil && (f.Name(dict["Subtype"]) == "Link" || dict["Title"] != nil) {
		dict["Dest"] = p.explicit(dict["Dest"])
	}
	switch f.Name(dict["S"]) {
	case "GoTo":
		dict["D"] = p.explicit(dict["D"])
		if dict["D"] == nil {
			dict["D"] = object.Text("") // the entry is required, and no destination keeps this name
		}
	case "Named":
		ends := map[string]*page{"FirstPage": p.pages[0], "LastPage": p.pages[len(p.pages)-1]}
		if end := ends[f.Name(dict["N"])]; end != nil {
			dict["S"], dict["D"], dict["N"] = object.Name("GoTo"), topOf(end.ref), nil
		}
	case "URI":
		base, err := url.Parse(uriText(f, f.Dict(f.Catalog()["URI"])["Base"]))
		if err != nil || !base.IsAbs() {
			return
		}
		if address, followable := linkAddress(uriText(f, dict["URI"]), base.String()); followable {
			dict["URI"] = object.Bytes([]byte(address))
		}
	}
}

// explicit returns a destination that refers to its page, and so depends on neither names nor page numbers.
// It is nil for one that leads nowhere, which might otherwise find a page of another file.
func (p *joinedPart) explicit(destination object.Object) object.Object {
	f := p.source
	if name := cmp.Or(f.Name(destination), string(f.Bytes(destination))); name != "" {
		destination = p.named[name]
	}
	if wrapped := f.Dict(destination); wrapped != nil {
		destination = wrapped["D"]
	}
	view := f.Array(destination)
	if len(view) == 0 {
		return nil
	}
	index, byNumber := view[0].(object.Int)
	switch {
	case !byNumber:
		return view
	case index < 0 || int(index) >= len(p.pages):
		return nil
	}
	return append(object.Array{p.pages[index].ref}, view[1:]...)
}

// topOf returns a destination that shows a page and keeps the reader's zoom.
func topOf(page object.Object) object.Array {
	return object.Array{page, object.Name("XYZ"), nil, nil, nil}
}

// addBookmark adds the part's bookmark, with its own ones beneath.
func (j *joiner) addBookmark(p *joinedPart, firstPage object.Object) {
	f := j.file
	bookmark := f.Add(object.Dict{"Title": object.Text(p.name), "Dest": topOf(firstPage)})
	var own object.Array
	seen := map[object.Ref]bool{}
	next := p.Import(p.source.Dict(p.source.Catalog()["Outlines"])["First"])
	for f.Dict(next)["Title"] != nil && !seen[f.Numbered(next)] {
		item := f.Numbered(next)
		seen[item] = true
		own, next = append(own, item), f.Dict(item)["Next"]
	}
	nestBookmarks(f, bookmark, own)
	j.bookmarks = append(j.bookmarks, bookmark)
}

func (j *joiner) finishBookmarks() {
	root := j.file.Add(object.Dict{"Type": object.Name("Outlines")})
	nestBookmarks(j.file, root, j.bookmarks)
	j.file.Catalog()["Outlines"] = root
}

// nestBookmarks makes items the children of parent, which shows them.
func nestBookmarks(f *object.File, parent object.Ref, items object.Array) {
	if len(items) == 0 {
		return
	}
	shown := 0
	for i, item := range items {
		dict := f.Dict(item)
		dict["Parent"], dict["Prev"], dict["Next"] = parent, nil, nil
		if i > 0 {
			dict["Prev"], f.Dict(items[i-1])["Next"] = items[i-1], item
		}
		shown += 1 + max(0, f.Int(dict["Count"]))
	}
	dict := f.Dict(parent)
	dict["First"], dict["Last"], dict["Count"] = items[0], items[len(items)-1], object.Int(shown)
}
