package documents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

// Evidence returns a sealed document's bundle: what was stored at completion, with the later entries and a report,
// under a manifest that is signed now.
func (s *Service) Evidence(ctx context.Context, by access.Caller, id string, language lang.Language) (File, error) {
	d, err := s.sealedDocument(ctx, by, id)
	if err != nil {
		return File{}, err
	}
	signer, err := s.signer(ctx, d)
	if err != nil {
		return File{}, err
	}
	table, err := s.store.AuditTrail(ctx, d)
	if err != nil {
		return File{}, err
	}
	stored, err := s.storedEvidence(ctx, d)
	if err != nil {
		return File{}, err
	}
	contents := evidence.Contents{Document: d, Trail: audit.UpTo(table, d.AuditHash), At: s.now()}
	if stored == nil {
		contents.Parts, err = s.partsOnDemand(ctx, d)
	} else {
		contents.Trail, contents.Disagreements = reconcile(ctx, d, stored.Stored, table)
		d.AuditHash = contents.Trail[len(contents.Trail)-1].Hash
		contents.Parts, err = s.storedParts(ctx, d, stored)
	}
	if err != nil {
		return File{}, fmt.Errorf("reading the files of the evidence bundle: %w", err)
	}
	facts := s.reportFacts(by, d, contents.Trail)
	facts.Disputed = len(contents.Disagreements) > 0
	report, err := s.sealedReport(ctx, facts, language, signer)
	if err != nil {
		return File{}, err
	}
	contents.Parts = append(contents.Parts, evidence.Part{Name: evidence.ReportName, Content: report})
	bundle, err := evidence.Pack(contents, signer.Key, signer.Chain)
	return FileOf(d, "-evidence.zip", bundle), err
}

// signer signs with the mode's present seal key, and without a timestamp, so that no download waits for an authority.
func (s *Service) signer(ctx context.Context, d *document.Document) (sheetseal.Signer, error) {
	key, chain, err := s.sealKeys.Identity(ctx, string(d.Mode))
	return sheetseal.Signer{Key: key, Chain: chain}, refuseUnavailable(ctx, d.Mode, err)
}

// storedEvidence is what was stored at completion, with the files that it was read from.
type storedEvidence struct {
	evidence.Stored
	files map[string][]byte
}

// storedEvidence returns nil for a document whose evidence is not stored yet. It looks even if the table says so.
func (s *Service) storedEvidence(ctx context.Context, d *document.Document) (*storedEvidence, error) {
	stored := &storedEvidence{files: map[string][]byte{}}
	var err error
	for _, name := range []string{evidence.SignatureName, evidence.ManifestName, evidence.TrailName} {
		if stored.files[name], err = s.files.EvidenceNamed(ctx, d, name); err != nil {
			break
		}
	}
	if err == nil {
		stored.Manifest, _, err = evidence.ReadManifest(stored.files[evidence.ManifestName], stored.files[evidence.SignatureName])
	}
	if err == nil && (stored.Manifest.DocumentID != d.ID || stored.Manifest.HashOf(evidence.TrailName) != files.Hash(stored.files[evidence.TrailName])) {
		err = files.ErrCorrupt
	}
	if err == nil {
		err = json.Unmarshal(stored.files[evidence.TrailName], &stored.Trail)
	}
	// After a restore, the files can be those of a seal that was undone, or be half replaced.
	if d.AwaitsEvidence() && (errors.Is(err, files.ErrNotFound) || errors.Is(err, files.ErrCorrupt) ||
		len(stored.files[evidence.TrailName]) > 0 && stored.Manifest.HashOf(evidence.SealedName) != d.Seal.SHA256) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the evidence that was stored at completion: %w", err)
	}
	return stored, nil
}

// reconcile tells the operator if the table disagrees with what was stored.
func reconcile(ctx context.Context, d *document.Document, stored evidence.Stored, table []audit.Entry) (trail []audit.Entry, disagreements []string) {
	hashes := map[string]string{evidence.SealedName: d.Seal.SHA256}
	for _, file := range d.Seal.Files() {
		hashes[file.Name] = file.SHA256
	}
	for _, source := range files.Sources(d) {
		hashes[source.Name] = source.SHA256
	}
	if trail, disagreements = stored.Reconcile(d, table, hashes); len(disagreements) > 0 {
		slog.ErrorContext(ctx, "the table disagrees with the stored evidence", "document_id", d.ID, "disagreements", disagreements)
		telemetry.Count(ctx, topology.EvidenceDisagreements)
	}
	return trail, disagreements
}

// storedParts goes by the stored manifest's hashes, and not by the table's.
func (s *Service) storedParts(ctx context.Context, d *document.Document, stored *storedEvidence) (parts []evidence.Part, err error) {
	for _, file := range stored.Manifest.Files {
		var content []byte
		if file.Name == evidence.SealedName {
			content, err = s.files.SealedWithHash(ctx, d, file.SHA256)
		} else if content, err = s.files.EvidenceNamed(ctx, d, file.Name); err == nil && files.Hash(content) != file.SHA256 {
			err = fmt.Errorf("%w: %s", files.ErrCorrupt, file.Name)
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, evidence.Part{Name: evidence.BundleName(file.Name), Content: content})
	}
	for _, name := range []string{evidence.ManifestName, evidence.SignatureName} {
		parts = append(parts, evidence.Part{Name: evidence.BundleName(name), Content: stored.files[name]})
	}
	return parts, nil
}

func (s *Service) partsOnDemand(ctx context.Context, d *document.Document) (parts []evidence.Part, err error) {
	for _, source := range files.Sources(d) {
		content, err := s.files.ReadSource(ctx, source)
		if err != nil {
			return nil, err
		}
		parts = append(parts, evidence.Part{Name: source.Name, Content: content})
	}
	sealed, err := s.files.Sealed(ctx, d)
	if err != nil {
		return nil, err
	}
	certificate, err := s.certificate(ctx, d)
	return append(parts, evidence.Part{Name: evidence.SealedName, Content: sealed}, evidence.Part{Name: evidence.CertificateName, Content: certificate.Content}), err
}
