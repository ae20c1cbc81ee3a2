package pdf

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"time"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Trial proves that a working file can be sealed: it marks the first and the last page, appends a page as for a certificate,
// seals with a throwaway key and verifies the result. A fault of the file gives an *UnusableError.
func Trial(ctx context.Context, working []byte, fonts *text.Fonts) error {
	now := time.Unix(0, 0) // nothing depends on the date, as long as certificate and seal agree
	sealer, err := throwawaySealer(fonts, now)
	if err != nil {
		return err
	}
	err = trySeal(ctx, sealer, working, now)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return damaged(err)
}

func trySeal(ctx context.Context, sealer *Sealer, working []byte, now time.Time) error {
	sizes, err := pageSizes(working)
	if err != nil {
		return err
	}
	certificate := sheet.New(sealer.Fonts)
	certificate.Add(certificate.Text("Trial", sheet.Width, text.Style{}).As(sheet.Title))
	job := Job{Time: now, Certificate: certificate}
	for _, number := range []int{1, len(sizes)} {
		size := sizes[number-1]
		box := Box{Page: number, Width: size.Width / 2, Height: size.Height / 2}
		job.Marks = append(job.Marks, Mark{Box: box, Text: "Trial"})
	}
	sealed, err := sealer.Seal(ctx, working, job)
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AddCert(sealer.Chain[0])
	verdict, err := VerifySeal(sealed, roots)
	if err != nil {
		return err
	}
	if !verdict.OK() || verdict.Record == nil {
		return errors.New("the trial seal does not verify")
	}
	after, err := pageSizes(sealed)
	if err == nil && len(after) != max(len(sizes), verdict.Record.Certificate.Last) {
		return errors.New("the trial seal has lost or gained pages")
	}
	return err
}

func pageSizes(file []byte) (sizes []Page, err error) {
	defer recoverAsDamaged(&err)
	f, err := object.Open(file)
	if err != nil {
		return nil, err
	}
	pages, err := readSealedPages(f)
	for _, p := range pages {
		sizes = append(sizes, p.size)
	}
	return sizes, err
}

func throwawaySealer(fonts *text.Fonts, now time.Time) (*Sealer, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("make a trial key: %w", err)
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "Trial"}, NotBefore: now, NotAfter: now.Add(time.Hour)}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("make a trial certificate: %w", err)
	}
	certificate, err := x509.ParseCertificate(encoded)
	return &Sealer{Key: key, Chain: []*x509.Certificate{certificate}, Fonts: fonts}, err
}
