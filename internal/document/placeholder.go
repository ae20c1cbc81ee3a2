package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
)

// AnchorSearch is what came of searching the working file for placeholders. Its JSON form is a stored format.
type AnchorSearch struct {
	Prefix string `json:"prefix"`
	Hits   []Hit  `json:"hits,omitempty"`
	// Failure is why the search could not be finished.
	Failure *lang.Text `json:"failure,omitempty"`
}

// Hit is text that matches PlaceholderPattern: a placeholder, or an attempt at one.
type Hit struct {
	Placeholder
	OnRotatedPage bool `json:"on_rotated_page,omitempty"`
	// Entangled means that it runs over several lines, so that no box covers it and nothing else.
	Entangled bool `json:"entangled,omitempty"`
	// Beside is the printed words that say what the field is for.
	Beside string `json:"beside,omitempty"`
}

// filler is what typing and typesetting put between letters without meaning anything:
// spaces, line ends, invisible characters, and PDFium's marks for a hyphen at the end of a line.
const filler = `[\s\p{Z}\p{Cf}\x00-\x1F\x{FFFE}]`

const gap = filler + `{0,8}`

// PlaceholderPattern is a regular expression for all that is meant as a placeholder, written correctly or not.
// Braces, the prefix and a colon are not enough for that: JSON and code have them too, as in {svc: 5}.
func PlaceholderPattern(prefix string) string {
	const (
		opening, closing, colon = `[{｛]` + gap, `[}｝]`, `[:;：]`
		end                     = closing + `(?:` + gap + closing + `)?`
		word                    = `[\pL_]{1,24}`
		// rest takes what is left up to the closing braces, or to the end of the word if there are none.
		rest = `(?:[^{}｛｝]{0,48}` + end + `|[\w:]{0,24})`
	)
	var types []string
	for _, rules := range fieldTypes {
		types = append(types, typeset(string(rules.Type)))
	}
	start, fieldType := typeset(prefix)+gap+colon, anyOf(types...)
	afterTwoBraces := anyOf(
		gap+fieldType+rest,                     // {{svc:date}
		gap+word+gap+colon+gap+`\d`+rest,       // {{svc:sign:1}
		`[^{}｛｝"',]{0,48}`+closing+gap+closing, // {{svc:1}}
	)
	afterOneBrace := anyOf(
		gap+fieldType+gap+`[:;：,._-]?`+gap+`\d\d?\b`+rest, // { svc: date: 1 }
		word+colon+`\d(?::\w+)?`+end,                      // {svc:sign:1}
		fieldType+end,                                     // {svc:date}
	)
	return opening + anyOf(opening+start+afterTwoBraces, start+afterOneBrace)
}

// typeset matches a word in any case, with filler between its letters.
func typeset(word string) string {
	letters := strings.Split(word, "")
	for i, letter := range letters {
		letters[i] = regexp.QuoteMeta(letter)
	}
	return `(?i:` + strings.Join(letters, gap) + `)`
}

func anyOf(patterns ...string) string { return `(?:` + strings.Join(patterns, "|") + `)` }

// attempts returns the hits that are meant as placeholders. A stored search may have used a wider pattern.
func (s *AnchorSearch) attempts() []Hit {
	pattern := regexp.MustCompile(PlaceholderPattern(s.Prefix))
	return slices.DeleteFunc(slices.Clone(s.Hits), func(h Hit) bool { return !pattern.MatchString(h.Text) })
}

var (
	fillers     = regexp.MustCompile(filler + `+`)
	wellWritten = regexp.MustCompile(`^\{\{[^:;]+:([^:]*):([0-9]+)(:optional)?\}\}$`)
)

// parts returns wellWritten's submatches, or nil.
func (p Placeholder) parts() []string {
	// Word exports Calibri's "ti" ligature as this letter.
	plain := strings.ReplaceAll(norm.NFKC.String(p.Text), "Ɵ", "ti")
	return wellWritten.FindStringSubmatch(strings.ToLower(fillers.ReplaceAllString(plain, "")))
}

// optional reports whether the placeholder asks for a field that may stay empty.
func (p Placeholder) optional() bool {
	parts := p.parts()
	return parts != nil && parts[3] != ""
}

// read returns what the placeholder asks for, or false if it does not have a placeholder's form.
func (p Placeholder) read() (fieldType FieldType, signer int, ok bool) {
	parts := p.parts()
	if parts == nil {
		return "", 0, false
	}
	signer, err := strconv.Atoi(parts[2])
	return FieldType(parts[1]), signer, err == nil
}

// oneLine is the text as it is quoted to people.
func (p Placeholder) oneLine() string { return fillers.ReplaceAllString(p.Text, " ") }
