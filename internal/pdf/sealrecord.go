package pdf

import (
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/record"
)

// readRecord returns the record in a signature's dictionary, or nil if there is none that this version can read.
func readRecord(f *object.File, signature object.Dict) *record.Record {
	dict := f.Dict(signature[record.Key])
	signers := f.Array(dict["Signers"])
	if f.Int(dict["Version"]) != record.Version || f.Int(dict["SignerCount"]) != len(signers) {
		return nil
	}
	r := &record.Record{Kind: record.Kind(f.Name(dict["Kind"]))}
	for _, entry := range signers {
		signer := f.Dict(entry)
		at, _ := types.DateTime(f.Text(signer["SignedAt"]), true)
		r.Signers = append(r.Signers, record.Signer{Name: f.Text(signer["Name"]), Email: f.Text(signer["Email"]), SignedAt: at.UTC()})
	}
	if pages := f.Array(dict["CertificatePages"]); len(pages) == 2 {
		r.Certificate = record.Pages{First: f.Int(pages[0]), Last: f.Int(pages[1])}
	}
	return r
}
