package api

import (
	"net/url"
	"strconv"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

const maxPage = 1000

var pageHeaders = map[string]string{"Link": `With rel="next", the next page.`}

func pageQuery() []queryParameter {
	return []queryParameter{
		{"limit", "At most this many, 1 to 1000. A Link header points to the next page.", 0},
		{"cursor", "From the Link header of the page before.", ""},
	}
}

// page is part of a list, and the URL of the next part if there is one.
type page[T any] struct {
	entries []T
	next    string
}

// readPage reads what the request's limit and cursor ask for of the list at a path. A limit of 0 makes fetch return all.
func readPage[T any](c *call, path string, cursorAfter func(T) string, fetch func(cursor string, limit int) ([]T, error)) (*page[T], error) {
	limit, err := c.pageLimit()
	if err != nil {
		return nil, err
	}
	wanted := 0
	if limit > 0 {
		wanted = limit + 1
	}
	found, err := fetch(c.request.URL.Query().Get("cursor"), wanted)
	if limit == 0 || len(found) <= limit {
		return &page[T]{entries: found}, problem.Within(err, "query")
	}
	next := url.Values{"limit": {strconv.Itoa(limit)}, "cursor": {cursorAfter(found[limit-1])}}
	return &page[T]{found[:limit], c.pageURL(path, next)}, nil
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
