package pdfium

import (
	"cmp"
	"context"
	"sync"
)

const (
	// manyPages is the number of pages to search from which a second child saves more time than it takes to start.
	manyPages = 40
	// maxHalvedBytes keeps two children at their memory limit, with their copies of the file, within the inspect function's 3 GB.
	maxHalvedBytes = 16 << 20
)

// findInHalves searches with two children at once, and answers as one would have.
func (p *pool) findInHalves(ctx context.Context, search request, pages []int) ([]Match, error) {
	var found [2]reply
	var errs [2]error
	var children sync.WaitGroup
	for i, half := range [][]int{pages[:len(pages)/2], pages[len(pages)/2:]} {
		search := search
		search.Pages, search.MayHalve = half, false
		children.Go(func() { found[i], errs[i] = p.ask(ctx, search) })
	}
	children.Wait()
	limit := search.Query.MaxMatches
	if errs[0] == nil && len(found[0].Matches) == limit {
		return found[0].Matches, nil
	}
	if err := cmp.Or(errs[0], errs[1]); err != nil {
		return nil, err
	}
	matches := append(found[0].Matches, found[1].Matches...)
	return matches[:min(len(matches), limit)], nil
}
