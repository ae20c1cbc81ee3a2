package certificate_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/certificate"
)

const consent = "I have read the document and agree to sign it electronically."

var start = time.Date(2027, 3, 2, 9, 0, 0, 0, time.UTC)

func hash(of any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, of))) }

// signedBy describes a document that people of these names have signed by typing them.
func signedBy(names ...string) certificate.Facts {
	d := &document.Document{
		ID: "7d0c1f0e-52a4-4c3b-9a57-3f1de2b6c8a9", Status: document.Signed, EndedAt: start.Add(time.Duration(len(names)) * time.Hour),
		Owner: document.Owner{Mode: account.Live}, File: document.File{Filename: "Supply agreement 2027.pdf"},
		Preparation: document.Preparation{OriginalSHA256: hash("original"), PageCount: 10},
		Sending:     &document.Sending{Sender: "contracts@example.com"},
	}
	facts := certificate.Facts{Document: d, VerifyURL: "https://sign.example.com/verify", At: d.EndedAt}
	for i, name := range names {
		id, signedAt := fmt.Sprint("signer", i+1), start.Add(time.Duration(i+1)*time.Hour)
		d.Signers = append(d.Signers, document.Signer{
			ID: id, Name: name, Email: id + "@example.org", Status: document.HasSigned, Delivery: document.ByEmail, Invited: true,
			ViewedAt: signedAt.Add(-7 * time.Minute), DecidedAt: signedAt,
		})
		facts.Filled = append(facts.Filled, document.FilledField{
			Field: document.Field{SignerID: id, Type: document.Signature}, Mark: document.Mark{Text: name},
		})
		facts.Trail = append(facts.Trail, audit.Entry{
			Event: string(document.SignerSigned), Actor: "signer", SignerID: id, Hash: hash(i),
			Details: map[string]string{"consent": consent, "ip_address": "203.0.113.7", "user_agent": "Firefox"},
		})
	}
	return facts
}

func scribble(t testing.TB) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 600, 200))
	for step := 0.0; step < 50; step += 0.005 {
		x, y := 50+10*step+30*math.Cos(step), 100+(80-step)*math.Sin(step)*math.Cos(step/5)
		for dot := range 16 {
			picture.Set(int(x)+dot%4, int(y)+dot/4, color.NRGBA{20, 30, 110, 255})
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func loadFonts(t testing.TB, folders ...string) *text.Fonts {
	fonts, err := text.Load(folders...)
	if err != nil {
		t.Fatal(err)
	}
	return fonts
}

// asFile also saves the certificate where PARAPH_SCREENSHOTS says, to be looked at.
func asFile(t *testing.T, facts certificate.Facts, fonts *text.Fonts) (file []byte, pages int) {
	t.Helper()
	laid, err := certificate.Lay(facts, fonts)
	if err != nil {
		t.Fatal(err)
	}
	if file, err = laid.File(nil); err != nil {
		t.Fatal(err)
	}
	if folder := os.Getenv("PARAPH_SCREENSHOTS"); folder != "" {
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(t.Name())+".pdf"), file, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return file, laid.Pages()
}

func BenchmarkCertificate(b *testing.B) {
	drawn := signedBy("Ada Lovelace", "Charles Babbage")
	drawn.Filled[0].Mark = document.Mark{PNG: scribble(b)}
	branded := signedBy("Ada Lovelace", "Charles Babbage")
	branded.Letterhead = letterhead(b)
	for name, facts := range map[string]certificate.Facts{"typed": signedBy("Ada Lovelace", "Charles Babbage"), "drawn": drawn, "branded": branded} {
		b.Run(name, func(b *testing.B) {
			fonts := loadFonts(b)
			for b.Loop() {
				laid, err := certificate.Lay(facts, fonts)
				if err != nil {
					b.Fatal(err)
				}
				if _, err := laid.File(nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
