package pdfium

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/enums"
)

const (
	// maxLinedLetters keeps a page's lines within a function's answer, and within what a phone lays out at once.
	maxLinedLetters = 100_000
	// maxTextBytes bounds the text of one page, and ends a run of pages, in Texts.
	maxTextBytes = 384 << 10
)

// Line is words that stand in a row with no wide gap. Lengths are in points, on the displayed page.
type Line struct {
	// X and Y are the top left corner of the line as it is read, and Angle is how far it is turned clockwise about that, in degrees.
	X, Y, Angle   float64
	Width, Height float64
	RightToLeft   bool
	// Words are in reading order.
	Words []Word
}

// Word is letters with no space between them, or one letter of a script that has no spaces.
type Word struct {
	// Text ends in the space or line end that follows, if any.
	Text string
	// Gap is the distance to the next word.
	Width, Gap float64
}

// Read returns a page's Text and where it stands, both without what Find would find with the pattern hidden, unless that is empty.
// A page with a very large amount of text has no lines.
func Read(ctx context.Context, file []byte, page int, hidden string) (string, []Line, error) {
	r, err := shared.ask(ctx, request{Kind: linesRequest, File: file, Page: page, Query: Query{Pattern: hidden}})
	return r.Text, r.Lines, err
}

// Span is a run of pages, and the time after which no further one of them is begun.
type Span struct {
	First, Last int
	Time        time.Duration
}

// Texts returns the words of Read's lines as one text for each page. It stops early, though after one page at least,
// when the time is up or the texts are large.
func Texts(ctx context.Context, file []byte, pages Span, hidden string) ([]string, error) {
	r, err := shared.ask(ctx, request{Kind: textsRequest, File: file, Span: pages, Query: Query{Pattern: hidden}})
	return r.Texts, err
}

func (f file) read(number int, hidden string) (answer reply, err error) {
	if answer.Text, err = f.shownText(number, hidden); err == nil {
		answer.Lines, _, err = f.lines(number, hidden)
	}
	return answer, err
}

func (f file) shownText(number int, hidden string) (string, error) {
	if hidden == "" {
		return f.text(number)
	}
	return f.textWithout(number, hidden)
}

func (f file) texts(pages Span, hidden string) (texts []string, err error) {
	start, size := time.Now(), 0
	for number := pages.First; number <= pages.Last; number++ {
		lines, tooMany, err := f.lines(number, hidden)
		text := joined(lines)
		if tooMany {
			text, err = f.shownText(number, hidden)
			text = strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
		}
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
		if size += len(text); size >= maxTextBytes || time.Since(start) >= pages.Time {
			break
		}
	}
	return texts, nil
}

func joined(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		for _, w := range line.Words {
			text.WriteString(w.Text)
		}
	}
	return text.String()
}

func (f file) lines(number int, hidden string) (lines []Line, tooMany bool, err error) {
	p, err := f.loadUpright(number)
	if err != nil {
		return nil, false, err
	}
	if p.count > maxLinedLetters {
		return nil, true, p.close()
	}
	letters, err := p.shownLetters(hidden)
	if err != nil {
		return nil, false, err
	}
	for _, row := range rowsOf(letters) {
		runs, err := p.runs(row)
		if err != nil {
			return nil, false, err
		}
		for _, r := range runs {
			lines = append(lines, r.line())
		}
	}
	return lines, false, p.close()
}

// shownLetters returns a page's letters, with spaces in place of what a pattern finds.
func (p *displayedPage) shownLetters(hidden string) (reading, error) {
	letters, err := p.letters()
	if err != nil || hidden == "" {
		return letters, err
	}
	found, err := p.hiddenLetters(hidden, enums.FPDF_PAGE_ROTATION(p.turns))
	letters = slices.Clone(letters)
	for _, l := range found {
		if letters[l.index].character != '\n' {
			letters[l.index].character = ' '
		}
	}
	return letters, err
}

// rowsOf splits letters where PDFium ends a line, and leaves out those that have no meaning.
func rowsOf(letters reading) (rows []reading) {
	var row reading
	for _, l := range letters {
		hyphenated := l.character == '\x02' || l.character == '\uFFFE'
		switch {
		case hyphenated:
			row = append(row, letter{'-', l.index})
		case l.character == '\t' || !unicode.IsControl(l.character) && l.character != utf8.RuneError:
			row = append(row, l)
		}
		if hyphenated || l.character == '\n' {
			rows, row = append(rows, row), nil
		}
	}
	return append(rows, row)
}

// line gives a run its place on the page.
func (r run) line() Line {
	all := r.extent()
	corner := r.heading.toPage(point{all.from, all.top})
	line := Line{
		X: rounded(corner.x), Y: rounded(corner.y), Angle: rounded(r.heading.degrees()),
		Width: rounded(all.width()), Height: rounded(all.height()), RightToLeft: r.leftward,
	}
	for _, w := range r.words {
		line.Words = append(line.Words, Word{w.text + w.end, rounded(w.width()), rounded(w.gap)})
	}
	return line
}

func rounded(length float64) float64 { return math.Round(length*100) / 100 }
