package api

import (
	"encoding/json"
	"net/url"
	"strconv"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

const (
	maxPage = 1000
	// maxListBytes bounds a list without a limit, by its entries as they are stored. It keeps the list within
	// its function's memory, and within the 200 MB that Lambda streams.
	maxListBytes = 100 << 20
)

var pageHeaders = map[string]string{"Link": `With rel="next", the next page.`}

func pageQuery() []queryParameter {
	return []queryParameter{
		{"limit", "At most this many. A Link header points to the next page.", wholeNumber(1, maxPage)},
		{"cursor", "From the Link header of the page before.", anyString()},
	}
}

// page is part of a list, and the URL of the next part if there is one.
type page[T any] struct {
	entries []T
	next    string
}

// readPage reads what the request's limit and cursor ask for of the list at a path.
func readPage[T any](c *call, path string, cursorAfter func(T) string, fetch func(cursor string, limit int) ([]T, error)) (*page[T], error) {
	limit, err := c.pageLimit()
	if err != nil {
		return nil, err
	}
	cursor := c.request.URL.Query().Get("cursor")
	if limit == 0 {
		all, err := readAll(cursor, maxListBytes, cursorAfter, fetch)
		return &page[T]{entries: all}, problem.Within(err, "query")
	}
	found, err := fetch(cursor, limit+1)
	if len(found) <= limit {
		return &page[T]{entries: found}, problem.Within(err, "query")
	}
	next := url.Values{"limit": {strconv.Itoa(limit)}, "cursor": {cursorAfter(found[limit-1])}}
	return &page[T]{found[:limit], c.pageURL(path, next)}, nil
}

// readAll reads a list from the cursor to its end, and refuses it as soon as it has passed maxBytes.
func readAll[T any](cursor string, maxBytes int, cursorAfter func(T) string, fetch func(cursor string, limit int) ([]T, error)) (all []T, _ error) {
	for size := 0; ; cursor = cursorAfter(all[len(all)-1]) {
		found, err := fetch(cursor, maxPage)
		if all = append(all, found...); err != nil || len(found) < maxPage {
			return all, err
		}
		stored, err := json.Marshal(found)
		if err != nil {
			return nil, err
		}
		if size += len(stored); size > maxBytes {
			return nil, problem.Invalid(lang.T("api.list_too_long"), "limit")
		}
	}
}

// pageLimit is 0 if the request has none.
func (c *call) pageLimit() (int, error) {
	typed := c.request.URL.Query().Get("limit")
	limit, _ := strconv.Atoi(typed)
	if typed != "" && (limit < 1 || limit > maxPage) {
		return 0, problem.Invalid(lang.T("api.expected_1_to").With(maxPage), "query", "limit")
	}
	return limit, nil
}

func (c *call) pageURL(path string, query url.Values) string {
	return c.baseURL + topology.APIPrefix + path + "?" + query.Encode()
}

// showPage makes a show function of an entry's conversion.
func showPage[T, Out any](convert func(*call, T) Out) func(*call, *page[T], *reply) ([]Out, error) {
	return func(c *call, p *page[T], r *reply) ([]Out, error) {
		if p.next != "" {
			r.Header.Set("Link", "<"+p.next+`>; rel="next"`)
		}
		return each(p.entries, func(entry T) Out { return convert(c, entry) }), nil
	}
}
