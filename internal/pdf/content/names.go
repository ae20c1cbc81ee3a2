package content

import (
	"bytes"
	"encoding/hex"
	"maps"
	"slices"
)

const (
	// maxNames is far more than a page has resources.
	maxNames = 1 << 16
	// maxName is the longest name that PDF allows. Viewers cut a longer one, each at its own length.
	maxName = 127
)

// Names returns every name by which a viewer might ask for a resource while it draws a stream, and usually some more:
// since viewers differ on where strings, comments and inline images end, it looks into those too.
// The list is not complete if the stream names a resource in a way that viewers read differently.
func Names(stream []byte) (names []string, complete bool) {
	for op := range Operations(stream) {
		if !namesClearly(op) {
			return nil, false
		}
	}
	found := map[string]bool{}
	for rest := stream; len(found) <= maxNames; {
		start := bytes.IndexByte(rest, '/')
		if start < 0 {
			return slices.Collect(maps.Keys(found)), true
		}
		rest = rest[start+1:]
		end := 0
		for end < len(rest) && classes[rest[end]] == regular && !isSpaceToPDFium(rest[end]) {
			end++
		}
		if name, ok := clearName(rest[:end]); ok && !found[string(name)] {
			found[string(name)] = true
		}
		rest = rest[end:]
	}
	return nil, false
}

// namesClearly reports whether an operation that takes a resource has a proper name for it. PDFium takes a string too.
func namesClearly(op Operation) bool {
	fromEnd := 1
	switch string(op.Operator) {
	case "Tf":
		fromEnd = 2
	case "Do", "gs", "sh", "scn", "SCN":
	default:
		return !slices.ContainsFunc(op.Operator, isSpaceToPDFium)
	}
	if len(op.Operands) < fromEnd {
		return true
	}
	operand := op.Operands[len(op.Operands)-fromEnd]
	if operand[0] == '/' {
		_, ok := clearName(operand[1:])
		return ok
	}
	_, isNumber := operand.Number()
	return isNumber
}

// isSpaceToPDFium reports whether a byte is white space to PDFium and part of a word to other viewers.
func isSpaceToPDFium(c byte) bool { return c == 0x80 || c == 0xFF }

// clearName undoes a name's escapes, and reports whether all viewers read it alike.
func clearName(written []byte) (name []byte, ok bool) {
	if len(written) > maxName {
		return nil, false
	}
	for i := 0; i < len(written); i++ {
		switch c := written[i]; {
		case isSpaceToPDFium(c):
			return nil, false
		case c != '#':
			name = append(name, c)
		case i+2 >= len(written):
			return nil, false
		default:
			var err error
			if name, err = hex.AppendDecode(name, written[i+1:i+3]); err != nil {
				return nil, false
			}
			i += 2
		}
	}
	return name, true
}
