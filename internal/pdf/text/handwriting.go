package text

import (
	_ "embed"
	"slices"
	"strings"
)

// The files are part of the program's image, so they cost nothing until they are used.
var (
	//go:embed handwriting/flowing.ttf
	flowingTTF []byte
	//go:embed handwriting/formal.ttf
	formalTTF []byte
	//go:embed handwriting/neat.ttf
	neatTTF []byte
)

// HandwritingNames lists the faces for typed signatures, the default first. Marks store these names.
// They are in the order of the faces from Flowing on.
func HandwritingNames() []string { return []string{"flowing", "formal", "neat"} }

// Handwriting returns the face with a name. A mark that names none was signed in Script, and stays so.
func Handwriting(name string) Face {
	if i := slices.Index(HandwritingNames(), name); i >= 0 {
		return Flowing + Face(i)
	}
	return Script
}

// writing returns the face in which text is set. Handwriting that lacks a letter gives way
// to Script for all of the text, since a printed letter among joined ones looks like a fault.
func (f Face) writing(text string) Face {
	if f >= Flowing && !builtIn[f].has([]rune(strings.ReplaceAll(text, "\n", ""))) {
		return Script
	}
	return f
}
