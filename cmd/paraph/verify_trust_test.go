package main

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/evidence"
)

func wantVerdict(t *testing.T, command verifyCommand, code int, words ...string) {
	t.Helper()
	var printed strings.Builder
	err := command.verify(&printed)
	said, exit := fmt.Sprint(printed.String(), err), 0
	if coder := kong.ExitCoder(nil); errors.As(err, &coder) {
		exit = coder.ExitCode()
	} else if err != nil {
		exit = 1
	}
	for _, want := range words {
		if exit != code || !strings.Contains(said, want) {
			t.Errorf("want exit %d and %q, got %d:\n%s", code, want, exit, said)
		}
	}
}

func TestVerifyExitsWithOneOnWrongUsage(t *testing.T) {
	before := os.Args
	t.Cleanup(func() { os.Args = before })
	for _, arguments := range []string{"", "a.pdf b.pdf", "a.pdf --ca", "a.pdf --cas ca.pem", "missing.pdf"} {
		os.Args = strings.Fields("paraph verify " + arguments)
		exited := make(chan int, 1)
		go func() {
			defer close(exited)
			run(t.Context(), func(status int) {
				exited <- status
				runtime.Goexit()
			})
		}()
		if status := <-exited; status != 1 {
			t.Errorf("verify %s exits with %d", arguments, status)
		}
	}
}

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("no room") }

func TestVerifyTurnsAPanicIntoAnOrdinaryFailure(t *testing.T) {
	key := pdftest.NewKey(t)
	command := verifyCommand{File: pdftest.Save(t, sealedPart(sealedContents(t, key, pdftest.NewCA(t).Issue(t, "Acme", key))).Content)}
	if err := command.verify(panickingWriter{}); err == nil || !strings.Contains(err.Error(), "broke off: no room") {
		t.Errorf("got %v", err)
	}
}

func TestVerifyPassesOnlyASealThatLeadsToATrustedRoot(t *testing.T) {
	ca, key := pdftest.NewCA(t), pdftest.NewKey(t)
	chain := ca.Issue(t, "Acme", key)
	contents := sealedContents(t, key, chain)
	bundle := pack(t, contents, key, chain)
	ours, theirs := pdftest.Save(t, ca.PEM()), pdftest.Save(t, pdftest.NewCA(t).PEM())
	for _, file := range []string{pdftest.Save(t, sealedPart(contents).Content), bundle.zipped()} {
		t.Chdir(t.TempDir())
		t.Setenv("PARAPH_CA_FILE", "")
		wantVerdict(t, verifyCommand{File: file}, 2, "UNCONFIRMED")
		wantVerdict(t, verifyCommand{File: file, CA: ours}, 0, "Intact")

		t.Setenv("PARAPH_CA_FILE", ours)
		wantVerdict(t, verifyCommand{File: file}, 0, "a root from PARAPH_CA_FILE")
		wantVerdict(t, verifyCommand{File: file, CA: theirs}, 2, "UNCONFIRMED")
		t.Setenv("PARAPH_CA_FILE", "missing.pem")
		wantVerdict(t, verifyCommand{File: file}, 1, "PARAPH_CA_FILE")

		t.Setenv("PARAPH_CA_FILE", theirs)
		bundle.must(errors.Join(os.Mkdir(".paraph", 0o700), os.WriteFile(".paraph/ca.pem", ca.PEM(), 0o600)))
		wantVerdict(t, verifyCommand{File: file}, 0, "a root from this folder's local stack")
	}
}

func TestTheSystemsStoreVouchesForNoWebServer(t *testing.T) {
	system := &trust{sources: []trustSource{{name: systemStore}}}
	leadsToIt := func(*x509.CertPool) error { return nil }
	for usage, want := range map[x509.ExtKeyUsage]error{x509.ExtKeyUsageEmailProtection: nil, x509.ExtKeyUsageServerAuth: errUnconfirmed} {
		if _, err := system.confirm(&x509.Certificate{ExtKeyUsage: []x509.ExtKeyUsage{usage}}, leadsToIt); !errors.Is(err, want) {
			t.Errorf("usage %d: got %v, want %v", usage, err, want)
		}
	}
}

func TestVerifyFailsASealOverChangedPagesOrOutsideItsCertificatesLife(t *testing.T) {
	u, ca, key := unpacked{t: t}, pdftest.NewCA(t), pdftest.NewKey(t)
	chain, root := ca.Issue(t, "Acme", key), pdftest.Save(t, ca.PEM())
	contents := sealedContents(t, key, chain)
	fonts, err := text.Load()
	u.must(err)
	sealer := pdf.Sealer{Key: key, Chain: chain, Fonts: fonts}

	f, err := object.Open(sealedPart(contents).Content)
	u.must(err)
	content := f.Dict(f.Array(f.Dict(f.Catalog()["Pages"])["Kids"])[0])["Contents"].(object.Ref)
	stream, _ := f.Stream(content)
	f.Set(content, object.Stream{Dict: stream.Dict, Raw: bytes.Replace(stream.Raw, []byte("Agreement"), []byte("Rent 9000"), 1)})
	forged, _, err := f.Update()
	u.must(err)
	sealedPart(contents).Content, err = sealer.Seal(t.Context(), forged, pdf.Job{Time: time.Now()})
	u.must(err)
	const changed = "the pages were changed after an earlier signature: page 1"
	wantVerdict(t, verifyCommand{File: pdftest.Save(t, sealedPart(contents).Content), CA: root}, 1, "NOT INTACT", changed, "DOES NOT COVER THESE PAGES")
	wantVerdict(t, verifyCommand{File: pack(t, contents, key, chain).zipped(), CA: root}, 1, "NOT INTACT", changed)

	early, err := sealer.Seal(t.Context(), pdftest.Simple(1), pdf.Job{Time: time.Now().AddDate(-2, 0, 0)})
	u.must(err)
	wantVerdict(t, verifyCommand{File: pdftest.Save(t, early), CA: root}, 1, "NOT TRUSTED")
}

func sealedPart(c evidence.Contents) *evidence.Part {
	return &c.Parts[slices.IndexFunc(c.Parts, func(p evidence.Part) bool { return p.Name == evidence.SealedName })]
}
