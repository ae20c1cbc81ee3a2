package dashboard

import (
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

type documentList struct {
	// Mode is empty for both.
	Mode   account.Mode
	Rows   []documentRow
	Paging paging
	// Limit is set if nothing can be sent now.
	Limit *lang.Text
}

type documentRow struct {
	*documents.Summary
	Standing
}

func listDocuments(q *request) error {
	var list documentList
	query := q.r.URL.Query()
	modes := []account.Mode{account.Live, account.Test}
	if mode := account.Mode(query.Get("mode")); slices.Contains(modes, mode) {
		list.Mode, modes = mode, []account.Mode{mode}
	}
	found, err := q.Documents.Summaries(q.ctx, q.by, modes, query.Get("cursor"), pageSize+1)
	if err != nil {
		return err
	}
	found, list.Paging = turn(q, home, found, func(s *documents.Summary) string { return documents.Cursor(&s.Document) })
	for _, summary := range found {
		d := &summary.Document
		// A summary does not tell a declined or cancelled document that was archived from an abandoned one.
		if d.Outcome() == document.Archived {
			d, err = q.Documents.Get(q.ctx, q.by, d.ID)
			if problem.Is(err, problem.NotFound) {
				continue // the list lags behind a deletion
			}
			if err != nil {
				return err
			}
		}
		list.Rows = append(list.Rows, documentRow{summary, standingOf(d, summary.Progress)})
	}
	if list.Limit, err = q.Documents.LimitReached(q.ctx, q.by, account.Live); err != nil {
		return err
	}
	return q.show("documents", list)
}
