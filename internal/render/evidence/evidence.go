// Package evidence packs a sealed document with its audit trail under a signed manifest, and checks such a bundle offline.
package evidence

import (
	"archive/zip"
	"bytes"
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/cms"
)

// MediaType is a bundle's.
const MediaType = "application/zip"

// The files of a bundle, besides those that the document was made from.
const (
	SealedName      = "sealed.pdf"
	CertificateName = "certificate.pdf"
	ReportName      = "audit-report.pdf"
	TrailName       = "audit-trail.json"
	ManifestName    = "manifest.json"
	SignatureName   = "manifest.p7s"
)

// format is the version of the manifests that this release writes.
const format = 1

var errFormat = fmt.Errorf("the manifest is not in format %d, the one that this release reads", format)

// Manifest is what the seal key signs. It holds no text that a user chose,
// so nobody can shape it into something else that the signature would then vouch for, such as a PDF.
type Manifest struct {
	Format     int       `json:"format"`
	DocumentID string    `json:"document_id"`
	Mode       string    `json:"mode"`
	CreatedAt  time.Time `json:"created_at"`
	Files      []File    `json:"files"`
	Entries    []Entry   `json:"audit_entries"`
	// SignaturesSHA256 is in the manifest that is stored at completion, and shows a later change to the table's signers.
	SignaturesSHA256 string `json:"signatures_sha256,omitempty"`
	// Disagreements are in a bundle's manifest, and say how the table differed from what was stored at completion.
	Disagreements []string `json:"table_disagrees,omitempty"`
}

// File is one file of the bundle.
type File struct {
	Name      string `json:"name"`
	SizeBytes int64  `json:"size_bytes"`
	SHA256    string `json:"sha256"`
}

// Entry is one entry of the audit trail, with the hash that it has there.
type Entry struct {
	ID    string `json:"id"`
	Event string `json:"event"`
	Hash  string `json:"hash"`
}

// Contents is all that goes into a bundle.
type Contents struct {
	Document *document.Document
	// Parts are all files but the trail, the manifest and its signature.
	Parts         []Part
	Disagreements []string
	// Trail must be the whole chain, up to the document's own last hash.
	Trail []audit.Entry
	At    time.Time
}

// Part is a file with its name in the bundle.
type Part struct {
	Name    string
	Content []byte
}

// Pack returns the bundle as a ZIP file. It never signs a trail that does not verify.
func Pack(c Contents, key crypto.Signer, chain []*x509.Certificate) ([]byte, error) {
	if err := checkChain(c.Document, c.Trail); err != nil {
		return nil, err
	}
	trail, err := ReadableJSON(c.Trail)
	if err != nil {
		return nil, err
	}
	parts := append(slices.Clone(c.Parts), Part{TrailName, trail})
	manifest, err := ReadableJSON(c.manifest(parts))
	if err != nil {
		return nil, err
	}
	signature, err := cms.Sign(key, chain, manifest)
	if err != nil {
		return nil, err
	}
	return compress(append(parts, Part{ManifestName, manifest}, Part{SignatureName, signature}), c.At)
}

func checkChain(d *document.Document, trail []audit.Entry) error {
	if err := audit.Verify(trail); err != nil {
		return fmt.Errorf("evidence: %w", err)
	}
	if len(trail) == 0 || trail[len(trail)-1].Hash != d.AuditHash {
		return fmt.Errorf("evidence: the audit trail of %s does not end where the document says", d.ID)
	}
	return nil
}

func newManifest(d *document.Document, trail []audit.Entry, at time.Time) Manifest {
	m := Manifest{Format: format, DocumentID: d.ID, Mode: string(d.Mode), CreatedAt: at.UTC()}
	for _, e := range trail {
		m.Entries = append(m.Entries, Entry{e.ID, e.Event, e.Hash})
	}
	return m
}

func (c Contents) manifest(parts []Part) Manifest {
	m := newManifest(c.Document, c.Trail, c.At)
	m.Disagreements = c.Disagreements
	for _, p := range parts {
		m.Files = append(m.Files, File{p.Name, int64(len(p.Content)), hash(p.Content)})
	}
	return m
}

func hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// ReadableJSON is indented, and leaves "<" and "&" as they are, for files that people open.
func ReadableJSON(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}

func compress(parts []Part, at time.Time) ([]byte, error) {
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	for _, p := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: p.Name, Method: zip.Deflate, Modified: at})
		if err == nil {
			_, err = w.Write(p.Content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return bundle.Bytes(), err
}
