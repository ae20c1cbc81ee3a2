package client

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
)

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
