package pdf

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/paraph/paraph/internal/pdf/format"
	"github.com/paraph/paraph/internal/pdf/layers"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// FormKind is what a box of a form takes.
type FormKind string

// The kinds.
const (
	FormText      FormKind = "text"
	FormCheckbox  FormKind = "checkbox"
	FormRadio     FormKind = "radio"
	FormChoice    FormKind = "choice"
	FormSignature FormKind = "signature"
)

// Form is what a person could fill in an upload.
type Form struct {
	// Boxes counts the places to fill.
	Boxes int
	// Fields has one entry for each, page by page in the file's order. It is nil if they hold more than maxFormBytes.
	Fields []FormField
}

// FormField is one box of a form. Those with the same name and kind share their value.
type FormField struct {
	Box
	// Name is the full one, with those of the field's parents.
	Name, Tooltip string
	Kind          FormKind
	// Value is the text that shows. For a button that is on, it is the Option.
	Value string
	// Option is what a button stands for, and Options are a list's entries as people see them.
	Option             string
	Options            []string
	MaxLength          int
	Required, ReadOnly bool
	Multiline, Comb    bool
	Align              text.Align
	FontSize           float64 // 0 to fill the box
	// Fixed means that the field stays as it shows, also in Prepared.Blank, so nothing else can be entered.
	Fixed bool
}

const (
	// maxFormBytes bounds what is read of a form, in which many boxes can share one long list.
	maxFormBytes = 2 << 20
	// formBoxCost is what a box takes apart from its text.
	formBoxCost = 256
	// MaxFormValue is the most characters of a value that a signer can be given to change.
	MaxFormValue = 1000
	// smallestFormBox is in points. Anything less is a way to hide a field.
	smallestFormBox = 2
)

// formBox is a field with the widget that it was read from.
type formBox struct {
	FormField
	widget object.Dict
	// inked means that the page shows a value in the box, or something else that an entry would collide with.
	inked bool
}

type formReader struct {
	file  *object.File
	fonts *text.Fonts
	// signed means that the file stays byte for byte as it is, and locks are its signatures' rules.
	signed bool
	locks  []object.Dict
	spent  int
}

// readForm returns the boxes that can be filled, and their number. It changes nothing.
func readForm(f *object.File, pages []*page, fonts *text.Fonts, signed bool) (boxes []*formBox, count int) {
	r := &formReader{file: f, fonts: fonts, signed: signed}
	if signed {
		for _, fd := range signedFields(f) {
			r.locks = append(r.locks, fd.lockRules(f)...)
		}
	}
	onPage := &extrasReader{file: f, pages: pages, layers: layers.Of(f)}
	for i, p := range pages {
		onPage.number = i + 1
		for _, annotation := range f.Array(p.dict["Annots"]) {
			widget := f.Dict(annotation)
			if f.Name(widget["Subtype"]) != "Widget" || !onPage.shows(widget) {
				continue
			}
			kind, box := formKind(f, widget), onPage.box(widget)
			if kind == "" || min(box.Width, box.Height) < smallestFormBox {
				continue
			}
			if count++; r.spent <= maxFormBytes {
				boxes = append(boxes, r.read(widget, kind, box))
			}
		}
	}
	if r.spent > maxFormBytes {
		return nil, count
	}
	settleGroups(boxes)
	return boxes, count
}

// formKind is empty for what nobody fills in. A password is left out, since the page would show it to everyone.
func formKind(f *object.File, widget object.Dict) FormKind {
	flags := f.Int(fieldEntry(f, widget, "Ff"))
	switch kind := f.Name(fieldEntry(f, widget, "FT")); {
	case kind == "Tx" && flags&(fieldPassword|fieldFileSelect) == 0:
		return FormText
	case kind == "Ch":
		return FormChoice
	case kind == "Btn" && flags&fieldPushButton != 0:
		return ""
	case kind == "Btn" && flags&fieldRadio != 0:
		return FormRadio
	case kind == "Btn":
		return FormCheckbox
	case kind == "Sig" && flags&fieldReadOnly == 0 && f.Dict(fieldEntry(f, widget, "V")) == nil: // a read-only one is an earlier seal's mark
		return FormSignature
	}
	return ""
}

func (r *formReader) read(widget object.Dict, kind FormKind, box Box) *formBox {
	f := r.file
	flags := f.Int(fieldEntry(f, widget, "Ff"))
	b := &formBox{widget: widget, FormField: FormField{
		Box: box, Kind: kind, Name: fullName(f, widget), Tooltip: oneLine(f.Text(fieldEntry(f, widget, "TU"))),
		Required: flags&fieldRequired != 0, ReadOnly: flags&fieldReadOnly != 0,
	}}
	switch kind {
	case FormText:
		r.readText(b, flags)
	case FormChoice:
		r.readChoice(b)
	case FormCheckbox, FormRadio:
		r.readButton(b, flags)
	}
	locked := slices.ContainsFunc(r.locks, func(rule object.Dict) bool { return locksField(f, rule, b.Name) })
	b.Fixed = b.Fixed || locked || r.signed && b.inked
	r.spent += formBoxCost + len(b.Name) + len(b.Tooltip) + len(b.Value) + len(b.Option)
	return b
}

func fullName(f *object.File, widget object.Dict) string {
	var parts []string
	for depth := 0; widget != nil && depth < maxFieldDepth; depth++ {
		if part := f.Text(widget["T"]); part != "" {
			parts = append(parts, part)
		}
		widget = f.Dict(widget["Parent"])
	}
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

func oneLine(s string) string { return strings.Join(strings.Fields(readable(s)), " ") }

func (r *formReader) readText(b *formBox, flags int) {
	f := r.file
	value := fieldValue(f, b.widget)
	if formatted, known := format.Apply(formatScript(f, b.widget), value); known && value != "" {
		value = formatted.Text
	}
	if b.Multiline = flags&fieldMultiline != 0; b.Multiline {
		b.Value = readable(strings.ReplaceAll(value, "\r\n", "\n"))
	} else {
		b.Value = strings.ReplaceAll(readable(value), "\n", " ")
	}
	// A value that is already longer shows that the limit is not meant for what the page shows.
	if limit := f.Int(fieldEntry(f, b.widget, "MaxLen")); limit > 0 && limit <= MaxFormValue && utf8.RuneCountInString(b.Value) <= limit {
		b.MaxLength, b.Comb = limit, flags&fieldComb != 0 && !b.Multiline
	}
	r.readLook(b)
}

func (r *formReader) readChoice(b *formBox) {
	f := r.file
	listed := map[string]bool{"": true}
	for _, option := range f.Array(fieldEntry(f, b.widget, "Opt")) {
		if pair := f.Array(option); len(pair) > 0 {
			option = pair[len(pair)-1]
		}
		shown := oneLine(f.Text(option))
		if r.spent += len(shown) + 1; !listed[shown] && r.spent <= maxFormBytes {
			b.Options, listed[shown] = append(b.Options, shown), true
		}
	}
	// An editable list can hold a value that is none of its entries.
	if b.Value = oneLine(strings.ReplaceAll(chosen(f, b.widget), "\n", ", ")); !listed[b.Value] && len(b.Options) > 0 {
		b.Options = append(b.Options, b.Value)
	}
	r.readLook(b)
}

// readLook reads how text is set in the box, and what is there already.
func (r *formReader) readLook(b *formBox) {
	f := r.file
	var style fieldText
	style.readStyle(f, f.Text(fieldEntry(f, b.widget, "DA")))
	b.Align = textAlign(f.Int(fieldEntry(f, b.widget, "Q")))
	if style.fontSize <= b.Height { // false too for "NaN", which parses as a number
		b.FontSize = style.fontSize
	}
	stored, ok := storedAppearance(f, b.widget)
	b.inked = b.Value != "" || ok && strings.TrimSpace(shownBy(f, stored)) != ""
	// Only the file's own font may have the letters of a value.
	b.Fixed = utf8.RuneCountInString(b.Value) > MaxFormValue || r.fonts.Check(b.Value) != nil
}

func (r *formReader) readButton(b *formBox, flags int) {
	f := r.file
	state := onState(f, b.widget)
	b.Option = oneLine(strings.ToValidUTF8(cmp.Or(exportValue(f, b.widget, state), state), "?"))
	if b.inked = isChecked(f, b.widget, flags) && buttonState(f, b.widget) == state; b.inked {
		b.Value = cmp.Or(b.Option, state)
	}
}

// onState returns the name under which a button has its look when it is on.
func onState(f *object.File, widget object.Dict) string {
	normal := f.Dict(widget["AP"])["N"]
	if _, single := f.Stream(normal); !single {
		for _, state := range slices.Sorted(maps.Keys(f.Dict(normal))) {
			if state != "Off" {
				return state
			}
		}
	}
	if state := buttonState(f, widget); state != "Off" {
		return state
	}
	return "Yes"
}

// exportValue returns the text for a state that is only a place in the field's list of values.
func exportValue(f *object.File, widget object.Dict, state string) string {
	values := f.Array(fieldEntry(f, widget, "Opt"))
	if i, err := strconv.Atoi(state); err == nil && i >= 0 && i < len(values) {
		return f.Text(values[i])
	}
	return ""
}

// settleGroups makes the boxes of one field agree. Checkboxes that share a name and differ in their states
// exclude each other, and so are radio buttons.
func settleGroups(boxes []*formBox) {
	type key struct {
		name string
		kind FormKind
	}
	groups := map[key][]*formBox{}
	for _, b := range boxes {
		if b.Name != "" {
			groups[key{b.Name, b.Kind}] = append(groups[key{b.Name, b.Kind}], b)
		}
	}
	for k, group := range groups {
		fixed := slices.ContainsFunc(group, func(b *formBox) bool { return b.Fixed })
		differ := slices.ContainsFunc(group, func(b *formBox) bool { return b.Option != group[0].Option })
		for _, b := range group {
			if b.Fixed = fixed; k.kind == FormCheckbox && differ {
				b.Kind = FormRadio
			}
		}
	}
}
