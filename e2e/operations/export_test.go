package operations

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/app/admin/export"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
)

func (o *operator) export(owner *rig.Account, status int, mentions ...string) (result export.Result) {
	o.t.Helper()
	rig.Must(o.t, json.Unmarshal(o.admin("account export --to out --email "+owner.Email, status, mentions...), &result))
	return result
}

func (o *operator) exported(path ...string) []byte {
	o.t.Helper()
	content, err := os.ReadFile(filepath.Join(o.folder, "out", filepath.Join(path...)))
	rig.Must(o.t, err)
	return content
}

func (o *operator) exportedList() map[string]rig.J {
	o.t.Helper()
	var list []rig.J
	rig.Must(o.t, json.Unmarshal(o.exported("documents.json"), &list))
	byID := map[string]rig.J{}
	for _, entry := range list {
		byID[entry["id"].(string)] = entry
	}
	if len(byID) != len(list) {
		o.t.Errorf("%d entries are of %d documents", len(list), len(byID))
	}
	return byID
}

func (o *operator) paraph(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(o.t.Context(), rig.CommandLine(o.t), arguments...)
	command.Dir, command.Env = o.folder, o.environment
	return command
}

func wantResult(t *testing.T, got, want export.Result) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the export gives %+v, want %+v", got, want)
	}
}

func TestExportHoldsEveryDocumentAndEachBundleVerifies(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner, other := o.NewAccount(), o.NewAccount()
	other.Live.Draft("other.pdf")
	virus := pdftest.Numbered(1)
	virus.Objects = []string{pdftest.Stream("", string(malwaretest.EICAR()))}
	live, test := owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"filename": "../../up.pdf"})).SignAll(), owner.Test.Pending(rig.Envelope(1)).SignAll()
	empty, pending := owner.Live.Draft("empty.pdf"), owner.Live.Pending(rig.Envelope(1))
	infected, unusable := owner.Live.CreateAndSend(rig.Envelope(1)).Upload(virus.Bytes()), owner.Live.Draft("text.pdf").Upload([]byte("not a PDF"))
	sealed := live.Sealed()
	test.Sealed()
	o.Settle()

	wantResult(t, o.export(owner, 0, "0 of 6 documents", "6 of 6 documents"), export.Result{Documents: 6, Written: 6})
	const whole = "audit-report.pdf audit-trail.json certificate.pdf document.json evidence.zip original.pdf sealed.pdf values.json working.pdf"
	list := o.exportedList()
	for doc, want := range map[*rig.Document]string{
		live: whole, test: whole, empty: "audit-trail.json document.json", unusable: "audit-trail.json document.json original.pdf",
		pending:  "audit-report.pdf audit-trail.json document.json original.pdf working.pdf",
		infected: "audit-report.pdf audit-trail.json document.json",
	} {
		names, err := fs.Glob(os.DirFS(filepath.Join(o.folder, "out", doc.ID)), "[^.]*")
		if got := strings.Join(names, " "); err != nil || got != want {
			t.Errorf("%s has %q, want %q (%v)", list[doc.ID]["filename"], got, want, err)
		}
		served := rig.With(doc.Read().Get("").(rig.J), rig.J{"fields": doc.Owner.Get(doc.Path + "/signature-fields").Get("")})
		served["failure_detail"] = doc.Owner.Do(http.MethodGet, doc.Path, nil, "Accept-Language", "en").Get("failure_detail")
		var trail any
		rig.Must(t, json.Unmarshal(o.exported(doc.ID, "audit-trail.json"), &trail))
		if !reflect.DeepEqual(list[doc.ID], served) || !reflect.DeepEqual(trail, doc.Owner.Get(doc.Path+"/audit").Get("")) {
			t.Errorf("the entry or the trail is not the API's:\n%v\n%v", list[doc.ID], served)
		}
	}
	if len(list) != 6 || !bytes.Equal(o.exported(live.ID, "sealed.pdf"), sealed) {
		t.Errorf("the list has %d entries, or the sealed file differs", len(list))
	}
	rig.Must(t, filepath.Walk(filepath.Join(o.folder, "out"), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
	o.save("live.pem", o.CA)
	o.save("test.pem", o.admin("certificate show --mode test --pem", 0))
	for root, doc := range map[string]*rig.Document{"live.pem": live, "test.pem": test} {
		if said, err := o.paraph("verify", "--ca", root, filepath.Join("out", doc.ID, "evidence.zip")).CombinedOutput(); err != nil {
			t.Errorf("the bundle does not pass with %s: %v\n%s", root, err, said)
		}
	}

	pending.SignAll().Sealed()
	o.Settle()
	rig.Must(t, os.Truncate(filepath.Join(o.folder, "out", live.ID, "sealed.pdf"), 10))
	wantResult(t, o.export(owner, 0), export.Result{Documents: 6, Written: 2, Unchanged: 4})
	if !bytes.Equal(o.exported(pending.ID, "sealed.pdf"), pending.Sealed()) || !bytes.Equal(o.exported(live.ID, "sealed.pdf"), sealed) {
		t.Error("a changed document or a damaged file was not exported again")
	}

	bad := owner.Live.Pending(rig.Envelope(1))
	o.Settle()
	stored, err := o.Backend().Store.Document(t.Context(), store.System, bad.ID)
	rig.Must(t, err)
	o.putObject(o.Settings.FilesBucket, files.Original(stored).Key(), []byte("another file"))
	wantResult(t, o.export(owner, 1, bad.ID+" is incomplete: original.pdf"), export.Result{Documents: 7, Unchanged: 6, Failed: 1, FailedIDs: []string{bad.ID}})
	if len(o.exportedList()) != 7 || !bytes.Equal(o.exported(bad.ID, "working.pdf"), rig.WorkingFileOf(t, bad)) {
		t.Error("one bad file kept the rest of its document out")
	}
	o.admin("account export --to out --email "+other.Email, 1, "not an export of this account")
}

func TestExportCarriesOnAfterBeingKilled(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner := o.NewAccount()
	const drafts = 110 // more than a page
	for i := range drafts {
		caller := owner.Live
		if i%5 == 0 {
			caller = owner.Test
		}
		caller.Draft("draft.pdf")
	}
	command := o.paraph("admin", "account", "export", "--to", "out", "--email", owner.Email)
	progress, err := command.StderrPipe()
	rig.Must(t, err)
	rig.Must(t, command.Start())
	for lines, seen := bufio.NewScanner(progress), 0; seen < 5 && lines.Scan(); {
		seen++
	}
	rig.Must(t, command.Process.Kill())
	_ = command.Wait() // it reports the kill

	if result := o.export(owner, 0); result.Unchanged == 0 || result.Documents != drafts || len(o.exportedList()) != drafts {
		t.Errorf("after a kill the export gives %+v", result)
	}
	for id := range o.exportedList() {
		if !json.Valid(o.exported(id, "document.json")) || !json.Valid(o.exported(id, "audit-trail.json")) {
			t.Errorf("a file of %s is not whole", id)
		}
	}
	if left, err := os.ReadDir(filepath.Join(o.folder, "out")); err != nil || len(left) != drafts+4 {
		t.Errorf("the folder has %d entries, want the documents, the three lists and the lock (%v)", len(left), err)
	}
}

func TestExportAndEvidenceHoldEveryUploadTheVariablesAndAttachments(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner := o.NewAccount()
	offer, terms := docxtest.Document{Body: docxtest.Paragraph("Salary: {{svc:var:salary}}")}.Bytes(), pdftest.Simple(1)
	envelope := rig.With(rig.EnvelopeOfFields(rig.Field("attachment", 1, 72, 100), rig.Field("signature", 1, 72, 200)),
		rig.J{"filename": "offer.docx", "more_files": []rig.J{{"filename": "terms.pdf"}}, "variables": rig.J{"salary": "52,000"}})
	created := rig.PostKeyed(owner.Test, "packet", "/documents/create-and-send", envelope)
	rig.Request(t, http.MethodPut, created.Text("more_uploads.0.upload_url"), terms, "Content-Type", "application/pdf").Expect(http.StatusOK)
	doc := owner.Test.Adopt(created).Upload(offer)
	doc.Await("pending")
	owner.Test.Post(rig.HelperPath(doc, 0, "sign"), nil).Expect(http.StatusOK)
	doc.Sealed()
	o.Settle()

	wantResult(t, o.export(owner, 0), export.Result{Documents: 1, Written: 1})
	attached := doc.Owner.Get(doc.Path + "/signature-fields/" + doc.Owner.Get(doc.Path+"/signature-fields").Text("0.id") + "/file").Expect(http.StatusOK)
	packed := o.exported(doc.ID, "evidence.zip")
	bundle, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	rig.Must(t, err)
	for name, want := range map[string][]byte{
		"original.docx": offer, "original-2.pdf": terms, "variables.json": []byte(`{"salary":"52,000"}`),
		"attachment-" + rig.LastEntry(t, doc, "signer.attached").Details["attachment_id"] + ".png": attached.Body,
	} {
		if held, err := fs.ReadFile(bundle, name); !bytes.Equal(held, want) || !bytes.Equal(o.exported(doc.ID, name), want) {
			t.Errorf("the bundle or the export has another %s (%v)", name, err)
		}
	}
	if values := o.exported(doc.ID, "values.json"); !bytes.Contains(values, []byte("test.png")) {
		t.Errorf("the values are %s", values)
	}
	o.save("test.pem", o.admin("certificate show --mode test --pem", 0))
	if said, err := o.paraph("verify", "--ca", "test.pem", filepath.Join("out", doc.ID, "evidence.zip")).CombinedOutput(); err != nil {
		t.Errorf("the bundle does not pass: %v\n%s", err, said)
	}
}
