package sweep

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

const (
	// reportedWait is longer than work waits between two sweeps.
	reportedWait = 2 * time.Minute
	// reportedDays is twice the time at which the certificate's alarm goes off.
	reportedDays = 60
)

func reportWait(ctx context.Context, longest time.Duration) {
	if longest >= reportedWait {
		telemetry.Measure(ctx, topology.OverdueAge, longest.Seconds())
	}
}

// reportDeadLetters takes the queues in turn, one a minute. That costs a tenth of an alarm on each.
func (s sweeper) reportDeadLetters(ctx context.Context, now time.Time) {
	queues := topology.QueueNames()
	queue := queues[now.Unix()/60%int64(len(queues))]
	switch dead, err := s.Queues.Length(ctx, queue+topology.DeadLetterSuffix); {
	case err != nil:
		slog.WarnContext(ctx, "dead letters cannot be counted", "queue", queue, "error", err)
	case dead > 0:
		slog.WarnContext(ctx, "a queue has dead letters", "queue", queue)
		telemetry.Measure(ctx, topology.DeadLetterCount, float64(dead))
	}
}

// reportCertificate reports nothing if it cannot tell, so that a passing fault of S3 does not read as an expiry.
func (s sweeper) reportCertificate(ctx context.Context, now time.Time) {
	live, err := s.Keys.Show(ctx, sealkey.Live)
	if err != nil && !errors.Is(err, sealkey.ErrNotInstalled) {
		slog.WarnContext(ctx, "the live certificate cannot be read", "error", err)
		return
	}
	if days := live.DaysLeft(now); days < reportedDays {
		telemetry.Measure(ctx, topology.CertificateDaysLeft, float64(days))
	}
}
