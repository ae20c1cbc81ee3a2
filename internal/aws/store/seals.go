package store

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
)

// SealRecord is what anyone who holds a sealed file may learn. It names no document, account or person.
type SealRecord struct {
	Mode     account.Mode `json:"mode"`
	SealedAt time.Time    `json:"sealed_at"`
	// OnlyCertificate means that the file is a document's certificate of completion, and not the document.
	OnlyCertificate bool `json:"only_certificate,omitempty"`
	// Signers is 0 in a record of format 1, whose file has no certificate pages either.
	Signers int `json:"signers,omitempty"`
	// Approvers are not among the Signers.
	Approvers int `json:"approvers,omitempty"`
	// CertificatePages are those that the seal appended to a document, counted from 1.
	CertificatePages []int `json:"certificate_pages,omitempty"`
}

func sealKey(hash string) key { return key{"SEAL#" + hash, "SEAL"} }

// sealRecords returns a record for each of a document's sealed files, by its SHA-256.
func sealRecords(d *document.Document) map[string]SealRecord {
	if d.Seal == nil {
		return nil
	}
	approvers := d.Approvers()
	signers := len(d.Signers) - approvers
	sealed := SealRecord{Mode: d.Mode, SealedAt: d.Seal.SealedAt, Signers: signers, Approvers: approvers}
	for i := range d.Seal.CertificatePages {
		sealed.CertificatePages = append(sealed.CertificatePages, d.Preparation.PageCount+1+i)
	}
	records := map[string]SealRecord{d.Seal.SHA256: sealed}
	if file := d.Seal.Certificate; file != nil {
		// The commit that first names it follows its seal at once, which can be long after the document's.
		records[file.SHA256] = SealRecord{Mode: d.Mode, SealedAt: d.UpdatedAt, OnlyCertificate: true, Signers: signers, Approvers: approvers}
	}
	return records
}

// sealWrites makes each SealRecord come and go with its file.
func (s *Store) sealWrites(before, d *document.Document) (writes []Write) {
	had, has := sealRecords(before), sealRecords(d)
	for hash, record := range has {
		if _, stored := had[hash]; stored {
			continue
		}
		it := newItem(sealKey(hash), 1, record)
		if end := d.DeleteAt(); !end.IsZero() {
			it = it.expiring(end)
		}
		writes = append(writes, s.put(it))
	}
	for hash := range had {
		if _, stays := has[hash]; !stays {
			k := sealKey(hash)
			writes = append(writes, Write{key: k, action: types.TransactWriteItem{Delete: &types.Delete{TableName: s.table, Key: k.attributes()}}})
		}
	}
	return writes
}

// SealRecord looks a sealed file up by its SHA-256, in lower-case hex. It returns ErrNotFound for any other file.
func (s *Store) SealRecord(ctx context.Context, hash string) (SealRecord, error) {
	var record SealRecord
	it, err := s.get(ctx, sealKey(hash), &record)
	if err == nil && it.DeleteAfter != 0 && s.now().Unix() >= it.DeleteAfter {
		return SealRecord{}, ErrNotFound
	}
	return record, err
}
