package preparation

import (
	"archive/zip"
	"bytes"
	"image/color"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
	"github.com/paraph/paraph/internal/render/evidence"
)

// attaching is a document whose first signer has a signature and an attachment to give.
type attaching struct {
	*rig.Document
	rig.Link
	t                *testing.T
	stack            *rig.Stack
	signature, field string
}

func attachingEnvelope() rig.J {
	envelope := rig.With(rig.Envelope(2), rig.J{"delivery": "none"})
	first := envelope["signers"].([]rig.J)[0]
	first["fields"] = append(first["fields"].([]rig.J), rig.Field("attachment", 1, 300, 200))
	return envelope
}

func newAttaching(t *testing.T, stack *rig.Stack, doc *rig.Document) attaching {
	link := doc.Link(0)
	visit := link.Open()
	return attaching{doc, link, t, stack, visit.Text("fields.0.id"), visit.Text("fields.1.id")}
}

func (a attaching) entry(entries ...any) rig.J {
	return rig.J{"consent": true, "fields": append([]any{rig.J{"id": a.signature, "text": "Ada"}}, entries...)}
}

func (a attaching) signWith(entries ...any) *rig.Response {
	return a.SubmitWhenScanned(a.entry(entries...))
}

func (a attaching) wantRefusal(r *rig.Response, cause string) {
	a.t.Helper()
	if detail := r.Refused(http.StatusUnprocessableEntity, "validation_error").Text("detail"); !strings.Contains(detail, cause) || !strings.Contains(detail, a.field) {
		a.t.Errorf("want %q and the field, got %q", cause, detail)
	}
}

func (a attaching) file() *rig.Response {
	return a.Owner.Get(a.Path + "/signature-fields/" + a.field + "/file")
}

// awaitStored waits until the bucket has every version of this many uploads, besides the document's own.
func (a attaching) awaitStored(n int) {
	a.t.Helper()
	rig.Eventually(a.t, "the erasing of unused uploads", func() bool {
		uploads := slices.DeleteFunc(storedVersions(a.t, a.stack, a.Document, "upload/"), func(key string) bool { return key == "upload/"+a.ID })
		return len(storedVersions(a.t, a.stack, a.Document, "scan/")) == 1+n && len(uploads) == 0
	})
}

func TestAnAttachmentIsScannedAndReachesOnlyTheSender(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	account := stack.NewAccount()
	a := newAttaching(t, stack, account.Live.Pending(attachingEnvelope()))
	photo := rig.PlainPNG(t, 40, 30, color.Black)

	a.BeginUpload(a.signature, "id.png", 1).Refused(http.StatusUnprocessableEntity, "validation_error")
	a.BeginUpload(a.field, "id.png", document.MaxAttachmentBytes+1).Refused(http.StatusRequestEntityTooLarge, "payload_too_large")
	a.signWith().Refused(http.StatusUnprocessableEntity, "validation_error")
	a.BeginUpload(a.field, "id.png", 1).Expect(http.StatusCreated)
	a.wantRefusal(a.signWith(), "has not arrived")
	for cause, file := range map[string][]byte{
		"Malware":   append(pdftest.Simple(1), malwaretest.EICAR()...),
		"not a PDF": []byte("<html><script></script></html>"),
		"password":  encryptedPDF(t, pdftest.Simple(1), "secret"),
	} {
		a.Attach(a.field, "id.pdf", file)
		a.wantRefusal(a.signWith(rig.J{"id": a.field}), cause)
	}
	a.awaitStored(0)

	replaced := a.Attach(a.field, "old.pdf", pdftest.Simple(1))
	complete := func(begun *rig.Response) *rig.Response {
		return rig.Request(t, http.MethodPost, a.URL+"/attachments/"+begun.Text("attachment_id")+"/complete", nil)
	}
	complete(replaced).Has("status", "clean", "content_type", "application/pdf")
	begun := a.Attach(a.field, `C:\scans\Ausweis "Müller".html`, photo)
	complete(begun).Has("status", "clean", "sha256", files.Hash(photo))
	a.awaitStored(1)
	a.Link.Put(begun, bytes.Repeat([]byte("x"), len(photo)))
	a.wantRefusal(a.signWith(rig.J{"id": a.field, "attachment_id": replaced.Text("attachment_id")}), "replaced")
	a.file().Refused(http.StatusNotFound, "not_found")
	a.signWith(begun.Get("")).Expect(http.StatusOK)

	got := a.file().Expect(http.StatusOK)
	if name := got.Header.Get("Content-Disposition"); !bytes.Equal(got.Body, photo) || got.Header.Get("Content-Type") != "image/png" ||
		!strings.HasPrefix(name, `attachment; filename="Ausweis \"Muller\".html.png"`) {
		t.Errorf("the sender gets %d bytes with %v", len(got.Body), got.Header)
	}
	redirect := rig.DashboardOwner(t, stack, account.Email).Get("/app/documents/" + a.ID + "/fields/" + a.field + "/file").Expect(http.StatusSeeOther)
	if !bytes.Equal(rig.Request(t, http.MethodGet, redirect.Header.Get("Location"), nil).Body, photo) {
		t.Error("the dashboard gives another file")
	}
	rig.WantEntryDetails(t, a.Document, "signer.attached", "sha256", files.Hash(photo), "field_id", a.field)

	second := a.Document.Link(1)
	rig.Request(t, http.MethodGet, second.URL+"/attachments", nil, "Accept", "application/json").Has("attachments", []any{})
	rig.Request(t, http.MethodPost, second.URL+"/attachments/"+begun.Text("attachment_id")+"/complete", nil).Refused(http.StatusNotFound, "not_found")
	second.Sign("Bo").Expect(http.StatusOK)
	if text := strings.Join(strings.Fields(pdftest.ExtractText(t, a.Sealed())), ""); !strings.Contains(text, "Ausweis") || !strings.Contains(text, files.Hash(photo)) {
		t.Errorf("the sealed file lacks the name or the hash: %s", text)
	}
	stack.Settle()
	packed := a.Owner.Get(a.Path + "/evidence").Expect(http.StatusOK).Body
	bundle, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	rig.Must(t, err)
	verdict, err := evidence.Check(bundle)
	rig.Must(t, err)
	name := "attachment-" + begun.Text("attachment_id") + ".png"
	if held, _ := fs.ReadFile(bundle, name); !bytes.Equal(held, photo) || len(verdict.Findings) > 0 || verdict.Completion.Manifest.HashOf(name) != files.Hash(photo) {
		t.Errorf("the bundle holds %d bytes of the file, with the findings %v", len(held), verdict.Findings)
	}
}

// A restore can bring back the record of an upload, but not a file that was erased for good.
func TestNobodySignsWithAFileThatIsGone(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	a := newAttaching(t, stack, stack.NewAccount().Live.Pending(attachingEnvelope()))
	begun := a.Attach(a.field, "id.pdf", pdftest.Simple(1))
	rig.Eventually(t, "the verdict", func() bool {
		return rig.Request(t, http.MethodPost, a.URL+"/attachments/"+begun.Text("attachment_id")+"/complete", nil).Text("status") == "clean"
	})
	stored, err := stack.Backend().Store.Document(t.Context(), store.System, a.ID)
	rig.Must(t, err)
	rig.Must(t, stack.Backend().Files.EraseAttachment(t.Context(), a.ID, stored.UploadsAt(document.AttachmentClean)[0]))

	a.wantRefusal(a.signWith(), "Attach it again")
	a.signWith(a.Attach(a.field, "id.pdf", pdftest.Simple(1)).Get("")).Expect(http.StatusOK)
}

func TestUploadsThatNobodySignsWithAreErased(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount().Test
	var all []attaching
	for _, end := range []func(attaching) *rig.Response{
		func(a attaching) *rig.Response { return a.Decline("No") },
		func(a attaching) *rig.Response { return rig.CorrectSigner(a.Document, 0, rig.J{"name": "Another"}) },
		func(a attaching) *rig.Response { return owner.Post(rig.HelperPath(a.Document, 0, "expire"), nil) },
		func(a attaching) *rig.Response { return owner.Post(a.Path+"/cancel", rig.J{"reason": "No"}) },
	} {
		a := newAttaching(t, stack, owner.Pending(attachingEnvelope()))
		begun := a.Attach(a.field, "id.pdf", pdftest.Simple(1))
		rig.Request(t, http.MethodPost, a.URL+"/attachments/"+begun.Text("attachment_id")+"/complete", nil).Has("status", "clean")
		a.Attach(a.field, "unfinished.pdf", pdftest.Simple(1))
		end(a).Expect(http.StatusOK)
		all = append(all, a)
	}
	helped := newAttaching(t, stack, owner.Pending(attachingEnvelope()))
	for range 20 {
		helped.BeginUpload(helped.field, "id.pdf", 1).Expect(http.StatusCreated)
	}
	helped.BeginUpload(helped.field, "id.pdf", 1).Refused(http.StatusTooManyRequests, "rate_limited")
	stack.Pass(25 * time.Hour)
	for _, a := range all {
		a.awaitStored(0)
	}
	owner.Post(rig.HelperPath(helped.Document, 0, "sign"), nil).Expect(http.StatusOK)
	if got := helped.file().Expect(http.StatusOK).Body; document.AttachmentType(got) != "image/png" {
		t.Errorf("the stand-in is %.20q", got)
	}
}

func TestGuardDutyDecidesOnAttachments(t *testing.T) {
	t.Parallel()
	g := newGuardDutyDouble(t)
	bucket := g.Settings.FilesBucket
	doc := g.NewAccount().Live.CreateAndSend(attachingEnvelope()).Upload(pdftest.Simple(1))
	g.publish(bucket, g.original(doc), "COMPLETED", "NO_THREATS_FOUND")
	doc.Await("pending")
	a := newAttaching(t, g.Stack, doc)
	// signDuring answers each copy that is put under scan with the next result, while the signer waits.
	signDuring := func(file []byte, results ...string) *rig.Response {
		a.Attach(a.field, "id.pdf", file)
		answer := make(chan *rig.Response, 1)
		go func() {
			defer close(answer)
			answer <- a.Submit(a.entry())
		}()
		var seen document.Attachment
		for _, result := range results {
			rig.Eventually(t, "a copy under scan", func() bool {
				d, err := g.Backend().Store.Document(t.Context(), store.System, doc.ID)
				rig.Must(t, err)
				scanning := d.UploadsAt(document.AttachmentScanning)
				if len(scanning) == 0 || scanning[0] == seen {
					return false
				}
				seen = scanning[0]
				return true
			})
			g.Settle()
			if key := files.AttachmentUnderScan(doc.ID, seen).Key(); result == "lost" {
				g.tag(key, "NO_THREATS_FOUND")
			} else {
				g.publish(bucket, key, "COMPLETED", result)
			}
		}
		r := <-answer
		if r.Status == http.StatusConflict && !slices.Contains(results, "lost") {
			r = a.signWith()
		}
		return r
	}
	a.wantRefusal(signDuring(pdftest.Simple(1), "FAILED", "THREATS_FOUND"), "Malware")
	a.wantRefusal(signDuring(encryptedPDF(t, pdftest.Simple(1), ""), "NO_THREATS_FOUND", "THREATS_FOUND"), "Malware")
	a.awaitStored(0)

	if waiting := signDuring(pdftest.Simple(2), "lost").Refused(http.StatusConflict, "not_ready"); waiting.Header.Get("Retry-After") == "" {
		t.Error("the signer is not told when to try again")
	}
	g.Pass(2 * time.Minute)
	a.signWith().Expect(http.StatusOK)
	a.awaitStored(1)
}
