package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/text"
)

const (
	sealRounds = 21
	// keptKey ends the name of a row in which pyHanko has a faster signer than its own.
	keptKey = "_kept_key"
)

// sealAgainstPyHanko has both sides stamp three fields on the same working file and seal it with the same key.
func sealAgainstPyHanko(name string, pages, size int) measurement {
	return measurement{[]string{name, name + keptKey}, func(ctx context.Context) (_ []row, err error) {
		sealer, working, err := sealerAndFile(pages, size)
		if err != nil {
			return nil, err
		}
		folder, err := os.MkdirTemp("", "paraph-bench-")
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
		python, err := startPyHanko(ctx, sealer, folder)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, python.close()) }()

		job := pyHankoJob{Input: filepath.Join(folder, "working.pdf"), Marks: typedMarks(pages)}
		if err := os.WriteFile(job.Input, working, 0o600); err != nil {
			return nil, err
		}
		stock, stockErr := compareSeals(ctx, name, sealer, working, python, job)
		job.KeepKey = true
		kept, keptErr := compareSeals(ctx, name+keptKey, sealer, working, python, job)
		return []row{stock, kept}, errors.Join(stockErr, keptErr)
	}}
}

func compareSeals(ctx context.Context, name string, sealer *pdf.Sealer, working []byte, python *pyHanko, job pyHankoJob) (row, error) {
	if err := checkBothSeals(ctx, sealer, working, python, job); err != nil {
		return row{}, err
	}
	theirs := func() (time.Duration, error) { return python.seal(job) }
	return sideBySide(name, sealRounds, sealTrial(ctx, sealer, working, job.Marks), theirs)
}

// sealAgainstHash shows how much of a large seal is the one pass of SHA-256 that no signature can do without.
func sealAgainstHash(ctx context.Context) ([]row, error) {
	sealer, working, err := sealerAndFile(10, 25*mebibyte)
	if err != nil {
		return nil, err
	}
	hash := timed(func() error {
		_, err := sha256.New().Write(working)
		return err
	})
	measured, err := sideBySide("seal_25_mb_to_hash", sealRounds, sealTrial(ctx, sealer, working, typedMarks(10)), hash)
	return []row{measured}, err
}

func sealTrial(ctx context.Context, sealer *pdf.Sealer, working []byte, marks []pdf.Mark) trial {
	return timed(func() error {
		_, err := sealer.Seal(ctx, working, pdf.Job{Marks: marks, Time: time.Now(), InPlace: true})
		return err
	})
}

// checkBothSeals makes sure that what is timed is a valid seal, on either side.
func checkBothSeals(ctx context.Context, sealer *pdf.Sealer, working []byte, python *pyHanko, job pyHankoJob) error {
	job.Output = job.Input + ".sealed"
	if _, err := python.seal(job); err != nil {
		return err
	}
	theirs, readErr := os.ReadFile(job.Output)
	ours, err := sealer.Seal(ctx, working, pdf.Job{Marks: job.Marks, Time: time.Now(), InPlace: true})
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AddCert(sealer.Chain[0])
	for side, sealed := range map[string][]byte{"Paraph": ours, "pyHanko": theirs} {
		verdict, err := pdf.VerifySeal(sealed, roots)
		if err != nil {
			return err
		}
		if !verdict.OK() {
			return fmt.Errorf("the seal of %s is not valid: %+v", side, verdict)
		}
	}
	return nil
}

// sealerAndFile returns a sealer with a new RSA-2048 key, and a contract's working file
// with the spare capacity that it has when the seal function reads it.
func sealerAndFile(pages, size int) (*pdf.Sealer, []byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Benchmark"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment,
	}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	certificate, parseErr := x509.ParseCertificate(encoded)
	fonts, fontErr := text.Load()
	prepared, err := pdf.Prepare(paddedContract(pages, size))
	if err := errors.Join(parseErr, fontErr, err); err != nil {
		return nil, nil, err
	}
	working := append(make([]byte, 0, files.WithRoom(int64(len(prepared.File)))), prepared.File...)
	return &pdf.Sealer{Key: key, Chain: []*x509.Certificate{certificate}, Fonts: fonts}, working, nil
}
