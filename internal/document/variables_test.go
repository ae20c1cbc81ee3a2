package document

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/problem"
)

func TestVariablesAreTrimmedAndKeepTheirLines(t *testing.T) {
	clean, err := Variables{" Straße ": " Main Street 1\r\nLeipzig ", "bonus": ""}.Clean()
	if want := (Variables{"Straße": "Main Street 1\nLeipzig", "bonus": ""}); err != nil || !maps.Equal(clean, want) {
		t.Errorf("got %q, %v", clean, err)
	}
}

func TestABadVariableIsNamed(t *testing.T) {
	for name, variables := range map[string]Variables{
		"":           {"": "1"},
		"{{salary}}": {"{{salary}}": "1"},
		"salary":     {"Salary": "1", "salary": "2"},
		"long":       {"long": strings.Repeat("a", MaxVariableText+1)},
		"control":    {"control": "a\x00b"},
	} {
		_, err := variables.Clean()
		if faults := problem.From(err).Faults; len(faults) != 1 || !slices.Equal(faults[0].Place, []any{"variables", name}) {
			t.Errorf("%q: %v", name, err)
		}
	}
}
