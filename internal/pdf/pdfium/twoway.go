package pdfium

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// narrowestSpace is the least gap between two words, in heights of their line.
const narrowestSpace = 0.09

// glyph is what is printed in one place: a letter with its marks, or the letters of a ligature.
type glyph struct {
	letters reading
	extent
	// spaces counts those that PDFium has before it in its row, and word counts the words from the left.
	spaces   int
	word     int
	leftward bool
}

func (g glyph) class() bidi.Class {
	properties, _ := bidi.LookupRune(g.letters[0].character)
	return properties.Class()
}

// twoWayRuns is runs for a row with right-to-left text. PDFium shuffles the words, numbers and signs of such a row,
// so their order is worked out from where each letter stands.
func (p *displayedPage) twoWayRuns(row reading) (runs []run, err error) {
	h, err := p.headingOf(row[slices.IndexFunc(row, func(l letter) bool { return runsLeftward(l.character) })])
	if err != nil {
		return nil, err
	}
	glyphs, err := p.glyphs(row, h)
	if err != nil {
		return nil, err
	}
	for _, level := range levelsOf(glyphs) {
		phrases := phrasesOf(level)
		if mostlyLeftward(level) {
			slices.Reverse(phrases)
		}
		for _, phrase := range phrases {
			runs = append(runs, inReadingOrder(phrase, h))
		}
	}
	return ended(runs), nil
}

// glyphs returns what a row prints on the page.
func (p *displayedPage) glyphs(row reading, h heading) (glyphs []glyph, err error) {
	var marks []glyph
	spaces := 0
	for _, l := range row {
		if unicode.IsSpace(l.character) {
			spaces++
		}
		if !inked(l.character) {
			continue
		}
		at, err := p.extentOf(l, h)
		if err != nil {
			return nil, err
		}
		switch last := len(glyphs) - 1; {
		case !p.holds(at, h):
		case last >= 0 && glyphs[last].extent == at:
			glyphs[last].letters = append(glyphs[last].letters, l)
		case unicode.IsMark(l.character):
			marks = append(marks, glyph{letters: reading{l}, extent: at})
		case at.height() > 0:
			glyphs = append(glyphs, glyph{letters: reading{l}, extent: at, spaces: spaces})
		}
	}
	for _, mark := range marks {
		// A mark comes just before its letter or just after it.
		after, _ := slices.BinarySearchFunc(glyphs, mark, func(a, b glyph) int { return cmp.Compare(a.letters[0].index, b.letters[0].index) })
		near := glyphs[max(0, after-1):min(len(glyphs), after+1)]
		distance := func(g glyph) float64 { return math.Abs(g.centre().x - mark.centre().x) }
		if len(near) == 2 && distance(near[1]) < distance(near[0]) {
			near = near[1:]
		}
		if len(near) > 0 {
			near[0].letters = append(near[0].letters, mark.letters...)
		}
	}
	return glyphs, nil
}

// levelsOf splits glyphs where they change lines, and sorts each line from the left.
func levelsOf(glyphs []glyph) (levels [][]glyph) {
	for i, g := range glyphs {
		if i == 0 || math.Abs(g.centre().y-glyphs[i-1].centre().y) > 0.7*max(g.height(), glyphs[i-1].height()) {
			levels = append(levels, nil)
		}
		levels[len(levels)-1] = append(levels[len(levels)-1], g)
	}
	for _, level := range levels {
		slices.SortStableFunc(level, func(a, b glyph) int { return cmp.Compare(a.centre().x, b.centre().x) })
	}
	return levels
}

// phrasesOf splits a line at wide gaps, and numbers its words.
func phrasesOf(level []glyph) (phrases [][]glyph) {
	word := 0
	for i, g := range level {
		gap := math.Inf(1)
		if i > 0 {
			gap = (g.from - level[i-1].to) / max(g.height(), level[i-1].height())
		}
		if gap > widestSpace {
			phrases = append(phrases, nil)
		}
		// A gap alone is no space: some writers give an Arabic letter only the room of its dots.
		if i > 0 && gap > narrowestSpace && g.spaces != level[i-1].spaces {
			word++
		}
		g.word = word
		phrases[len(phrases)-1] = append(phrases[len(phrases)-1], g)
	}
	return phrases
}

// mostlyLeftward goes by the letters at both ends if they agree, and else by the greater number.
func mostlyLeftward(glyphs []glyph) bool {
	var directions []int
	balance := 0
	for _, g := range glyphs {
		if direction := strongDirections[g.class()]; direction != 0 {
			directions, balance = append(directions, direction), balance+direction
		}
	}
	if len(directions) > 0 && directions[0] == directions[len(directions)-1] {
		return directions[0] < 0
	}
	return balance < 0
}

var strongDirections = [bidi.PDI + 1]int{bidi.L: 1, bidi.R: -1, bidi.AL: -1}

// inReadingOrder undoes the order in which a phrase is printed.
func inReadingOrder(phrase []glyph, h heading) run {
	r := run{heading: h, leftward: mostlyLeftward(phrase)}
	setDirections(phrase, r.leftward)
	ordered := slices.Clone(phrase)
	if r.leftward {
		slices.Reverse(ordered)
		reverseEach(ordered, func(g glyph) bool { return !g.leftward })
	} else {
		reverseEach(ordered, func(g glyph) bool { return g.leftward })
	}
	for i, g := range ordered {
		if i == 0 || g.word != ordered[i-1].word {
			r.words = append(r.words, piece{end: " ", extent: g.extent})
		}
		last := &r.words[len(r.words)-1]
		last.text, last.extent = last.text+g.text(), last.with(g.extent)
	}
	turnBrackets(r.words)
	// Words that are read one after the other need not be neighbours, so they share the room that is left.
	spare := r.extent().width()
	for _, w := range r.words {
		spare -= w.width()
	}
	for i := range len(r.words) - 1 {
		r.words[i].gap = spare / float64(len(r.words)-1)
	}
	return r
}

var otherBrackets = strings.NewReplacer("(", ")", ")", "(", "[", "]", "]", "[")

// turnBrackets mends brackets that face away from their words. Writers differ in whether they store them mirrored.
func turnBrackets(words []piece) {
	if !slices.ContainsFunc(words, func(w piece) bool { return len(w.text) > 2 && strings.ContainsAny(w.text[:1], ")]") }) {
		return
	}
	for i := range words {
		words[i].text = otherBrackets.Replace(words[i].text)
	}
}

// text puts the letters of a right-to-left ligature back in order, which PDFium reverses with the rest of their word.
func (g glyph) text() string {
	text := g.letters.text()
	if rest, found := strings.CutSuffix(text, "ل"); found && strings.ContainsAny(rest, "اأإآ") {
		return "ل" + rest
	}
	return text
}

// setDirections says which way each glyph is read. Numbers run to the right, and a sign goes with its neighbours if they agree.
func setDirections(phrase []glyph, leftward bool) {
	isDigit := func(i int) bool {
		return i >= 0 && i < len(phrase) && (phrase[i].class() == bidi.EN || phrase[i].class() == bidi.AN)
	}
	digitAt := func(i, beside int) bool { return isDigit(i) && phrase[i].word == phrase[beside].word }
	before := nearestDirections(slices.All(phrase), len(phrase))
	after := nearestDirections(slices.Backward(phrase), len(phrase))
	for i, g := range phrase {
		switch class := g.class(); {
		case strongDirections[class] != 0:
			phrase[i].leftward = strongDirections[class] < 0
		case isDigit(i),
			(class == bidi.CS || class == bidi.ES) && digitAt(i-1, i) && digitAt(i+1, i),
			class == bidi.ET && (digitAt(i-1, i) || digitAt(i+1, i)):
			phrase[i].leftward = false
		case before[i] == after[i] && before[i] != 0:
			phrase[i].leftward = before[i] < 0
		default:
			phrase[i].leftward = leftward
		}
	}
}

// nearestDirections returns, for each glyph, the direction of the last letter up to it.
func nearestDirections(glyphs func(func(int, glyph) bool), count int) []int {
	directions, last := make([]int, count), 0
	for i, g := range glyphs {
		last = cmp.Or(strongDirections[g.class()], last)
		directions[i] = last
	}
	return directions
}

// reverseEach reverses each stretch of glyphs that are all of a kind.
func reverseEach(glyphs []glyph, ofKind func(glyph) bool) {
	for start := 0; start < len(glyphs); start++ {
		end := start
		for end < len(glyphs) && ofKind(glyphs[end]) {
			end++
		}
		slices.Reverse(glyphs[start:end])
		start = end
	}
}
