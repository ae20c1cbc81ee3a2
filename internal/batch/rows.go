package batch

import (
	"encoding/json"
	"slices"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// A part is written again without each row that is sent, so it is kept small.
	maxPartRows  = 50
	maxPartBytes = 32 << 10
	// maxRowKB lets a row be a part of its own in an item of 400 KB.
	maxRowKB = 300
)

// Row is one document to send.
type Row struct {
	// Number is what the sender knows the row by.
	Number int
	Use    document.Use
}

// Queued is a row that waits for its document. Its JSON form is a stored format.
type Queued struct {
	Number     int    `json:"row"`
	DocumentID string `json:"document_id"`
	// Use is nil once the operator has erased the row.
	Use *document.Use `json:"use"`
}

// Involves reports whether a cleaned address is a signer's or in cc.
func (q Queued) Involves(email string) bool {
	if q.Use == nil {
		return false
	}
	texts := slices.Clone(q.Use.Options.CC)
	for _, s := range q.Use.Signers {
		texts = append(texts, s.Email)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return address.Within(text, email) })
}

// CheckSize refuses a row that could not be stored.
func CheckSize(use document.Use) error {
	if size(use) > maxRowKB<<10 {
		return problem.Invalid(lang.T("batch.row_too_large").With(maxRowKB))
	}
	return nil
}

func size(use document.Use) int {
	encoded, _ := json.Marshal(use) // its numbers came from JSON, so all are finite
	return len(encoded)
}

// Split divides the rows into the parts in which they are stored, and notes how many those are.
func (b *Batch) Split(rows []Row) [][]Queued {
	var parts [][]Queued
	last, filled := -1, 0
	for i, row := range rows {
		bytes := size(row.Use)
		if last < 0 || len(parts[last]) == maxPartRows || filled+bytes > maxPartBytes {
			parts, last, filled = append(parts, nil), last+1, 0
		}
		parts[last] = append(parts[last], Queued{row.Number, b.DocumentID(i), &row.Use})
		filled += bytes
	}
	b.Parts = len(parts)
	return parts
}
