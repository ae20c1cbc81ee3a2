package object

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

var escaper = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)

// encoder writes objects as PDF source. pdfcpu's own cuts reals to twelve places, which a validator of an
// earlier signature would see as a change, and cannot renumber.
type encoder struct {
	out []byte
	// renumber, if set, gives the object to write in place of a reference.
	renumber func(Ref) Object
}

func (e *encoder) printf(format string, arguments ...any) {
	e.out = fmt.Appendf(e.out, format, arguments...)
}

func (e *encoder) value(o Object) {
	if ref, ok := o.(Ref); ok && e.renumber != nil {
		o = e.renumber(ref)
	}
	switch o := o.(type) {
	case nil:
		e.out = append(e.out, "null"...)
	case types.Float:
		e.out = strconv.AppendFloat(e.out, float64(o), 'f', -1, 64)
	case Int:
		e.integer(o)
	case Ref:
		e.integer(o.ObjectNumber)
		e.out = append(e.out, ' ')
		e.integer(o.GenerationNumber)
		e.out = append(e.out, " R"...)
	case types.HexLiteral:
		e.out = append(append(append(e.out, '<'), o...), '>')
	case Array:
		e.out = append(e.out, '[')
		for i, item := range o {
			if i > 0 {
				e.out = append(e.out, ' ')
			}
			e.value(item)
		}
		e.out = append(e.out, ']')
	case Dict:
		e.out = append(e.out, "<<"...)
		keys := make([]string, 0, 16) // on the stack
		for key, value := range o {
			if value != nil {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		for _, key := range keys {
			e.out = append(append(append(e.out, '/'), types.EncodeName(key)...), ' ')
			e.value(o[key])
		}
		e.out = append(e.out, ">>"...)
	default:
		e.out = append(e.out, o.PDFString()...)
	}
}

func (e *encoder) integer(i Int) { e.out = strconv.AppendInt(e.out, int64(i), 10) }

// numbered writes an object with its frame, using the line breaks that PDF/A prescribes.
func (e *encoder) numbered(ref Ref, o Object) {
	e.printf("%d %d obj\n", ref.ObjectNumber, ref.GenerationNumber)
	if stream, ok := o.(Stream); ok {
		dict := maps.Clone(stream.Dict)
		dict["Length"] = Int(len(stream.Raw))
		e.value(dict)
		e.out = append(e.out, "\nstream\n"...)
		e.out = append(e.out, stream.Raw...)
		e.out = append(e.out, "\nendstream"...)
	} else {
		e.value(o)
	}
	e.out = append(e.out, "\nendobj\n"...)
}
