package object

import (
	"context"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
)

// readsAsPdfcpu reports whether the source is plain, and fails if it is and pdfcpu reads it in another way.
func readsAsPdfcpu(t *testing.T, source string) bool {
	t.Helper()
	got, length := parsePlain(source)
	if got == nil {
		return false
	}
	rest := source
	want, err := model.ParseObject(context.Background(), &rest, 0)
	if err != nil || !reflect.DeepEqual(got, want) || source[length:] != rest {
		t.Fatalf("%q: got %#v before %q, and pdfcpu %#v before %q (%v)", source, got, source[length:], want, rest, err)
	}
	return true
}

func TestOrdinaryObjectsArePlain(t *testing.T) {
	for _, source := range []string{
		"\n<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595.28 -841.89] /Resources <</Font<</F1 3 0 R>>>> >>\nendobj",
		`<</T(a \) (b))/V<feff00E4>/Open true/Kids[]/Empty<<>>>>stream`,
		"[1 2 3 0 R 4 [5]]",
	} {
		if !readsAsPdfcpu(t, source) {
			t.Errorf("%q is left to pdfcpu", source)
		}
	}
}

func TestPlainObjectsReadAsInPdfcpu(t *testing.T) {
	pieces := []string{
		" ", " ", " ", "\n", "\x00", "/A", "/B ", "/", "/A#20", "/\xe4", "1", "0", "12 ", "7 0 R", "R", "-", "+", ".", "0.0", ",", "e",
		"99999999999999999999", "[", "]", "[]", "<<", ">>", "<", ">", "<aB>", "(", ")", "(a)", `\`, "%", "true", "false", "null", "{",
	}
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 100_000 {
		var inner strings.Builder
		for range random.IntN(7) {
			inner.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, source := range []string{"[" + inner.String() + "]", "<</K " + inner.String() + ">>", "[" + inner.String()} {
			if readsAsPdfcpu(t, source) {
				plain++
			}
		}
	}
	if plain < 10_000 {
		t.Errorf("only %d sources were plain", plain)
	}
}
