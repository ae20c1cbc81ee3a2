package main

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/pdf/text"
)

func TestVerifyPrintsTheSignersFromTheSealAndNotFromThePages(t *testing.T) {
	fonts, err := text.Load()
	if err != nil {
		t.Fatal(err)
	}
	ca, key := pdftest.NewCA(t), pdftest.NewKey(t)
	sealer := pdf.Sealer{Key: key, Chain: ca.Issue(t, "Example Seal", key), Fonts: fonts}
	seal := func(file []byte, name string, certificate *sheet.Document) []byte {
		signer := record.Signer{Name: name, Email: "ada@example.com", SignedAt: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)}
		sealed, err := sealer.Seal(t.Context(), file, pdf.Job{Time: time.Now(), Signers: []record.Signer{signer}, Certificate: certificate})
		if err != nil {
			t.Fatal(err)
		}
		return sealed
	}
	approved, err := sealer.Seal(t.Context(), pdftest.Simple(1), pdf.Job{Time: time.Now(), Signers: []record.Signer{
		{Email: "bo@example.com", SignedAt: time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC), Approved: true},
	}})
	if err != nil {
		t.Fatal(err)
	}
	alone := func(kind record.Kind) []byte {
		pages := sheet.New(fonts)
		pages.About.Created = time.Now()
		sealed, err := sheetseal.Signer{Key: key, Chain: sealer.Chain}.Seal(t.Context(), pages, record.Record{Kind: kind})
		if err != nil {
			t.Fatal(err)
		}
		return sealed
	}
	lookAlike := pdftest.Document{Pages: []pdftest.Page{{Texts: []pdftest.Text{{X: 72, Y: 770, Value: "Certificate: signed by Mallory"}}}}}.Bytes()
	certified := seal(lookAlike, "Adä\x1b[2J\n\u202e", sheet.New(fonts))
	for name, test := range map[string]struct {
		file, ca []byte
		says     []string
		never    string
	}{
		"with pages": {certified, ca.PEM(), []string{
			"The seal vouches", `"Adä\x1b[2J\n\u202e", "ada@example.com", signed 2026-03-01 09:30:00 UTC`, "completion is page 2;",
		}, "Mallory"},
		"without":     {seal(lookAlike, "Ada", nil), ca.PEM(), []string{"Signers    1", "added no certificate"}, "Mallory"},
		"approved":    {approved, ca.PEM(), []string{"Signers    0", "Approvers  1", `"bo@example.com", approved 2026-03-01 08:00:00 UTC`}, ", signed"},
		"certificate": {alone(record.Certificate), ca.PEM(), []string{"Intact: the certificate of completion", "NOT THE SIGNED DOCUMENT"}, "Pages"},
		"report":      {alone(record.Report), ca.PEM(), []string{"Intact: the audit report", "NOT THE SIGNED DOCUMENT"}, "Signers"},
		"untrusted":   {certified, pdftest.NewCA(t).PEM(), []string{"NOT VOUCHED FOR"}, "The seal vouches"},
		"changed":     {append(bytes.Clone(certified), "more"...), ca.PEM(), []string{"NOT INTACT"}, "ada@example.com"},
		"no record":   {pdftest.Earlier{}.Sign(t, ca, lookAlike), ca.PEM(), []string{"does not record who signed"}, "vouches"},
		"sent again":  {seal(certified, "Bo", sheet.New(fonts)), ca.PEM(), []string{`"Bo"`, "added no certificate", "its certificate of completion is page 2"}, "Mallory"},
	} {
		command := verifyCommand{File: pdftest.Save(t, test.file), CA: pdftest.Save(t, test.ca)}
		var printed strings.Builder
		_ = command.verify(&printed) // the exit status has a test of its own
		said := printed.String()
		for _, words := range test.says {
			if !strings.Contains(said, words) {
				t.Errorf("%s: no %q in:\n%s", name, words, said)
			}
		}
		if strings.Contains(said, test.never) || strings.ContainsAny(said, "\x1b\u202e") {
			t.Errorf("%s says too much:\n%s", name, said)
		}
	}
}
