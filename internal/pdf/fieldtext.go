package pdf

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// The values of a field's /Q.
const (
	alignCentre = 1
	alignRight  = 2
)

// The measures that viewers use for a field's text, in points.
const (
	fieldPadding      = 2
	fieldTopPadding   = 3
	multilineAutoSize = 12
	smallestFieldSize = 1
)

// fieldText is a form value with all that decides its layout.
type fieldText struct {
	text      string
	size      Page
	border    float64
	align     int
	multiline bool
	cells     int // the boxes of a comb field
	font      fieldFont
	fontSize  float64 // 0 to fill the field
	colour    []float64
}

// readStyle takes font, size and colour from a default appearance string, such as "/Helv 10 Tf 0 g".
func (t *fieldText) readStyle(f *object.File, appearance string) {
	var numbers []float64
	var resource string
	for word := range strings.FieldsSeq(strings.ReplaceAll(appearance, "/", " /")) {
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			numbers = append(numbers, number)
			continue
		}
		switch {
		case word[0] == '/':
			resource = word[1:]
		case word == "Tf" && len(numbers) == 1:
			t.fontSize = max(numbers[0], 0)
		case word == "g" || word == "rg" || word == "k":
			t.colour = numbers
		}
		numbers = nil
	}
	fonts := f.Dict(f.Dict(acroForm(f)["DR"])["Font"])
	t.font = readFieldFont(f, fonts[resource])
}

// write draws a value as viewers do, in a standard font, where that has its letters. Other values take the
// embedded font or, failing that, the form's own.
func (fp *fieldPainter) write(t fieldText) (operators string, resources object.Dict, err error) {
	t.text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ").Replace(t.text)
	if !t.multiline {
		t.text = strings.ReplaceAll(t.text, "\n", " ")
	}
	if strings.TrimSpace(t.text) == "" {
		return "", object.Dict{}, nil
	}
	if t.font.hasLetters(t.text) && !fp.archival {
		return t.layOut(), t.font.resources(), nil
	}
	style := text.Style{Size: cmp.Or(t.fontSize, multilineAutoSize), Wrap: t.multiline, Align: textAlign(t.align)}
	shown, err := fp.font.set.Fit(t.text, t.room(), t.size.Height, style)
	if err != nil && t.font.unicode != nil {
		t.font.standard = ""
		return t.layOut(), t.font.resources(), nil
	}
	return shift(t.border+fieldPadding, 0).concat() + "\n" + string(shown), fp.font.resources(), err
}

// textAlign translates a field's /Q.
func textAlign(q int) text.Align {
	switch q {
	case alignCentre:
		return text.Center
	case alignRight:
		return text.Right
	}
	return text.Start
}

// room returns the width that text may take.
func (t fieldText) room() float64 { return max(t.size.Width-2*(t.border+fieldPadding), 1) }

// layOut shrinks text that is too long for its field: once it is page content, it can no longer be scrolled.
func (t fieldText) layOut() string {
	size, lines := t.fit()
	y := t.size.Height/2 - 0.4*size
	if t.multiline {
		y = t.size.Height - fieldTopPadding - size
	}
	operators := fmt.Sprintf("BT %s /F %.3f Tf\n", fillColour(t.colour), size)
	show := func(x float64, s string) {
		operators += fmt.Sprintf("1 0 0 1 %.3f %.3f Tm <%X> Tj\n", x, y, t.font.encode(s))
	}
	share := float64(min(max(t.align, 0), alignRight)) / alignRight
	if characters := strings.Split(t.text, ""); !t.multiline && t.cells >= len(characters) {
		cell := (t.size.Width - 2*t.border) / float64(t.cells)
		first := math.Floor(float64(t.cells-len(characters)) * share)
		for i, character := range characters {
			show(t.border+(first+float64(i)+0.5)*cell-t.font.width(character)*size/2, character)
		}
		return operators + "ET\n"
	}
	for _, line := range lines {
		show(t.border+fieldPadding+(t.room()-t.font.width(line)*size)*share, line)
		y -= size
	}
	return operators + "ET\n"
}

func (t fieldText) fit() (size float64, lines []string) {
	if !t.multiline {
		size = min(cmp.Or(t.fontSize, t.size.Height-2*t.border), t.room()/t.font.width(t.text))
		if t.fontSize == 0 {
			size = math.Floor(size)
		}
		return max(size, smallestFieldSize), []string{t.text}
	}
	for size = min(cmp.Or(t.fontSize, multilineAutoSize), t.size.Height); ; size *= 0.9 {
		lines, widest := t.wrap(t.room() / size)
		fits := float64(len(lines))*size+fieldTopPadding <= t.size.Height && widest*size <= t.room()
		if fits || size <= smallestFieldSize {
			return size, lines
		}
	}
}

// wrap breaks the text between words, and returns the width of its longest word too.
func (t fieldText) wrap(room float64) (lines []string, widest float64) {
	for paragraph := range strings.SplitSeq(strings.TrimRight(t.text, "\n"), "\n") {
		line, used := "", 0.0
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			width := t.font.width(strings.TrimSuffix(word, " "))
			if line != "" && used+width > room {
				lines, line, used = append(lines, strings.TrimSuffix(line, " ")), "", 0
			}
			line, used, widest = line+word, used+t.font.width(word), max(widest, width)
		}
		lines = append(lines, line)
	}
	return lines, widest
}
