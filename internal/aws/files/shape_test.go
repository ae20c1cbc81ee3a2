package files

import (
	"errors"
	"fmt"
	"testing"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/aws/format/formattest"
	"github.com/paraph/paraph/internal/document"
)

func TestStoredShapesMatchTheirFormats(t *testing.T) {
	formattest.Pin[document.Layout](t, format.Layout)
	formattest.Pin[[]document.Mark](t, format.Marks)
	formattest.Pin[ConversionFailure](t, format.ConversionFailure)
	formattest.Pin[document.Variables](t, format.Variables)
	formattest.Pin[Logo](t, format.Logo)
	formattest.Pin[Erasure](t, format.Erasure)
}

func TestAnObjectCarriesTheFormatOfItsKindAndALaterOneIsRefused(t *testing.T) {
	for _, kind := range []format.Kind{format.Layout, format.Marks, format.ConversionFailure, format.Logo, format.RestoreProgress} {
		const object = `{"format":%d,"value":"a"}`
		data, err := encode(kind, "a")
		if want := fmt.Sprintf(object, kind.Current()); string(data) != want || err != nil {
			t.Errorf("the %s is written as %s, %v, want %s", kind, data, err, want)
		}
		// The value does not fit either, and the format is still what is reported.
		if _, err := decode[int](kind, fmt.Appendf(nil, object, kind.Current()+1)); !errors.Is(err, format.ErrLater) {
			t.Errorf("a later %s gives %v", kind, err)
		}
	}
}
