package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const (
	// A contract of scalePages takes 0.5 MB, and 50 MB with a picture of pictureSide on all pages but viewedPage.
	scalePages  = 100
	viewedPage  = 50
	pictureSide = 707
	viewRounds  = 15
)

func pageAtHundredTimes(ctx context.Context, s meteredStack) ([]row, error) {
	large, err := s.firstViewOf(ctx, illustratedContract())
	if err != nil {
		return nil, err
	}
	small, err := s.firstViewOf(ctx, contract(scalePages).Bytes())
	if err != nil {
		return nil, err
	}
	measured, err := sideBySide("page_at_100x", viewRounds, large, small)
	return []row{measured}, err
}

// illustratedContract lists its pictures in one dictionary that all pages share, as many programs do. They do not compress.
func illustratedContract() []byte {
	d := contract(scalePages)
	d.Objects = []string{""} // the resources
	noise, pixels, listed := rand.NewChaCha8([32]byte{}), make([]byte, pictureSide*pictureSide), ""
	for i := range d.Pages {
		d.Pages[i].Entries = fmt.Sprintf("/Resources %d 0 R", pdftest.FirstObject)
		if i+1 == viewedPage {
			continue
		}
		_, _ = noise.Read(pixels) // it never fails
		listed += fmt.Sprintf("/Picture%d %d 0 R ", i, pdftest.FirstObject+len(d.Objects))
		entries := fmt.Sprintf("/Subtype /Image /Width %d /Height %[1]d /BitsPerComponent 8 /ColorSpace /DeviceGray", pictureSide)
		d.Objects = append(d.Objects, pdftest.Stream(entries, string(pixels)))
		d.Pages[i].Content = fmt.Sprintf("q 120 0 0 120 400 30 cm /Picture%d Do Q", i)
	}
	d.Objects[0] = "<< /Font << /Helv 3 0 R >> /XObject << " + listed + ">> >>"
	return d.Bytes()
}

// firstViewOf sends a file. Its trial removes every stored picture and text, and then times a signer's requests for viewedPage.
func (s meteredStack) firstViewOf(ctx context.Context, file []byte) (trial, error) {
	id, _, err := s.sendUntilPending(ctx, file)
	if err := errors.Join(err, s.Idle(ctx)); err != nil {
		return nil, err
	}
	d, err := s.Backend().Store.Document(ctx, store.System, id)
	if err != nil {
		return nil, err
	}
	link, err := s.Backend().Links.Signing(ctx, d, &d.Signers[0])
	if err != nil {
		return nil, err
	}
	signer, page := &journey{meteredStack: s}, fmt.Sprintf("%s/pages/%d", link, viewedPage)
	view := timed(func() error {
		_, picture := signer.fetch(ctx, http.MethodGet, fmt.Sprintf("%s?width=%d", page, pictureWidth), "image/*", nil)
		_, text := signer.fetch(ctx, http.MethodGet, page+"/content", "application/json", nil)
		return errors.Join(picture, text)
	})
	return func() (time.Duration, error) {
		if err := s.Backend().Files.RemovePreviews(ctx, id); err != nil {
			return 0, err
		}
		return view()
	}, nil
}
