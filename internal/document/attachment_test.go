package document

import (
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

func TestTheEvidenceBundleHasRoomForEveryAttachmentOrNobodyIsInvited(t *testing.T) {
	for _, c := range []struct {
		second    string
		megabytes int64
		most      int
	}{{"b.pdf", 5, 17}, {"b.pdf", 20, 14}, {"b.pdf", 50, 8}, {"b.docx", 5, 12}, {"b.docx", 20, 11}, {"b.docx", 50, 8}} {
		for count, want := range map[int]Status{c.most: Pending, c.most + 1: Failed} {
			d := scannedFiles(t, "a.pdf", File{Filename: c.second})
			d.RecordConversion(1, "hash", epoch)
			d.SizeBytes, d.MoreFiles[0].SizeBytes = c.megabytes<<19, c.megabytes<<19
			d.Signers, d.Sending = []Signer{{ID: "signer", Status: Awaited}}, &Sending{ExpiryDays: 1}
			d.Fields = slices.Repeat([]Field{{SignerID: "signer", Type: AttachmentField, Box: Box{Page: 1, Width: 90, Height: 20}}}, count)
			d.RecordInspection(Inspection{Layout: &Layout{Pages: []Size{{Width: 595, Height: 842}}}}, epoch)
			if d.Status != want {
				t.Fatalf("%+v with %d fields is %s: %+v", c, count, d.Status, d.Failure)
			}
			if f := d.Failure; f != nil && (f.Code != problem.ValidationError || !strings.Contains(f.Detail.In(lang.English), "at most "+itoa(c.most))) {
				t.Errorf("%+v fails with %s: %s", c, f.Code, f.Detail.In(lang.English))
			}
		}
	}
}

func TestAnUploadThatIsBegunTwiceIsNotErased(t *testing.T) {
	d := &Document{
		Status:  Pending,
		Sending: &Sending{ExpiryDays: 1},
		Signers: []Signer{{ID: "signer", Status: Awaited, TurnAt: epoch, ExpiresAt: epoch.Add(day)}},
		Fields:  []Field{{ID: "field", SignerID: "signer", Type: AttachmentField}},
	}
	for range 2 {
		if _, err := d.BeginUpload("signer", "field", AttachedFile{ID: "upload", Name: "a.pdf", SizeBytes: 1}, epoch); err != nil {
			t.Fatal(err)
		}
	}
	d.RecordErased(d.UploadsToErase())
	if s := &d.Signers[0]; d.Upload(s, "upload") == nil || s.Uploads.Begun != 1 {
		t.Errorf("the signer has %+v", s.Uploads)
	}
}
