package formats

import (
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// addBatch leaves another account with a batch of which one row has failed and one is queued. The stack's batch function must do nothing.
func addBatch(t *testing.T, stack *rig.Stack) {
	ctx, table := t.Context(), stack.Backend().Store
	template := stack.NewAccount().Live.Template("Waiver", []string{"Guest"})
	b, err := table.BatchForWork(ctx, template.Batch(template.Rows(2)).ID)
	rig.Must(t, err)
	part, err := table.NextPart(ctx, b)
	rig.Must(t, err)
	taken := table.TakeRow(b, part)
	b.Refused()
	failure := batch.Failure{Cause: document.Failure{Code: problem.NotFound, Detail: lang.T("batch.row_erased")}}
	rig.Must(t, table.SaveBatch(ctx, b, taken, table.FailureWrite(b, failure)))
	_, err = table.Pace(ctx, time.Second, time.Second)
	rig.Must(t, err)
}
