package batch

import (
	"slices"

	"github.com/paraph/paraph/internal/document"
)

// RowStatus is where one row stands.
type RowStatus string

// The statuses of a row.
const (
	RowQueued    RowStatus = "queued"
	RowPreparing RowStatus = "preparing"
	RowSent      RowStatus = "sent"
	RowFailed    RowStatus = "failed"
	RowStopped   RowStatus = "stopped"
)

// Failure is why one row failed. Its JSON form is a stored format.
type Failure struct {
	Index int `json:"index"`
	// DocumentID is set if the row's document was made, and failed in preparation.
	DocumentID string           `json:"document_id,omitempty"`
	Cause      document.Failure `json:"cause"`
}

// Outcome is what has become of one row.
type Outcome struct {
	Number     int
	Status     RowStatus
	DocumentID string
	// Error is set for a row that has failed or was stopped.
	Error *document.Failure
}

// Outcomes returns one for each row, given the rows' numbers and their failures.
func (b *Batch) Outcomes(numbers []int, failures []Failure) []Outcome {
	all := make([]Outcome, len(numbers))
	for i, number := range numbers {
		switch {
		case slices.Contains(b.Preparing, i):
			all[i] = Outcome{number, RowPreparing, b.DocumentID(i), nil}
		case i < b.Next:
			all[i] = Outcome{number, RowSent, b.DocumentID(i), nil}
		case b.Queued() > 0:
			all[i] = Outcome{number, RowQueued, "", nil}
		case b.Status == Stopped:
			all[i] = Outcome{number, RowStopped, "", b.Reason}
		default:
			all[i] = Outcome{number, RowFailed, "", b.Reason}
		}
	}
	for _, f := range failures {
		// A failure that is newer than the batch as it was read would contradict its counts.
		if all[f.Index].Status == RowSent {
			all[f.Index] = Outcome{numbers[f.Index], RowFailed, f.DocumentID, &f.Cause}
		}
	}
	return all
}
