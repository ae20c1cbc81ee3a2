package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/render/certificate"
)

// sealWithCertificate lays out the certificate for the work of seal_10_pages and seals with it, against that seal alone.
func sealWithCertificate(ctx context.Context) ([]row, error) {
	const pages = 10
	sealer, working, err := sealerAndFile(pages, 0)
	if err != nil {
		return nil, err
	}
	marks := typedMarks(pages)
	facts := signedByTyping(pages, marks[0].Text)
	signer := facts.Document.Signers[0]
	var sealed []byte
	certified := timed(func() error {
		laid, err := certificate.Lay(facts, sealer.Fonts)
		if err != nil {
			return err
		}
		sealed, err = sealer.Seal(ctx, working, pdf.Job{
			Marks: marks, Time: time.Now(), InPlace: true, Certificate: laid, TrailHash: facts.Document.AuditHash,
			Signers: []record.Signer{{Name: signer.Name, Email: signer.Email, SignedAt: signer.DecidedAt}},
		})
		return err
	})
	if _, err := certified(); err != nil {
		return nil, err
	}
	verdict, err := pdf.VerifySeal(sealed, nil)
	if err != nil {
		return nil, err
	}
	if verdict.Record == nil || verdict.Record.Certificate.First != pages+1 {
		return nil, errors.New("the seal is not intact, or has no certificate")
	}
	measured, err := sideBySide("seal_with_certificate", sealRounds, certified, sealTrial(ctx, sealer, working, marks))
	return []row{measured}, err
}

// signedByTyping describes a document whose one signer typed their name.
func signedByTyping(pages int, name string) certificate.Facts {
	now, hash := time.Now(), strings.Repeat("0123456789abcdef", 4)
	signer := document.Signer{
		ID: uuid.NewString(), Email: "first.signer@example.com", Name: name, Status: document.HasSigned,
		Delivery: document.ByEmail, Invited: true, ViewedAt: now.Add(-time.Minute), DecidedAt: now,
	}
	signature := document.FilledField{
		Field: document.Field{SignerID: signer.ID, Type: document.Signature}, Mark: document.Mark{Text: name},
	}
	signed := audit.Entry{
		Event: string(document.SignerSigned), Actor: "signer", SignerID: signer.ID, Hash: hash,
		Details: map[string]string{"consent": lang.T("signing.consent").In(lang.English)},
	}
	return certificate.Facts{
		Document: &document.Document{
			ID: uuid.NewString(), Status: document.Signed, EndedAt: now, AuditHash: hash, Signers: []document.Signer{signer},
			File:        document.File{Filename: "contract.pdf"},
			Preparation: document.Preparation{OriginalSHA256: hash, PageCount: pages},
			Sending:     &document.Sending{Sender: "contracts@example.com"},
		},
		Filled: []document.FilledField{signature}, Trail: []audit.Entry{signed}, VerifyURL: "https://sign.example.com/verify", At: now,
	}
}
