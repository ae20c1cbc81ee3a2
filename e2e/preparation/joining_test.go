package preparation

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
)

func pageSaying(text string) []byte {
	return pdftest.Document{Pages: []pdftest.Page{{Texts: []pdftest.Text{{X: 72, Y: 700, Value: text}}}}}.Bytes()
}

func wordSaying(paragraphs ...string) []byte {
	var body string
	for _, text := range paragraphs {
		body += docxtest.Paragraph(text)
	}
	return docxtest.Document{Body: body}.Bytes()
}

func TestMixedFilesWithVariablesBecomeOneSealedDocument(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	const salary, trap = "52,000 EUR", "{{svc:signature:1}}"
	offer := wordSaying("The salary is {{svc:var:salary}}.", "Note: {{svc:var:note}}")
	rules, annex := encryptedPDF(t, pdftest.Simple(2), ""), wordSaying("Again {{svc:var:salary}}", "", "", "", "{{svc:initials:1}}")
	doc := owner.CreateAndSend(rig.With(rig.Named("offer.docx", "rules.pdf", "annex.docx"), rig.J{
		"variables": rig.J{"salary": salary, "note": trap}, "anchors": rig.J{},
		"signers": []rig.J{{"email": rig.Address("signer"), "name": "Jo", "fields": []rig.J{rig.With(rig.Field("signature", 2, 72, 300), rig.J{"file": 2})}}},
	})).UploadAll(offer, rules, annex)
	doc.Await("pending").Has("page_count", 4, "scan_status", "clean", "files.1.first_page", 2, "files.1.page_count", 2, "files.2.filename", "annex.docx")

	// The placeholder in a value has made no field.
	fields := owner.Get(doc.Path+"/signature-fields").Has("0.file", 2, "0.page", 2, "1.field_type", "initials", "1.file", 3, "1.page", 1)
	if count := len(fields.List("")); count != 2 {
		t.Errorf("there are %d fields: %s", count, fields.Body)
	}
	doc.Link(0).Open().Has("fields.0.page", 3, "fields.1.page", 4)

	sealed := doc.SignAll().Sealed()
	if verdict := pdftest.PyHanko(t, sealed, stack.CA); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
	pages := strings.Split(pdftest.ExtractText(t, sealed), "\f")
	for page, want := range map[int][]string{0: {"The salary is " + salary, trap}, 2: {"Signer 1"}, 3: {"Again " + salary}} {
		for _, text := range want {
			if !strings.Contains(pages[page], text) {
				t.Errorf("page %d lacks %q: %q", page+1, text, pages[page])
			}
		}
	}

	trail := string(owner.Get(doc.Path + "/audit").Body)
	stored, err := stack.Backend().Store.Document(t.Context(), store.System, doc.ID)
	rig.Must(t, err)
	values, _ := stored.VariablesFile()
	for _, want := range []string{"rules.pdf", "annex.docx", files.Hash(offer), files.Hash(rules), files.Hash(annex), files.Hash(values)} {
		if !strings.Contains(trail, want) {
			t.Errorf("the trail lacks %s", want)
		}
	}
	if strings.Contains(trail, salary) {
		t.Error("the trail has a value")
	}
	rig.WantEventCount(t, doc, "document.prepared", 1)
	rig.WantEventCount(t, doc, "signer.activated", 1)
	rig.Eventually(t, "the copies in passing to go", func() bool {
		keys := strings.Join(stack.Objects(stack.Settings.FilesBucket, doc.ID), " ")
		return !strings.Contains(keys, "convert/") && !strings.Contains(keys, "inspect/") && !strings.Contains(keys, "upload/")
	})
}

func TestAFailureNamesItsFile(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, good := stack.NewAccount().Live, pdftest.Simple(1)
	for _, c := range []struct {
		name        string
		file        []byte
		code, cause string
	}{
		{"junk.pdf", []byte("junk"), "pdf_unusable", ""},
		{"locked.pdf", encryptedPDF(t, good, "secret"), "pdf_unusable", "needs a password"},
		{"signed.pdf", pdftest.Earlier{}.Sign(t, pdftest.NewCA(t), good), "pdf_unusable", "digital signature"},
		{"offer.docx", wordSaying("{{svc:var:salary}}"), "conversion_failed", "salary"},
		{"virus.pdf", malwaretest.EICAR(), "scan_infected", ""},
	} {
		doc := owner.CreateAndSend(rig.With(rig.Envelope(1), rig.Named("a.pdf", c.name, "c.pdf"))).UploadAll(good, c.file, good)
		wantFailedWith(t, doc, c.code, "File 2, “"+c.name+"”: ")
		wantFailedWith(t, doc, c.code, c.cause)
		if c.code == "scan_infected" {
			awaitNoFiles(t, stack, doc)
		}
	}

	// The joined file has a second page, but the first file has none.
	past := rig.EnvelopeOfFields(rig.Field("signature", 2, 72, 300))
	owner.CreateAndSend(rig.With(past, rig.Named("a.pdf", "b.pdf"))).UploadAll(good, good).Await("failed").
		Has("failure_code", "field_outside_document", "failure_detail", "File 1, “a.pdf”: A field is on page 2, but the file ends with page 1.")
}

func TestTheLimitOnPagesHoldsForTheSum(t *testing.T) {
	t.Parallel()
	half := pdftest.Simple(pdf.MaxPages/2 + 1)
	doc := rig.Shared(t).NewAccount().Live.CreateAndSend(rig.With(rig.Envelope(1), rig.Named("a.pdf", "b.pdf"))).UploadAll(half, half)
	wantFailedWith(t, doc, "pdf_unusable", "File 2, “b.pdf”: With this file, the document has more than")
}

func TestSeveralFilesAreCheckedBeforeAnyIsTaken(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, good := stack.NewAccount().Live, pdftest.Simple(1)
	for _, c := range []struct {
		body   rig.J
		status int
		says   string
	}{
		{rig.J{"filename": "a.pdf", "variables": rig.J{"salary": "1"}}, http.StatusUnprocessableEntity, "DOCX"},
		{rig.Named("a.pdf", "b.txt"), http.StatusUnprocessableEntity, "more_files"},
		{rig.Named(slices.Repeat([]string{"a.pdf"}, 21)...), http.StatusUnprocessableEntity, "more_files"},
		{rig.J{"filename": "a.pdf", "size_bytes": 30 << 20, "more_files": []rig.J{{"filename": "b.pdf", "size_bytes": 30 << 20}}}, http.StatusRequestEntityTooLarge, "Together"},
		{rig.With(rig.Named("a.pdf", "b.pdf"), rig.J{"size_bytes": 51 << 20}), http.StatusRequestEntityTooLarge, "a.pdf"},
		{rig.J{"filename": "a.pdf", "size_bytes": 51 << 20}, http.StatusRequestEntityTooLarge, "50 MB"},
	} {
		if r := owner.Do(http.MethodPost, "/documents", c.body, "Accept-Language", "en").Expect(c.status); !strings.Contains(string(r.Body), c.says) {
			t.Errorf("%v is refused without %q: %s", c.body, c.says, r.Body)
		}
	}

	doc := owner.Adopt(owner.Post("/documents", rig.Named("a.pdf", "b.pdf")).Expect(http.StatusCreated))
	doc.Put(good).Expect(http.StatusOK)
	if r := owner.Post(doc.Path+"/complete", nil).Refused(http.StatusConflict, "conflict"); !strings.Contains(r.Text("detail"), "b.pdf") {
		t.Errorf("the missing file is not named: %s", r.Body)
	}
	doc.UploadAll(good, good).Prepared().Has("page_count", 2)
	owner.Do(http.MethodDelete, doc.Path, nil).Expect(http.StatusNoContent)
	rig.Eventually(t, "every file to go", func() bool { return len(stack.Objects(stack.Settings.FilesBucket, doc.ID)) == 0 })
}

func TestTwentyFilesAreJoinedInOrderAfterAStall(t *testing.T) {
	t.Parallel()
	var lost atomic.Bool
	lost.Store(true)
	stack := rig.Own(t, local.Options{ChangeAWS: loseCopies(&lost)})
	var names, texts []string
	var contents [][]byte
	for i := range 20 {
		text := fmt.Sprintf("Paper%d", i)
		names, texts, contents = append(names, text+".pdf"), append(texts, text), append(contents, pageSaying(text))
	}
	doc := stack.NewAccount().Live.CreateAndSend(rig.With(rig.Envelope(1), rig.Named(names...))).UploadAll(contents...)
	stack.Settle()
	doc.Read().Has("status", "draft", "scan_status", "clean")
	lost.Store(false)
	stack.Pass(5 * time.Minute)
	doc.Await("pending")
	if got := strings.Fields(pdftest.ExtractText(t, rig.WorkingFileOf(t, doc))); !slices.Equal(got, texts) {
		t.Errorf("the pages read %q", got)
	}
	rig.WantEventCount(t, doc, "document.file_checked", 20)
}

func TestGuardDutyMustPassEveryFileInAnyOrder(t *testing.T) {
	t.Parallel()
	g := newGuardDutyDouble(t)
	bucket := g.Settings.FilesBucket
	doc := g.NewAccount().Live.CreateAndSend(rig.With(rig.Envelope(1), rig.Named("a.pdf", "b.pdf"))).
		UploadAll(pdftest.Simple(1), encryptedPDF(t, pdftest.Simple(1), ""))
	stored, err := g.Backend().Store.Document(t.Context(), store.System, doc.ID)
	rig.Must(t, err)
	first, second := files.Frozen(stored, 0).Key(), files.Frozen(stored, 1).Key()

	g.publish(bucket, second, "COMPLETED", "NO_THREATS_FOUND")
	decrypted := g.nextCopy(doc, first, second)
	g.publish(bucket, first, "COMPLETED", "NO_THREATS_FOUND")
	g.Settle()
	doc.Read().Has("scan_status", "pending")
	rig.WantEventCount(t, doc, "document.file_checked", 0)

	g.publish(bucket, decrypted, "COMPLETED", "NO_THREATS_FOUND")
	doc.Await("pending").Has("page_count", 2)
	wantDetails(t, doc, "document.scanned", "filename", "b.pdf", "scanned_copy", "decrypted")
}
