// Package excerpttest compares excerpts with the files that they are taken from.
package excerpttest

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/pdf/text"
)

const pictureWidth = 300

// view is all that a signer gets of a page.
type view struct {
	picture []byte
	text    string
	extras  pdf.Extras
}

// WantAlike fails unless a page, with the marks on it, has the very same picture, text and extras in both files.
func WantAlike(t testing.TB, fonts *text.Fonts, working, excerpt []byte, page int, marks ...pdf.Mark) {
	t.Helper()
	want, got := look(t, fonts, working, page, marks), look(t, fonts, excerpt, page, marks)
	if !bytes.Equal(got.picture, want.picture) {
		t.Errorf("page %d looks different in its excerpt", page)
	}
	if got.text != want.text {
		t.Errorf("page %d reads %q in its excerpt, want %q", page, got.text, want.text)
	}
	if !reflect.DeepEqual(got.extras, want.extras) {
		t.Errorf("page %d has the extras %+v in its excerpt, want %+v", page, got.extras, want.extras)
	}
}

func look(t testing.TB, fonts *text.Fonts, file []byte, page int, marks []pdf.Mark) (v view) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("page %d: %v", page, err)
		}
	}
	shown, err := pdf.ForPreview(file, fonts, page)
	must(err)
	if len(marks) > 0 {
		shown, err = pdf.Stamp(shown, fonts, marks)
		must(err)
	}
	v.picture, err = pdfium.Render(t.Context(), pdf.WithSubstitutes(shown, page, fonts), page, pictureWidth)
	must(err)
	v.text, err = pdfium.Text(t.Context(), pdf.WithSubstitutes(file, page, fonts), page)
	must(err)
	v.extras, err = pdf.ReadExtras(file, page)
	must(err)
	return v
}
