package object

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
)

// written is where an object was put.
type written struct {
	ref    Ref
	offset int // in the file, or the position among the members of pack
	pack   Int // the number of its object stream, if it is in one
}

// updateEncoders are reused for their buffers, up to keptUpdate bytes, since an update is always copied out of its own.
var updateEncoders = sync.Pool{New: func() any { return new(encoder) }}

const keptUpdate = 1 << 20

// Update returns the file with the changed objects appended as one incremental update,
// and the offset of each of those objects by its number.
func (f *File) Update() ([]byte, map[int]int, error) {
	if f.Recovered() {
		return nil, nil, errors.New("a damaged file cannot be updated in place")
	}
	e := updateEncoders.Get().(*encoder)
	defer func() {
		if cap(e.out) <= keptUpdate {
			updateEncoders.Put(e)
		}
	}()
	e.out = append(e.out[:0], '\n')
	var objects []written
	offsets := map[int]int{}
	for _, number := range slices.Sorted(maps.Keys(f.changed)) {
		ref, o := f.changed[number], f.loaded[number]
		if f.crypt != nil {
			o = f.convert(ref, o, encrypt)
		}
		offsets[number] = len(f.data) + len(e.out)
		objects = append(objects, written{ref: ref, offset: offsets[number]})
		e.numbered(ref, o)
	}
	trailer := Dict{
		"Root": f.Trailer["Root"], "Info": f.Trailer["Info"], "ID": f.identifier(e.out),
		"Encrypt": f.Trailer["Encrypt"], "Prev": Int(f.lastXRef), "Size": Int(f.size),
	}
	e.finish(objects, trailer, len(f.data), f.xrefStream)
	if f.err != nil {
		return nil, nil, f.err
	}
	if f.InPlace && len(e.out) <= cap(f.data)-len(f.data) {
		return append(f.data, e.out...), offsets, nil
	}
	return bytes.Join([][]byte{f.data, e.out}, nil), offsets, nil // Join does not clear the memory first
}

// Numbered returns o if it is a reference, and otherwise adds it as a new object.
func (f *File) Numbered(o Object) Ref {
	if ref, ok := o.(Ref); ok {
		return ref
	}
	return f.Add(o)
}

// identifier keeps the permanent half of the file's ID and derives the other half from what was written.
func (f *File) identifier(content []byte) Array {
	sum := sha256.Sum256(content)
	id := Array{Bytes(sum[:16]), Bytes(sum[:16])}
	if old := f.Array(f.Trailer["ID"]); len(old) > 0 && f.Resolve(old[0]) != nil {
		id[0] = f.Resolve(old[0])
	}
	return id
}

// runs splits objects, which are sorted by number, where the numbers jump.
func runs(objects []written) [][]written {
	var all [][]written
	start := 0
	for i := 1; i <= len(objects); i++ {
		if i == len(objects) || objects[i].ref.ObjectNumber != objects[i-1].ref.ObjectNumber+1 {
			all = append(all, objects[start:i])
			start = i
		}
	}
	return all
}

// finish writes the cross-references and the end of a file in which before bytes precede the encoder's.
func (e *encoder) finish(objects []written, trailer Dict, before int, asStream bool) {
	start := before + len(e.out)
	objects = slices.Insert(objects, 0, written{}) // object 0 heads the list of free ones
	if asStream {
		own := trailer["Size"].(Int)
		trailer["Size"] = own + 1
		e.xrefStream(append(objects, written{ref: Ref{ObjectNumber: own}, offset: start}), trailer)
	} else {
		e.xrefTable(objects, trailer)
	}
	e.printf("startxref\n%d\n%%%%EOF\n", start)
}

func (e *encoder) xrefTable(objects []written, trailer Dict) {
	e.printf("xref\n")
	for _, run := range runs(objects) {
		e.printf("%d %d\n", run[0].ref.ObjectNumber, len(run))
		for _, o := range run {
			if o.ref.ObjectNumber == 0 {
				e.printf("0000000000 65535 f \n")
			} else {
				e.printf("%010d %05d n \n", o.offset, o.ref.GenerationNumber)
			}
		}
	}
	e.printf("trailer\n")
	e.value(trailer)
	e.printf("\n")
}

// xrefStream writes the cross-references as a stream, which is itself the last of objects.
func (e *encoder) xrefStream(objects []written, trailer Dict) {
	var index Array
	var rows []byte
	for _, run := range runs(objects) {
		index = append(index, run[0].ref.ObjectNumber, Int(len(run)))
		for _, o := range run {
			kind, place, rest := byte(inFile), o.offset, int(o.ref.GenerationNumber)
			switch {
			case o.ref.ObjectNumber == 0:
				kind, rest = free, math.MaxUint16
			case o.pack != 0:
				kind, place, rest = inPack, int(o.pack), o.offset
			}
			rows = binary.BigEndian.AppendUint32(append(rows, kind), uint32(place))
			rows = binary.BigEndian.AppendUint16(rows, uint16(rest))
		}
	}
	trailer["Type"], trailer["W"], trailer["Index"] = Name("XRef"), Numbers(1, 4, 2), index
	e.numbered(objects[len(objects)-1].ref, Compress(trailer, rows))
}
