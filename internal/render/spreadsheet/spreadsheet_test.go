package spreadsheet

import (
	"testing"

	"github.com/paraph/paraph/internal/lang"
)

func TestTextThatASpreadsheetWouldChangeIsMarked(t *testing.T) {
	sheet := In(lang.English)
	for _, typed := range []string{
		"=1+1", "+49 30 1234", "-2+3", "@SUM(A1)", "\t=1", "\u200b=1", "＝1", "01067", "4111111111111111", "123456789012", "1-2", "1/2", "1.10", "1E5", "(5)", "12:30",
	} {
		if got := sheet.Text(typed); got != "'"+typed {
			t.Errorf("%q is written as %q", typed, got)
		}
	}
	for _, typed := range []string{"", "Müller", "DE02120300000000202051", "a=b", "0", "10115", "2027-03-02", "12 Main Street"} {
		if got := sheet.Text(typed); got != typed {
			t.Errorf("%q is written as %q", typed, got)
		}
	}
}

func TestNumbersAndSeparatorsFollowTheLanguage(t *testing.T) {
	for language, want := range map[lang.Language]string{
		lang.English: "\uFEFF-1234.50,0.5,'1234567890123456,'007,\"a,b;\"\"c\"\"\r\nd\"\r\n",
		lang.German:  "\uFEFF-1234,50;0,5;'1234567890123456;'007;\"a,b;\"\"c\"\"\r\nd\"\r\n",
	} {
		s := In(language)
		file, err := s.File([][]string{{s.Number("-1234.50"), s.Number("0.5"), s.Number("1234567890123456"), s.Number("007"), s.Text("a,b;\"c\"\nd")}})
		if err != nil || string(file) != want {
			t.Errorf("%s: %q, %v", language, file, err)
		}
	}
}
