package shown

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/paraph/paraph/internal/pdf/object"
)

// font is one whose codes all have the same length.
type font struct {
	dict       object.Dict
	codeLength int
	// byCode is indexed by a code's first byte, and then its last. It holds a Glyph plus 1, or 0.
	byCode [256]*[256]Glyph
	// glyphs and codes are in the order of their first use.
	glyphs []Glyph
	codes  [][]byte
}

// fontOf returns nil for a font whose strings cannot be split into codes without reading more of it.
func (v *Inventory) fontOf(dict object.Dict) *font {
	address := reflect.ValueOf(dict).Pointer() // the file keeps each dictionary that it has read
	found, seen := v.byAddress[address]
	if seen || dict == nil || len(v.fonts) == maxFonts {
		return found
	}
	if length := codeLength(v.file, dict); length > 0 {
		found = &font{dict: dict, codeLength: length}
		v.fonts = append(v.fonts, found)
	}
	v.byAddress[address] = found
	return found
}

func codeLength(f *object.File, font object.Dict) int {
	switch f.Name(font["Subtype"]) {
	case "Type1", "MMType1", "Type3":
		return 1
	case "TrueType":
		// PDFium takes some fonts with Chinese names for composite ones.
		if name := f.Name(font["BaseFont"]); name != "" && name[0] <= '~' && name[0] != '#' {
			return 1
		}
	case "Type0":
		if f.Name(font["Encoding"]) == "Identity-H" {
			return 2
		}
	}
	return 0
}

func (v *Inventory) glyphOf(ft *font, code []byte) (_ Glyph, ok bool) {
	first := 0
	if len(code) > 1 {
		first = int(code[0])
	}
	if ft.byCode[first] == nil {
		ft.byCode[first] = new([256]Glyph)
	}
	slot := &ft.byCode[first][code[len(code)-1]]
	if *slot == 0 {
		if len(v.lastUser) == maxGlyphs {
			return 0, false
		}
		ft.glyphs, ft.codes = append(ft.glyphs, Glyph(len(v.lastUser))), append(ft.codes, append([]byte(nil), code...))
		v.lastUser = append(v.lastUser, nil)
		*slot = Glyph(len(v.lastUser))
	}
	return *slot - 1, true
}

// lineHeight is the distance between the lines of a specimen, in points.
const lineHeight = 20

// Specimen is a PDF with a page for each font, and on it a line for each glyph.
type Specimen struct {
	File []byte
	// Pages has each page's glyphs.
	Pages [][]Glyph
}

// GlyphAt returns the glyph whose baseline is at a height on a page. Pages count from 1.
func (s Specimen) GlyphAt(page int, y float64) (_ Glyph, ok bool) {
	glyphs, line := s.Pages[page-1], y/lineHeight
	if line != math.Trunc(line) || line < 0 || line >= float64(len(glyphs)) {
		return 0, false
	}
	return glyphs[int(line)], true
}

// Specimen shows every glyph of the inventory, in a copy of its font.
func (v *Inventory) Specimen() (s Specimen, err error) {
	defer recoverAsError(&err)
	f := object.New()
	importer := f.Importer(v.file, func(object.Dict) {})
	tree := object.Dict{"Type": object.Name("Pages"), "MediaBox": object.Numbers(0, 0, 100, 100)}
	root := f.Add(tree)
	var kids object.Array
	for _, ft := range v.fonts {
		if len(ft.glyphs) == 0 {
			continue
		}
		// A reader leaves out text that has no width, so each glyph stands twice, with a space between.
		source := []byte("BT /F 10 Tf 1 Tc\n")
		for line, code := range ft.codes {
			source = fmt.Appendf(source, "1 0 0 1 0 %d Tm <%x%[2]x> Tj\n", line*lineHeight, code)
		}
		kids = append(kids, f.Add(object.Dict{
			"Type": object.Name("Page"), "Parent": root,
			"Resources": object.Dict{"Font": object.Dict{"F": f.Add(importer.Import(ft.dict))}},
			"Contents":  f.Add(object.Stream{Dict: object.Dict{}, Raw: append(source, "ET"...)}),
		}))
		s.Pages = append(s.Pages, ft.glyphs)
	}
	tree["Kids"], tree["Count"], f.Catalog()["Pages"] = kids, object.Int(len(kids)), root
	s.File, err = f.Rewrite()
	return s, errors.Join(err, v.file.Err())
}
