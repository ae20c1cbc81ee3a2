package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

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
		inner                   = `[^{}｛｝]`
		// rest takes what is left up to the closing braces, or to the end of the word if there are none.
		// After an equals sign it has room for the longest name and option, so that one which is too long is refused and not missed.
		rest = `(?:` + inner + `{0,48}(?:[=＝]` + inner + `{0,400})?` + end + `|[\w:=]{0,96})`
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
		word+colon+`\d(?::[\w=]+)*`+end,                   // {svc:sign:1}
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
	fillers     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(filler + `+`) })
	colons      = regexp.MustCompile(`[:：]`)
	wellWritten = regexp.MustCompile(`^\{\{[^:;]+:([^:]*):([0-9]+)(:.*)?\}\}$`)
)

// request is what a placeholder asks for.
type request struct {
	fieldType    FieldType
	signer       int
	optional     bool
	name, option string
}

// read returns what the placeholder asks for, or false if it does not have a placeholder's form.
func (p Placeholder) read() (asked request, ok bool) {
	// Word exports Calibri's "ti" ligature as this letter.
	text := strings.ReplaceAll(p.Text, "Ɵ", "ti")
	parts := wellWritten.FindStringSubmatch(keyword(text))
	if parts == nil {
		return request{}, false
	}
	signer, err := strconv.Atoi(parts[2])
	if err != nil {
		return request{}, false
	}
	asked = request{fieldType: FieldType(parts[1]), signer: signer}
	if parts[3] == "" {
		return asked, true
	}
	// The endings are read from the text as it was written, since a name and an option keep their capitals.
	inside := text[:max(0, strings.IndexAny(text, "}｝"))]
	written := colons.Split(inside, -1)
	if len(written) < 4 {
		return request{}, false
	}
	for _, ending := range written[3:] {
		if !asked.take(ending) {
			return request{}, false
		}
	}
	return asked, true
}

// take reads one ending, such as name=iban. It refuses one that is unknown, empty or repeated.
func (r *request) take(ending string) bool {
	key, value, hasValue := strings.Cut(strings.Replace(ending, "＝", "=", 1), "=")
	value = norm.NFC.String(presentationForms.ReplaceAllStringFunc(value, norm.NFKC.String))
	switch key = keyword(key); {
	case key == "optional" && !hasValue && !r.optional:
		r.optional = true
		return true
	case key == "name" && r.name == "":
		r.name = unspaced(value)
		return r.name != ""
	case key == "option" && r.option == "":
		r.option = strings.TrimSpace(fillers().ReplaceAllStringFunc(value, spaceIfAny))
		return r.option != ""
	}
	return false
}

// keyword is text without what makes no difference to the fixed words of a placeholder.
func keyword(text string) string { return strings.ToLower(unspaced(norm.NFKC.String(text))) }

func unspaced(text string) string { return fillers().ReplaceAllString(text, "") }

// spaceIfAny keeps the space between two words, and drops a line's end inside of one.
func spaceIfAny(filling string) string {
	if strings.ContainsFunc(filling, func(r rune) bool { return unicode.Is(unicode.Zs, r) }) {
		return " "
	}
	return ""
}

// oneLine is the text as it is quoted to people.
func (p Placeholder) oneLine() string { return fillers().ReplaceAllString(p.Text, " ") }
