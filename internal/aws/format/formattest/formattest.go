// Package formattest ties the JSON members of a stored type to the format number of its kind.
package formattest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/lang"
)

// Pin fails if T's members are not those on record for the kind's current format. The first run after a number
// is raised writes the record.
func Pin[T any](t *testing.T, kind format.Kind) {
	t.Helper()
	path, members := Record(t, kind), Members[T]()
	recorded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.WriteFile(path, []byte(strings.Join(members, "\n")+"\n"), 0o644); err == nil {
			t.Errorf("format %d of the %s had no record: commit %s", kind.Current(), kind, path)
			return
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	pinned := strings.Split(strings.TrimSpace(string(recorded)), "\n")
	if added, removed := without(members, pinned), without(pinned, members); len(added)+len(removed) > 0 {
		t.Errorf("the %s has gained %q and lost %q since format %d: raise its number in internal/aws/format/kinds.go. "+
			"If no release has that format yet, delete %s instead", kind, added, removed, kind.Current(), path)
	}
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(others, line) })
}

// Record returns the path of the file that lists the members of the kind's current format.
func Record(t *testing.T, kind format.Kind) string {
	t.Helper()
	dir, err := os.Getwd()
	end := strings.LastIndex(filepath.ToSlash(dir), "/internal/")
	if end < 0 {
		t.Fatalf("the test does not run below internal/: %v", err)
	}
	name := fmt.Sprintf("%s-%d.txt", strings.ReplaceAll(kind.String(), " ", "-"), kind.Current())
	return filepath.Join(dir[:end], "internal", "aws", "format", "testdata", name)
}

// Members returns a line for each value in T's JSON: its path and its JSON type. Names in Go play no part.
func Members[T any]() []string {
	return slices.Sorted(slices.Values(describe("$", reflect.TypeFor[T](), map[reflect.Type]string{})))
}

// shaped is a type that writes its own JSON, as that of another type.
type shaped interface{ StoredShape() any }

// describe is given the paths of the structs that it is inside, since one can hold itself.
func describe(path string, t reflect.Type, inside map[reflect.Type]string) []string {
	is := func(what string) []string { return []string{path + " " + what} }
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return describe(path, t.Elem(), inside)
	case t == reflect.TypeFor[time.Time]():
		return is("time")
	case t == reflect.TypeFor[lang.Text]():
		sample, _ := json.Marshal(lang.Verbatim("value"))
		return is("text like " + string(sample))
	case t.Implements(reflect.TypeFor[shaped]()) && t.Kind() != reflect.Interface:
		return describe(path, reflect.TypeOf(zero.Interface().(shaped).StoredShape()), inside)
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()):
		panic(fmt.Sprintf("%s writes its own JSON: give it a case in formattest", t))
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return is("base64")
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return describe(path+"[]", t.Elem(), inside)
	case t.Kind() == reflect.Map:
		return describe(path+".*", t.Elem(), inside)
	case inside[t] != "":
		return is("like " + inside[t])
	case t.Kind() == reflect.Struct:
		inside = maps.Clone(inside)
		inside[t] = path
		return describeFields(path, t, inside)
	case zero.CanInt() || zero.CanUint():
		return is("integer")
	case zero.CanFloat():
		return is("number")
	}
	return is(t.Kind().String())
}

func describeFields(path string, t reflect.Type, inside map[reflect.Type]string) (lines []string) {
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			lines = append(lines, describe(path, field.Type, inside)...)
		case name == "" && field.IsExported():
			lines = append(lines, describe(path+"."+field.Name, field.Type, inside)...)
		case name != "" && name != "-":
			lines = append(lines, describe(path+"."+name, field.Type, inside)...)
		}
	}
	return lines
}
