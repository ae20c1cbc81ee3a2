package certificate_test

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestAnArabicCertificateStartsAtTheRight(t *testing.T) {
	const middle = 297
	address := regexp.MustCompile(`xMin="(\d+)[^>]*>signer1@example.org<`)
	for _, language := range []lang.Language{"en", "ar"} {
		facts := signedBy("Ada Lovelace")
		facts.Language = language
		file, _ := asFile(t, facts, loadFonts(t, systemFonts))
		found := address.FindSubmatch(pdftest.Run(t, "pdftotext", "-bbox", pdftest.Save(t, file), "-"))
		if found == nil {
			t.Fatalf("%s: the address is not in one piece", language)
		}
		if x, _ := strconv.Atoi(string(found[1])); (x > middle) != language.RightToLeft() {
			t.Errorf("%s: the address starts at %d pt", language, x)
		}
	}
}
