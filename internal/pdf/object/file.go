// Package object reads and writes the numbered objects of a PDF file.
//
// pdfcpu supplies the object types, their parser and the stream filters. This package adds what sealing
// needs beyond that: reading single objects in place, repair, and appending an update, to encrypted files too.
package object

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// The kinds of object, as pdfcpu defines them.
type (
	Object = types.Object
	Dict   = types.Dict
	Array  = types.Array
	Name   = types.Name
	Int    = types.Integer
	Bool   = types.Boolean
	Ref    = types.IndirectRef
)

// headerWindow is how many bytes viewers accept in front of the header.
const headerWindow = 1024

// maxDepth ends chains of references that lead in a circle.
const maxDepth = 32

// File is a PDF with the changes made to it. It never writes to the bytes that it was opened from.
//
// Accessors return the zero value for an object that is absent, of another kind or unreadable.
// Err reports the first unreadable one, and a File with such an error cannot be written.
type File struct {
	Trailer Dict
	// InPlace lets Update use the spare capacity of the file's bytes, if that is enough, and not copy them.
	InPlace bool

	data       []byte
	locations  []location // by object number
	loaded     map[int]Object
	packs      map[int]*pack
	changed    map[int]Ref
	size       int
	lastXRef   int
	xrefStream bool
	crypt      *crypt // nil unless the file is encrypted
	repairing  bool   // see Repair
	repaired   bool
	scanned    *File     // where the objects really are, once repairing has needed to know
	imported   outerForm // of a file that New made
	spent      int
	nesting    int // how many objects are being read
	err        error
}

func newFile(data []byte) *File {
	return &File{
		data:    data,
		loaded:  map[int]Object{},
		packs:   map[int]*pack{},
		changed: map[int]Ref{},
		size:    1,
	}
}

// HeaderOffset returns where the PDF header starts, or -1 if there is none.
func HeaderOffset(data []byte) int {
	return bytes.Index(data[:min(len(data), headerWindow+len("%PDF-"))], []byte("%PDF-"))
}

// Err returns the first failure to read an object.
func (f *File) Err() error { return f.err }

func (f *File) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Catalog returns the document catalog.
func (f *File) Catalog() Dict { return f.Dict(f.Trailer["Root"]) }

// Resolve follows references to a direct object.
func (f *File) Resolve(o Object) Object {
	for range maxDepth {
		affordable := f.Spend(lookupCost)
		ref, ok := o.(Ref)
		if !ok {
			return o
		}
		if !affordable {
			return nil
		}
		o = f.load(int(ref.ObjectNumber))
	}
	return nil
}

func (f *File) load(number int) Object {
	if o, ok := f.loaded[number]; ok {
		return o
	}
	f.loaded[number] = nil // an object that needs itself in order to be read finds null
	if f.nesting == maxNesting {
		f.fail(ErrTooComplex)
		return nil
	}
	f.nesting++
	o, err := f.read(number)
	f.nesting--
	if err != nil {
		f.Spend(maxSource) // it may have been searched for its end
		f.fail(fmt.Errorf("object %d: %w", number, err))
		return nil
	}
	f.Spend(weight(o))
	f.loaded[number] = o
	return o
}

// Dict returns a dictionary, or the dictionary of a stream. Changes to it last as long as the File.
func (f *File) Dict(o Object) Dict {
	switch o := f.Resolve(o).(type) {
	case Dict:
		return o
	case Stream:
		return o.Dict
	}
	return nil
}

// Array returns an array.
func (f *File) Array(o Object) Array {
	array, _ := f.Resolve(o).(Array)
	return array
}

// Stream returns a stream.
func (f *File) Stream(o Object) (Stream, bool) {
	stream, ok := f.Resolve(o).(Stream)
	return stream, ok
}

// Name returns a name without its slash.
func (f *File) Name(o Object) string {
	name, _ := f.Resolve(o).(Name)
	return string(name)
}

// Bool returns a boolean.
func (f *File) Bool(o Object) bool {
	value, _ := f.Resolve(o).(Bool)
	return bool(value)
}

// Number returns an integer or a real.
func (f *File) Number(o Object) float64 {
	switch o := f.Resolve(o).(type) {
	case Int:
		return float64(o)
	case types.Float:
		return float64(o)
	}
	return 0
}

// Int returns a number without its fraction.
func (f *File) Int(o Object) int { return int(f.Number(o)) }

// Numbers returns an array of numbers.
func (f *File) Numbers(o Object) []float64 {
	var numbers []float64
	for _, item := range f.Array(o) {
		numbers = append(numbers, f.Number(item))
	}
	return numbers
}

// Bytes returns the bytes of a string.
func (f *File) Bytes(o Object) []byte {
	var data []byte // a string with a broken escape counts as empty
	switch o := f.Resolve(o).(type) {
	case types.StringLiteral:
		data, _ = types.Unescape(string(o))
	case types.HexLiteral:
		data, _ = o.Bytes()
	}
	return data
}

// Text returns a text string or text stream as UTF-8.
func (f *File) Text(o Object) string {
	o = f.Resolve(o)
	if stream, ok := o.(Stream); ok {
		data, _ := f.decodeToKeep(stream)
		o = types.NewHexLiteral(data)
	}
	text, err := types.StringOrHexLiteral(o)
	if err != nil || text == nil {
		return ""
	}
	f.Spend(len(*text))
	return *text
}

// Add makes o a new numbered object.
func (f *File) Add(o Object) Ref {
	ref := Ref{ObjectNumber: Int(f.size)}
	f.size++
	f.Spend(weight(o))
	f.Set(ref, o)
	return ref
}

// Set replaces a numbered object.
func (f *File) Set(ref Ref, o Object) {
	f.loaded[int(ref.ObjectNumber)] = o
	f.changed[int(ref.ObjectNumber)] = ref
}

// Touch records that the object behind o was changed in place, and reports whether o is a reference.
// If it is not, the change belongs to the object that holds o.
func (f *File) Touch(o Object) bool {
	ref, ok := o.(Ref)
	if ok {
		f.Set(ref, f.Resolve(ref))
	}
	return ok
}

// Edit returns the dictionary parent[key] for changing, and makes it if it is absent. The caller touches parent.
func (f *File) Edit(parent Dict, key string) Dict {
	child := f.Dict(parent[key])
	if child == nil {
		child = Dict{}
		parent[key] = child
	}
	f.Touch(parent[key])
	return child
}

// Parse reads one object from PDF source.
func (f *File) Parse(source string) Object {
	source += "\nendobj"
	o, err := parse(&source)
	if err != nil {
		f.fail(err)
	}
	return o
}

// Text makes a text string that holds any characters.
func Text(s string) Object {
	for _, r := range s {
		if r < ' ' || r > '~' {
			return types.NewHexLiteral([]byte(types.EncodeUTF16String(s)))
		}
	}
	return types.StringLiteral(escaper.Replace(s))
}

// Decimal returns a direct number as text, and whether o is one.
func Decimal(o Object) (string, bool) {
	switch o := o.(type) {
	case Int:
		return strconv.Itoa(int(o)), true
	case types.Float:
		return strconv.FormatFloat(float64(o), 'f', -1, 64), true
	}
	return "", false
}

// Bytes makes a hexadecimal string.
func Bytes(data []byte) Object { return types.NewHexLiteral(data) }

// usualZeros spares each blank signature of a usual size making its own.
var usualZeros = sync.OnceValue(func() string { return strings.Repeat("00", 32<<10) })

// Zeros makes a hexadecimal string of count zero bytes.
func Zeros(count int) Object {
	if digits := usualZeros(); 2*count <= len(digits) {
		return types.HexLiteral(digits[:2*count])
	}
	return Bytes(make([]byte, count))
}

// Numbers makes an array of numbers.
func Numbers(values ...float64) Array {
	array := make(Array, len(values))
	for i, value := range values {
		array[i] = types.Float(math.Round(value*1e5) / 1e5)
	}
	return array
}
