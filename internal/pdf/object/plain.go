package object

import (
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// The deepest nesting and the longest number that count as plain.
const (
	plainDepth  = 16
	plainDigits = 18
)

// The classes of byte that end a name or a number.
const (
	space = iota + 1
	delimiter
)

var byteClass = [256]uint8{
	0: space, '\t': space, '\n': space, '\f': space, '\r': space, ' ': space,
	'/': delimiter, '<': delimiter, '>': delimiter, '(': delimiter, ')': delimiter, '[': delimiter, ']': delimiter, '%': delimiter,
}

// parsePlain reads a dictionary or an array as nearly all programs write them, with the result that pdfcpu's parser has,
// in a fraction of its time. It returns nil for anything else, such as a comment, a null, an escape in a name or a fault.
func parsePlain(source string) (o Object, length int) {
	p := plainParser{source: source}
	if first := p.peek(); first != '[' && !strings.HasPrefix(source[p.at:], "<<") {
		return nil, 0
	}
	o = p.value(0)
	return o, p.at
}

// plainParser has methods that return nil at what is not plain.
type plainParser struct {
	source string
	at     int
}

// peek passes over white space and returns the next byte, or 0 at the end.
func (p *plainParser) peek() byte {
	for ; p.at < len(p.source); p.at++ {
		if c := p.source[p.at]; byteClass[c] != space {
			return c
		}
	}
	return 0
}

func (p *plainParser) take(prefix string) bool {
	found := strings.HasPrefix(p.source[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

// word consumes all up to the next space or delimiter.
func (p *plainParser) word() string {
	start := p.at
	for p.at < len(p.source) && byteClass[p.source[p.at]] == 0 {
		p.at++
	}
	return p.source[start:p.at]
}

func (p *plainParser) value(depth int) Object {
	switch first := p.peek(); {
	case depth > plainDepth:
	case first == '/':
		if name, ok := p.name(); ok {
			return Name(name)
		}
	case first == '-' || isDigit(first):
		return p.number()
	case first == '(':
		return p.literal()
	case p.take("["):
		return p.array(depth)
	case p.take("<<"):
		return p.dict(depth)
	case p.take("<"):
		return p.hex()
	case p.take("true"):
		return Bool(true)
	case p.take("false"):
		return Bool(false)
	}
	return nil
}

func (p *plainParser) name() (name string, ok bool) {
	p.at++
	name = p.word()
	return name, strings.IndexByte(name, '#') < 0
}

func (p *plainParser) array(depth int) Object {
	items := make(Array, 0, 8) // on the stack, so that a short array takes one allocation of its own size
	for p.peek() != ']' {
		item := p.value(depth + 1)
		if item == nil {
			return nil
		}
		items = append(items, item)
	}
	p.at++
	return append(make(Array, 0, len(items)), items...)
}

func (p *plainParser) dict(depth int) Object {
	dict := Dict{}
	for p.peek() == '/' {
		key, ok := p.name()
		value := p.value(depth + 1)
		if !ok || value == nil {
			return nil
		}
		dict[key] = value
	}
	if !p.take(">>") {
		return nil
	}
	return dict
}

// number also reads a reference, which starts as an integer does.
func (p *plainParser) number() Object {
	word := p.word()
	whole, fraction, isReal := strings.Cut(strings.TrimPrefix(word, "-"), ".")
	if len(whole) > plainDigits || !allDigits(whole) || !allDigits(fraction) {
		return nil
	}
	if isReal {
		if value, err := strconv.ParseFloat(word, 64); err == nil {
			return types.Float(value)
		}
		return nil
	}
	value, err := strconv.Atoi(word)
	if err != nil {
		return nil
	}
	if ahead := *p; isDigit(ahead.peek()) {
		if second := ahead.word(); ahead.peek() == 'R' {
			generation, err := strconv.Atoi(second)
			if err != nil {
				return nil
			}
			p.at = ahead.at + 1
			return Ref{ObjectNumber: Int(value), GenerationNumber: Int(generation)}
		}
	}
	return Int(value)
}

func (p *plainParser) literal() Object {
	start, open := p.at+1, 0
	for ; p.at < len(p.source); p.at++ {
		switch p.source[p.at] {
		case '\\':
			p.at++
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				p.at++
				return types.StringLiteral(p.source[start : p.at-1])
			}
		}
	}
	p.at = len(p.source)
	return nil
}

func (p *plainParser) hex() Object {
	digits := p.word()
	if !p.take(">") || len(digits)%2 != 0 || strings.TrimLeft(digits, "0123456789ABCDEFabcdef") != "" {
		return nil
	}
	return types.HexLiteral(strings.ToUpper(digits))
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func allDigits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return true
}
