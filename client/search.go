package client

import (
	"context"
	"net/url"
	"strings"
	"time"
)

// Filter says which documents a search is for. Every member that is set must hold.
type Filter struct {
	// Each word of Query must begin a word of the filename, the subject, or a signer's name or address,
	// ignoring case and accents. A whole address finds just that address.
	Query string
	// Status holds those of which a document must have one.
	Status                      []Status
	CreatedAfter, CreatedBefore time.Time
	Metadata                    map[string]string
}

func (f Filter) query() url.Values {
	query := url.Values{}
	var statuses []string
	for _, status := range f.Status {
		statuses = append(statuses, string(status))
	}
	for name, value := range map[string]string{"q": f.Query, "status": strings.Join(statuses, ",")} {
		if value != "" {
			query.Set(name, value)
		}
	}
	for name, t := range map[string]time.Time{"created_after": f.CreatedAfter, "created_before": f.CreatedBefore} {
		if !t.IsZero() {
			query.Set(name, t.UTC().Format(time.RFC3339Nano))
		}
	}
	for name, value := range f.Metadata {
		query.Set("metadata["+name+"]", value)
	}
	return query
}

// SearchDocuments is DocumentsPage for the documents that match a filter. A page can be short or empty
// and still have a next one, so go on until the cursor is empty. A new document can take a few seconds to be found.
func (c *Client) SearchDocuments(ctx context.Context, filter Filter, limit int, cursor string) (documents []Document, next string, err error) {
	return filteredPage[Document](ctx, c, "/documents", filter.query(), limit, cursor)
}
