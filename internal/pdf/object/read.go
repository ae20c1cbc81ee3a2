package object

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
)

const whitespace = "\x00\t\n\f\r "

// source returns the file from offset on. It shares the file's memory, so reading an object costs only its own size.
func (f *File) source(offset int) string {
	if offset < 0 || offset >= len(f.data) {
		return ""
	}
	return unsafe.String(&f.data[offset], len(f.data)-offset)
}

func parse(source *string) (Object, error) {
	window := (*source)[:min(len(*source), maxSource)]
	if o, length := parsePlain(window); o != nil {
		*source = (*source)[length:]
		return o, nil
	}
	rest := window
	o, err := model.ParseObject(context.Background(), &rest, 0)
	*source = (*source)[len(window)-len(rest):]
	return o, err
}

// skipSpace drops leading white space and comments.
func skipSpace(source string) string {
	for {
		for source != "" && byteClass[source[0]] == space {
			source = source[1:]
		}
		if !strings.HasPrefix(source, "%") {
			return source
		}
		end := strings.IndexAny(source, "\r\n")
		if end < 0 {
			return ""
		}
		source = source[end:]
	}
}

// takeKeyword consumes word if it comes next.
func takeKeyword(source *string, word string) bool {
	rest, ok := strings.CutPrefix(skipSpace(*source), word)
	if ok {
		*source = rest
	}
	return ok
}

// takeInt consumes an unsigned integer if one comes next.
func takeInt(source *string) (int, bool) {
	rest := skipSpace(*source)
	end := 0
	for end < len(rest) && isDigit(rest[end]) {
		end++
	}
	value, err := strconv.Atoi(rest[:end])
	if err != nil {
		return 0, false
	}
	*source = rest[end:]
	return value, true
}

func (f *File) readFrom(number int, at location) (Object, error) {
	switch at.kind {
	case inFile:
		found, o, err := f.readAt(at.place)
		switch {
		case err != nil:
			return nil, err
		case int(found.ObjectNumber) != number:
			return nil, fmt.Errorf("its offset leads to object %d", found.ObjectNumber)
		case f.crypt != nil:
			return f.convert(found, o, decrypt), nil
		}
		return o, nil
	case inPack:
		return f.readPacked(number, at.place)
	}
	return nil, nil
}

// readAt reads the numbered object that starts at offset.
func (f *File) readAt(offset int) (Ref, Object, error) {
	source := f.source(offset)
	number, hasNumber := takeInt(&source)
	generation, hasGeneration := takeInt(&source)
	ref := Ref{ObjectNumber: Int(number), GenerationNumber: Int(generation)}
	if !hasNumber || !hasGeneration || !takeKeyword(&source, "obj") {
		return ref, nil, fmt.Errorf("no object at offset %d", offset)
	}
	if takeKeyword(&source, "endobj") {
		return ref, nil, nil
	}
	o, err := parse(&source)
	if err != nil {
		return ref, nil, err
	}
	if dict, ok := o.(Dict); ok && takeKeyword(&source, "stream") {
		o, err = f.readStream(dict, source)
	}
	return ref, o, err
}

// readStream reads the data that follows the keyword. As in viewers, the closing keyword overrules a wrong length.
func (f *File) readStream(dict Dict, source string) (Stream, error) {
	if line := strings.TrimLeft(source, " \t"); strings.HasPrefix(line, "\r") || strings.HasPrefix(line, "\n") {
		source = strings.TrimPrefix(strings.TrimPrefix(line, "\r"), "\n")
	}
	length := f.Int(dict["Length"])
	if length < 0 || length > len(source) || !strings.HasPrefix(strings.TrimLeft(source[length:], whitespace), "endstream") {
		data, _, found := strings.Cut(source, "endstream")
		if !found {
			return Stream{}, errors.New("stream has no end")
		}
		length = len(strings.TrimSuffix(strings.TrimSuffix(data, "\n"), "\r"))
	}
	start := len(f.data) - len(source)
	return Stream{Dict: dict, Raw: f.data[start : start+length : start+length]}, nil
}

// pack is an unpacked object stream.
type pack struct {
	source  string
	offsets map[int]int
}

func (f *File) readPacked(number, packNumber int) (Object, error) {
	p := f.packs[packNumber]
	if p == nil {
		var err error
		if p, err = f.unpack(packNumber); err != nil {
			return nil, fmt.Errorf("object stream %d: %w", packNumber, err)
		}
		f.packs[packNumber] = p
	}
	offset, ok := p.offsets[number]
	if !ok {
		return nil, fmt.Errorf("not in object stream %d", packNumber)
	}
	source := p.source[offset:]
	return parse(&source)
}

func (f *File) unpack(number int) (*pack, error) {
	stream, ok := f.load(number).(Stream)
	if !ok {
		return nil, errors.New("not a stream")
	}
	data, err := f.decodeToKeep(stream)
	if err != nil {
		return nil, err
	}
	p := &pack{source: string(data) + "\nendobj", offsets: map[int]int{}}
	index, first := p.source, f.Int(stream.Dict["First"])
	for range f.Int(stream.Dict["N"]) {
		member, hasMember := takeInt(&index)
		offset, hasOffset := takeInt(&index)
		if !hasMember || !hasOffset || first < 0 || first > len(data) || offset > len(data)-first {
			return nil, errors.New("broken index")
		}
		if !f.Spend(weight(Int(member))) {
			return nil, ErrTooComplex
		}
		p.offsets[member] = first + offset
	}
	return p, nil
}
