package sheet

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem/spelling"
)

// kind is what a column gives. Its value is the word for that in a heading, and for a role also the member of a use.
type kind string

const (
	emailColumn    kind = "email"
	nameColumn     kind = "name"
	languageColumn kind = "language"
	fieldColumn    kind = "field"
	variableColumn kind = "variable"
)

// otherWords are taken in place of a kind's own.
var otherWords = map[kind][]string{
	emailColumn:    {"email address", "E-Mail-Adresse"},
	languageColumn: {"Sprache"},
	fieldColumn:    {"Feld"},
}

// Column is one that a template's file can have.
type Column struct {
	// Heading means no other column.
	Heading  string
	Required bool

	kind kind
	// role is a place among the template's roles, slot a field, and name the name of that or of a variable.
	role int
	slot document.Slot
	name string
	// keys holds the key of each heading that can mean the column.
	keys []string
}

type columns []*Column

// Columns returns those of a template: each role's, then the fields, then the variables.
func Columns(t document.Template) []*Column { return columnsOf(t) }

func columnsOf(t document.Template) (all columns) {
	for i, role := range t.Roles() {
		for _, k := range []kind{emailColumn, nameColumn, languageColumn} {
			c := &Column{Heading: role + " " + string(k), Required: k == emailColumn, kind: k, role: i}
			for _, word := range k.words() {
				if c.keys = append(c.keys, key(role+word)); len(t.Signers) == 1 {
					c.keys = append(c.keys, key(word))
				}
			}
			all = append(all, c)
		}
	}
	for _, slot := range t.Slots() {
		all = append(all, &Column{Required: slot.NeedsValue(), kind: fieldColumn, slot: slot, name: slot.Name})
	}
	for _, name := range t.VariableNames() {
		all = append(all, &Column{Required: true, kind: variableColumn, name: name})
	}
	named := all[3*len(t.Signers):]
	for _, c := range named {
		c.Heading, c.keys = c.name, []string{key(c.name)}
		for _, word := range c.kind.words() {
			c.keys = append(c.keys, key(word+" "+c.name))
		}
	}
	for _, c := range named {
		if slices.ContainsFunc(all, func(other *Column) bool { return other.kind != c.kind && slices.Contains(other.keys, c.keys[0]) }) {
			c.Heading = string(c.kind) + " " + c.name
		}
	}
	return all
}

func (k kind) words() []string { return append([]string{string(k)}, otherWords[k]...) }

// key is a heading without what makes no difference: capitals, spaces and punctuation.
func key(heading string) string {
	folded := cases.Fold().String(norm.NFKC.String(heading))
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return r
		}
		return -1
	}, folded)
}

// meaning returns the columns that a heading can stand for. Only its exact spelling tells apart names that have one key.
func (all columns) meaning(heading string) (meant columns) {
	heading = trimmed(heading)
	wanted := key(heading)
	var exact columns
	for _, c := range all {
		if c.Heading == unmarked(heading) || c.Heading == heading {
			exact = append(exact, c)
		} else if wanted != "" && slices.Contains(c.keys, wanted) {
			meant = append(meant, c)
		}
	}
	switch {
	case len(exact) > 0:
		return exact
	case strings.HasPrefix(heading, leaveOut):
		return nil
	}
	return meant
}

// resembling returns the columns that an unknown heading was probably meant for: by a slip, without its role, or by its field's label.
func (all columns) resembling(heading string) columns {
	given := key(quoted(heading))
	return slices.DeleteFunc(slices.Clone(all), func(c *Column) bool {
		alike := append([]string{c.slot.Label}, c.keys...)
		if c.name == "" {
			alike = append(alike, c.kind.words()...)
		}
		return spelling.Nearest(given, alike) == ""
	})
}

func (all columns) headings() (headings []string) {
	for _, c := range all {
		headings = append(headings, c.Heading)
	}
	return headings
}

// In returns what a use has in the column: a string, a boolean, or nil for nothing.
func (c *Column) In(use document.Use) any {
	switch c.kind {
	case fieldColumn:
		return use.Values[c.name]
	case variableColumn:
		return use.Variables[c.name]
	case emailColumn:
		return use.Signers[c.role].Email
	case nameColumn:
		return use.Signers[c.role].Name
	}
	return string(use.Signers[c.role].Language)
}

// holds reports whether a fault in a use is one in this column.
func (c *Column) holds(place []any) bool {
	own := []any{"signers", c.role, string(c.kind)}
	switch c.kind {
	case fieldColumn:
		own = []any{"values", c.name}
	case variableColumn:
		own = []any{"variables", c.name}
	}
	return len(place) >= len(own) && slices.Equal(place[:len(own)], own)
}
