package text

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavuserifitalic"
	"github.com/go-text/typesetting/language"
)

// builtIn is parsed on first use and shared by every Fonts.
var builtIn = [...]fontFile{
	Regular: {data: &dejavusans.TTF},
	Bold:    {data: &dejavusansbold.TTF},
	Script:  {data: &dejavuserifitalic.TTF},
	Flowing: {data: &flowingTTF},
	Formal:  {data: &formalTTF},
	Neat:    {data: &neatTTF},
}

// BuiltIn returns the TrueType file of a face, which the caller must not change.
func BuiltIn(face Face) []byte { return *builtIn[face].data }

// Fonts finds a font for each character. It is safe for concurrent use.
type Fonts struct {
	installed func() []*fontFile
	// liberation maps a file name in lower case, without its extension, to the font.
	liberation func() map[string]*fontFile
	// ranked maps a preference to the installed fonts, best first.
	ranked sync.Map
	// labels maps a label to its paragraphs.
	labels sync.Map
}

type preference struct {
	script language.Script
	bold   bool
}

// Load returns the built-in DejaVu fonts, for Latin, Greek and Cyrillic, and the
// Noto fonts under dirs for all else. The Liberation fonts there serve as substitutes.
// A missing directory is no error. Nothing is read until a character needs it, and
// what was read is kept in memory.
func Load(dirs ...string) (*Fonts, error) {
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("font directory: %w", err)
		}
		if !info.IsDir() {
			return nil, fmt.Errorf("font directory: %s is a file", dir)
		}
	}
	dirs = slices.Clone(dirs)
	paths := sync.OnceValue(func() []string { return listFiles(dirs) })
	return &Fonts{
		installed:  sync.OnceValue(func() []*fontFile { return listNoto(paths()) }),
		liberation: sync.OnceValue(func() map[string]*fontFile { return listLiberation(paths()) }),
	}, nil
}

// EastAsianFile returns the path of the font for Chinese, Japanese and Korean, or "" if none is installed.
func (f *Fonts) EastAsianFile() string {
	if named, _ := f.rank(language.Han, false); len(named) > 0 {
		return named[0].path
	}
	return ""
}

// EastAsianHas reports whether the font in EastAsianFile has r.
func (f *Fonts) EastAsianHas(r rune) bool {
	named, _ := f.rank(language.Han, false)
	return len(named) > 0 && named[0].has([]rune{r})
}

// find returns the best font that has all of letter, or nil. It finds one for
// every face and script if it finds one for any.
func (f *Fonts) find(letter []rune, script language.Script, face Face) *fontFile {
	if slices.ContainsFunc(letter, undrawable) {
		return nil
	}
	own := []*fontFile{&builtIn[face], &builtIn[Regular]}
	// ASCII is always built in, so that both brackets of a pair match.
	if builtInScript(script) || (letter[0] > ' ' && letter[0] <= unicode.MaxASCII) {
		if found := firstWith(letter, own); found != nil {
			return found
		}
	}
	named, others := f.rank(script, face == Bold)
	for _, files := range [][]*fontFile{named, own, others} {
		if found := firstWith(letter, files); found != nil {
			return found
		}
	}
	return nil
}

// undrawable characters have no agreed look, whatever a font holds for them.
func undrawable(r rune) bool {
	if r >= ' ' && r < unicode.MaxASCII {
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Co, unicode.Noncharacter_Code_Point)
}

func builtInScript(script language.Script) bool {
	return !script.Strong() || script == language.Latin || script == language.Greek || script == language.Cyrillic
}

func firstWith(letter []rune, files []*fontFile) *fontFile {
	for _, file := range files {
		if file.has(letter) {
			return file
		}
	}
	return nil
}

// rank splits the installed fonts into those named for script and the others.
// Noto's file names say what they cover, so the first font opened usually serves.
func (f *Fonts) rank(script language.Script, bold bool) (named, others []*fontFile) {
	key := preference{script, bold}
	if cached, ok := f.ranked.Load(key); ok {
		lists := cached.([2][]*fontFile)
		return lists[0], lists[1]
	}
	name := notoName(script)
	for _, file := range f.installed() {
		isNamed := name != "" && strings.Contains(file.family, name)
		switch {
		case isNamed && (bold || !file.bold):
			named = append(named, file)
		case !file.bold:
			others = append(others, file)
		}
	}
	f.ranked.Store(key, [2][]*fontFile{named, others})
	return named, others
}

// notoName returns the word for script in Noto's file names, in lower case.
func notoName(script language.Script) string {
	switch script {
	case language.Han, language.Hiragana, language.Katakana, language.Hangul, language.Bopomofo:
		return "cjk"
	}
	for name, table := range unicode.Scripts {
		if language.LookupScript(firstRune(table)) == script {
			return strings.ToLower(strings.ReplaceAll(name, "_", ""))
		}
	}
	return ""
}

func firstRune(table *unicode.RangeTable) rune {
	if len(table.R16) > 0 {
		return rune(table.R16[0].Lo)
	}
	return rune(table.R32[0].Lo)
}

func listFiles(dirs []string) (paths []string) {
	for _, dir := range dirs {
		// What cannot be listed holds no usable font, so errors are passed over.
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			paths = append(paths, filepath.Join(dir, name))
			return nil
		})
	}
	return paths
}

func listLiberation(paths []string) map[string]*fontFile {
	files := map[string]*fontFile{}
	for _, path := range paths {
		if name, ok := strings.CutSuffix(strings.ToLower(filepath.Base(path)), ".ttf"); ok && strings.HasPrefix(name, "liberation") {
			files[name] = &fontFile{path: path}
		}
	}
	return files
}

// listNoto returns the regular and bold Noto fonts among paths: sans-serif
// families first, plain families before their variants, bold before regular.
func listNoto(paths []string) []*fontFile {
	var files []*fontFile
	for _, path := range paths {
		if family, bold, ok := parseNotoName(filepath.Base(path)); ok {
			files = append(files, &fontFile{path: path, family: family, bold: bold})
		}
	}
	slices.SortStableFunc(files, func(a, b *fontFile) int {
		return cmp.Or(
			trueFirst(strings.HasPrefix(a.family, "sans"), strings.HasPrefix(b.family, "sans")),
			cmp.Compare(a.family, b.family),
			trueFirst(a.bold, b.bold),
		)
	})
	return files
}

func parseNotoName(base string) (family string, bold, ok bool) {
	base = strings.ToLower(base)
	extension := filepath.Ext(base)
	stem, isNoto := strings.CutPrefix(strings.TrimSuffix(base, extension), "noto")
	family, weight, _ := strings.Cut(stem, "-")
	isFont := slices.Contains([]string{".ttf", ".otf", ".ttc"}, extension)
	isUpright := slices.Contains([]string{"", "regular", "vf", "bold"}, weight)
	// Colour fonts hold pictures, not outlines.
	return family, weight == "bold", isNoto && isFont && isUpright && !strings.Contains(family, "color")
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
