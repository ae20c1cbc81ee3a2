package pdfium

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/paraph/paraph/internal/pdf/shown"
)

// Putting a page's characters in order is most of a search's work. A pattern that starts with a brace cannot match
// on a page that shows no brace, and which glyphs are braces is learnt from PDFium itself, once for the whole file.

// braces are the characters that can come out as a brace. In right-to-left text PDFium mirrors and normalises them.
const braces = "{}｛｝︷︸﹛﹜"

// fewPages is the most pages that are searched sooner than their fonts are loaded a second time.
const fewPages = 2

// candidates returns the numbers of the pages on which a pattern may match.
func (f file) candidates(source []byte, pattern string, pages int) (numbers []int) {
	var texts []pageCharacters
	if pages > fewPages && opensWithBrace(pattern) {
		texts, _ = f.characters(source) // without them, every page is searched
	}
	for i := range pages {
		if len(texts) != pages || texts[i].mayHoldBrace() {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// opensWithBrace reports whether every match starts with one of the braces.
func opensWithBrace(pattern string) bool {
	first, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	for first.Op == syntax.OpConcat {
		first = first.Sub[0]
	}
	if first.Op == syntax.OpLiteral {
		return mayBecomeBrace(first.Rune[0])
	}
	for span := range slices.Chunk(first.Rune, 2) {
		for r := span[0]; r <= span[1]; r++ {
			if !mayBecomeBrace(r) {
				return false
			}
		}
	}
	return first.Op == syntax.OpCharClass
}

// mayBecomeBrace looks at 16 bits, as PDFium does in places.
func mayBecomeBrace(r rune) bool { return strings.ContainsRune(braces, r&0xFFFF) }

// pageCharacters is what a page's text can be made of.
type pageCharacters struct {
	shown.Page
	// meanings has the characters of the file's glyphs.
	meanings map[shown.Glyph][]rune
}

func (p pageCharacters) mayHoldBrace() bool {
	return !p.Known || slices.ContainsFunc(p.Replacements, mayEncodeBrace) || slices.ContainsFunc(p.Glyphs, func(g shown.Glyph) bool {
		// A glyph without characters may be of a font that PDFium refuses, and in whose place it keeps the one before.
		return len(p.meanings[g]) == 0 || slices.ContainsFunc(p.meanings[g], mayBecomeBrace)
	})
}

// mayEncodeBrace holds for each encoding that a text string can have: a brace's last byte in UTF-16, or its first in UTF-8.
func mayEncodeBrace(text []byte) bool {
	return slices.ContainsFunc(text, func(b byte) bool {
		return b == 0xEF || strings.ContainsFunc(braces, func(brace rune) bool { return byte(brace) == b })
	})
}

// characters tells what each page's text can be made of, without loading any page of the file.
func (f file) characters(source []byte) (pages []pageCharacters, err error) {
	table, err := f.engine.FPDF_DocumentHasValidCrossReferenceTable(&requests.FPDF_DocumentHasValidCrossReferenceTable{Document: f.document})
	if err != nil || !table.DocumentHasValidCrossReferenceTable {
		return nil, errors.Join(errors.New("PDFium may have found other objects than the file lists"), err)
	}
	inventory, err := shown.Read(source)
	if err != nil {
		return nil, err
	}
	specimen, err := inventory.Specimen()
	if err != nil {
		return nil, err
	}
	meanings, err := f.meanings(specimen)
	if err != nil {
		return nil, err
	}
	for _, page := range inventory.Pages {
		pages = append(pages, pageCharacters{page, meanings})
	}
	return pages, nil
}

// meanings returns the characters that PDFium makes of each glyph.
func (f file) meanings(specimen shown.Specimen) (_ map[shown.Glyph][]rune, err error) {
	meanings := map[shown.Glyph][]rune{}
	if len(specimen.Pages) == 0 {
		return meanings, nil
	}
	opened, err := f.engine.OpenDocument(&requests.OpenDocument{File: &specimen.File})
	if err != nil {
		return nil, err
	}
	defer func() {
		_, closeErr := f.engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document})
		err = errors.Join(err, closeErr)
	}()
	for i := range specimen.Pages {
		p, err := file{engine: f.engine, document: opened.Document}.loadText(i + 1)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(p.noteMeanings(specimen, meanings), p.close()); err != nil {
			return nil, err
		}
	}
	return meanings, nil
}

func (p *textPage) noteMeanings(specimen shown.Specimen, meanings map[shown.Glyph][]rune) error {
	for i := range p.count {
		read, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.handle, Index: i})
		if err != nil {
			return err
		}
		origin, err := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.handle, Index: i})
		if err != nil {
			return err
		}
		glyph, ok := specimen.GlyphAt(p.number, origin.Y)
		if !ok {
			return errors.New("a character of the specimen is on none of its lines")
		}
		meanings[glyph] = append(meanings[glyph], rune(read.Unicode))
	}
	return nil
}
