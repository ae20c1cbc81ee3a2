package certificate_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/render/logo"
	"github.com/paraph/paraph/internal/render/style"
)

func letterhead(t testing.TB) style.Letterhead {
	picture, err := logo.Prepare(scribble(t))
	if err != nil {
		t.Fatal(err)
	}
	return style.Letterhead{Name: "Nord (Recht) & Söhne", Color: account.Color{0x0a, 0x5c, 0x36}, Logo: picture, Own: true}
}

func TestEachPageHasTheBrandBesideTheSendersAddress(t *testing.T) {
	facts := signedBy(strings.Fields("A B C D E F G H")...)
	facts.Letterhead, facts.Document.Mode = letterhead(t), account.Test
	file, pages := asFile(t, facts, loadFonts(t))
	path := pdftest.Save(t, file)
	tops := pdftest.Run(t, "pdftotext", "-x", "0", "-y", "0", "-W", "595", "-H", "66", path, "-")
	if pages < 2 || bytes.Count(tops, []byte("Nord (Recht) & Söhne\ncontracts@example.com")) != pages {
		t.Errorf("the tops of %d pages say:\n%s", pages, tops)
	}
	if logos := regexp.MustCompile(`image +\d+ +120 `).FindAll(pdftest.Run(t, "pdfimages", "-list", path), -1); len(logos) != pages {
		t.Errorf("%d logos on %d pages", len(logos), pages)
	}
}

func TestNoBrandKeepsACertificateFromBeingMade(t *testing.T) {
	facts := signedBy("Ada Lovelace")
	facts.Letterhead = letterhead(t)
	facts.Letterhead.Name, facts.Letterhead.Logo.PNG = strings.Repeat("W山\uE000ل", 25), []byte("damaged")
	if _, pages := asFile(t, facts, loadFonts(t)); pages != 1 {
		t.Errorf("%d pages", pages)
	}
}

func TestEachCertificateHasItsOwnLogo(t *testing.T) {
	fonts := loadFonts(t)
	shown := func(width int) []byte {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 20))); err != nil {
			t.Fatal(err)
		}
		facts := signedBy("Ada Lovelace")
		facts.Letterhead.Logo = logo.Picture{PNG: file.Bytes(), Width: width, Height: 20}
		certificate, _ := asFile(t, facts, fonts)
		return pdftest.Run(t, "pdfimages", "-list", pdftest.Save(t, certificate))
	}
	for _, width := range []int{31, 32, 31} {
		if list := shown(width); !regexp.MustCompile(fmt.Sprintf(`image +%d +20 `, width)).Match(list) {
			t.Errorf("no logo that is %d wide in:\n%s", width, list)
		}
	}
}
