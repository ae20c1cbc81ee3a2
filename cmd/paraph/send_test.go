package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/devenv"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func wantMention(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func putFile(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSignatureFieldsFitTheLowerHalfOfAnyLastPageWithoutOverlap(t *testing.T) {
	side := rapid.Float64Range(3, 14400)
	for seed := range 500 {
		page := pdf.Page{Width: side.Example(seed), Height: side.Example(seed + 1000)}
		fields := signatureFields([]pdf.Page{{Width: 595, Height: 842}, page}, 1+seed%document.MaxSigners)
		for i, f := range fields {
			inside := f.X > 0 && f.X+f.Width < page.Width && f.Y > page.Height*0.499 && f.Y+f.Height < page.Height
			if f.Page != 2 || f.Width <= 0 || f.Height <= 0 || !inside {
				t.Fatalf("field %d of %d on %v is %+v", i, len(fields), page, f.Box)
			}
			for _, earlier := range fields[:i] {
				rightOf := f.Y == earlier.Y && f.X > earlier.X+earlier.Width
				if !rightOf && f.Y <= earlier.Y+earlier.Height {
					t.Fatalf("%+v does not follow %+v on %v", f.Box, earlier.Box, page)
				}
			}
		}
	}
}

func TestThreeSignaturesShareTheBottomInchOfA4(t *testing.T) {
	got := signatureFields([]pdf.Page{{Width: 595, Height: 842}}, 3)[2].Box
	if want := (client.Box{Page: 1, X: 392, Y: 774, Width: 160, Height: 44}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSignersAreReadAsPeopleTypeThem(t *testing.T) {
	for typed, name := range map[string]string{
		" Jo+x@Example.com ":                   "",
		"<jo+x@example.com>":                   "",
		"Müller, Jo <jo+x@example.com>":        "Müller, Jo",
		`"Müller, Jo" <jo+x@example.com> `:     "Müller, Jo",
		`Jo "J" O'Neil (HR)<jo+x@example.com>`: `Jo "J" O'Neil (HR)`,
		"jo+x@example.com <jo+x@example.com>":  "jo+x@example.com",
	} {
		got, err := parseSigners([]string{typed})
		if err != nil || got[0].Email != "jo+x@example.com" || got[0].Name != name {
			t.Errorf("%q: got %+v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{
		"", "Jo", "jo@example", "Jo <jo@example.com", "a@example.com,b@example.com",
		"A <a@example.com>, B <b@example.com>", "a@example.com, B <b@example.com>",
	} {
		_, err := parseSigners([]string{typed})
		wantMention(t, err, "repeat --signer")
	}
	_, err := parseSigners(make([]string, document.MaxSigners+1))
	wantMention(t, err, "at most 50")
}

func TestAFileThatCannotBeSentIsRefusedWithTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Truncate(putFile(t, "large.pdf", nil), document.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, cause := range map[string]string{
		"missing.pdf":                            "there is no file missing.pdf",
		".":                                      "is a directory",
		"large.pdf":                              "limit of 50 MB",
		putFile(t, "empty.pdf", nil):             "is empty",
		putFile(t, "page.pdf", []byte("<html>")): "neither a PDF nor a DOCX",
	} {
		_, err := readUpload(path)
		wantMention(t, err, cause)
	}
}

func TestTheContentDecidesTheTypeAndThePages(t *testing.T) {
	turned := pdftest.Document{Pages: []pdftest.Page{{}, {Entries: "/Rotate 90"}}}.Bytes()
	file, err := readUpload(putFile(t, filepath.Join(t.TempDir(), "scan"), turned))
	if err != nil || file.ContentType != client.PDF || file.pages[1] != (pdf.Page{Width: 842, Height: 595}) {
		t.Fatalf("got %+v with pages %v, %v", file.File, file.pages, err)
	}
}

func TestTheSealedFileReplacesOnlyAFileThatWasNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	const input = "Vertrag – Müller (final).PDF"
	putFile(t, input, []byte("original"))
	putFile(t, "named.pdf", []byte("old"))
	for _, c := range []struct{ out, want string }{
		{"", "Vertrag – Müller (final)-sealed.pdf"},
		{"", "Vertrag – Müller (final)-sealed-2.pdf"},
		{"./", "Vertrag – Müller (final)-sealed-3.pdf"},
		{"named.pdf", "named.pdf"},
	} {
		destination, err := chooseDestination(c.out, input)
		if err != nil {
			t.Fatal(err)
		}
		path, err := destination.save([]byte("sealed"))
		if saved, _ := os.ReadFile(c.want); err != nil || path != c.want || string(saved) != "sealed" {
			t.Errorf("--out %q: wrote %q, %v, want %q", c.out, path, err, c.want)
		}
	}

	if err := os.Symlink(input, "alias.pdf"); err != nil {
		t.Fatal(err)
	}
	for out, cause := range map[string]string{
		"./" + input: "is the file being sent", "alias.pdf": "is the file being sent",
		"missing/a.pdf": "cannot save", "missing/": "cannot save",
	} {
		_, err := chooseDestination(out, input)
		wantMention(t, err, cause)
	}
}

func TestALocalKeyGoesToNoOtherService(t *testing.T) {
	stack := map[string]string{
		devenv.BaseURL: "http://127.0.0.1:8080", devenv.AWSEndpoint: "http://127.0.0.1:4566",
		devenv.LiveKey: "svc_live_a", devenv.TestKey: "svc_test_a",
	}
	if s, err := (&sendCommand{URL: "http://127.0.0.1:8080/", Test: true}).connect(stack); err != nil || !s.local {
		t.Errorf("got %+v, %v", s, err)
	}
	_, err := (&sendCommand{URL: "https://sign.example.com"}).connect(stack)
	wantMention(t, err, "needs an API key")
	_, err = (&sendCommand{Key: "svc_live_b", Test: true}).connect(stack)
	wantMention(t, err, "needs a test key")
	_, err = (&sendCommand{}).connect(nil)
	wantMention(t, err, "paraph dev")
}

func TestAFileWithUnknownPagesGetsItsFieldsOnceTheServiceHasPreparedIt(t *testing.T) {
	stack, err := local.Start(t.Context(), local.Options{Addr: "127.0.0.1:0", DataDir: t.TempDir(), RateScale: 1, Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	defer stack.Close()
	s, err := (&sendCommand{URL: stack.BaseURL, Key: stack.TestKey}).connect(nil)
	if err != nil {
		t.Fatal(err)
	}
	s.progress = io.Discard

	file := upload{File: client.File{Filename: "a.pdf"}, content: pdftest.Simple(3)}
	sent, err := s.send(t.Context(), uploads{file}, []client.SignerInput{{Email: "buyer@example.com"}, {Email: "seller@example.com"}})
	if err != nil || sent.Status != client.Pending {
		t.Fatalf("got %+v, %v", sent, err)
	}
	fields, err := s.api.Fields(t.Context(), sent.ID)
	if err != nil || len(fields) != 2 || fields[1].Page != 3 || fields[1].SignerID != sent.Signers[1].ID {
		t.Errorf("got %+v, %v", fields, err)
	}

	// Of several files the last is signed, whether its pages are known here or not.
	for _, pages := range [][]pdf.Page{nil, slices.Repeat([]pdf.Page{{Width: 595, Height: 842}}, 2)} {
		last := upload{File: client.File{Filename: "b.pdf"}, content: pdftest.Simple(2), pages: pages}
		if sent, err = s.send(t.Context(), uploads{file, last}, []client.SignerInput{{Email: "buyer@example.com"}}); err != nil || sent.PageCount != 5 {
			t.Fatalf("got %+v, %v", sent, err)
		}
		if fields, err = s.api.Fields(t.Context(), sent.ID); err != nil || len(fields) != 1 || fields[0].File != 2 || fields[0].Page != 2 {
			t.Errorf("got %+v, %v", fields, err)
		}
	}
}

func TestAVariableIsSplitAtItsFirstEqualsSign(t *testing.T) {
	if got, err := parseAssignments("--var", []string{"sum=1+1=2, net"}); err != nil || got["sum"] != "1+1=2, net" {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := parseAssignments("--var", []string{"salary"})
	wantMention(t, err, "NAME=VALUE")
	_, err = parseAssignments("--var", []string{"a=1", "a=2"})
	wantMention(t, err, "twice")
}
