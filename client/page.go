package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
)

// All yields every item of a list, and reads each page only when it is reached. An error is the last thing that it yields.
// read calls a method that takes a cursor, such as [Client.SearchDocuments].
func All[T any](read func(cursor string) (items []T, next string, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for cursor := ""; ; {
			items, next, err := read(cursor)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if cursor = next; cursor == "" {
				return
			}
		}
	}
}

// page reads one page of a list, and takes the next one's cursor from the Link header.
func page[T any](ctx context.Context, c *Client, path string, limit int, cursor string) (items []T, next string, err error) {
	return filteredPage[T](ctx, c, path, url.Values{}, limit, cursor)
}

func filteredPage[T any](ctx context.Context, c *Client, path string, query url.Values, limit int, cursor string) (items []T, next string, err error) {
	query.Set("limit", strconv.Itoa(limit))
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	answer, err := c.api(ctx, http.MethodGet, path+"?"+query.Encode(), nil)
	if err != nil {
		return nil, "", err
	}
	if items, err = decode[[]T](answer); err != nil {
		return nil, "", err
	}
	link := nextLink.FindStringSubmatch(answer.header.Get("Link"))
	if link == nil {
		return items, "", nil
	}
	nextURL, err := url.Parse(link[1])
	if err != nil {
		return nil, "", err
	}
	return items, nextURL.Query().Get("cursor"), nil
}

var nextLink = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="?next"?`)
