package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/paraph/paraph/internal/app/admin/deadletters"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/topology"
)

// overdueAfter gives the sweeper several rounds.
const overdueAfter = 15 * time.Minute

func (d doctor) stateMachine(ctx context.Context) Finding {
	machine, err := sfn.NewFromConfig(d.AWS).DescribeStateMachine(ctx, &sfn.DescribeStateMachineInput{StateMachineArn: &d.Settings.StateMachineARN})
	if err != nil {
		return failed(err, redeploy)
	}
	if machine.Status == types.StateMachineStatusDeleting {
		return wrong("it is being deleted", redeploy)
	}
	return ok("it is active")
}

// minConcurrency leaves room for a few views of the signing page, of about 20 requests each, beside the queues' work.
const minConcurrency = 100

func (d doctor) concurrency(ctx context.Context) Finding {
	if d.local {
		return unused("a local stack has no quota")
	}
	remedy := "In Service Quotas, raise Lambda's \"Concurrent executions\" in " + d.AWS.Region + " to 1,000, or reserve less for other functions."
	settings, err := lambda.NewFromConfig(d.AWS).GetAccountSettings(ctx, &lambda.GetAccountSettingsInput{})
	if err != nil {
		return failed(err, remedy)
	}
	limit := settings.AccountLimit
	if limit == nil || limit.UnreservedConcurrentExecutions == nil {
		return unchecked("Lambda named no quota", "Look up Lambda's \"Concurrent executions\" in Service Quotas.")
	}
	free := *limit.UnreservedConcurrentExecutions
	detail := fmt.Sprintf("Lambda's quota is %d, with %d unreserved", limit.ConcurrentExecutions, free)
	if free < minConcurrency {
		return wrong(fmt.Sprintf("%s, and Paraph needs %d", detail, minConcurrency), remedy)
	}
	return ok("%s", detail)
}

func (d doctor) queues() (checks []check) {
	queues := deadletters.New(d.AWS, d.Settings.QueueURLPrefix)
	for _, name := range topology.QueueNames() {
		checks = append(checks, check{"queue " + name, func(ctx context.Context) Finding {
			waiting, dead, err := queues.Count(ctx, name)
			if err != nil {
				return failed(err, redeploy)
			}
			if dead > 0 {
				return wrong(fmt.Sprintf("dead letters: %d", dead), fmt.Sprintf("Run %s, find the ids in the function's log, correct the cause, and run %s.",
					d.command("redrive list "+name), d.command("redrive move "+name)))
			}
			return ok("%d waiting, no dead letters", waiting)
		}})
	}
	return checks
}

func (d doctor) overdue(ctx context.Context) Finding {
	now := d.Now()
	oldest := store.Due{At: now}
	for shard := range store.DueShards {
		for due, err := range d.Store.DueUntil(ctx, shard, now.Add(-overdueAfter)) {
			if err != nil {
				return failed(err, seeBackups)
			}
			if due.At.Before(oldest.At) {
				oldest = due
			}
			break
		}
	}
	if oldest.ID == "" {
		return ok("nothing has waited for %.0f minutes", overdueAfter.Minutes())
	}
	return wrong(fmt.Sprintf("%s %s has been due for %s", oldest.Kind, oldest.ID, now.Sub(oldest.At).Round(time.Minute)),
		"Search the logs for that id. If the function sweep logs nothing, enable its schedule and lift any limit on its concurrency.")
}
