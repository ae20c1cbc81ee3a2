package pdfium

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Distances, in heights of the match's line.
const (
	// sameRow is how far a word's middle can be above or below that of its row.
	sameRow = 0.6
	// widestSpace is more than a space of justified text, and less than the gap between two columns.
	widestSpace = 1.2
	// withinReach allows for a tab between a match and its words.
	withinReach = 3.5
	// nextRow and rowAbove are the furthest from a row that its continuation and its heading stand.
	nextRow  = 1.6
	rowAbove = 3.5
)

const (
	// wrappedLine is the number of letters from which a line is taken to have ended for lack of room.
	wrappedLine  = 40
	maxMoreLines = 3
)

// Beside is the printed words around a match, each side in reading order. None holds a match, or reaches past one.
type Beside struct {
	// Before and After are on the match's line. After goes on in the lines below, while its sentence does.
	Before, After string
	// FarBefore and FarAfter stand in for them if the words are far off, as in another cell of a table.
	FarBefore, FarAfter string
	Above               string
}

// row is words at one height, from the left.
type row []word

// beside reads around one of the matches that the words were split at.
func (w *pageWords) beside(match reading) (beside Beside, err error) {
	if err := w.faceAs(match); err != nil {
		return beside, err
	}
	self, err := w.measured(word{letters: match, isMatch: true})
	if err != nil {
		return beside, err
	}
	height := self.height()
	near, err := w.between(self.middle()-(maxMoreLines+1)*nextRow*height, self.middle()+rowAbove*height)
	if err != nil {
		return beside, err
	}
	line := near.at(self.middle(), height)
	at := slices.IndexFunc(line, func(o word) bool { return o.letters[0].index == match[0].index })
	if at < 0 {
		return beside, nil
	}
	if line.runsLeftward() {
		near, self = near.mirrored(), self.mirrored()
		line, at = line.mirrored(), len(line)-1-at
	}
	before, after := line.phrase(at-1, -1, height), line.phrase(at+1, 1, height)
	if last := line[len(line)-1]; len(before) > 0 && last.isMatch && strings.EqualFold(last.text(), self.text()) {
		after = nil // in "Yes [ ] No [ ]" it belongs to the next one
	}
	switch {
	case len(before) == 0:
	case self.left-before[len(before)-1].right > withinReach*height:
		beside.FarBefore = before.String()
	default:
		beside.Before = before.String()
	}
	switch {
	case len(after) == 0:
	case after[0].left-self.right > withinReach*height:
		beside.FarAfter = near.sentence(after, height)
	default:
		beside.After = near.sentence(after, height)
	}
	beside.Above = near.above(self).String()
	return beside, nil
}

// at returns the words whose middle is at about this height.
func (r row) at(middle, height float64) row {
	r = slices.DeleteFunc(slices.Clone(r), func(w word) bool { return math.Abs(w.middle()-middle) > sameRow*height })
	slices.SortStableFunc(r, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	return r
}

// phrase returns the words from one on, in the direction of step, up to a match or a wide gap.
func (r row) phrase(from, step int, height float64) (words row) {
	for i := from; i >= 0 && i < len(r) && !r[i].isMatch; i += step {
		if i != from && max(r[i].left-r[i-step].right, r[i-step].left-r[i].right) > widestSpace*height {
			break
		}
		words = append(words, r[i])
	}
	if step < 0 {
		slices.Reverse(words)
	}
	return words
}

// across returns the phrase that stands over or under an area, at the nearest height in a direction: 1 is up, and -1 down.
func (r row) across(area rect, direction, reach float64) row {
	height := area.height()
	distance := func(w word) float64 { return direction * (w.middle() - area.middle()) / height }
	overlaps := func(w word) bool { return w.left < area.right && w.right > area.left }
	candidates := slices.DeleteFunc(slices.Clone(r), func(w word) bool { return !overlaps(w) || distance(w) <= sameRow || distance(w) > reach })
	if len(candidates) == 0 {
		return nil
	}
	nearest := slices.MinFunc(candidates, func(a, b word) int { return cmp.Compare(distance(a), distance(b)) })
	line := r.at(nearest.middle(), height)
	first := slices.IndexFunc(line, overlaps)
	if first < 0 || line[first].isMatch {
		return nil
	}
	back := line.phrase(first, -1, height)
	phrase := line.phrase(first+1-len(back), 1, height)
	// Words with a match beside them are about that one.
	for _, other := range line {
		if other.isMatch && max(other.left-phrase[len(phrase)-1].right, phrase[0].left-other.right) < withinReach*height {
			return nil
		}
	}
	return phrase
}

func (r row) above(match word) row { return r.across(match.rect, 1, rowAbove) }

// sentence returns a phrase with the lines below that continue it.
func (r row) sentence(phrase row, height float64) string {
	text := phrase.String()
	for range maxMoreLines {
		if line := []rune(phrase.String()); len(line) < wrappedLine || unicode.Is(unicode.Sentence_Terminal, line[len(line)-1]) {
			break
		}
		start := phrase[0]
		area := rect{start.left, start.middle() - height/2, phrase[len(phrase)-1].right, start.middle() + height/2}
		if phrase = r.across(area, -1, nextRow); len(phrase) == 0 {
			break
		}
		if !strings.HasSuffix(text, "-") {
			text += " "
		}
		text += phrase.String()
	}
	return text
}

// runsLeftward reports whether most of the words are in a script that is read from the right.
func (r row) runsLeftward() bool {
	balance := 0
	for _, w := range r {
		switch {
		case w.isMatch:
		case w.runsLeftward():
			balance++
		case strings.ContainsFunc(w.text(), unicode.IsLetter):
			balance--
		}
	}
	return balance > 0
}

// mirrored swaps left and right, so that a row that is read from the right can be treated like any other.
func (r row) mirrored() (mirror row) {
	for _, w := range slices.Backward(r) {
		mirror = append(mirror, w.mirrored())
	}
	return mirror
}

// String puts the words in reading order, in which a run of words in the other direction is turned round.
func (r row) String() string {
	if len(r) > 0 && r.runsLeftward() != r[0].isMirrored {
		r = r.mirrored()
	}
	against := func(w word) bool {
		return w.runsLeftward() != w.isMirrored && strings.ContainsFunc(w.text(), unicode.IsLetter)
	}
	var texts []string
	run := 0
	for _, w := range r {
		if !against(w) {
			run = len(texts) + 1
			texts = append(texts, w.text())
			continue
		}
		texts = slices.Insert(texts, run, w.text())
	}
	return strings.Join(texts, " ")
}
