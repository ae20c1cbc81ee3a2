package jsonin

import (
	"maps"
	"net/url"
	"slices"

	"github.com/paraph/paraph/internal/problem/spelling"
)

// CheckQuery holds a query to the rules of a body. It takes the route's parameters, and returns the others that do no harm.
func (d Decoder[T]) CheckQuery(query url.Values, parameters []string, within Interface) (Ignored, error) {
	var found faults
	var ignored Ignored
	members := slices.Collect(maps.Keys(resolve(d.registry, d.schema).Properties))
	for _, name := range slices.Sorted(maps.Keys(query)) {
		at := place{}.below(name)
		known, meant, member := slices.Contains(parameters, name), nearest(name, parameters), nearest(name, members)
		switch {
		case known && len(query[name]) > 1:
			found.add(at, "duplicate_member", textTwice)
		case known:
		case meant != "":
			found.add(at, "misspelt_member", textMeant.With(meant))
		case spelling.Fold(name) == modeMember && within.Mode != "":
			if slices.ContainsFunc(query[name], func(mode string) bool { return mode != within.Mode }) {
				found.add(at, "value_error", textOtherMode.With(within.Mode))
			}
		case member != "":
			found.add(at, "misplaced_member", textOtherPart.With(member))
		case within.Mode != "" && nearest(name, []string{modeMember}) != "":
			found.add(at, "misspelt_member", textMeant.With(modeMember))
		default:
			ignored = append(ignored, "?"+at.String())
		}
	}
	return ignored, found.err()
}
