package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// DocumentsInvolving scans the table for the documents, tombstones too, that have or had a cleaned address as a signer or in cc.
// It calls found with each, in the order of their ids. No function may scan.
func (s *Store) DocumentsInvolving(ctx context.Context, email string, found func(*document.Document) error) error {
	ids := map[string]bool{}
	for r, err := range s.scan(ctx, *s.table) {
		var involves bool
		if err == nil {
			involves, err = r.involves(email)
		}
		if err != nil {
			return err
		}
		if involves {
			ids[strings.TrimPrefix(r.PK, documentPartition(""))] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		d, err := s.load(ctx, id)
		if err == nil {
			err = found(d)
		}
		if err != nil && !problem.Is(err, problem.NotFound) {
			return err
		}
	}
	return nil
}

func (it item) involves(email string) (bool, error) {
	switch it.kind() {
	case format.Document:
		var d document.Document
		err := it.open(&d)
		return d.Involves(email), err
	case format.AuditEntries:
		var entries []audit.Entry
		err := it.open(&entries)
		return slices.ContainsFunc(entries, func(e audit.Entry) bool { return document.EntryInvolves(e, email) }), err
	}
	return false, nil
}
