package text

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// fontFile is one font, read in two steps: its character map to learn what it
// covers, and the rest only once it has to draw.
type fontFile struct {
	data   *[]byte // of a built-in font
	path   string  // of an installed font
	family string
	bold   bool

	mu       sync.Mutex
	cmapRead bool
	cmap     font.Cmap
	face     *font.Face
	shaper   shaping.HarfbuzzShaper
	forms    map[font.GID]*form
}

// shapedGlyph is a glyph of a source font, with its outline moved by its offset.
type shapedGlyph struct {
	textIndex int
	advance   int
	*form
}

// form is an outline with what embedding it takes. Those of a font's glyphs are worked out once, and never changed.
type form struct {
	outline outline
	ink     bounds
	data    string // its entry in the glyf table
}

func newForm(o outline) *form {
	ink := o.bounds()
	return &form{o, ink, encodeOutline(o, ink)}
}

func (f *form) moved(dx, dy int) *form {
	if dx == 0 && dy == 0 {
		return f
	}
	return newForm(f.outline.moved(dx, dy))
}

// has reports whether the font covers letter. A damaged file covers nothing.
func (f *fontFile) has(letter []rune) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.cmapRead {
		f.cmapRead = true
		_ = f.open(f.readCmap)
	}
	if f.cmap == nil {
		return false
	}
	for _, r := range letter {
		if id, ok := f.cmap.Lookup(r); (!ok || id == 0) && !invisible(r) {
			return false
		}
	}
	return true
}

// open passes read the file's first font. The fonts of a Noto collection differ
// only in their default language, and shaping always names the language.
func (f *fontFile) open(read func(*opentype.Loader) error) error {
	var source opentype.Resource
	if f.data != nil {
		source = bytes.NewReader(*f.data)
	} else {
		file, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	loaders, err := opentype.NewLoaders(source)
	if err != nil {
		return err
	}
	return read(loaders[0])
}

func (f *fontFile) readCmap(loader *opentype.Loader) error {
	raw, err := loader.RawTable(opentype.MustNewTag("cmap"))
	if err != nil {
		return err
	}
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return err
	}
	f.cmap, _, err = font.ProcessCmap(table, tables.FPNone)
	return err
}

func (f *fontFile) readFace(loader *opentype.Loader) error {
	parsed, err := font.NewFont(loader)
	if err != nil {
		return err
	}
	f.face = font.NewFace(parsed)
	f.forms = map[font.GID]*form{}
	return nil
}

func (f *fontFile) needFace() error {
	if f.face != nil {
		return nil
	}
	if err := f.open(f.readFace); err != nil {
		return fmt.Errorf("text: read font %s: %w", f.path, err)
	}
	return nil
}

// unshaped returns the glyph that the font lists for r, neither mirrored nor put on a dotted circle.
func (f *fontFile) unshaped(r rune) ([]shapedGlyph, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.needFace(); err != nil {
		return nil, err
	}
	id, _ := f.face.NominalGlyph(r)
	advance := float64(f.face.HorizontalAdvance(id)) * em / float64(f.face.Upem())
	return []shapedGlyph{{advance: int(math.Round(advance)), form: f.form(id)}}, nil
}

// shape returns the glyphs of a run from left to right.
func (f *fontFile) shape(run shaping.Input) ([]shapedGlyph, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.needFace(); err != nil {
		return nil, err
	}
	run.Face, run.Size = f.face, fixed.I(em)
	shaped := f.shaper.ShapeNoExtents(run).Glyphs
	glyphs := make([]shapedGlyph, len(shaped))
	for i, g := range shaped {
		glyphs[i] = shapedGlyph{
			textIndex: g.TextIndex(),
			advance:   g.Advance.Round(),
			form:      f.form(g.GlyphID).moved(g.XOffset.Round(), g.YOffset.Round()),
		}
	}
	return glyphs, nil
}

func (f *fontFile) form(id font.GID) *form {
	o, known := f.forms[id]
	if !known {
		data, _ := f.face.GlyphDataOutline(id)
		o = newForm(newOutline(data.Segments, em/float64(f.face.Upem())))
		f.forms[id] = o
	}
	return o
}
