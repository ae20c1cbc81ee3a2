package shown

import (
	"strings"
	"sync"

	"github.com/paraph/paraph/internal/pdf/content"
	"github.com/paraph/paraph/internal/pdf/object"
)

// Beyond these, readers cut a string short or stop saving the graphics state.
const (
	maxString = 32767
	maxSaved  = 256
)

// harmless holds the operators that neither show text nor choose a font.
// BI is not among them, since readers differ on where an inline image ends.
var harmless = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for operator := range strings.FieldsSeq(`w J j M d ri i cm m l c v y h re S s f F f* B B* b b* n W W* BT ET
		Tc Tw Tz TL Tr Ts Td TD Tm T* CS cs SC SCN sc scn G g RG rg K k sh MP DP BMC EMC BX EX`) {
		set[operator] = true
	}
	return set
})

// walk follows one content stream. Its methods report whether what it shows is still known.
type walk struct {
	*Inventory
	page      *Page
	resources object.Dict
	depth     int
	// font is nil until the stream chooses one: readers differ on what a form inherits.
	font  *font
	saved []*font
}

func (w *walk) follow(source []byte) bool {
	at := 0
	for op := range content.Operations(source) {
		if !isPlainOperation(source[at:op.End], op) || !w.apply(op) {
			return false
		}
		at = op.End
	}
	return len(skipSpace(source[at:])) == 0
}

func (w *walk) apply(op content.Operation) bool {
	f, count := w.file, len(op.Operands)
	switch string(op.Operator) {
	case "q":
		w.saved = append(w.saved, w.font)
		return len(w.saved) <= maxSaved
	case "Q":
		if last := len(w.saved) - 1; last >= 0 {
			w.font, w.saved = w.saved[last], w.saved[:last]
		}
		return true
	case "Tf":
		dict, _ := f.Resolve(w.resource("Font", op.Arg(0, 2))).(object.Dict) // a stream is no font
		w.font = w.fontOf(dict)
		return count == 2 && w.font != nil
	case "Tj", "'", `"`:
		return w.show(op.Arg(0, 1))
	case "TJ":
		return count == 1 && w.showAll(op.Operands[0])
	case "gs":
		state := f.Dict(w.resource("ExtGState", op.Arg(0, 1)))
		return state != nil && state["Font"] == nil
	case "Do":
		return w.draw(w.resource("XObject", op.Arg(0, 1)))
	case "BDC":
		return count == 2 && w.mark(op.Operands[1])
	}
	return harmless()[string(op.Operator)]
}

// resource looks only in the stream's own resources. Readers differ on where else to look.
func (w *walk) resource(kind string, name content.Operand) object.Object {
	if name.Name() == "" {
		return nil
	}
	return w.file.Dict(w.resources[kind])[name.Name()]
}

func (w *walk) showAll(array content.Operand) bool {
	for item := range array.Items() {
		if !isNumber(item) && !w.show(item) {
			return false
		}
	}
	return array[0] == '['
}

func (w *walk) show(text content.Operand) bool {
	codes := text.Bytes()
	if !text.IsString() || w.font == nil || len(codes)%w.font.codeLength != 0 || len(codes) > maxString {
		return false
	}
	for ; len(codes) > 0; codes = codes[w.font.codeLength:] {
		glyph, ok := w.glyphOf(w.font, codes[:w.font.codeLength])
		if !ok {
			return false
		}
		w.note(glyph)
	}
	return true
}

func (w *walk) note(glyph Glyph) {
	if w.lastUser[glyph] != w.page {
		w.lastUser[glyph], w.page.Glyphs = w.page, append(w.page.Glyphs, glyph)
	}
}

func (w *walk) draw(o object.Object) bool {
	f := w.file
	ref, numbered := o.(object.Ref)
	dict := f.Dict(o)
	if kind := f.Name(dict["Subtype"]); kind != "Form" || !numbered || w.depth == maxNesting {
		return kind == "Image"
	}
	if w.forms[ref] == nil {
		w.forms[ref] = &Page{} // a form that draws itself finds this
		w.forms[ref] = w.read(object.Array{ref}, f.Dict(dict["Resources"]), w.depth+1)
	}
	form := w.forms[ref]
	if !form.Known || !f.Spend(len(form.Glyphs)*glyphCost+len(form.Replacements)*replacementCost) {
		return false
	}
	for _, glyph := range form.Glyphs {
		w.note(glyph)
	}
	w.page.Replacements = append(w.page.Replacements, form.Replacements...)
	return true
}

// What an item of a Page costs, in bytes of a list that grows.
const (
	glyphCost       = 8
	replacementCost = 64
)

func (w *walk) mark(properties content.Operand) bool {
	if properties.Name() != "" {
		named := w.file.Dict(w.resource("Properties", properties))
		return named != nil && named["ActualText"] == nil
	}
	var previous content.Operand
	for item := range properties.Items() {
		if previous.Name() == "ActualText" {
			if !item.IsString() || !w.file.Spend(replacementCost+len(item)) {
				return false
			}
			w.page.Replacements = append(w.page.Replacements, append([]byte(nil), item.Bytes()...))
		}
		previous = item
	}
	return true
}
