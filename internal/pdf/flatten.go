package pdf

import (
	"cmp"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// drawingCost is the memory that showing a form on a page takes, even if other pages show it too.
const drawingCost = 512

// flattenForm draws each visible widget into its page and removes the form. Every viewer then shows
// the same values, nobody can edit them, and no field lies on top of a signer's mark.
func flattenForm(f *object.File, pages []*page, fonts *text.Fonts) error {
	painter := &fieldPainter{file: f, font: newEmbeddedFont(f, fonts), archival: isPDFA(f)}
	check := &contentCheck{file: f}
	tags := readStructure(f, f, pages)
	for _, p := range pages {
		if f.Err() != nil {
			return f.Err()
		}
		var kept object.Array
		var drawings []drawing
		for _, annotation := range f.Array(p.dict["Annots"]) {
			widget := f.Dict(annotation)
			if f.Name(widget["Subtype"]) != "Widget" {
				if widget != nil {
					kept = append(kept, f.Numbered(annotation)) // validators cannot follow a direct one through revisions
				}
				continue
			}
			shown, err := painter.drawings(widget)
			if err != nil {
				return err
			}
			element := tags.releaseWidget(p, annotation, len(shown) > 0)
			for _, d := range shown {
				d.field = element
				drawings = append(drawings, d)
			}
			if area := readRect(f, widget["Rect"]); !area.empty() {
				p.changed = append(p.changed, area)
			}
		}
		if p.dict["Annots"] = kept; len(kept) == 0 {
			delete(p.dict, "Annots")
		}
		check.show(p, drawings, tags)
	}
	tags.finish()
	delete(f.Catalog(), "AcroForm")
	return painter.font.embed()
}

// drawings returns what a viewer shows for the widget: one drawing or none.
func (fp *fieldPainter) drawings(widget object.Dict) ([]drawing, error) {
	f := fp.file
	area := readRect(f, widget["Rect"])
	if !isShown(f, widget) {
		return nil, nil
	}
	appearance, err := fp.appearance(widget, area)
	if err != nil {
		return nil, err
	}
	form := f.Dict(appearance)
	if !f.Spend(drawingCost) {
		return nil, f.Err()
	}
	form["Type"], form["Subtype"] = object.Name("XObject"), object.Name("Form")
	if form["Resources"] == nil && acroForm(f)["DR"] != nil {
		acroForm(f)["DR"] = f.Numbered(acroForm(f)["DR"])
		form["Resources"] = acroForm(f)["DR"]
	}
	if widget["OC"] != nil {
		form["OC"] = widget["OC"]
	}
	if at, ok := stretch(f, form, area); ok {
		return []drawing{{form: appearance, at: at}}, nil
	}
	return nil, nil
}

func isShown(f *object.File, widget object.Dict) bool {
	return !readRect(f, widget["Rect"]).empty() && onScreen(f, widget)
}

// appearance returns the widget's stored appearance, or a new one if it has none or a stale one.
func (fp *fieldPainter) appearance(widget object.Dict, area rect) (object.Ref, error) {
	appearance, stored := storedAppearance(fp.file, widget)
	if stored && !isStale(fp.file, widget, appearance) {
		return appearance, nil
	}
	painted, err := fp.paint(widget, area)
	switch {
	case err == nil:
		return painted, nil
	case stored:
		return appearance, nil
	}
	return object.Ref{}, &UnusableError{Cause: FormFontMissing, Err: err}
}

func storedAppearance(f *object.File, widget object.Dict) (object.Ref, bool) {
	normal := f.Dict(widget["AP"])["N"]
	if _, single := f.Stream(normal); !single {
		normal = f.Dict(normal)[buttonState(f, widget)]
	}
	ref, _ := normal.(object.Ref)
	_, stored := f.Stream(normal)
	return ref, stored
}

func buttonState(f *object.File, widget object.Dict) string {
	return cmp.Or(f.Name(widget["AS"]), f.Name(fieldEntry(f, widget, "V")), "Off")
}

// removeScripts takes out what a viewer runs by itself: it expects the form, and could change what a page shows.
func removeScripts(f *object.File, pages []*page) {
	catalog := f.Catalog()
	delete(f.Dict(catalog["Names"]), "JavaScript")
	delete(catalog, "AA")
	if f.Name(f.Dict(catalog["OpenAction"])["S"]) == "JavaScript" {
		delete(catalog, "OpenAction")
	}
	for _, p := range pages {
		delete(p.dict, "AA")
	}
}
