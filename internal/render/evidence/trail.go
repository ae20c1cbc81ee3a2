package evidence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/audit"
)

// checkTrail names each entry that differs from the manifest, by its number there.
func (v *Verdict) checkTrail(trail []json.RawMessage) {
	listed := v.Manifest.Entries
	unseen := map[string]int{}
	for i, entry := range listed {
		unseen[entry.ID] = i
	}
	var order []int
	rechained := 0
	for place, text := range trail {
		// A member that is unknown or has another type is a change too. The decoder reads on past it, so the id is still known.
		var entry audit.Entry
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		malformed := decoder.Decode(&entry) != nil
		v.trail = append(v.trail, entry)
		i, known := unseen[entry.ID]
		if !known {
			v.note("an audit entry (%s) was added, in place %d", entry.Event, place+1)
			continue
		}
		delete(unseen, entry.ID)
		order = append(order, i)
		// Hashing from the listed predecessor finds the entry that was edited, even if all hashes after it were made to fit.
		genuine := entry
		if genuine.PreviousHash = audit.Start; i > 0 {
			genuine.PreviousHash = listed[i-1].Hash
		}
		if malformed || genuine.Digest() != listed[i].Hash {
			v.note("%s was changed", v.name(i))
		} else if entry.Hash != listed[i].Hash || entry.PreviousHash != genuine.PreviousHash {
			if rechained++; rechained == 1 {
				v.note("hashes were rewritten, first in %s", v.name(i))
			}
		}
	}
	for i, entry := range listed {
		if _, missing := unseen[entry.ID]; missing {
			v.note("%s was removed", v.name(i))
		}
	}
	for _, place := range outOfOrder(order) {
		if place == 0 {
			v.note("%s was reordered: it now comes first", v.name(order[place]))
		} else {
			v.note("%s was reordered: it now follows entry %d", v.name(order[place]), order[place-1]+1)
		}
	}
}

func (v *Verdict) name(i int) string {
	return fmt.Sprintf("audit entry %d (%s)", i+1, v.Manifest.Entries[i].Event)
}

// outOfOrder returns the fewest places whose numbers must go for the others to rise.
func outOfOrder(numbers []int) []int {
	// ends[n] is the place where the best rising run of n+1 numbers so far ends, and before leads back along each run.
	var ends []int
	before := make([]int, len(numbers))
	last := -1
	for place, number := range numbers {
		n, _ := slices.BinarySearchFunc(ends, number, func(end, number int) int { return numbers[end] - number })
		if before[place] = -1; n > 0 {
			before[place] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, place)
		}
		ends[n] = place
		last = ends[len(ends)-1]
	}
	var moved []int
	for place := range slices.Backward(numbers) {
		if place == last {
			last = before[place]
		} else {
			moved = append(moved, place)
		}
	}
	slices.Reverse(moved)
	return moved
}
