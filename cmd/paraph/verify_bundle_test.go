package main

import (
	"archive/zip"
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/evidence"
)

// unpacked is a bundle's files, for a test to tamper with.
type unpacked struct {
	fstest.MapFS
	t *testing.T
}

func (u unpacked) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u unpacked) put(name string, content []byte) { u.MapFS[name] = &fstest.MapFile{Data: content} }

func (u unpacked) editTrail(edit func([]audit.Entry) []audit.Entry) {
	var trail []audit.Entry
	u.must(json.Unmarshal(u.MapFS[evidence.TrailName].Data, &trail))
	edited, err := json.Marshal(edit(trail))
	u.must(err)
	u.put(evidence.TrailName, edited)
}

func (u unpacked) zipped() string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	u.must(archive.AddFS(u.MapFS))
	u.must(archive.Close())
	return pdftest.Save(u.t, file.Bytes())
}

func rechain(trail []audit.Entry) []audit.Entry {
	previous := audit.Start
	for i := range trail {
		trail[i].PreviousHash = previous
		trail[i].Hash = trail[i].Digest()
		previous = trail[i].Hash
	}
	return trail
}

// sealedContents is a document with five audit entries, step.1 to step.5.
func sealedContents(t *testing.T, key crypto.Signer, chain []*x509.Certificate) evidence.Contents {
	u := unpacked{t: t}
	fonts, err := text.Load()
	u.must(err)
	c := evidence.Contents{At: time.Now()}
	sealer := pdf.Sealer{Key: key, Chain: chain, Fonts: fonts, Level: pdf.LevelB}
	sealed, err := sealer.Seal(t.Context(), pdftest.Simple(1), pdf.Job{Time: c.At})
	u.must(err)
	c.Parts = []evidence.Part{
		{Name: "original.pdf", Content: pdftest.Simple(1)}, {Name: evidence.SealedName, Content: sealed}, {Name: evidence.ReportName, Content: pdftest.Simple(2)},
	}
	for i := range 5 {
		c.Trail = append(c.Trail, audit.Entry{ID: fmt.Sprint("id-", i), Event: fmt.Sprint("step.", i+1), Details: map[string]string{"name": "Müller"}})
	}
	c.Document = &document.Document{ID: "the-document", AuditHash: rechain(c.Trail)[4].Hash}
	return c
}

func pack(t *testing.T, c evidence.Contents, key crypto.Signer, chain []*x509.Certificate) unpacked {
	u := unpacked{fstest.MapFS{}, t}
	bundle, err := evidence.Pack(c, key, chain)
	u.must(err)
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	u.must(err)
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		u.must(err)
		u.put(file.Name, content)
	}
	return u
}

func runVerify(t *testing.T, path string, ca []byte) (said string, passed bool) {
	command := verifyCommand{File: path}
	if ca != nil {
		command.CA = pdftest.Save(t, ca)
	}
	var printed strings.Builder
	err := command.verify(&printed)
	return fmt.Sprint(printed.String(), err), err == nil
}

func TestVerifyNamesExactlyWhatDiffersInABundle(t *testing.T) {
	ca, key := pdftest.NewCA(t), pdftest.NewKey(t)
	chain := ca.Issue(t, "Acme", key)
	genuine := pack(t, sealedContents(t, key, chain), key, chain)
	const trailChanged = "audit-trail.json was changed\n"
	inTrail := func(edit func([]audit.Entry) []audit.Entry) func(unpacked) {
		return func(u unpacked) { u.editTrail(edit) }
	}
	for want, tamper := range map[string]func(unpacked){
		"original.pdf was changed":     func(u unpacked) { u.put("original.pdf", pdftest.Simple(3)) },
		"sealed.pdf was changed":       func(u unpacked) { u.put("sealed.pdf", slices.Concat(u.MapFS["sealed.pdf"].Data, []byte(" "))) },
		"audit-report.pdf was removed": func(u unpacked) { delete(u.MapFS, "audit-report.pdf") },
		"manifest.json was removed":    func(u unpacked) { delete(u.MapFS, "manifest.json") },
		"manifest.p7s was removed":     func(u unpacked) { delete(u.MapFS, "manifest.p7s") },
		`annex\x1b.pdf was added`:      func(u unpacked) { u.put("annex\x1b.pdf", nil) },
		"manifest.json was changed after it was signed": func(u unpacked) {
			u.put("manifest.json", bytes.Replace(u.MapFS["manifest.json"].Data, []byte("step.2"), []byte("step.9"), 1))
		},
		trailChanged + "audit entry 1 (step.1) was changed\naudit entry 4 (step.4) was changed": func(u unpacked) {
			edit := strings.NewReplacer(`"id": "id-0"`, `"note": "under protest", "id": "id-0"`, `"event": "step.4"`, `"event": 4`)
			u.put(evidence.TrailName, []byte(edit.Replace(string(u.MapFS[evidence.TrailName].Data))))
		},
		trailChanged + "audit entry 2 (step.2) was changed": inTrail(func(trail []audit.Entry) []audit.Entry {
			trail[1].Details["name"] = "Meier"
			return trail
		}),
		trailChanged + "audit entry 3 (step.3) was changed\nhashes were rewritten, first in audit entry 4 (step.4)": inTrail(func(trail []audit.Entry) []audit.Entry {
			trail[2].Actor = "signer"
			return rechain(trail)
		}),
		trailChanged + "audit entry 5 (step.5) was removed": inTrail(func(trail []audit.Entry) []audit.Entry { return trail[:4] }),
		trailChanged + "audit entry 1 (step.1) was removed": inTrail(func(trail []audit.Entry) []audit.Entry { return trail[1:] }),
		trailChanged + "an audit entry (step.1) was added, in place 6": inTrail(func(trail []audit.Entry) []audit.Entry {
			return append(trail, trail[0])
		}),
		trailChanged + "audit entry 5 (step.5) was reordered: it now comes first": inTrail(func(trail []audit.Entry) []audit.Entry {
			return slices.Concat(trail[4:], trail[:4])
		}),
		trailChanged + "audit entry 1 (step.1) was reordered: it now follows entry 4": inTrail(func(trail []audit.Entry) []audit.Entry {
			return slices.Concat(trail[1:4], trail[:1], trail[4:])
		}),
	} {
		u := unpacked{maps.Clone(genuine.MapFS), t}
		tamper(u)
		said, passed := runVerify(t, u.zipped(), ca.PEM())
		if passed || !strings.HasPrefix(said, "NOT INTACT:\n\n  "+strings.ReplaceAll(want, "\n", "\n  ")+"\n\n") {
			t.Errorf("want only %q, got:\n%s", want, said)
		}
	}
}

func TestVerifyTakesABundleAsPeopleKeepIt(t *testing.T) {
	ca, key := pdftest.NewCA(t), pdftest.NewKey(t)
	chain := ca.Issue(t, "Acme", key)
	genuine := pack(t, sealedContents(t, key, chain), key, chain)
	byFinder := unpacked{fstest.MapFS{}, t}
	for name, file := range genuine.MapFS {
		byFinder.put("lease evidence/"+name, file.Data)
		byFinder.put("__MACOSX/lease evidence/._"+name, []byte("attributes"))
	}
	byFinder.put("lease evidence/.DS_Store", nil)
	folder := t.TempDir()
	genuine.must(os.CopyFS(folder, genuine))
	for _, path := range []string{genuine.zipped(), byFinder.zipped(), folder} {
		if said, passed := runVerify(t, path, ca.PEM()); !passed || !strings.Contains(said, "all 4 files and 5 audit entries") || !strings.Contains(said, "the-document") {
			t.Errorf("%s:\n%s", path, said)
		}
	}

	whole, err := os.ReadFile(genuine.zipped())
	genuine.must(err)
	for want, path := range map[string]string{"cut short": pdftest.Save(t, whole[:len(whole)/2]), "no evidence bundle": t.TempDir()} {
		if said, passed := runVerify(t, path, nil); passed || !strings.Contains(said, want) {
			t.Errorf("want %q, got:\n%s", want, said)
		}
	}
}

func TestVerifyTrustsAManifestOnlyFromWhoeverSealed(t *testing.T) {
	ca, key, other := pdftest.NewCA(t), pdftest.NewKey(t), pdftest.NewKey(t)
	contents := sealedContents(t, key, ca.Issue(t, "Acme", key))
	renewed := pack(t, contents, key, ca.Issue(t, "Acme Ltd", key)).zipped()
	rekeyed := pack(t, contents, other, ca.Issue(t, "Acme", other)).zipped()
	imitated := pack(t, contents, other, pdftest.NewCA(t).Issue(t, "Acme", other)).zipped()
	byAnotherCustomer := pack(t, contents, other, ca.Issue(t, "Other", other)).zipped()
	contents.Parts[1].Content = pdftest.Simple(1)
	unsealed := pack(t, contents, key, ca.Issue(t, "Acme", key)).zipped()
	for _, test := range []struct {
		path   string
		ca     []byte
		passes bool
		says   string
	}{
		{renewed, ca.PEM(), true, "Intact"},
		{renewed, nil, false, "UNCONFIRMED"},
		{renewed, pdftest.NewCA(t).PEM(), false, "UNCONFIRMED"},
		{rekeyed, ca.PEM(), true, "Intact"},
		{rekeyed, nil, false, "UNCONFIRMED"},
		{imitated, ca.PEM(), false, "do not vouch for the manifest's signer"},
		{byAnotherCustomer, nil, false, "NOT TRUSTED"},
		{byAnotherCustomer, ca.PEM(), false, "in another name"},
		{unsealed, ca.PEM(), false, "sealed.pdf has no intact seal"},
	} {
		if said, passed := runVerify(t, test.path, test.ca); passed != test.passes || !strings.Contains(said, test.says) {
			t.Errorf("want %q, got:\n%s", test.says, said)
		}
	}
}

func TestABundleOfTheFirstFormatStillVerifies(t *testing.T) {
	ca, err := os.ReadFile("testdata/evidence-format-1-ca.crt")
	if err != nil {
		t.Fatal(err)
	}
	if said, passed := runVerify(t, "testdata/evidence-format-1.zip", ca); !passed || !strings.Contains(said, "20 audit entries") {
		t.Error(said)
	}
}
