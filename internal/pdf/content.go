package pdf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/pdf/content"
	"github.com/paraph/paraph/internal/pdf/object"
)

// drawing is a form XObject with its place on a page.
type drawing struct {
	form object.Ref
	at   matrix
	// begin is the operator that opens its marked content, in a tagged file.
	begin string
	// field is the structure element of the flattened field that it shows, if any.
	field object.Ref
}

// newForm adds a form XObject that shows operators inside 0 0 size, moved by at.
func newForm(f *object.File, size Page, at matrix, resources object.Dict, operators []byte) object.Ref {
	return f.Add(object.Stream{Raw: operators, Dict: object.Dict{
		"Type":      object.Name("XObject"),
		"Subtype":   object.Name("Form"),
		"BBox":      object.Numbers(0, 0, size.Width, size.Height),
		"Matrix":    object.Numbers(at[:]...),
		"Resources": resources,
	}})
}

// concat returns the operator that applies m.
func (m matrix) concat() string {
	return fmt.Sprintf("%.5f %.5f %.5f %.5f %.5f %.5f cm", m[0], m[1], m[2], m[3], m[4], m[5])
}

// draw paints on top of the page. The old content is put between q and Q, so whatever it leaves set has no effect,
// provided that it is sound: see contentCheck.
func (p *page) draw(f *object.File, drawings []drawing) {
	if len(drawings) == 0 {
		return
	}
	f.Touch(p.ref)
	p.dict["Resources"] = p.ownResources(f)
	forms := f.Edit(f.Edit(p.dict, "Resources"), "XObject")
	operators := []byte("\nQ\n")
	for _, d := range drawings {
		name := fmt.Sprintf("Paraph%d", d.form.ObjectNumber)
		for forms[name] != nil && forms[name] != d.form {
			name += "x"
		}
		forms[name] = d.form
		painting := fmt.Sprintf("q %s /%s Do Q", d.at.concat(), name)
		if d.begin != "" {
			painting = d.begin + " " + painting + " EMC"
		}
		operators = append(operators, painting+"\n"...)
	}
	before := f.Add(object.Stream{Dict: object.Dict{}, Raw: []byte("q\n")})
	after := f.Add(object.Stream{Dict: object.Dict{}, Raw: operators})
	p.dict["Contents"] = slices.Concat(object.Array{before}, f.List(p.dict["Contents"]), object.Array{after})
}

// ownResources returns the page's resources in a form that can be added to: a numbered object, which
// is written once however many pages share it, or a copy that only this page has.
func (p *page) ownResources(f *object.File) object.Object {
	if direct, ok := p.inherited["Resources"].(object.Dict); ok {
		return direct.Clone()
	}
	return p.inherited["Resources"]
}

// Content past these sizes, unpacked, is left as it is, so that a small file cannot take much time or memory.
const (
	maxPageContent = 32 << 20
	maxAllContent  = 512 << 20
)

// balanceContent makes each page's content close all that it opens, and nothing else.
// It also repairs inline images, and returns the numbers of the pages that have such.
func balanceContent(f *object.File, pages []*page) (repaired []int, err error) {
	unpacked, forms := 0, newFormRepairer(f)
	for i, p := range pages {
		if err := p.dropMissingContent(f); err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		if unpacked > maxAllContent || f.Err() != nil {
			continue
		}
		operators, ok := p.readContent(f)
		if !ok { // viewers show as much of a broken stream as they can, so it stays as it is
			unpacked += maxPageContent
			continue
		}
		unpacked += len(operators)
		operators, parted := content.PartImageEnds(operators)
		if forms.repairPage(p) || parted {
			repaired = append(repaired, i+1)
		}
		if balanced, changed := content.Balance(operators); changed || parted {
			p.dict["Contents"] = f.Add(object.Compress(object.Dict{}, balanced))
		}
	}
	return repaired, nil
}

// dropMissingContent removes references to nothing, unless repair may have lost what they stood for.
func (p *page) dropMissingContent(f *object.File) error {
	listed := f.List(p.dict["Contents"])
	if ref, ok := p.dict["Contents"].(object.Ref); ok && f.Resolve(ref) == nil {
		listed = object.Array{ref}
	}
	streams := slices.DeleteFunc(slices.Clone(listed), func(part object.Object) bool {
		_, ok := f.Stream(part)
		return !ok
	})
	if len(streams) == len(listed) {
		return nil
	}
	if f.Recovered() {
		return errors.New("its content is missing")
	}
	p.dict["Contents"] = streams
	return nil
}

func (p *page) readContent(f *object.File) (operators []byte, ok bool) {
	for _, part := range f.List(p.dict["Contents"]) {
		stream, _ := f.Stream(part)
		data, err := f.Decode(stream)
		if err != nil || len(operators)+len(data) > maxPageContent {
			return nil, false
		}
		operators = append(append(operators, data...), '\n')
	}
	return operators, true
}
