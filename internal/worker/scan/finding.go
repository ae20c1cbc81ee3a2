package scan

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/docx"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/remote/malware"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

// decryptTimeout leaves the function time to decrypt twice: once to decide, and once for the copy.
const decryptTimeout = time.Minute

func unscannable(detail lang.Text) document.Failure {
	return document.Failure{Code: problem.ScanFailed, Detail: detail}
}

// causes say why a file was not examined.
var causes = map[malware.Outcome]document.Failure{
	malware.OverLimit:   unscannable(lang.T("scan.over_limit")),
	malware.Protected:   unscannable(lang.T("scan.protected")),
	malware.Unsupported: unscannable(lang.T("scan.unsupported")),
	malware.Denied:      unscannable(lang.T("scan.denied")),
}

var undecryptable = unscannable(lang.T("scan.partly_encrypted"))

// rule is what a finding on the file at an index does to the document.
type rule func(d *document.Document, index int, answer document.ScannerAnswer, now time.Time) []document.Event

func verdict(status document.ScanStatus) rule {
	return func(d *document.Document, index int, answer document.ScannerAnswer, now time.Time) []document.Event {
		return d.RecordVerdict(index, status, answer, now)
	}
}

func refusal(cause document.Failure) rule {
	return func(d *document.Document, index int, answer document.ScannerAnswer, _ time.Time) []document.Event {
		return d.RecordUnscannable(index, cause, answer)
	}
}

// take commits a finding on the copy that was under scan in seen, and starts what follows from it.
func (s scan) take(ctx context.Context, seen *document.Document, index int, found malware.Finding) error {
	apply, err := s.ruleFor(ctx, seen, index, found.Outcome)
	if err != nil {
		return err
	}
	var applied bool
	d, err := s.store.Update(ctx, store.System, seen.ID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		var events []document.Event
		// Malware counts in whichever copy. Any other finding is out of date once the next copy is under scan.
		if found.Outcome == malware.Infected || files.UnderScan(d, index) == files.UnderScan(seen, index) {
			events = apply(d, index, document.ScannerAnswer{Status: found.Status, Reasons: found.Reasons}, now)
		}
		applied = len(events) > 0
		return events, nil
	})
	if err != nil {
		return err
	}
	if applied && (found.Outcome == malware.Faulted || found.Outcome == malware.Denied || found.Outcome == malware.Unclear) {
		slog.ErrorContext(ctx, "the malware scanner gave no verdict", "status", found.Status, "reasons", found.Reasons)
		telemetry.Count(ctx, topology.ScanFailures)
	}
	switch {
	case !d.AwaitsVerdict(index):
		return s.afterVerdict(ctx, d, index)
	case applied:
		return s.supply(ctx, d, index)
	}
	return nil
}

func (s scan) ruleFor(ctx context.Context, d *document.Document, index int, outcome malware.Outcome) (rule, error) {
	switch outcome {
	case malware.Clean:
		return verdict(document.ScanClean), nil
	case malware.CleanAsStored:
		if d.Original(index).ContentType == document.DOCX {
			return verdict(document.ScanClean), nil // conversion refuses one that is encrypted
		}
		return s.unlessEncrypted(ctx, d, index, verdict(document.ScanClean))
	case malware.Infected:
		return verdict(document.ScanInfected), nil
	case malware.Protected, malware.Unsupported:
		return s.unlessEncrypted(ctx, d, index, refusal(causes[outcome]))
	case malware.OverLimit, malware.Denied:
		return refusal(causes[outcome]), nil
	case malware.Faulted:
		return (*document.Document).RecordScannerFault, nil
	}
	return verdict(document.ScanFailed), nil
}

// unlessEncrypted returns the rule for an encrypted upload, or else the one that it is given.
// It looks at the file itself, since a scanner answers the same for a protected attachment, and a tag has no reasons.
func (s scan) unlessEncrypted(ctx context.Context, d *document.Document, index int, otherwise rule) (rule, error) {
	if d.Original(index).Decrypted {
		return otherwise, nil
	}
	original, err := s.files.ReadCopy(ctx, files.Frozen(d, index))
	if err != nil {
		return nil, err
	}
	if d.Original(index).ContentType == document.DOCX {
		if docx.IsProtected(original) {
			return refusal(docx.NeedsPassword.Failure()), nil
		}
		return otherwise, nil
	}
	switch _, err := decrypt(ctx, original); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return (*document.Document).ScanDecrypted, nil
	case errors.Is(err, object.ErrNotEncrypted):
		return otherwise, nil
	case errors.Is(err, object.ErrPassword):
		return refusal(document.Failure{Code: problem.PDFUnusable, Detail: document.PDFNeedsPassword}), nil
	case errors.Is(err, object.ErrTooComplex):
		return refusal(causes[malware.OverLimit]), nil
	}
	return refusal(undecryptable), nil
}

func decrypt(ctx context.Context, original []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, decryptTimeout)
	defer cancel()
	return object.Decrypted(ctx, original)
}

// supply writes the further copy that a file awaits a verdict on, which starts its scan.
func (s scan) supply(ctx context.Context, d *document.Document, index int) error {
	if !d.Original(index).Decrypted {
		return s.files.Duplicate(ctx, files.Frozen(d, index), files.UnderScan(d, index))
	}
	original, err := s.files.ReadCopy(ctx, files.Frozen(d, index))
	if err != nil {
		return err
	}
	plain, err := decrypt(ctx, original)
	if err != nil {
		return err
	}
	return s.files.SaveCopy(ctx, files.UnderScan(d, index), plain)
}
