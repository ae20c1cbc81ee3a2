package rewrite

import (
	"regexp"
	"strconv"
	"strings"

	rules "github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/docx/opc"
	"github.com/paraph/paraph/internal/docx/xmltree"
)

// Filled is what came of putting values in the place of their placeholders.
type Filled struct {
	// Parts are those that changed, by name.
	Parts map[string][]byte
	// Missing names the placeholders that have no value, each once, as the file writes them.
	Missing []string
}

// Fill puts values into a document, and changes nothing else. Each text is read once, so a value is never searched.
func Fill(file *opc.Package, prefix string, variables rules.Variables) (Filled, error) {
	d := &document{file: file, codec: xmltree.NewCodec(), parts: map[string]*part{}, byName: map[string]*part{}}
	if err := d.readParts(); err != nil {
		return Filled{}, err
	}
	f := filler{codec: d.codec, pattern: rules.VariablePattern(prefix), values: variables.ByKey(), named: map[string]bool{}}
	parts := map[string][]byte{}
	for _, story := range d.stories() {
		f.edits = map[*node][]piece{}
		f.search(story.root, nil)
		if len(f.edits) == 0 {
			continue
		}
		if f.apply(story.root); f.err != nil {
			return Filled{}, f.err
		}
		parts[story.name] = d.codec.Bytes(story.root)
	}
	return Filled{parts, f.missing}, nil
}

type filler struct {
	codec   *xmltree.Codec
	pattern *regexp.Regexp
	values  map[string]string
	missing []string
	// named holds the keys of missing.
	named map[string]bool
	// edits holds what takes the place of each w:t that has a share in a placeholder.
	edits map[*node][]piece
	err   error
}

type piece struct {
	text    string
	isValue bool
}

// search goes through what Word shows of n, and adds its w:t elements to those of the paragraph that it is in.
func (f *filler) search(n *node, paragraph *[]*node) {
	switch {
	case n.Is("w:del", "w:moveFrom"), n.Is("w:r") && on(n.Child("w:rPr", "w:vanish")):
		return
	case n.Is("w:t") && len(n.Children) == 0 && paragraph != nil:
		*paragraph = append(*paragraph, n)
	case n.Is("w:p"):
		paragraph = new([]*node)
		defer func() { f.plan(*paragraph) }()
	}
	for _, child := range n.Children {
		f.search(child, paragraph)
	}
}

// plan finds the placeholders in a paragraph's texts. A value goes where its placeholder starts, and so gets that run's format.
func (f *filler) plan(texts []*node) {
	var whole strings.Builder
	for _, t := range texts {
		whole.WriteString(t.Text)
	}
	line := whole.String()
	matches := f.pattern.FindAllStringSubmatchIndex(line, -1)
	end := 0
	for _, t := range texts {
		at := end
		end += len(t.Text)
		var pieces []piece
		for len(matches) > 0 && matches[0][0] < end {
			match := matches[0]
			if match[0] >= at {
				pieces = append(pieces, piece{text: line[at:match[0]]}, piece{f.value(line[match[2]:match[3]]), true})
			}
			if at = min(match[1], end); match[1] > end {
				pieces = append(pieces, piece{})
				break
			}
			matches, pieces = matches[1:], append(pieces, piece{})
		}
		if pieces != nil {
			f.edits[t] = append(pieces, piece{text: line[at:end]})
		}
	}
}

func (f *filler) value(name string) string {
	key := rules.VariableKey(name)
	value, given := f.values[key]
	if !given && !f.named[key] {
		f.named[key], f.missing = true, append(f.missing, strings.TrimSpace(name))
	}
	return value
}

// apply makes the edits, and reports whether there were any below n.
func (f *filler) apply(n *node) (edited bool) {
	var children []*node
	for _, child := range n.Children {
		if child.Is("w:r") {
			runs, changed := f.fillRun(child)
			children, edited = append(children, runs...), edited || changed
			continue
		}
		children, edited = append(children, child), f.apply(child) || edited
	}
	n.Children = children
	if edited && n.Is("w:sdt") {
		// Word would show the bound data, which still holds the placeholder.
		n.Child("w:sdtPr").Remove("w:dataBinding")
	}
	return edited
}

// fillRun returns a run with its edits made: several, if a value has a brace.
func (f *filler) fillRun(run *node) (runs []*node, edited bool) {
	properties := run.Child("w:rPr")
	run.Replace(func(n *node) ([]*node, bool) { return n.Children, n.Is("w:t") && len(n.Children) > 0 })
	content := run.Children
	run.Children, runs = nil, []*node{run}
	for _, child := range content {
		pieces, changed := f.edits[child]
		if !changed {
			edited = f.apply(child) || edited
			run.Children = append(run.Children, child)
			continue
		}
		edited = true
		for _, p := range pieces {
			for text := p.text; text != "" && f.err == nil; {
				plain, braces := text, ""
				if p.isValue {
					plain, braces = cutBraces(text)
				}
				text = text[len(plain)+len(braces):]
				f.err = f.codec.Spend(len(plain) + 2*weight(properties))
				run.Children = append(run.Children, newRun(nil, plain).Children...)
				if braces != "" {
					run = xmltree.New("w:r", properties.Clone())
					runs = append(runs, narrowed(newRun(properties, braces)), run)
				}
			}
		}
	}
	return runs, edited
}

// cutBraces returns the text up to its first opening braces, and those.
func cutBraces(text string) (before, braces string) {
	at := strings.IndexAny(text, rules.OpeningBraces)
	if at < 0 {
		return text, ""
	}
	return text[:at], text[at : len(text)-len(strings.TrimLeft(text[at:], rules.OpeningBraces))]
}

func narrowed(run *node) *node {
	propertiesOf(run).Put(property("w:w", strconv.Itoa(rules.ValueBraceWidth)), "w:rStyle", "w:rFonts", "w:b", "w:i", "w:color", "w:spacing")
	return run
}
