package export

import (
	"context"
	"slices"

	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/render/evidence"
)

// part is one file of a document's folder. Its name is never one that a user chose.
type part struct {
	name   string
	exists bool
	read   func() ([]byte, error)
}

func (r *run) parts(ctx context.Context, d *document.Document) []part {
	sealed := d.Seal != nil
	signed := slices.ContainsFunc(d.Signers, func(s document.Signer) bool { return s.Status == document.HasSigned })
	parts := []part{
		{"document.json", true, func() ([]byte, error) { return evidence.ReadableJSON(r.Shapes.Document(d)) }},
		{"audit-trail.json", true, func() ([]byte, error) { return r.trail(ctx, d) }},
		{"values.json", signed, func() ([]byte, error) { return r.values(ctx, d) }},
		r.workingPart(ctx, d),
		{"audit-report.pdf", d.SendRequested(), func() ([]byte, error) { return content(r.Documents.AuditReport(ctx, r.by, d.ID, r.Language)) }},
		{"sealed.pdf", sealed, func() ([]byte, error) { return content(r.Documents.Sealed(ctx, r.by, d.ID)) }},
		{"certificate.pdf", sealed, func() ([]byte, error) { return content(r.Documents.Certificate(ctx, r.by, d.ID)) }},
		{"evidence.zip", sealed, func() ([]byte, error) { return content(r.Documents.Evidence(ctx, r.by, d.ID, r.Language)) }},
	}
	return slices.Concat(parts,
		r.sourceParts(ctx, files.UploadSources(d), d.Preparation.Scan == document.ScanClean), r.sourceParts(ctx, files.DataSources(d), true))
}

func (r *run) workingPart(ctx context.Context, d *document.Document) part {
	return part{"working.pdf", d.Preparation.WorkingSHA256 != "", func() ([]byte, error) { return r.Files.Working(ctx, d) }}
}

func (r *run) sourceParts(ctx context.Context, sources []files.Source, exist bool) (parts []part) {
	for _, source := range sources {
		parts = append(parts, part{source.Name, exist, func() ([]byte, error) { return r.Files.ReadSource(ctx, source) }})
	}
	return parts
}

func content(file documents.File, err error) ([]byte, error) { return file.Content, err }

func (r *run) trail(ctx context.Context, d *document.Document) ([]byte, error) {
	trail, err := r.Documents.AuditTrail(ctx, r.by, d)
	if err != nil {
		return nil, err
	}
	return evidence.ReadableJSON(r.Shapes.Trail(audit.UpTo(trail, d.AuditHash)))
}

func (r *run) values(ctx context.Context, d *document.Document) ([]byte, error) {
	values, err := r.Documents.Values(ctx, r.by, d)
	if err != nil {
		return nil, err
	}
	return evidence.ReadableJSON(r.Shapes.Values(values))
}
