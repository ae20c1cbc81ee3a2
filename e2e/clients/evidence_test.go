package clients

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// unpackBundle returns the folder that holds a bundle's files.
func unpackBundle(t *testing.T, bundle []byte) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	rig.Must(t, err)
	folder := t.TempDir()
	rig.Must(t, os.CopyFS(folder, archive))
	return folder
}

// awaitEvidence waits for what is stored a moment after completion.
func awaitEvidence(t *testing.T, stack *rig.Stack, doc *rig.Document) {
	rig.Eventually(t, "the stored evidence", func() bool {
		d, err := stack.Backend().Store.Document(t.Context(), store.System, doc.ID)
		rig.Must(t, err)
		return d.Seal != nil && !d.AwaitsEvidence()
	})
}

func TestTheBundleHoldsTheDocumentsFilesAndPassesOpenSSLAndVerify(t *testing.T) {
	t.Parallel()
	stack, original := rig.Shared(t), pdftest.Simple(2)
	account := stack.NewAccount()
	doc := account.Live.CreateAndSend(rig.With(rig.Envelope(2), rig.J{"filename": "Kauf <Müller>.pdf", "delivery": "none"})).Upload(original)
	doc.Await("pending")
	account.Live.Get(doc.Path+"/evidence").Refused(http.StatusNotFound, "not_found")
	sealed := doc.SignAll().Sealed()
	awaitEvidence(t, stack, doc)
	answer := account.Live.Get(doc.Path + "/evidence").Expect(http.StatusOK)
	if name := answer.Header.Get("Content-Disposition"); !strings.HasSuffix(name, "-evidence.zip") {
		t.Errorf("the bundle is named %s", name)
	}
	folder := unpackBundle(t, answer.Body)
	read := func(name string) []byte { return cliRead(t, filepath.Join(folder, name)) }
	var packed, served []audit.Entry
	rig.Must(t, json.Unmarshal(read("audit-trail.json"), &packed))
	account.Live.Get(doc.Path + "/audit").Into(&served)
	if !bytes.Equal(read("original.pdf"), original) || !bytes.Equal(read("sealed.pdf"), sealed) || !reflect.DeepEqual(packed, served) {
		t.Error("the original, the seal or the trail is not the document's")
	}
	if report := pdftest.ExtractText(t, read("audit-report.pdf")); !strings.Contains(report, "Signer 2") {
		t.Errorf("the report says %q", report)
	}
	if manifest := string(read("manifest.json")); strings.Contains(manifest, "Müller") || strings.Contains(manifest, "@") {
		t.Errorf("the manifest has a user's text: %s", manifest)
	}

	root := rig.Request(t, http.MethodGet, stack.BaseURL+"/verify/ca.pem", nil).Expect(http.StatusOK).Body
	if !bytes.Equal(root, stack.CA) {
		t.Errorf("the published root is %q", root)
	}
	rig.Must(t, os.WriteFile(filepath.Join(folder, "root.pem"), root, 0o600))
	_, guide, _ := strings.Cut(string(cliRead(t, "../../docs/evidence.md")), "```sh\n")
	guide, _, _ = strings.Cut(guide, "```")
	if said := string(pdftest.Run(t, "bash", "-eo", "pipefail", "-c", `cd "$0"; `+guide, folder)); strings.Count(said, ": OK") != 8 {
		t.Errorf("the guide's commands say %q", said)
	}

	machine, bundle := newCLI(t), pdftest.Save(t, answer.Body)
	machine.start(t, folder, "verify", bundle, "--ca", "root.pem").wantExit(t, 0, "Intact: all 8 files", doc.ID+", live mode")
	rig.Must(t, os.WriteFile(filepath.Join(folder, "audit-trail.json"), bytes.Replace(read("audit-trail.json"), []byte("Europe/Berlin"), []byte("Europe/Vienna"), 1), 0o600))
	machine.start(t, folder, "verify", ".").wantExit(t, 1, "(signer.signed) was changed", "root.pem was added")

	trial := account.Test.Pending(rig.Envelope(1)).SignAll()
	trial.Sealed()
	bundle = pdftest.Save(t, rig.DashboardOwner(t, stack, account.Email).Get("/app/evidence/"+trial.ID).Expect(http.StatusOK).Body)
	machine.start(t, folder, "verify", bundle).wantExit(t, 2, "UNCONFIRMED", "test mode")
	machine.start(t, folder, "verify", bundle, "--ca", "root.pem").wantExit(t, 2, "UNCONFIRMED")
	rig.DashboardOwner(t, stack, stack.NewAccount().Email).Get("/app/evidence/" + trial.ID).Expect(http.StatusNotFound)
}

func TestTheBundleOutlastsArchivingAndIsRefusedRatherThanWrong(t *testing.T) {
	t.Parallel()
	stack, original := rig.Own(t, local.Options{}), docxtest.Document{Body: docxtest.Paragraph("Terms")}.Bytes()
	doc := stack.NewAccount().Live.CreateAndSend(rig.With(rig.Envelope(1), rig.J{"filename": "contract.docx"})).Upload(original)
	doc.Await("pending")
	doc.SignAll().Sealed()
	stack.Pass(31 * rig.Day)
	folder := unpackBundle(t, doc.Owner.Get(doc.Path+"/evidence").Expect(http.StatusOK).Body)
	if !bytes.Equal(cliRead(t, filepath.Join(folder, "original.docx")), original) ||
		!bytes.Contains(cliRead(t, filepath.Join(folder, "manifest.json")), []byte("document.archived")) {
		t.Error("the bundle lacks the DOCX or the latest entry")
	}

	stored, err := stack.Backend().Store.Document(t.Context(), store.System, doc.ID)
	rig.Must(t, err)
	_, err = stack.S3().PutObject(t.Context(), &s3.PutObjectInput{
		Bucket: &stack.Settings.FilesBucket, Key: new(files.Original(stored).Key()), Body: strings.NewReader("another file"),
	})
	rig.Must(t, err)
	folder = unpackBundle(t, doc.Owner.Get(doc.Path+"/evidence").Expect(http.StatusOK).Body)
	if !bytes.Equal(cliRead(t, filepath.Join(folder, "original.docx")), original) {
		t.Error("the bundle's original is not the archive's")
	}

	trial := stack.NewAccount().Test.Pending(rig.Envelope(1)).SignAll()
	awaitEvidence(t, stack, trial)
	_, err = stack.S3().PutObject(t.Context(), &s3.PutObjectInput{
		Bucket: &stack.Settings.FilesBucket, Key: new("documents/" + trial.ID + "/evidence/original.pdf"), Body: strings.NewReader("another file"),
	})
	rig.Must(t, err)
	trial.Owner.Get(trial.Path+"/evidence").Refused(http.StatusInternalServerError, "internal_error")
}

func TestWithoutACertificateThereIsNoBundleAndTheReportSaysThatItHasNoSeal(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	doc := stack.NewAccount().Live.Pending(rig.Envelope(1)).SignAll()
	doc.Sealed()
	rig.Must(t, sealkey.New(stack.Backend().AWS, stack.Settings, stack.Now).Remove(t.Context(), sealkey.Live))
	doc.Owner.Get(doc.Path+"/evidence").Refused(http.StatusServiceUnavailable, "seal_unavailable")
	report := doc.Owner.Do(http.MethodGet, doc.Path+"/audit/report", nil, "Accept-Language", "en").Expect(http.StatusOK).Body
	if text := pdftest.ExtractText(t, report); !strings.Contains(text, "This copy is not sealed") {
		t.Errorf("the report says %q", text)
	}
}
