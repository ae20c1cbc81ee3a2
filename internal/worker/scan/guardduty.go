package scan

import (
	"context"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/remote/malware"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/queue"
)

// guardDutyScan is a scan whose verdicts come as events.
type guardDutyScan struct {
	scan
	bucketName string
}

// GuardDutyHandler waits for GuardDuty's verdicts on the files in the bucket of this name.
func GuardDutyHandler(table *store.Store, bucket *files.Files, bucketName string) lambda.Handler {
	s := guardDutyScan{scan{table, bucket, func(ctx context.Context, d *document.Document, index int) (malware.Finding, error) {
		return readTag(ctx, bucket, d, index)
	}}, bucketName}
	return guardedAttachments(table, bucket, bucketName).before(queue.Handlers{Copy: s.onCopy, Nudge: s.onNudge, ScanResult: s.onResult}).Handler()
}

// readTag makes up for a lost event: GuardDuty scans unasked, tags the object and sends an event.
// Only the event has reasons, so a tag that is no verdict counts only once the scan has stalled.
func readTag(ctx context.Context, bucket *files.Files, d *document.Document, index int) (malware.Finding, error) {
	status, err := bucket.CopyTag(ctx, files.UnderScan(d, index), malware.GuardDutyTag)
	isVerdict := status == malware.NoThreatsFound || status == malware.ThreatsFound
	if status == "" || !isVerdict && d.Preparation.Retries == 0 {
		return malware.Finding{}, err
	}
	return malware.GuardDutyFinding(status, nil), nil
}

// onResult need not mind the object's version: no client can write a copy's key, and all its versions have the same bytes.
func (s guardDutyScan) onResult(ctx context.Context, r malware.GuardDutyResult, givenAt time.Time) error {
	c, isCopy := files.ParseCopy(r.Object.Key)
	if !isCopy || c.Prefix != topology.ScanPrefix || r.Object.Bucket != s.bucketName {
		return nil
	}
	telemetry.About(ctx, c.DocumentID)
	found := malware.GuardDutyFinding(r.Result.Status, r.Result.Reasons)
	d, index, err := s.committedTo(ctx, c, givenAt)
	switch {
	case err != nil:
		return err
	case d == nil && found.Outcome == malware.Infected:
		return s.files.EraseCopy(ctx, c)
	case d == nil:
		return nil
	case d.Preparation.Stage == document.Scanning && (c == files.UnderScan(d, index) || found.Outcome == malware.Infected):
		return s.take(ctx, d, index, found)
	}
	// The event is a repeat, perhaps because what had to follow it failed.
	_, err = s.advance(ctx, d, index)
	return err
}
