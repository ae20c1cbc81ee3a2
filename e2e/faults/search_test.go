package faults

import (
	"net/http"
	"slices"
	"strings"
)

const isFound invariant = "a search finds every document once, and no deleted one"

// checkSearch looks into the index too, since a search in a short list can find a document without it.
func (s *story) checkSearch(items []item) {
	var want []string
	if !s.deleted {
		want = []string{s.id}
	}
	var found, indexed []string
	if r, ok := s.api(http.MethodGet, "/documents?q="+s.name, nil, http.StatusOK); ok {
		var documents []struct{ ID string }
		r.Into(&documents)
		for _, d := range documents {
			found = append(found, d.ID)
		}
	}
	prefix := "TERM#" + s.name + " "
	for _, it := range items {
		if key, _ := it["sk"].(string); strings.HasPrefix(key, prefix) {
			indexed = append(indexed, key[strings.LastIndex(key, "#")+1:])
		}
	}
	if !slices.Equal(found, want) || !slices.Equal(indexed, want) {
		s.find(isFound, "the search gives %v, and the index holds %v", found, indexed)
	}
	s.counts.add("searches")
}
