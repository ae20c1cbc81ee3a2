package document

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The most characters of the words that name a field. Those after a checkbox are often a whole declaration.
const (
	maxWordsBefore = 80
	maxWordsAfter  = 240
)

// Surroundings is the printed words around a placeholder. The far ones are on its line too, but in another cell or column.
type Surroundings struct {
	Before, After, FarBefore, FarAfter, Above string
}

// WordsAmong returns the words that say what the placeholder's field is for, or "".
// A signature, initials or a date need none: their type says it.
func (p Placeholder) WordsAmong(s Surroundings) string {
	asked, _ := p.read()
	rules, err := asked.fieldType.Rules()
	if err != nil {
		return ""
	}
	var choices []string
	switch rules.Input {
	case TickInput:
		choices = []string{leading(s.After), trailing(s.Before), leading(s.FarAfter), trailing(s.FarBefore), trailing(s.Above)}
	case TextInput, FileInput:
		choices = []string{trailing(s.Before), trailing(s.FarBefore), trailing(s.Above), leading(s.After)}
	}
	if i := slices.IndexFunc(choices, func(words string) bool { return strings.ContainsFunc(words, unicode.IsLetter) }); i >= 0 {
		return choices[i]
	}
	return ""
}

// WordsBeside returns the words that stand for an anchored field's label on the signing page, or "".
// They stay in the layout, where neither the API nor the seal looks for a label.
func (l *Layout) WordsBeside(f Field) string {
	if f.Anchor == nil || l.Anchors == nil {
		return ""
	}
	for _, hit := range l.Anchors.Hits {
		if hit.Page == f.Anchor.Page && hit.coveredOn(l.Pages[hit.Page-1]) == f.Anchor.Box {
			return hit.Beside
		}
	}
	return ""
}

// leading keeps the start of words that follow a placeholder.
func leading(printed string) string {
	words := []rune(tidyWords(printed))
	if len(words) <= maxWordsAfter {
		return string(words)
	}
	kept := string(words[:maxWordsAfter-1])
	if end := strings.LastIndex(kept, " "); end > len(kept)/2 {
		kept = kept[:end]
	}
	return kept + "…"
}

// trailing keeps the end of words that lead up to a placeholder.
func trailing(printed string) string {
	words := []rune(tidyWords(printed))
	if len(words) <= maxWordsBefore {
		return string(words)
	}
	kept := string(words[len(words)-maxWordsBefore+1:])
	if start := strings.Index(kept, " "); start < len(kept)/2 {
		kept = kept[start+1:]
	}
	return "…" + kept
}

var dottedLine = regexp.MustCompile(`(?:[.·] ?){3,}|…+`)

// tidyWords takes out ligatures, lines to write on, printed boxes and the punctuation that joins words to a field.
func tidyWords(printed string) string {
	plain := strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, printed)
	plain = presentationForms.ReplaceAllStringFunc(plain, norm.NFKC.String)
	plain = strings.Join(strings.Fields(dottedLine.ReplaceAllString(plain, " ")), " ")
	return strings.TrimRight(strings.TrimLeft(plain, " :：,;.)]-–—•☐□"), " :：,;([-–—☐□")
}

// presentationForms are ligatures and the joined shapes of Arabic. Other signs, such as the ² of m², must stay as they are.
var presentationForms = regexp.MustCompile(`[\x{FB00}-\x{FDFF}\x{FE70}-\x{FEFC}]+`)
