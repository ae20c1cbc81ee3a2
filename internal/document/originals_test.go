package document

import (
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/lang"
)

// scannedFiles returns a document whose files, of these names, have all been found clean.
func scannedFiles(t *testing.T, first string, more ...File) *Document {
	t.Helper()
	d, _, err := New(Owner{Mode: account.Live}, File{Filename: first}, epoch)
	if err == nil {
		err = d.SetFiles(more, nil)
	}
	if err == nil {
		_, err = d.CompleteUpload("copy", 1, epoch, make([]int64, len(more))...)
	}
	if err != nil {
		t.Fatal(err)
	}
	for range d.Originals() {
		d.RecordScan(ScanClean, epoch)
	}
	return d
}

func TestEachFilesStepPutsOffTheStallAndTheStalledFileIsNamed(t *testing.T) {
	d, now := scannedFiles(t, "a.docx", File{Filename: "b.docx"}, File{Filename: "c.docx"}), epoch
	for _, index := range []int{2, 0} {
		now = now.Add(stallAfter - time.Second)
		if d.RetryPreparation(now) != nil || d.RecordConversion(index, "hash", now) == nil || d.RecordConversion(index, "hash", now) != nil {
			t.Fatalf("file %d is not taken exactly once, and in time: %+v", index+1, d.Preparation)
		}
	}
	for range maxRetries + 1 {
		now = now.Add(stallAfter)
		d.RetryPreparation(now)
	}
	if d.Failure == nil || !strings.Contains(d.Failure.Detail.In(lang.English), "b.docx") {
		t.Errorf("the failure is %+v", d.Failure)
	}
}

func TestAFieldThatCameBeforeTheJoiningMovesToItsFile(t *testing.T) {
	d := scannedFiles(t, "a.pdf", File{Filename: "b.pdf"})
	d.Fields = []Field{{File: 2, FilePage: 1, Box: Box{Page: 1, Width: 10, Height: 10}}}
	page := Size{Width: 595, Height: 842}
	d.RecordInspection(Inspection{Layout: &Layout{Pages: []Size{page, page, page}, FileStarts: []int{1, 3}}}, epoch)
	if file, inFile := d.PageInFile(d.Fields[0].Page); d.Fields[0].Page != 3 || file != 2 || inFile != 1 {
		t.Errorf("the field is on page %d, which is page %d of file %d", d.Fields[0].Page, inFile, file)
	}
}
