package api

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

func aboutListing() about {
	const aTime = " An RFC 3339 time, or a date, which stands for the start of that day in UTC."
	return about{
		name: "list-documents", summary: "List or search documents", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
		description: "Newest first, and complete unless `limit` is given. All filters must hold. The list can lag a moment behind a change, and a search a few seconds.\n\n" +
			"A search that has run for 15 seconds answers with a page that can be short or empty, so follow `Link` until there is none. Without `limit` it is refused.",
		headers: pageHeaders,
		query: append(pageQuery(),
			queryParameter{"q", "Each word must begin a word of the filename, the subject, or a signer's name or address, ignoring case and accents. A whole address finds just that address. At most 500 characters.", anyString()},
			queryParameter{"status", "One or more, between commas.", &huma.Schema{Type: huma.TypeArray, Items: schemaRef("DocumentStatus")}},
			queryParameter{"created_after", "Only documents created later." + aTime, anyString()},
			queryParameter{"created_before", "Only documents created earlier." + aTime, anyString()},
			queryParameter{"metadata", "As metadata[NAME]=VALUE, once for each name. The value must be exactly the same.", &huma.Schema{Type: huma.TypeObject, AdditionalProperties: anyString()}},
			queryParameter{"mode", "It has no effect: a key sees only its own mode.", schemaRef("Mode")}),
	}
}

func listDocuments(c *call, _ nothing) (*page[*document.Document], error) {
	query := c.request.URL.Query()
	if mode := account.Mode(query.Get("mode")); mode != "" && mode != account.Live && mode != account.Test {
		return nil, problem.Invalid(lang.T("api.expected_live_or_test"), "query", "mode")
	}
	filter, err := readFilter(query)
	if err != nil {
		return nil, problem.Within(err, "query")
	}
	if filter.IsZero() {
		return readPage(c, "/documents", documents.Cursor, func(cursor string, limit int) ([]*document.Document, error) {
			return c.Documents.List(c.ctx, c.by, cursor, limit)
		})
	}
	limit, err := c.pageLimit()
	if err != nil {
		return nil, err
	}
	found, err := c.Documents.Search(c.ctx, c.by, documents.Search{Filter: filter, Modes: []account.Mode{c.by.Mode()}, Cursor: query.Get("cursor"), Limit: limit})
	switch {
	case err != nil || found.Next == "":
		return &page[*document.Document]{entries: found.Documents}, problem.Within(err, "query")
	case limit == 0: // the caller expects all, and would not look for a link
		return nil, problem.Invalid(lang.T("search.too_slow"), "query", "limit")
	}
	query.Set("cursor", found.Next)
	return &page[*document.Document]{found.Documents, c.pageURL("/documents", query)}, nil
}

func readFilter(query url.Values) (f search.Filter, err error) {
	if f.Query, err = search.ParseQuery(query.Get("q")); err != nil {
		return f, problem.Within(err, "q")
	}
	if f.Statuses, err = search.ParseStatuses(query.Get("status")); err != nil {
		return f, problem.Within(err, "status")
	}
	if f.After, err = search.ParseTime(query.Get("created_after"), time.UTC); err != nil {
		return f, problem.Within(err, "created_after")
	}
	if f.Before, err = search.ParseTime(query.Get("created_before"), time.UTC); err != nil {
		return f, problem.Within(err, "created_before")
	}
	f.Metadata = map[string]string{}
	for _, parameter := range slices.Sorted(maps.Keys(query)) {
		if rest, is := strings.CutPrefix(parameter, "metadata"); is {
			if len(rest) <= len("[]") || rest[0] != '[' || rest[len(rest)-1] != ']' {
				return f, problem.Invalid(lang.T("search.expected_metadata"), parameter)
			}
			f.Metadata[rest[1:len(rest)-1]] = query.Get(parameter)
		}
	}
	return f, nil
}
