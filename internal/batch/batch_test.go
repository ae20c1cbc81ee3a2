package batch

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
)

func TestAStopWaitsForTheDocumentsInPreparation(t *testing.T) {
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	b := New(document.Owner{}, audit.System, "", "", 4, now)
	b.Start(now)
	b.Made(false)
	b.Made(true)
	before := b.Ticket()
	if !b.Stop(now.Add(time.Second)) || b.Stop(now) || b.Ticket() == before {
		t.Error("a stop must take effect once, and end the running turn")
	}
	if b.Sent() != 1 || b.Failed() != 2 {
		t.Errorf("with one in preparation, %d are sent and %d have failed", b.Sent(), b.Failed())
	}
	b.Prepared(1, true)
	var statuses []RowStatus
	for _, row := range b.Outcomes([]int{2, 3, 5, 6}, []Failure{{Index: 1}}) {
		statuses = append(statuses, row.Status)
	}
	if b.Status != Stopped || b.Failed() != 3 || !slices.Equal(statuses, []RowStatus{RowSent, RowFailed, RowStopped, RowStopped}) {
		t.Errorf("the batch is %+v, with the rows %v", b, statuses)
	}
}

func TestRowsOfAnySizeFitIntoItemsAndKeepTheirOrder(t *testing.T) {
	sized := func(kb int) document.Use {
		return document.Use{Values: map[string]any{"text": strings.Repeat("x", kb<<10)}}
	}
	if CheckSize(sized(maxRowKB)) == nil || CheckSize(sized(maxRowKB-1)) != nil {
		t.Error("the limit on a row is not where it is stated")
	}
	var rows []Row
	for i, kb := range slices.Concat(make([]int, 120), []int{maxRowKB - 1, maxRowKB - 1, 20, 20, 0}) {
		rows = append(rows, Row{i + 1, sized(kb)})
	}
	b, next := New(document.Owner{}, audit.System, "", "", len(rows), time.Time{}), 0
	for _, part := range b.Split(rows) {
		if encoded, err := json.Marshal(part); err != nil || len(encoded) > 350<<10 || len(part) > maxPartRows {
			t.Errorf("a part has %d rows in %d bytes, %v", len(part), len(encoded), err)
		}
		for _, row := range part {
			if row.DocumentID != b.DocumentID(next) || row.Number != next+1 {
				t.Errorf("row %d is at the index %d", row.Number, next)
			}
			next++
		}
	}
	if next != len(rows) {
		t.Errorf("the parts hold %d of %d rows", next, len(rows))
	}
}
