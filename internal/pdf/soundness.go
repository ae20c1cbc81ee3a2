package pdf

import (
	"bytes"
	"slices"

	"github.com/paraph/paraph/internal/pdf/content"
	"github.com/paraph/paraph/internal/pdf/object"
)

// maxCheckedContent bounds the unpacked content that is read to place the stamps of one file.
const maxCheckedContent = 128 << 20

// contentCheck tells on which pages something can be drawn after the content. It trusts no earlier repair,
// since working files outlive the program that made them.
type contentCheck struct {
	file  *object.File
	spent int
}

// sound reports whether all viewers get through the page's content. Content that is too large to check is not sound.
func (c *contentCheck) sound(p *page) bool {
	limit := min(maxPageContent, maxCheckedContent-c.spent)
	var parts [][]byte
	for _, part := range c.file.List(p.dict["Contents"]) {
		stream, ok := c.file.Stream(part)
		if !ok || limit <= 0 {
			return false
		}
		data, ok := c.file.DecodeWhole(stream, limit)
		if !ok {
			c.spent += min(limit, len(stream.Raw)*maxPacking)
			return false
		}
		parts, limit, c.spent = append(parts, data), limit-len(data), c.spent+len(data)
	}
	if len(parts) == 1 { // the usual case needs no copy
		return content.Sound(parts[0])
	}
	return content.Sound(bytes.Join(parts, []byte("\n")))
}

// show draws on a page of a working file: after its content, or as locked annotations if a viewer might not get there.
// Like an annotation's appearance, each drawing must only be moved and stretched.
func (c *contentCheck) show(p *page, drawings []drawing, tags *structure) {
	f := c.file
	if len(drawings) == 0 || c.sound(p) {
		for i, d := range drawings {
			if tags != nil {
				drawings[i].begin = tags.markContent(p, d.field, "Form")
			}
		}
		p.draw(f, drawings)
		return
	}
	var stamps []stamp
	for _, d := range drawings {
		form := f.Dict(d.form)
		area := readRect(f, form["BBox"])
		if numbers := f.Numbers(form["Matrix"]); len(numbers) == len(matrix{}) {
			area = matrix(numbers).bounds(area)
		}
		stamps = append(stamps, stamp{form: d.form, area: d.at.bounds(area)})
	}
	annotations := slices.Clone(f.Array(p.dict["Annots"]))
	for _, s := range append(c.endLayers(p, stamps[0]), stamps...) {
		annotations = append(annotations, f.Add(object.Dict{
			"Type": object.Name("Annot"), "Subtype": object.Name("Stamp"), "F": object.Int(annotationPrint | annotationLocked),
			"Rect": s.area.array(), "AP": object.Dict{"N": s.form}, "OC": f.Dict(s.form)["OC"],
		}))
	}
	for i, annotation := range annotations[len(annotations)-len(drawings):] {
		tags.tagFlattened(p, drawings[i].field, annotation.(object.Ref))
	}
	p.dict["Annots"] = annotations
}

// maxPacking is the most that Flate shrinks data by.
const maxPacking = 1032

// endLayers returns stamps to show ahead of the given ones, on a page whose content may leave a hidden layer open.
// poppler then hides the page's annotations too, until one of them ends the layer. Other viewers need nothing.
func (c *contentCheck) endLayers(p *page, first stamp) []stamp {
	const deepest = 64
	f := c.file
	if f.Catalog()["OCProperties"] == nil || len(f.Dict(f.Dict(p.inherited["Resources"])["Properties"])) == 0 || c.sound(p) {
		return nil
	}
	size := Page{first.area.width(), first.area.height()}
	return []stamp{{form: newForm(f, size, shift(0, 0), object.Dict{}, bytes.Repeat([]byte("EMC\n"), deepest)), area: first.area}}
}
