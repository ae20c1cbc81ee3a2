package document

import (
	"cmp"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Stage is how far the slowest of the files has come.
type Stage string

// The stages, in order. Unusable can follow any stage after the upload.
const (
	AwaitingUpload Stage = "awaiting_upload"
	Scanning       Stage = "scanning"
	Converting     Stage = "converting" // only with a DOCX
	Inspecting     Stage = "inspecting"
	Ready          Stage = "ready"
	Unusable       Stage = "unusable"
)

// Preparation is the way from the upload to a file that is known to be sealable.
type Preparation struct {
	Stage Stage      `json:"stage"`
	Scan  ScanStatus `json:"scan"`
	// Upload names the one copy of the first upload that counts, and the other files' names follow from it.
	// Work on any other copy is ignored.
	Upload string `json:"upload,omitempty"`
	// Copied says that the originals came clean from a document or a template, and so are not where the scanner looks.
	Copied bool `json:"copied,omitempty"`
	// Since and Retries tell when a file last took a step or the stage was restarted, and how often it has been since.
	Since   time.Time `json:"since,omitzero"`
	Retries int       `json:"retries,omitempty"`
	// ScannedLast is the index of the file whose verdict ended the scan.
	ScannedLast int `json:"scanned_last,omitempty"`

	// FileState and OriginalSHA256 are the first file's.
	FileState
	OriginalSHA256 string `json:"original_sha256,omitempty"`
	// WorkingSHA256 identifies the file that signers see and that is sealed.
	WorkingSHA256 string `json:"working_sha256,omitempty"`
	PageCount     int    `json:"page_count,omitempty"`
	// FileStarts repeats the layout's, so that an answer needs no read from the bucket.
	FileStarts []int `json:"file_starts,omitempty"`
	// PageIndexes holds the hash of a working file's page index, by that file's hash. A small file has none.
	PageIndexes map[string]string `json:"page_indexes,omitempty"`
}

// Failure is a code with a sentence that names the cause.
type Failure struct {
	Code   problem.Code `json:"code"`
	Detail lang.Text    `json:"detail"`
}

// PDFNeedsPassword is a cause that either the scan or inspection can find first.
var PDFNeedsPassword = lang.T("pdf.needs_password")

func (f *Failure) problem() *problem.Error { return &problem.Error{Code: f.Code, Detail: f.Detail} }

// asState is the answer to a later request, which has nothing to correct and so gets a 409.
// The codes that are a 422 give way to the code in instead.
func (f *Failure) asState(instead problem.Code) *problem.Error {
	if f.Code == problem.AnchorNotFound || f.Code == problem.AnchorScanFailed || f.Code == problem.ValidationError {
		return &problem.Error{Code: instead, Detail: f.Detail}
	}
	return f.problem()
}

// Inspection is what the usable files turned out to be. OriginalSHA256 is the first file's.
type Inspection struct {
	OriginalSHA256 string
	WorkingSHA256  string
	Layout         *Layout
	PageIndexes    map[string]string
}

const (
	// stallAfter is longer than any one preparing function may run.
	stallAfter = 5 * time.Minute
	maxRetries = 5
)

// Preparing reports whether work on the file is under way.
func (d *Document) Preparing() bool {
	return d.Preparation.Stage == Scanning || d.Preparation.Stage == Converting || d.Preparation.Stage == Inspecting
}

// Usable is nil once the working file exists. Otherwise it says whether waiting will help.
func (d *Document) Usable() error {
	switch d.Preparation.Stage {
	case Ready:
		return nil
	case Unusable:
		return d.Failure.asState(problem.PDFUnusable)
	default:
		return errNotReady
	}
}

// CompleteUpload fixes which copies of the uploads count. It takes the size of each file. A repeat changes nothing.
func (d *Document) CompleteUpload(upload string, size int64, now time.Time, moreSizes ...int64) (events []Event, err error) {
	if d.Preparation.Stage != AwaitingUpload {
		return nil, nil
	}
	sizes := append([]int64{size}, moreSizes...)
	if err := d.CheckSizes(sizes); err != nil {
		return nil, err
	}
	for i, o := range d.Originals() {
		o.SizeBytes = sizes[i]
		d.keep(o)
		events = append(events, d.fileEvent(DocumentUploaded, o, "size_bytes", itoa(o.SizeBytes))...)
	}
	d.Preparation.Upload = upload
	d.enter(Scanning, now)
	return events, nil
}

func (d *Document) enter(stage Stage, now time.Time) {
	d.Preparation.Stage, d.Preparation.Since, d.Preparation.Retries = stage, now, 0
}

// Awaits returns the stage that one file has before it, while the document is being prepared.
// A file that only waits to be joined is Ready.
func (d *Document) Awaits(o Original) Stage {
	switch {
	case !o.Clean && d.Preparation.Scan != ScanClean:
		return Scanning
	case o.ContentType == DOCX && o.SHA256 == "":
		return Converting
	case o.CheckedSHA256 == "":
		return Inspecting
	}
	return Ready
}

// firstAt returns the index of the first file that awaits a stage, or -1.
func (d *Document) firstAt(stage Stage) int {
	return slices.IndexFunc(d.Originals(), func(o Original) bool { return d.Awaits(o) == stage })
}

// step keeps a file that has come further. The time to stall starts anew, so it need not grow with the number of files.
func (d *Document) step(o Original, now time.Time) {
	d.keep(o)
	for _, stage := range []Stage{Scanning, Converting} {
		if d.firstAt(stage) >= 0 {
			d.enter(stage, now)
			return
		}
	}
	d.enter(Inspecting, now)
}

// RecordConversion notes that a DOCX has become a PDF. The original stays the DOCX, whose hash this takes.
func (d *Document) RecordConversion(index int, originalSHA256 string, now time.Time) []Event {
	o := d.Original(index)
	if d.Preparation.Stage != Converting || d.Awaits(o) != Converting {
		return nil
	}
	o.SHA256 = originalSHA256
	d.step(o, now)
	_, variables := d.VariablesFile()
	return d.fileEvent(DocumentConverted, o, "original_sha256", originalSHA256, "variables_sha256", variables)
}

// RecordCheck notes that one of several files, as the PDF with this hash, has passed inspection.
func (d *Document) RecordCheck(index int, pdfSHA256 string, pages int, now time.Time) []Event {
	o := d.Original(index)
	if !d.Preparing() || d.Awaits(o) != Inspecting {
		return nil
	}
	o.CheckedSHA256, o.SHA256 = pdfSHA256, cmp.Or(o.SHA256, pdfSHA256)
	d.step(o, now)
	return d.fileEvent(FileChecked, o, "original_sha256", o.SHA256, "page_count", itoa(pages))
}

// Unchecked lists the files that have yet to pass inspection.
func (d *Document) Unchecked() []Original {
	return slices.DeleteFunc(d.Originals(), func(o Original) bool { return d.Awaits(o) == Ready })
}

// RecordInspection makes the document ready, and sends it if that was requested.
func (d *Document) RecordInspection(found Inspection, now time.Time) []Event {
	if d.Preparation.Stage != Inspecting {
		return nil
	}
	unready := *d
	d.enter(Ready, now)
	p := &d.Preparation
	p.OriginalSHA256, p.WorkingSHA256, p.PageCount = cmp.Or(p.OriginalSHA256, found.OriginalSHA256), found.WorkingSHA256, len(found.Layout.Pages)
	p.FileStarts, p.PageIndexes = found.Layout.FileStarts, found.PageIndexes
	d.Fields = slices.Clone(d.Fields)
	if err := d.followAnchors(found.Layout); err != nil {
		*d = unready
		return d.Reject(failureOf(err))
	}
	d.placeWaiting(found.Layout)
	events := d.preparedEvent()
	if d.IsTemplate() {
		return append(events, d.matchWorkingFile(found.Layout)...)
	}
	if !d.SendRequested() {
		return events
	}
	sent, err := d.send(found.Layout, now)
	if err != nil {
		return append(events, d.fail(failureOf(err))...)
	}
	return append(events, sent...)
}

func (d *Document) preparedEvent() []Event {
	p := d.Preparation
	return happened(DocumentPrepared, "", "original_sha256", p.OriginalSHA256, "working_sha256", p.WorkingSHA256, "page_count", itoa(p.PageCount))
}

// failureOf turns the refusal that a waiting caller would have got into the failure that is stored.
func failureOf(refusal error) Failure {
	p := problem.From(refusal)
	if p.Code == problem.ValidationError && (len(p.Faults[0].Place) == 0 || p.Faults[0].Place[0] == "form") {
		return Failure{p.Code, p.Message()}
	}
	if p.Code == problem.ValidationError {
		return Failure{problem.FieldOutsideDocument, p.Faults[0].Message}
	}
	return Failure{p.Code, p.Detail}
}

// Reject records that the file cannot be used. Unless sending was requested, the document stays a draft.
func (d *Document) Reject(f Failure) []Event {
	if !d.Preparing() {
		return nil
	}
	d.Preparation.Stage = Unusable
	if d.SendRequested() {
		return d.fail(*f.toSender(*d.Sending))
	}
	d.Failure = &f
	return happened(PreparationFailed, "", "failure_code", string(f.Code), "failure_detail", f.Detail.In(lang.English))
}

// RejectFile is Reject for the fault of the file at an index. A negative one blames no file.
func (d *Document) RejectFile(index int, f Failure) []Event {
	if !d.Preparing() {
		return nil
	}
	if index >= 0 {
		f.Detail = d.InFile(index, f.Detail)
	}
	return d.Reject(f)
}

func (d *Document) fail(f Failure) []Event {
	d.Status, d.Failure = Failed, &f
	return happened(DocumentFailed, "", "failure_code", string(f.Code), "failure_detail", f.Detail.In(lang.English))
}

// RetryPreparation restarts a stage that has stalled, and gives up on one that keeps stalling.
func (d *Document) RetryPreparation(now time.Time) []Event {
	p := &d.Preparation
	switch {
	case !d.Preparing() || now.Before(p.Since.Add(stallAfter)):
		return nil
	case p.Retries < maxRetries:
		p.Since = now
		p.Retries++
		return happened(PreparationRetried, "", "stage", string(p.Stage))
	case p.Stage == Scanning:
		return d.RecordScan(ScanFailed, now)
	case p.Stage == Converting:
		return d.RejectFile(d.firstAt(Converting), Failure{problem.ConversionFailed, lang.T("docx.cut_short")})
	default:
		return d.RejectFile(d.firstAt(Inspecting), Failure{problem.PDFUnusable, lang.T("pdf.cut_short")})
	}
}
