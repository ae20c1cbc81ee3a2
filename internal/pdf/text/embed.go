package text

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// resourceName is the font's name in operators and in the resource dictionary.
const resourceName = "PF1"

// ObjectWriter adds objects to a PDF. Each method returns the new object's number.
type ObjectWriter interface {
	Object(source string) int
	// Stream adds /Length and any compression to dictEntries itself. It may keep data.
	Stream(dictEntries string, data []byte) int
}

// Embed writes the glyphs drawn so far and returns the source of the /Font
// resource dictionary that the operators need. Call it once, after all drawing.
func (s *Set) Embed(w ObjectWriter) (string, error) {
	if len(s.codes) == 0 {
		return "<< >>", nil
	}
	var ink bounds
	for _, g := range s.glyphs {
		ink = ink.union(g.ink)
	}
	program := trueType(s.glyphs, ink)
	// The font is whole in itself, so it has no subset tag and needs no CIDSet,
	// on which the parts of PDF/A differ. The checksum keeps two such fonts apart.
	name := fmt.Sprintf("ParaphText-%08X", crc32.ChecksumIEEE(program))

	file := w.Stream(fmt.Sprintf("/Length1 %d", len(program)), program)
	descriptor := w.Object(fmt.Sprintf(
		"<< /Type /FontDescriptor /FontName /%s /Flags 4 /FontBBox [%d %d %d %d] /ItalicAngle 0"+
			" /Ascent %d /Descent %d /CapHeight 729 /StemV 80 /FontFile2 %d 0 R >>",
		name, ink.left, ink.bottom, ink.right, ink.top, lineAscent, -lineDescent, file))
	descendant := w.Object(fmt.Sprintf(
		"<< /Type /Font /Subtype /CIDFontType2 /BaseFont /%s /FontDescriptor %d 0 R /CIDToGIDMap /Identity"+
			" /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /W [%s] >>",
		name, descriptor, widths(s.glyphs)))
	mapping := w.Stream("", toUnicode(s.glyphs))
	font := w.Object(fmt.Sprintf(
		"<< /Type /Font /Subtype /Type0 /BaseFont /%s /Encoding /Identity-H"+
			" /DescendantFonts [%d 0 R] /ToUnicode %d 0 R >>",
		name, descendant, mapping))
	return fmt.Sprintf("<< /%s %d 0 R >>", resourceName, font), nil
}

// widths lists the advances in several arrays, since PDF/A-1 limits the length of one.
func widths(glyphs []glyph) string {
	var b strings.Builder
	code := 0
	for chunk := range slices.Chunk(glyphs, 100) {
		fmt.Fprintf(&b, "\n%d [", code)
		for _, g := range chunk {
			b.WriteString(" " + strconv.Itoa(g.advance))
		}
		b.WriteString(" ]")
		code += len(chunk)
	}
	return b.String()
}

const cmapStart = `/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
1 begincodespacerange
<0000> <FFFF>
endcodespacerange
`

const cmapEnd = `endcmap
CMapName currentdict /CMap defineresource pop
end
end
`

// toUnicode maps every code but .notdef to its text. A CMap section holds at most 100 entries.
func toUnicode(glyphs []glyph) []byte {
	b := bytes.NewBufferString(cmapStart)
	code := 1
	for chunk := range slices.Chunk(glyphs[1:], 100) {
		fmt.Fprintf(b, "%d beginbfchar\n", len(chunk))
		for _, g := range chunk {
			b.Write(append(appendCode(append(b.AvailableBuffer(), '<'), code), "> <"...))
			for _, unit := range utf16.Encode([]rune(g.text)) {
				b.Write(appendCode(b.AvailableBuffer(), int(unit)))
			}
			b.WriteString(">\n")
			code++
		}
		b.WriteString("endbfchar\n")
	}
	b.WriteString(cmapEnd)
	return b.Bytes()
}
