package faults

import (
	"archive/zip"
	"bytes"
	"crypto/x509"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/topology"
)

const (
	oneSeal        invariant = "every fully signed document has exactly one valid seal"
	certified      invariant = "every sealed document has its certificate, which names all who took part"
	bundleVerifies invariant = "every evidence bundle matches its manifest"
)

func (s *story) fetchEvidence() bool {
	r, ok := s.api(http.MethodGet, s.path()+"/evidence", nil, http.StatusOK)
	if !ok {
		return false
	}
	archive, err := zip.NewReader(bytes.NewReader(r.Body), int64(len(r.Body)))
	var verdict *evidence.Verdict
	if err == nil {
		verdict, err = evidence.Check(archive)
	}
	if err != nil || len(verdict.Findings) > 0 {
		s.find(bundleVerifies, "%+v, %v", verdict, err)
	}
	s.counts.add("evidence bundles checked")
	return true
}

// sealOf returns the record in a file's one valid seal, or nil after a finding.
func (s *story) sealOf(file []byte) *record.Record {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(s.ca())
	verdict, err := pdf.VerifySeal(file, roots)
	if err != nil || !verdict.OK() || len(verdict.Signatures) != 1 || verdict.Record == nil {
		s.find(oneSeal, "%+v, %v", verdict, err)
		return nil
	}
	return verdict.Record
}

func (s *story) ca() []byte {
	if s.kind.testMode {
		return s.stack.TestCA
	}
	return s.stack.CA
}

func (s *story) fetchCertificate() bool {
	r, ok := s.api(http.MethodGet, s.path()+"/certificate", nil, http.StatusOK)
	if ok && s.sealOf(r.Body) != nil {
		s.checkCertificate(pdftest.ExtractText(s.t, r.Body))
	}
	return ok
}

func (s *story) checkCertificate(text string) {
	s.counts.add("certificates read")
	wanted := []string{s.id}
	for _, who := range s.signers {
		wanted = append(wanted, who.email)
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			s.find(certified, "the certificate lacks %s: %q", want, text)
		}
	}
}

func (s *story) checkSeal() {
	bucket, prefix := s.stack.Settings.ArchiveBucket, topology.SealedPrefix+s.id+".pdf"
	if s.kind.testMode {
		bucket, prefix = s.stack.Settings.FilesBucket, topology.DocumentPrefix+s.id+"/sealed"
	}
	versions, err := s.s3.ListObjectVersions(s.t.Context(), &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: &prefix})
	rig.Must(s.t, err)
	download, _ := s.api(http.MethodGet, s.path()+"/download/sealed", nil, http.StatusOK, http.StatusNotFound)
	completions := len(s.entries(document.DocumentCompleted, ""))
	if len(versions.Versions) != 1 || completions != 1 || download.Status != http.StatusOK {
		s.find(oneSeal, "%d object versions, %d completions, download %d", len(versions.Versions), completions, download.Status)
		return
	}
	record := s.sealOf(download.Body)
	if record == nil {
		return
	}
	s.counts.add("seals verified")
	s.checkPages(strings.SplitAfter(pdftest.ExtractText(s.t, download.Body), "\f"), record)
	if s == s.sampled {
		s.counts.add("seals checked by pyHanko too")
		if verdict := pdftest.PyHanko(s.t, download.Body, s.ca()); !verdict.Accepted {
			s.find(oneSeal, "pyHanko says %+v", verdict)
		}
	}
}

// checkPages reads the certificate apart from the pages before it, since it repeats each signer's mark.
func (s *story) checkPages(pages []string, record *record.Record) {
	first := record.Certificate.First
	if (first == 0) != (s.cover["certificate"] == false) || len(record.Signers) != len(s.signers) {
		s.find(certified, "the seal records %+v", record)
	}
	if first > 0 {
		s.checkCertificate(strings.Join(pages[first-1:], ""))
		pages = pages[:first-1]
	}
	text := strings.Join(pages, "")
	for i, who := range s.signers {
		if who.mark != "" && strings.Count(text, who.mark) != 1 {
			s.find(signatureKept, "the sealed file does not show the mark of signer %d once: %q", i, text)
		}
	}
	for part, want := range s.shown {
		if strings.Count(text, part) != want {
			s.find(entriesKept, "the sealed file does not show %q %d times: %q", part, want, text)
		}
	}
}
