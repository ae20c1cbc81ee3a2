package pdf_test

import (
	"regexp"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/text"
)

func TestFileWithMarksAndNoSealHasTheListOfFieldsThatAFormNeeds(t *testing.T) {
	fonts, err := text.Load()
	if err != nil {
		t.Fatal(err)
	}
	stamped, err := pdf.Stamp(oddPages(), fonts, []pdf.Mark{cornerMark(t, 1)})
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`/Fields ?\[`).Match(stamped) {
		t.Error("the form dictionary has no /Fields, which readers report as a syntax error")
	}
}
