package jsonin

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/lang"
)

const (
	// maxNumber is the largest whole number that a float64 holds exactly.
	maxNumber = 1<<53 - 1
	// maxEntries bounds each array and map whose schema states no bound of its own.
	maxEntries = 1000
	// maxUnknown bounds the unknown members of a whole body. It leaves room for twenty on each of a document's fields.
	maxUnknown = 10_000
)

var (
	textTooMany        = lang.T("input.too_many")
	textTooManyUnknown = lang.T("input.too_many_unknown").With(maxUnknown)
	textOutOfRange     = lang.T("input.out_of_range")
	textTwice          = lang.T("input.twice")
)

// reader builds only what the schema has a place for, and stops at the first entry past a bound.
// So the memory that a body takes depends on the schema and its size in bytes, not on how many values it holds.
type reader struct {
	registry huma.Registry
	root     *huma.Schema
	within   Interface

	body    []byte
	tokens  *json.Decoder
	homes   map[string]lang.Text
	unknown int
	faults  faults
	ignored Ignored
}

// unread takes a value off the stream without building it. In the result it fits no type.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

func (r *reader) read(body []byte) (any, error) {
	r.body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	// The JSON decoder would put U+FFFD in place of a Latin-1 umlaut, and that would end up in a sealed name.
	if !utf8.Valid(r.body) {
		return nil, refuse(nil, "json_invalid", lang.T("input.body_not_encoded_as"))
	}
	switch string(bytes.TrimSpace(r.body)) {
	case "", "null":
		return map[string]any{}, nil
	case "[]", `""`: // what some HTTP libraries send for no body
		if len(r.root.Properties) == 0 {
			return map[string]any{}, nil
		}
	}
	// Unlike a Decoder, Unmarshal also refuses text after the value.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(r.body, &unread{})); ok {
		return nil, refuse(nil, "json_invalid", lang.T("input.body_not_valid_json").With(syntax, syntax.Offset))
	}
	r.tokens = json.NewDecoder(bytes.NewReader(r.body))
	r.tokens.UseNumber()
	return r.value(r.root, nil)
}

// peek returns the first byte of the next value. The body is valid JSON, so there is one.
func (r *reader) peek() byte {
	return bytes.TrimLeft(r.body[r.tokens.InputOffset():], " \t\r\n,:")[0]
}

func (r *reader) skip() error { return r.tokens.Decode(&unread{}) }

func (r *reader) value(schema *huma.Schema, at place) (any, error) {
	schema = resolve(r.registry, schema)
	switch first := r.peek(); {
	case first == '{' && schema.Type == huma.TypeObject:
		return r.object(schema, at)
	case first == '[' && schema.Type == huma.TypeArray:
		return r.array(schema, at)
	case first == '{' || first == '[':
		return unread{}, r.skip()
	}
	token, err := r.tokens.Token()
	written, isNumber := token.(json.Number)
	// Where a string would do as well, a number keeps the digits that were written.
	if !isNumber || len(schema.OneOf) > 0 {
		return token, err
	}
	number, err := written.Float64()
	if err != nil || math.Abs(number) > maxNumber {
		return nil, refuse(at, "value_error", textOutOfRange)
	}
	return number, nil
}

// entries calls read for each entry of the array or object that comes next.
func (r *reader) entries(read func() error) error {
	_, err := r.tokens.Token()
	for err == nil && r.tokens.More() {
		err = read()
	}
	if err == nil {
		_, err = r.tokens.Token()
	}
	return err
}

func checkCount(count int, stated *int, at place) error {
	limit := maxEntries
	if stated != nil {
		limit = *stated
	}
	if count > limit {
		return refuse(at, "too_long", textTooMany.With(limit))
	}
	return nil
}

func (r *reader) array(schema *huma.Schema, at place) (any, error) {
	items := []any{}
	err := r.entries(func() error {
		if err := checkCount(len(items)+1, schema.MaxItems, at); err != nil {
			return err
		}
		item, err := r.value(schema.Items, at.below(len(items)))
		items = append(items, item)
		return err
	})
	return items, err
}

// object leaves out the members that are null or unknown.
func (r *reader) object(schema *huma.Schema, at place) (any, error) {
	members, seen := map[string]any{}, map[string]bool{}
	free, isMap := schema.AdditionalProperties.(*huma.Schema)
	err := r.entries(func() error {
		token, err := r.tokens.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		here := at.below(name)
		if seen[name] {
			return refuse(here, "duplicate_member", textTwice)
		}
		seen[name] = true
		member := schema.Properties[name]
		if isMap {
			member = free
			if err := checkCount(len(seen), schema.MaxProperties, at); err != nil {
				return err
			}
		}
		if member == nil {
			return r.unknownMember(schema, name, here)
		}
		value, err := r.value(member, here)
		if value != nil {
			members[name] = value
		}
		return err
	})
	return members, err
}
