// Package sweepprogram puts together the function that does whatever has fallen due, and the one that feeds the search index.
package sweepprogram

import (
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/program/backend"
	workflowprogram "github.com/paraph/paraph/internal/program/workflow"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/worker/index"
	"github.com/paraph/paraph/internal/worker/sweep"
)

// New makes the sweep function or the index function.
func New(b *backend.Backend) (lambda.Handler, error) {
	if b.Settings.Function == topology.SearchIndex {
		return index.Handler(b.Store), nil
	}
	return sweep.Handler(sweep.Deps{
		Store: b.Store, Files: b.Files, Now: b.Now,
		Queues: b.Queues(),
		Keys:   sealkey.New(b.AWS, b.Settings, b.Now),
		Wake:   workflowprogram.Workflow(b).Wake,
	}), nil
}
