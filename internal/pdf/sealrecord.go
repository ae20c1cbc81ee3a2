package pdf

import (
	"bytes"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/record"
)

// signedRecord returns the record that the signature covers. It is read from the signed revision, since an update can
// replace a dictionary, and only from beside the signature itself, since an upload can bring another with the same range.
func (s *Signature) signedRecord(f *object.File, file []byte) *record.Record {
	if !s.Intact || s.Timestamp || !sealName.MatchString(s.Field) {
		return nil
	}
	if !s.CoversFile {
		var err error
		if f, err = object.Open(file[:s.end]); err != nil {
			return nil
		}
	}
	signature := f.Dict(f.Dict(s.field)["V"])
	if !bytes.Equal(f.Bytes(signature["Contents"]), s.value) {
		return nil
	}
	return readRecord(f, signature)
}

// readRecord returns the record in a signature's dictionary, or nil if there is none that this version can read.
func readRecord(f *object.File, signature object.Dict) *record.Record {
	dict := f.Dict(signature[record.Key])
	signers := f.Array(dict["Signers"])
	if f.Int(dict["Version"]) != record.Version || f.Int(dict["SignerCount"]) != len(signers) {
		return nil
	}
	r := &record.Record{Kind: record.Kind(f.Name(dict["Kind"])), TrailHash: f.Text(dict["TrailHash"])}
	add := func(person object.Dict, timeKey string, approved bool) {
		at, _ := types.DateTime(f.Text(person[timeKey]), true)
		r.Signers = append(r.Signers, record.Signer{Name: f.Text(person["Name"]), Email: f.Text(person["Email"]), SignedAt: at.UTC(), Approved: approved})
	}
	for _, entry := range signers {
		add(f.Dict(entry), "SignedAt", false)
	}
	for _, entry := range f.Array(dict["Approvers"]) {
		add(f.Dict(entry), "ApprovedAt", true)
	}
	if pages := f.Array(dict["CertificatePages"]); len(pages) == 2 {
		r.Certificate = record.Pages{First: f.Int(pages[0]), Last: f.Int(pages[1])}
	}
	return r
}
