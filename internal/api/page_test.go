package api

import (
	"slices"
	"strconv"
	"testing"

	"github.com/paraph/paraph/internal/problem"
)

func TestAListWithoutALimitIsWholeOrRefused(t *testing.T) {
	const maxBytes = 12_000 // between two and three pages of these numbers
	for length, refused := range map[int]bool{0: false, maxPage: false, 2*maxPage + 1: false, 50 * maxPage: true} {
		list, read := make([]int, length), 0
		for i := range list {
			list[i] = i + 1
		}
		all, err := readAll("", maxBytes, strconv.Itoa, func(cursor string, limit int) ([]int, error) {
			after, _ := strconv.Atoi(cursor)
			read = min(after+limit, length)
			return list[after:read], nil
		})
		if refused && (!problem.Is(err, problem.ValidationError) || read > 3*maxPage) {
			t.Errorf("%d entries: read %d, and got %v", length, read, err)
		}
		if !refused && (err != nil || !slices.Equal(all, list)) {
			t.Errorf("%d entries: got %d, %v", length, len(all), err)
		}
	}
}
