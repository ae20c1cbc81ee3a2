package pdf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/pdf/content"
	"github.com/paraph/paraph/internal/pdf/erase"
	"github.com/paraph/paraph/internal/pdf/layers"
	"github.com/paraph/paraph/internal/pdf/object"
)

// coverMargin, in points, allows for viewers smoothing edges. A cover's paper reaches that far past
// a placeholder whose neighbours it repaints, and its painting that far past the paper.
const coverMargin = 1.0

// repaint returns covers that show the page's own drawing without the placeholders.
func (e eraser) repaint(text *erase.Page, placeholders []placeholder) (covers []stamp, err error) {
	if len(placeholders) == 0 {
		return nil, nil
	}
	var areas []erase.Area
	all := placeholders[0].area.erasable()
	for _, h := range placeholders {
		if all = all.Union(h.area.erasable()); h.erased {
			areas = append(areas, h.area.grown(2*coverMargin).erasable())
		}
	}
	operators, resources, err := text.Backdrop(e.file, areas)
	if err != nil {
		return nil, err
	}
	operators, _ = content.Balance(operators)
	backdrop := e.file.Add(object.Compress(formInPlace(fromErasable(all).grown(4*coverMargin), resources), operators))
	for _, h := range placeholders {
		if h.erased {
			h.area = h.area.grown(coverMargin)
		}
		covers = append(covers, e.paintedCover(h.area, backdrop, text.Translucent))
	}
	return covers, nil
}

// paintedCover paints white paper and then the backdrop. Were both cut off at one edge, the white would show as a seam,
// so the backdrop overlaps the paper. That would darken what is translucent: there the two are cut off as one group,
// which PDF/A then allows, and which other pages do without because poppler draws thin lines fainter in it.
func (e eraser) paintedCover(paper rect, backdrop object.Ref, translucent bool) stamp {
	const draw = "/Page Do"
	drawing := func(within rect, form object.Ref) object.Dict {
		return formInPlace(within, object.Dict{"XObject": object.Dict{"Page": form}})
	}
	if !translucent {
		wider := paper.grown(coverMargin)
		return stamp{form: e.file.Add(object.Stream{Dict: drawing(wider, backdrop), Raw: append(whiteFill(paper), draw...)}), area: wider}
	}
	wider := paper.grown(2 * coverMargin)
	group := drawing(wider, backdrop)
	group["Group"] = object.Dict{"S": object.Name("Transparency"), "I": object.Bool(true)}
	painted := e.file.Add(object.Stream{Dict: group, Raw: append(whiteFill(wider), draw...)})
	return stamp{form: e.file.Add(object.Stream{Dict: drawing(paper, painted), Raw: []byte(draw)}), area: paper}
}

func (e eraser) whiteCover(area rect) stamp {
	return stamp{form: e.file.Add(object.Stream{Dict: formInPlace(area, object.Dict{}), Raw: whiteFill(area)}), area: area}
}

func whiteFill(r rect) []byte {
	return fmt.Appendf(nil, "q 1 g %.3f %.3f %.3f %.3f re f Q\n", r.left, r.bottom, r.width(), r.height())
}

// formInPlace returns the dictionary of a form in the page's own coordinates, where the page's patterns keep their places.
func formInPlace(area rect, resources object.Dict) object.Dict {
	return object.Dict{"Type": object.Name("XObject"), "Subtype": object.Name("Form"), "BBox": area.array(), "Resources": resources}
}

// withAnnotations adds to a page's drawing the annotations near its placeholders, since on a signed page covers lie above those too.
func (e eraser) withAnnotations(p *page, placeholders []placeholder, operators []byte, resources object.Dict) ([]byte, object.Dict) {
	f := e.source
	var drawn []byte
	forms, off := object.Dict{}, layers.Of(f)
	for _, item := range f.Array(p.dict["Annots"]) {
		annotation := f.Dict(item)
		area := readRect(f, annotation["Rect"])
		near := func(h placeholder) bool { return !h.area.grown(2 * coverMargin).intersect(area).empty() }
		if !slices.ContainsFunc(placeholders, near) || !onScreen(f, annotation) || off.Hides(annotation["OC"]) {
			continue
		}
		form, _ := storedAppearance(f, annotation)
		if at, ok := stretch(f, f.Dict(form), area); ok {
			name := fmt.Sprintf("ParaphAnnotation%d", form.ObjectNumber)
			forms[name], drawn = form, fmt.Appendf(drawn, "q %s /%s Do Q\n", at.concat(), name)
		}
	}
	if len(drawn) == 0 {
		return operators, resources
	}
	maps.Copy(forms, f.Dict(resources["XObject"]))
	extended := object.Dict{}
	maps.Copy(extended, resources)
	extended["XObject"] = forms
	operators, _ = content.Balance(operators)
	return fmt.Appendf(nil, "q\n%s\nQ\n%s", operators, drawn), extended
}

// stretch returns the matrix that fits an appearance to its annotation's rectangle (ISO 32000-1, 12.5.5), unless it is empty.
func stretch(f *object.File, form object.Dict, area rect) (matrix, bool) {
	box := readRect(f, form["BBox"])
	if numbers := f.Numbers(form["Matrix"]); len(numbers) == len(matrix{}) {
		box = matrix(numbers).bounds(box)
	}
	return shift(-box.left, -box.bottom).
		then(scale(area.width()/box.width(), area.height()/box.height())).
		then(shift(area.left, area.bottom)), !box.empty()
}
