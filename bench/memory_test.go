package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/topology"
)

func TestEveryFunctionHasAMemoryScenario(t *testing.T) {
	meant := map[string]bool{}
	for _, c := range scenarios {
		for name := range strings.FieldsSeq(c.functions) {
			meant[name] = true
			if _, found := topology.Find(name); !found {
				t.Errorf("the scenario %s names %s, which is no function", c.name, name)
			}
		}
	}
	for _, f := range topology.Functions() {
		if !meant[f.Name] {
			t.Errorf("no scenario in memoryscenarios.go takes %s to its limits", f.Name)
		}
	}
}

func TestSmallRoutesShareTheRowOfTheOneNearestToItsSize(t *testing.T) {
	got := rowsOfPeaks(map[string]float64{"get-document": 150, topology.OpenAPI: 100, topology.Fallback: 20, topology.SearchIndex: 30})
	want := []row{{smallRoutes, 100, 256, "MB"}, {"memory_search_index", 30, 256, "MB"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
