package pdf

import (
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// packedFrom is the size from which a part of a font is compressed.
// Below it, that saves a few kilobytes at most, and takes a good part of a seal's time.
const packedFrom = 16 << 10

// embeddedFont lets forms refer to their font before its glyphs are all known.
type embeddedFont struct {
	file  *object.File
	fonts *text.Fonts
	set   *text.Set
	ref   object.Object // nil until a form needs the font
}

func newEmbeddedFont(f *object.File, fonts *text.Fonts) *embeddedFont {
	return &embeddedFont{file: f, fonts: fonts, set: fonts.NewSet()}
}

// resources returns the resources of a form that shows text from the set.
func (e *embeddedFont) resources() object.Dict {
	if e.ref == nil {
		e.ref = e.file.Add(object.Dict{})
	}
	return object.Dict{"Font": e.ref}
}

// embed writes the font, once all text is drawn.
func (e *embeddedFont) embed() error {
	ref, needed := e.ref.(object.Ref)
	if !needed {
		return nil
	}
	source, err := e.set.Embed(e)
	if err != nil {
		return err
	}
	e.file.Set(ref, e.file.Parse(source))
	return nil
}

// Object implements text.ObjectWriter.
func (e *embeddedFont) Object(source string) int {
	return int(e.file.Add(e.file.Parse(source)).ObjectNumber)
}

// Stream implements text.ObjectWriter.
func (e *embeddedFont) Stream(dictEntries string, data []byte) int {
	if len(data) < packedFrom {
		return e.Stored(dictEntries, data)
	}
	return int(e.file.Add(object.Compress(e.dict(dictEntries), data)).ObjectNumber)
}

// Stored implements sheet.Writer.
func (e *embeddedFont) Stored(dictEntries string, data []byte) int {
	return int(e.file.Add(object.Stream{Dict: e.dict(dictEntries), Raw: data}).ObjectNumber)
}

func (e *embeddedFont) dict(entries string) object.Dict {
	return e.file.Dict(e.file.Parse("<< " + entries + " >>"))
}
