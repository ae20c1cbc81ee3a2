package rig

import (
	"crypto/x509"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// TextBeforeCertificate returns a sealed file's text without the certificate, which repeats each signer's mark.
func TextBeforeCertificate(t testing.TB, sealed []byte) string {
	t.Helper()
	verdict, err := pdf.VerifySeal(sealed, x509.NewCertPool())
	Must(t, err)
	pages := strings.SplitAfter(pdftest.ExtractText(t, sealed), "\f")
	if verdict.Record != nil && verdict.Record.Certificate.First > 0 {
		pages = pages[:verdict.Record.Certificate.First-1]
	}
	return strings.Join(pages, "")
}
