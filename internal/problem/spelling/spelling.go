// Package spelling tells a slip of the pen from another word.
package spelling

import (
	"slices"
	"strings"
	"unicode"
)

const maxEdits = 2

// ownWords are close to a short member, such as file, max or option, and mean something else.
var ownWords = []string{"caption", "optional", "valid", "fill", "tax", "fax", "map", "pin", "main", "from"}

// Nearest returns the known name that was probably meant, or "". Case and separators do not count.
// Fewer than half of the letters may differ, or "id" would be a slip for "x", "note" for "name", and "title" for "file".
func Nearest(name string, known []string) (meant string) {
	given, fewest := []rune(Fold(name)), maxEdits+1
	allowed := maxEdits
	if slices.Contains(ownWords, string(given)) {
		allowed = 0
	}
	for _, candidate := range known {
		wanted := []rune(Fold(candidate))
		if max(len(given)-len(wanted), len(wanted)-len(given)) > maxEdits {
			continue
		}
		count := edits(given, wanted)
		few := 2*count < max(len(given), len(wanted)) && (count <= 1 || 2*count < len(wanted))
		if count <= allowed && few && (count < fewest || count == fewest && candidate < meant) {
			meant, fewest = candidate, count
		}
	}
	return meant
}

// Fold makes expiry_days, expiryDays and Expiry-Days the same.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// edits counts the letters to add, drop, replace or swap with their neighbour to get from a to b.
func edits(a, b []rune) int {
	width := len(b) + 1
	cost := make([]int, (len(a)+1)*width)
	for at := range cost {
		i, j := at/width, at%width
		switch {
		case i == 0 || j == 0:
			cost[at] = i + j
		case a[i-1] == b[j-1]:
			cost[at] = cost[at-width-1]
		default:
			cost[at] = 1 + min(cost[at-1], cost[at-width], cost[at-width-1])
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost[at] = min(cost[at], 1+cost[at-2*width-2])
			}
		}
	}
	return cost[len(cost)-1]
}
