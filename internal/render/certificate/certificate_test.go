package certificate_test

import (
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	qr "github.com/piglig/go-qr"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/render/certificate"
	"github.com/paraph/paraph/internal/render/style"
)

const systemFonts = "/usr/share/fonts"

func expectText(t *testing.T, file []byte, wanted ...string) (all string) {
	t.Helper()
	all = style.OneLine(pdftest.ExtractText(t, file))
	for _, part := range wanted {
		if !strings.Contains(all, part) {
			t.Errorf("%q is missing from: %s", part, all)
		}
	}
	return all
}

func TestItSaysWhoSignedWhatHowAndWhen(t *testing.T) {
	facts := signedBy("Ada Lovelace", "Charles Babbage")
	facts.Filled[0].Mark = document.Mark{PNG: scribble(t)}
	second := &facts.Document.Signers[1]
	second.Verification, second.Delivery, second.Invited, second.ViewedAt = document.EmailCode, document.NoDelivery, false, time.Time{}
	file, _ := asFile(t, facts, loadFonts(t))
	pdftest.Run(t, "qpdf", "--check", pdftest.Save(t, file))
	all := expectText(t, file, "Certificate of completion", "Supply agreement 2027.pdf", facts.Document.ID, "contracts@example.com",
		hash("original"), "10, without this certificate", hash(1), facts.VerifyURL, consent,
		"Ada Lovelace", "signer1@example.org", "Link sent by email", "By the personal link alone", "Signature, drawn",
		"2027-03-02 09:53:00 UTC", "2027-03-02 10:00:00 UTC",
		"Charles Babbage", "Link given to the sender", "one-time code", "Not recorded", "Signature, typed")
	for _, unwanted := range []string{"203.0.113.7", "Firefox", "TEST", hash(0)} {
		if strings.Contains(all, unwanted) {
			t.Errorf("the certificate shows %q", unwanted)
		}
	}
}

func TestAnApproverAHostAndWhoeverForwardedAreNamed(t *testing.T) {
	facts := signedBy("Ada Lovelace", "Charles Babbage", "Mary Somerville")
	signers := facts.Document.Signers
	signers[0].Action, facts.Filled = document.ToApprove, facts.Filled[1:]
	facts.Trail[0].Event, facts.Trail[0].Details["consent"] = string(document.SignerApproved), "I approve it."
	signers[1].Delivery, signers[1].Invited = document.InPerson, false
	signers[2].Forwards = []document.Forward{{Email: "office@example.org", Name: "The Office", To: signers[2].Email, At: start}}
	facts.Trail = slices.Insert(facts.Trail, 0,
		audit.Entry{Event: string(document.LinkCreated), SignerID: "signer3"}, audit.Entry{Event: string(document.SignerForwarded), SignerID: "signer3"})
	file, _ := asFile(t, facts, loadFonts(t))
	all := expectText(t, file, "Signers (2) and approvers (1)", "Approval, without a signature", "I approve it.", "In person, on the host's device",
		"By The Office (office@example.org) to signer3@example.org, 2027-03-02 09:00:00 UTC")
	if strings.Count(all, "Signed") != 2 || strings.Count(all, "contracts@example.com") != 2 || strings.Contains(all, "given to the sender") {
		t.Errorf("the certificate says: %s", all)
	}
}

func TestALinkThatTheSenderSawAndASimulatedSignatureAreNamed(t *testing.T) {
	facts := signedBy("Ada Lovelace", "Charles Babbage")
	facts.Document.Mode = account.Test
	facts.Trail[1].Actor = "api_key:1"
	facts.Trail = slices.Insert(facts.Trail, 0, audit.Entry{Event: string(document.LinkRevealed), SignerID: "signer1"})
	file, _ := asFile(t, facts, loadFonts(t))
	all := expectText(t, file, "TEST – not legally binding", "and also given to the sender", "Simulated by")
	if count := strings.Count(all, consent); count != 1 {
		t.Errorf("%d signers are said to have consented, want only the one who acted", count)
	}
}

func TestEachLanguageIsDrawnAndFourSignersFitOnePage(t *testing.T) {
	for _, language := range lang.All() {
		t.Run(string(language), func(t *testing.T) {
			facts := signedBy("Ada Lovelace", "山田 太郎", "ليلى عبد الله", "अनन्या शर्मा")
			facts.Language, facts.Document.Mode = language, account.Test
			facts.Filled[0].Mark = document.Mark{PNG: scribble(t)}
			facts.Document.Signers[1].Verification = document.EmailCode
			for _, e := range facts.Trail {
				e.Details["consent"] = lang.T("signing.consent").In(language)
			}
			file, pages := asFile(t, facts, loadFonts(t, systemFonts))
			if all := expectText(t, file, lang.T("certificate.title").In(language), "山田"); pages != 1 || strings.Contains(all, "\uFFFD") {
				t.Errorf("%d pages, with: %s", pages, all)
			}
		})
	}
}

func TestTheLanguageIsThatOfMostSigners(t *testing.T) {
	for _, c := range []struct {
		stack, want lang.Language
		signers     []lang.Language
	}{
		{"", "en", []lang.Language{""}},
		{"de", "de", []lang.Language{""}},
		{"en", "de", []lang.Language{"de"}},
		{"en", "en", []lang.Language{"de", ""}},
		{"de", "en", []lang.Language{"de", "en", "en"}},
	} {
		facts := signedBy(make([]string, len(c.signers))...)
		facts.Language = c.stack
		for i, l := range c.signers {
			facts.Document.Signers[i].Language = l
		}
		if laid, err := certificate.Lay(facts, loadFonts(t)); err != nil || laid.About.Language != string(c.want) {
			t.Errorf("%+v: got %v, %v", c, laid, err)
		}
	}
}

func TestFiftySignersRunOverNumberedPages(t *testing.T) {
	var names, wanted []string
	for i := range document.MaxSigners {
		names, wanted = append(names, fmt.Sprint("Signer ", i+1)), append(wanted, fmt.Sprintf("signer%d@example.org", i+1))
	}
	names[1], names[2], names[3] = strings.Repeat("W", document.MaxName), strings.Repeat("שרה כהן ", 31), strings.Repeat("Long Name ", 25)
	facts := signedBy(names...)
	file, pages := asFile(t, facts, loadFonts(t, systemFonts))
	expectText(t, file, append(wanted, "Continued", fmt.Sprintf("Page %d of %[1]d", pages))...)
	if pages < 7 || pages > 10 {
		t.Errorf("%d pages", pages)
	}
}

func TestNothingThatWasEnteredMakesItFail(t *testing.T) {
	facts := signedBy("山田 \uE000\x00\xff", "e"+strings.Repeat("\u0301", 200), ") Tj \u202E%s\\", "\u200B", "", "Only Initials", "Broken Picture")
	facts.Document.Filename = strings.Repeat("﷽", document.MaxName)
	facts.Filled[5].Field.Type = document.Initials
	facts.Filled[6].Mark = document.Mark{PNG: scribble(t)[:100]}
	file, _ := asFile(t, facts, loadFonts(t))
	pdftest.Run(t, "qpdf", "--check", pdftest.Save(t, file))
	expectText(t, file, "\uFFFD", "signer5@example.org", "Signed without a signature field", "Initials, typed", "cannot be shown")
}

func TestADamagedFontDoesNotMakeItFail(t *testing.T) {
	font, err := os.ReadFile(systemFonts + "/truetype/noto/NotoSansThai-Regular.ttf")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	damaged := strings.Replace(string(font), "head", "gone", 1) // it still lists its characters
	if err := os.WriteFile(filepath.Join(folder, "NotoSansThai-Regular.ttf"), []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	file, _ := asFile(t, signedBy("Jürgen สมชาย"), loadFonts(t, folder))
	expectText(t, file, "Jürgen \uFFFD")
}

// The decoder shares no code with the encoder.
func TestTheQRCodeOnThePageScans(t *testing.T) {
	facts := signedBy("Ada Lovelace")
	facts.VerifyURL = "https://a1b2c3d4e5.execute-api.eu-central-1.amazonaws.com/live/verify"
	file, _ := asFile(t, facts, loadFonts(t))
	rendered := pdftest.Run(t, "pdftoppm", "-png", "-r", "288", "-x", "1810", "-y", "680", "-W", "380", "-H", "440", pdftest.Save(t, file))
	corner, err := png.Decode(strings.NewReader(string(rendered)))
	if err != nil {
		t.Fatal(err)
	}
	if read, err := qr.Decode(corner); err != nil || read != facts.VerifyURL {
		t.Errorf("read %q, %v", read, err)
	}
}
