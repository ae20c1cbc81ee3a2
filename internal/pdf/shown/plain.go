package shown

import (
	"bytes"

	"github.com/paraph/paraph/internal/pdf/content"
)

// The content package passes over what it cannot read, and so does every reader, each in its own way.
// Source is plain if there is nothing to pass over, so that all readers split it alike.

const (
	// maxWord is the longest name or number. Readers cut longer ones short.
	maxWord         = 127
	maxOperandDepth = 4
)

// isPlainOperation takes the source from the end of the operation before.
func isPlainOperation(source []byte, op content.Operation) bool {
	for _, operand := range op.Operands {
		var next bool
		if source, next = bytes.CutPrefix(skipSpace(source), operand); !next || !isPlain(operand, 0) {
			return false
		}
	}
	return bytes.Equal(skipSpace(source), op.Operator)
}

func isPlain(o content.Operand, depth int) bool {
	switch {
	case o[0] == '(':
		return true
	case o[0] == '/':
		return len(o) <= maxWord && all(o, func(c byte) bool { return c > ' ' && c <= '~' })
	case o[0] == '[':
		return hasPlainItems(o, "[", "]", depth)
	case bytes.HasPrefix(o, []byte("<<")):
		return hasPlainItems(o, "<<", ">>", depth)
	case o[0] == '<':
		digits, closed := bytes.CutSuffix(o[1:], []byte(">"))
		return closed && all(digits, func(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'f' || isSpace(c) })
	}
	return isNumber(o) || string(o) == "true" || string(o) == "false" || string(o) == "null"
}

func hasPlainItems(o content.Operand, opening, closing string, depth int) bool {
	rest, count := []byte(o[len(opening):]), 0
	for item := range o.Items() {
		var next bool
		rest, next = bytes.CutPrefix(skipSpace(rest), item)
		isKey := opening == "<<" && count%2 == 0
		if count++; !next || depth == maxOperandDepth || !isPlain(item, depth+1) || isKey && item[0] != '/' {
			return false
		}
	}
	return string(skipSpace(rest)) == closing && (opening == "[" || count%2 == 0)
}

func isNumber(o content.Operand) bool {
	return len(o) <= maxWord && all(o, func(c byte) bool { return c >= '0' && c <= '9' || c == '.' || c == '-' || c == '+' })
}

func all(data []byte, holds func(byte) bool) bool {
	for _, c := range data {
		if !holds(c) {
			return false
		}
	}
	return true
}

func isSpace(c byte) bool {
	return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' || c == 0
}

// skipSpace drops leading white space and comments.
func skipSpace(source []byte) []byte {
	for inComment := false; len(source) > 0; source = source[1:] {
		c := source[0]
		if inComment = c == '%' || inComment && c != '\n' && c != '\r'; !inComment && !isSpace(c) {
			break
		}
	}
	return source
}
