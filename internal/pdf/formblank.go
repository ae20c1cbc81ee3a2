package pdf

import (
	"slices"

	"github.com/paraph/paraph/internal/pdf/content"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// mustClear reports whether the page shows something in the box that a signer's entry is to replace.
func (b *formBox) mustClear() bool { return b.inked && !b.Fixed }

// blank makes the working file once more, from a form without its values.
func (r reading) blank(fonts *text.Fonts) (file []byte, err error) {
	defer recoverAsDamaged(&err)
	f, err := r.open(r.file)
	if err != nil {
		return nil, err
	}
	pages, err := readPages(f)
	if err != nil {
		return nil, err
	}
	boxes, _ := readForm(f, pages, fonts, false)
	for _, b := range boxes {
		if b.mustClear() {
			b.clear(f)
		}
	}
	prepared, err := normalise(f, pages, fonts)
	if err != nil {
		return nil, err
	}
	return prepared.File, f.Err()
}

// addForm puts the form that was read into the result. If its values cannot be taken off the page, they stay fixed:
// that must not cost the file its use without the form.
func (r reading) addForm(prepared *Prepared, boxes []*formBox, count int, fonts *text.Fonts) {
	if slices.ContainsFunc(boxes, (*formBox).mustClear) {
		if blank, err := r.blank(fonts); err == nil {
			prepared.Blank = blank
		} else {
			for _, b := range boxes {
				b.Fixed = b.Fixed || b.inked
			}
			settleGroups(boxes)
		}
	}
	prepared.Form.Boxes = count
	for _, b := range boxes {
		prepared.Form.Fields = append(prepared.Form.Fields, b.FormField)
	}
}

// clear empties the widget. Where it is left without an appearance, flattening draws its border and background.
func (b *formBox) clear(f *object.File) {
	stored, ok := storedAppearance(f, b.widget)
	if b.Kind == FormCheckbox || b.Kind == FormRadio {
		b.widget["AS"] = object.Name("Off")
		if off, _ := storedAppearance(f, b.widget); off == stored {
			delete(b.widget, "AP")
		}
		return
	}
	b.widget["V"] = object.Text("")
	delete(b.widget, "AP")
	if !ok {
		return
	}
	stream, _ := f.Stream(stored)
	operators, err := f.Decode(stream)
	if frame := withoutValue(operators); err == nil && frame != nil {
		own := object.Dict{"BBox": stream.Dict["BBox"], "Matrix": stream.Dict["Matrix"], "Resources": stream.Dict["Resources"]}
		b.widget["AP"] = object.Dict{"N": f.Add(object.Stream{Dict: own, Raw: frame})}
	}
}

// withoutValue returns an appearance without the part that is marked as the value (ISO 32000-1, 12.7.3.3), and without
// any other text. It returns nil if the rest draws nothing, or draws a further form in which the value may be.
func withoutValue(operators []byte) (frame []byte) {
	depth, paints := 0, false // depth counts marked content from the value's own
	for op := range content.Operations(operators) {
		switch name := string(op.Operator); {
		case (name == "BMC" || name == "BDC") && (depth > 0 || len(op.Operands) > 0 && string(op.Operands[0]) == "/Tx"):
			depth++
		case name == "EMC" && depth > 0:
			depth--
		case depth > 0 || slices.Contains([]string{"Tj", "TJ", "'", `"`}, name):
		case name == "Do":
			return nil
		default:
			paints = paints || slices.Contains([]string{"S", "s", "f", "F", "f*", "B", "B*", "b", "b*", "sh"}, name)
			frame = append(append(frame, operators[op.Start:op.End]...), '\n')
		}
	}
	if !paints {
		return nil
	}
	frame, _ = content.Balance(frame)
	return frame
}
