package document

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// ScanStatus is the malware scanner's verdict.
type ScanStatus string

// The verdicts.
const (
	ScanPending  ScanStatus = "pending"
	ScanClean    ScanStatus = "clean"
	ScanInfected ScanStatus = "infected"
	ScanFailed   ScanStatus = "failed"
)

// maxFailedScans is how often the scanner may fail on a file, and still be given it again.
const maxFailedScans = 3

// ScannerAnswer is what the scanner said, in its own words, for the audit trail. It can be empty.
type ScannerAnswer struct {
	Status  string
	Reasons []string
}

var (
	failureInfected  = Failure{problem.ScanInfected, lang.T("scan.infected")}
	failureUnscanned = Failure{problem.ScanFailed, lang.T("scan.unfinished")}
)

// ScanCopies names the copies of the upload that the scanner was given: first the original, and last the one
// whose verdict is awaited. The names follow from the upload's, so a verdict on one says nothing about another upload.
func (o Original) ScanCopies() []string {
	names := []string{o.Upload}
	for n := range o.Rescans {
		names = append(names, derivedName(o.Upload+"/"+itoa(n)))
	}
	return names
}

// AwaitsVerdict reports whether the scanner has yet to decide on the file at an index.
func (d *Document) AwaitsVerdict(index int) bool {
	return d.Preparation.Stage == Scanning && !d.Original(index).Clean
}

// RecordScan takes a verdict, with no words of the scanner, on the first file that awaits one.
func (d *Document) RecordScan(verdict ScanStatus, now time.Time) []Event {
	return d.RecordVerdict(max(0, d.firstAt(Scanning)), verdict, ScannerAnswer{}, now)
}

// RecordVerdict takes the scanner's verdict on the file at an index. Only the first counts,
// except that malware does for as long as any file is under scan.
func (d *Document) RecordVerdict(index int, verdict ScanStatus, answer ScannerAnswer, now time.Time) []Event {
	switch {
	case verdict == ScanInfected && d.Preparation.Stage == Scanning:
		return d.refuseScanned(index, verdict, failureInfected, answer)
	case !d.AwaitsVerdict(index):
		return nil
	case verdict != ScanClean:
		return d.RecordUnscannable(index, failureUnscanned, answer)
	}
	o := d.Original(index)
	o.Clean = true
	d.step(o, now)
	if d.Preparation.Stage != Scanning {
		d.Preparation.Scan, d.Preparation.ScannedLast = ScanClean, index
	}
	return d.scanEvent(DocumentScanned, o, answer, "scan_status", string(verdict))
}

// RecordUnscannable refuses a file that the scanner cannot examine.
func (d *Document) RecordUnscannable(index int, cause Failure, answer ScannerAnswer) []Event {
	if !d.AwaitsVerdict(index) {
		return nil
	}
	return d.refuseScanned(index, ScanFailed, cause, answer)
}

// RecordScannerFault has a new copy scanned, unless the scanner has failed too often.
func (d *Document) RecordScannerFault(index int, answer ScannerAnswer, now time.Time) []Event {
	o := d.Original(index)
	failed := o.Rescans
	if o.Decrypted {
		failed-- // that copy was not made for a failure
	}
	if !d.AwaitsVerdict(index) || failed >= maxFailedScans {
		return d.RecordVerdict(index, ScanFailed, answer, now)
	}
	return d.rescan(o, o.Decrypted, answer, now)
}

// ScanDecrypted has a decrypted copy scanned in place of the original, from now on.
func (d *Document) ScanDecrypted(index int, answer ScannerAnswer, now time.Time) []Event {
	o := d.Original(index)
	if !d.AwaitsVerdict(index) || o.Decrypted {
		return nil
	}
	return d.rescan(o, true, answer, now)
}

func (d *Document) rescan(o Original, decrypted bool, answer ScannerAnswer, now time.Time) []Event {
	events := d.scanEvent(PreparationRetried, o, answer, "stage", string(Scanning))
	o.Rescans, o.Decrypted = o.Rescans+1, decrypted
	d.keep(o)
	d.Preparation.Since = now
	return events
}

func (d *Document) refuseScanned(index int, verdict ScanStatus, cause Failure, answer ScannerAnswer) []Event {
	d.Preparation.Scan = verdict
	return append(d.scanEvent(DocumentScanned, d.Original(index), answer, "scan_status", string(verdict)), d.RejectFile(index, cause)...)
}

func (d *Document) scanEvent(t EventType, o Original, answer ScannerAnswer, details ...string) []Event {
	details = append(details, "scanner_status", answer.Status, "scanner_reasons", strings.Join(answer.Reasons, ", "))
	if o.Decrypted {
		details = append(details, "scanned_copy", "decrypted")
	}
	return d.fileEvent(t, o, details...)
}
