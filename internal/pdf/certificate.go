package pdf

import (
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/sheet"
)

// appendix is the certificate as it was appended to a file. The zero value is none.
type appendix struct {
	pages   []*page
	written []sheet.Page // one for each of pages
}

// appendCertificate adds the certificate's pages after the last of the file's own.
func appendCertificate(f *object.File, own []*page, certificate *sheet.Document) (appendix, error) {
	written, err := certificate.WritePages(&embeddedFont{file: f})
	if err != nil {
		return appendix{}, fmt.Errorf("certificate: %w", err)
	}
	rootRef := flatPageTree(f, own)
	root := f.Dict(rootRef)
	kids := slices.Clone(f.Array(root["Kids"]))
	added := appendix{written: written}
	for _, source := range written {
		p := newPage(f, rootRef, source)
		added.pages, kids = append(added.pages, p), append(kids, p.ref)
	}
	root["Kids"], root["Count"] = kids, object.Int(len(kids))
	f.Touch(rootRef)
	labelByPosition(f, len(own))
	return added, nil
}

// newPage states every entry that a page could otherwise inherit from its parent.
func newPage(f *object.File, parent object.Ref, source sheet.Page) *page {
	box := rect{0, 0, source.Width, source.Height}
	dict := object.Dict{
		"Type": object.Name("Page"), "Parent": parent,
		"MediaBox": box.array(), "CropBox": box.array(), "Rotate": object.Int(0),
		"Resources": object.Ref{ObjectNumber: object.Int(source.Resources)},
		"Contents":  object.Ref{ObjectNumber: object.Int(source.Content)},
	}
	size, toUser := box.upright(0)
	return &page{ref: f.Add(dict), dict: dict, inherited: dict, size: size, toUser: toUser}
}
