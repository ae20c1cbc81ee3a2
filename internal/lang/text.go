package lang

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Text is a message of the catalogues with its arguments. It is put into words only when it is read,
// and its JSON form, {"id", "args"}, is a stored format. Equal texts compare equal.
// So a message that a failure can store keeps its id, and the order of its arguments.
type Text struct {
	id   string
	args string // as JSON
	// german and english stand in for an id in what format 1 stored.
	german, english string
}

type storedText struct {
	ID      string          `json:"id,omitempty"`
	Args    json.RawMessage `json:"args,omitempty"`
	German  string          `json:"de,omitempty"`
	English string          `json:"en,omitempty"`
}

// T names a message.
func T(id string) Text { return Text{id: id} }

var verbatim = T("lang.verbatim")

// Verbatim is a value that reads the same in every language.
func Verbatim(value string) Text { return verbatim.With(value) }

// Written is a text as format 1 stored it.
func Written(german, english string) Text { return Text{german: german, english: english} }

// With gives the message's fmt verbs their arguments: numbers, other Texts, or anything else as it prints.
func (t Text) With(args ...any) Text {
	if len(args) == 0 {
		return t
	}
	plain := make([]any, len(args))
	for i, arg := range args {
		plain[i] = storable(arg)
	}
	encoded, _ := json.Marshal(plain) // storable leaves nothing that JSON refuses
	t.args = string(encoded)
	return t
}

func storable(arg any) any {
	switch arg.(type) {
	case Text:
		return arg
	case fmt.Stringer, error:
		return fmt.Sprint(arg)
	}
	switch value := reflect.ValueOf(arg); {
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return value.Uint()
	case value.CanFloat() && !math.IsNaN(value.Float()) && !math.IsInf(value.Float(), 0):
		return value.Float()
	}
	return fmt.Sprint(arg)
}

// In returns the text in one language. A message that no catalogue has any more reads as its id.
func (t Text) In(l Language) string {
	switch {
	case t.id == "" && l == German:
		return t.german
	case t.id == "":
		return t.english
	}
	m, l := find(t.id, l)
	if t.args == "" || m.missing {
		return m.formatFor(l, nil)
	}
	args := t.argumentsIn(l, t.id != verbatim.id && l.RightToLeft())
	return fmt.Sprintf(m.formatFor(l, args), args...)
}

// Forms returns a message by plural form, for a script that counts by itself.
func (t Text) Forms(l Language) map[string]string {
	m, _ := find(t.id, l)
	return maps.Clone(m.forms)
}

func (t Text) argumentsIn(l Language, isolate bool) []any {
	var encoded []json.RawMessage
	_ = json.Unmarshal([]byte(t.args), &encoded) // With wrote it, and what it writes can be read
	args := make([]any, len(encoded))
	for i, arg := range encoded {
		switch arg[0] {
		case '{':
			var inner Text
			_ = json.Unmarshal(arg, &inner)
			args[i] = inner.In(l)
		case '"':
			_ = json.Unmarshal(arg, &args[i])
		default:
			args[i] = number{string(arg), l}
		}
		if words, isText := args[i].(string); isText && isolate {
			args[i] = isolated(words)
		}
	}
	return args
}

// number is a number as JSON writes it, which does not tell whole numbers, characters and floats apart. The verb does.
type number struct {
	digits   string
	language Language
}

func (n number) Format(f fmt.State, verb rune) {
	var value any = n.digits
	format := fmt.FormatString(f, verb)
	switch whole, err := strconv.ParseInt(n.digits, 10, 64); {
	case verb == 'U':
		format, value = "%s", Character(string(rune(whole))).In(n.language)
	case err == nil && !strings.ContainsRune("efgs", verb):
		value = whole
	case verb != 's':
		value, _ = strconv.ParseFloat(n.digits, 64)
	}
	_, _ = fmt.Fprintf(f, format, value) // f is a buffer
}

// MarshalJSON writes the stored form.
func (t Text) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedText{t.id, json.RawMessage(t.args), t.german, t.english})
}

// UnmarshalJSON reads the stored form of any format.
func (t *Text) UnmarshalJSON(data []byte) error {
	var stored storedText
	err := json.Unmarshal(data, &stored)
	*t = Text{stored.ID, string(stored.Args), stored.German, stored.English}
	return err
}
