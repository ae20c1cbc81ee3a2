package seal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

// seeToEvidence follows the commit that completes a document, since the stored trail ends with that commit's entry.
// After a failure the evidence stays due, and the document stays completed.
func (s sealer) seeToEvidence(ctx context.Context, d *document.Document) error {
	certificate, stored, err := s.storeEvidence(ctx, d)
	if err != nil {
		slog.ErrorContext(ctx, "storing the evidence failed, and is tried again", "document_id", d.ID, "error", err)
		telemetry.Count(ctx, topology.SealFailures)
		return s.Store.AmendEvidence(ctx, d, func(seal *document.Seal) { seal.EvidenceDue = seal.NextTry(s.Now()) })
	}
	return s.Store.AmendEvidence(ctx, d, func(seal *document.Seal) { seal.RecordEvidence(certificate, stored) })
}

// storeEvidence builds each file on what the archive holds of the ones before it, so attempts that race or break off agree.
func (s sealer) storeEvidence(ctx context.Context, d *document.Document) (certificate document.StoredFile, stored []document.StoredFile, err error) {
	signer, err := s.signer(ctx, d)
	if err != nil {
		return certificate, nil, err
	}
	trail, err := s.Store.AuditTrail(ctx, d)
	if err == nil {
		trail, err = evidence.UpToCompletion(d, trail)
	}
	if err != nil {
		return certificate, nil, err
	}
	if d.Seal.Certificate != nil {
		certificate = *d.Seal.Certificate
	} else if certificate, err = s.storeLateCertificate(ctx, d, evidence.BeforeSeal(trail), signer); err != nil {
		return certificate, nil, err
	}
	for _, source := range files.Sources(d) {
		file, err := s.Files.KeepSource(ctx, d, source)
		if err != nil {
			return certificate, nil, err
		}
		stored = append(stored, file)
	}
	sealed := document.StoredFile{Name: evidence.SealedName, SHA256: d.Seal.SHA256}
	if sealed.SizeBytes, err = s.Files.SealedSize(ctx, d); err != nil {
		return certificate, nil, err
	}
	signed, err := s.storeManifest(ctx, d, slices.Concat(stored, []document.StoredFile{sealed, certificate}), trail, signer)
	return certificate, append(stored, signed...), err
}

// storeLateCertificate is for a document that was sealed before there were certificates.
func (s sealer) storeLateCertificate(ctx context.Context, d *document.Document, trail []audit.Entry, signer sheetseal.Signer) (document.StoredFile, error) {
	facts, err := s.facts(ctx, d, trail)
	if err != nil {
		return document.StoredFile{}, err
	}
	return s.storeCertificate(ctx, facts, d.Seal.SHA256, signer)
}

// storeManifest stores the trail, a manifest of it and the listed files, and last the manifest's signature.
func (s sealer) storeManifest(ctx context.Context, d *document.Document, listed []document.StoredFile, trail []audit.Entry, signer sheetseal.Signer) (stored []document.StoredFile, err error) {
	keep := func(name, contentType string, content []byte) ([]byte, error) {
		file, content, err := s.Files.KeepEvidence(ctx, d, d.Seal.SHA256, name, contentType, content)
		stored = append(stored, file)
		return content, err
	}
	trailFile, err := evidence.EncodeTrail(trail)
	if err == nil {
		trailFile, err = keep(evidence.TrailName, "application/json", trailFile)
	}
	if err != nil {
		return nil, err
	}
	listed = append(listed, stored...)
	manifest, err := evidence.CompletionManifest(d, listed, trailFile, s.Now())
	if err == nil {
		manifest, err = keep(evidence.ManifestName, "application/json", manifest)
	}
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(ctx, manifest)
	if err != nil {
		return nil, fmt.Errorf("sign the manifest: %w", err)
	}
	kept, _, err := evidence.ReadManifest(manifest, signature)
	if err != nil || slices.ContainsFunc(listed, func(f document.StoredFile) bool { return kept.HashOf(f.Name) != f.SHA256 }) {
		return nil, errors.Join(errors.New("the manifest that an earlier attempt stored does not list the stored files"), err)
	}
	_, err = keep(evidence.SignatureName, "application/pkcs7-signature", signature)
	return stored, err
}
