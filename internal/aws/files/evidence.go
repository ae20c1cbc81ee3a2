package files

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// ArchivePrefix starts the key of everything that the archive holds of a document.
func ArchivePrefix(documentID string) string { return topology.SealedPrefix + documentID }

// beside is where a file of the evidence lies. As with the seal, a test document's stays out of the archive.
func (f *Files) beside(d *document.Document, file document.StoredFile) object {
	if d.Mode == account.Test {
		return f.in(documentKey(d.ID, "evidence/"+file.Name))
	}
	return object{f.archive, ArchivePrefix(d.ID) + "/" + file.Name, file.ObjectVersion}
}

// Evidence returns a file that lies beside the seal, after checking its hash.
func (f *Files) Evidence(ctx context.Context, d *document.Document, file document.StoredFile) ([]byte, error) {
	return f.readVerified(ctx, f.beside(d, file), file.SHA256)
}

// Certificate returns the certificate of completion as a sealed file of its own, or ErrNotFound if none is stored yet.
func (f *Files) Certificate(ctx context.Context, d *document.Document) ([]byte, error) {
	if d.Seal == nil || d.Seal.Certificate == nil {
		return nil, fmt.Errorf("%w: the certificate of %s", ErrNotFound, d.ID)
	}
	return f.readVerified(ctx, f.beside(d, *d.Seal.Certificate), d.Seal.Certificate.SHA256)
}

// CertificateDisposition names a downloaded certificate after its document.
func CertificateDisposition(d *document.Document) string { return Disposition(d, "-certificate.pdf") }

// EvidenceNamed returns a file that lies beside the seal: the version that the table names, or else the latest.
// It checks no hash, since the table's may be what is in doubt.
func (f *Files) EvidenceNamed(ctx context.Context, d *document.Document, name string) ([]byte, error) {
	file, known := document.StoredFile{Name: name}, d.Seal.Files()
	if i := slices.IndexFunc(known, func(k document.StoredFile) bool { return k.Name == name }); i >= 0 {
		file = known[i]
	}
	return f.readOrLatest(ctx, f.beside(d, file))
}

func (f *Files) readOrLatest(ctx context.Context, o object) ([]byte, error) {
	data, _, err := f.read(ctx, o)
	// S3 answers 400 to a version that it cannot have issued.
	if o.version != "" && (errors.Is(err, ErrNotFound) || hasStatus(err, http.StatusBadRequest)) {
		o.version = ""
		data, _, err = f.read(ctx, o)
	}
	return data, err
}
