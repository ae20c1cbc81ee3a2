package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/document/search"
)

// listPage is the most that the API gives at once.
const listPage = 1000

type listCommand struct {
	Words         []string          `arg:"" optional:"" help:"Each must begin a word of the filename, the subject, or a signer's name or address."`
	Status        []client.Status   `enum:"draft,pending,signed,archived,declined,cancelled,failed" placeholder:"STATUS" help:"Only documents in these states: ${enum}."`
	CreatedAfter  string            `placeholder:"TIME" help:"Only documents created after this local date's start, or this RFC 3339 time."`
	CreatedBefore string            `placeholder:"TIME" help:"Only documents created before it."`
	Metadata      map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"Only documents with this metadata. It can be repeated."`
	Limit         int               `default:"50" help:"The most documents to show, or 0 for all."`
	readingFlags
}

// documentFacts is a document in the output of --json. Members have the API's names.
type documentFacts struct {
	ID        string            `json:"id"`
	Status    client.Status     `json:"status"`
	Mode      client.Mode       `json:"mode"`
	Filename  string            `json:"filename"`
	Subject   string            `json:"subject"`
	Metadata  map[string]string `json:"metadata,omitempty"`
	CreatedAt time.Time         `json:"created_at"`
	UpdatedAt time.Time         `json:"updated_at"`
}

func factsOf(d client.Document) documentFacts {
	return documentFacts{d.ID, d.Status, d.Mode, d.Filename, d.Subject, d.Metadata, d.CreatedAt, d.UpdatedAt}
}

func (c *listCommand) Run(ctx context.Context) error {
	return c.read(ctx, func(ctx context.Context, api *client.Client, out io.Writer) error {
		return c.run(ctx, api, out, os.Stderr)
	})
}

func (c *listCommand) run(ctx context.Context, api *client.Client, out, notes io.Writer) error {
	if c.Limit < 0 {
		return errors.New("--limit takes a number of documents, or 0 for all")
	}
	found, more, err := c.fetch(ctx, api)
	if err != nil {
		return err
	}
	if more {
		defer fmt.Fprintf(notes, "These are the newest %d. --limit 0 shows all.\n", len(found))
	}
	if c.JSON {
		return writePlainJSON(out, found)
	}
	if len(found) == 0 {
		fmt.Fprintln(notes, "No documents found.")
		return nil
	}
	// The name comes last, where letters of double width cannot move a column.
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSTATUS\tCREATED\tFILE")
	for _, d := range found {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", d.ID, d.Status, localMinute(d.CreatedAt), plainLine(d.Filename))
	}
	return table.Flush()
}

func (c *listCommand) filter() (f client.Filter, err error) {
	f = client.Filter{Query: strings.Join(c.Words, " "), Status: c.Status, Metadata: c.Metadata}
	if f.CreatedAfter, err = flagTime("--created-after", c.CreatedAfter); err == nil {
		f.CreatedBefore, err = flagTime("--created-before", c.CreatedBefore)
	}
	return f, err
}

// flagTime takes local time, as the list shows it. It returns the zero time for a flag that is not given.
func flagTime(flag, typed string) (time.Time, error) {
	t, err := search.ParseTime(typed, time.Local)
	if err != nil {
		return t, fmt.Errorf("%s takes a date such as 2027-03-02, or a time such as 2027-03-02T09:30:00Z", flag)
	}
	return t, nil
}

// fetch returns the newest documents that are wanted, and whether the limit has left any out.
func (c *listCommand) fetch(ctx context.Context, api *client.Client) (found []documentFacts, more bool, err error) {
	filter, err := c.filter()
	if err != nil {
		return nil, false, err
	}
	size := listPage
	if c.Limit > 0 && c.Limit < listPage {
		size = c.Limit + 1
	}
	found = []documentFacts{}
	for cursor := ""; ; {
		var page []client.Document
		if page, cursor, err = api.SearchDocuments(ctx, filter, size, cursor); err != nil {
			return nil, false, err
		}
		for _, d := range page {
			if c.Limit > 0 && len(found) == c.Limit {
				return found, true, nil
			}
			found = append(found, factsOf(d))
		}
		if cursor == "" {
			return found, false, nil
		}
	}
}
