package pdf

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/paraph/paraph/internal/pdf/object"
)

// maxMarkedContent is more marked content than any real page has. Numbers past it are disregarded.
const maxMarkedContent = 1 << 16

var markedContentID = regexp.MustCompile(`/MCID\s*(\d+)`)

// label says what a stamp is to someone who cannot see it. The zero value is that of a mere cover.
type label struct {
	// role is the structure type of the stamp in a page's content. With none it is an artifact.
	role string
	// name says whose mark of which kind it is, and words adds what is written there.
	name, words, language string
	// spoken means that the words are read in place of the stamp's own text.
	spoken bool
}

func (m Mark) label() label {
	l := label{role: "Figure", name: m.Description, words: m.Description, language: m.Language, spoken: true}
	if !m.Square && len(m.PNG) == 0 {
		l.role, l.words, l.spoken = "P", labelled(m.Description, m.Text), m.Script
	}
	return l
}

func labelled(name, value string) string {
	if name == "" || value == "" {
		return name + value
	}
	return name + ": " + value
}

// optionalText returns a text string, or nothing for an empty one.
func optionalText(s string) object.Object {
	if s == "" {
		return nil
	}
	return object.Text(s)
}

// taggedPage is a page that is being added to.
type taggedPage struct {
	// end is the spot behind the page's own content.
	end spot
	// owners holds the element of each piece of marked content, by its number.
	owners object.Array
	// listed is the numbered copy of owners, once there is one.
	listed object.Ref
}

func (s *structure) page(p *page) *taggedPage {
	if s.pages[p] != nil {
		return s.pages[p]
	}
	t := &taggedPage{end: s.end()}
	if key := p.dict["StructParents"]; key != nil {
		t.owners = slices.Clone(s.source.Array(s.parents.old[s.source.Int(key)]))
	}
	for _, owner := range slices.Backward(t.owners) {
		if at, found := s.behind(owner); found {
			t.end = at
			break
		}
	}
	s.pages[p] = t
	return t
}

// numbersInUse returns the first number that the page's marked content leaves free. The parent tree may not know them all.
func (s *structure) numbersInUse(p *page) (count int) {
	use := func(number int) {
		if number < maxMarkedContent {
			count = max(count, number+1)
		}
	}
	operators, _ := p.readContent(s.file) // only sound content is drawn on
	for _, match := range markedContentID.FindAllSubmatch(operators, -1) {
		if number, err := strconv.Atoi(string(match[1])); err == nil {
			use(number)
		}
	}
	for _, properties := range s.source.Dict(s.source.Dict(p.inherited["Resources"])["Properties"]) {
		if number := s.source.Dict(properties)["MCID"]; number != nil {
			use(s.source.Int(number))
		}
	}
	return count
}

// markContent gives an element a new piece of the page's content, and returns the operator that begins it.
func (s *structure) markContent(p *page, element object.Ref, role string) string {
	t := s.page(p)
	if t.listed == (object.Ref{}) {
		t.owners = append(t.owners, make(object.Array, max(0, s.numbersInUse(p)-len(t.owners)))...)
		t.listed = s.file.Add(object.Array{})
		// A new entry, because pages that were copied share the old one.
		p.dict["StructParents"] = s.parents.add(t.listed)
	}
	number := len(t.owners)
	t.owners = append(t.owners, element)
	s.file.Set(t.listed, t.owners)
	var kid object.Object = object.Int(number)
	if own, _ := s.edit(element)["Pg"].(object.Ref); own != p.ref {
		kid = object.Dict{"Type": object.Name("MCR"), "Pg": p.ref, "MCID": kid}
	}
	s.adopt(element, kid)
	return fmt.Sprintf("/%s <</MCID %d>> BDC", role, number)
}

// markAnnotation gives an element an annotation.
func (s *structure) markAnnotation(p *page, element, annotation object.Ref) {
	s.adopt(element, object.Dict{"Type": object.Name("OBJR"), "Pg": p.ref, "Obj": annotation})
	s.file.Dict(annotation)["StructParent"] = s.parents.add(element)
	s.orderTabs(p)
}

// orderTabs makes the tab key follow the structure, as PDF/UA demands of every page with an annotation.
func (s *structure) orderTabs(p *page) {
	if s != nil {
		p.dict["Tabs"] = object.Name("S")
	}
}

// drawings returns the stamps as drawings for the page's content, and tags them.
func (s *structure) drawings(p *page, stamps []stamp) []drawing {
	var drawings []drawing
	for _, st := range stamps {
		d := drawing{form: st.form, at: shift(0, 0)}
		switch l := st.label; {
		case s == nil:
		case l.role == "":
			d.begin = "/Artifact BMC"
		default:
			entries := object.Dict{"Pg": p.ref, "T": optionalText(l.name), "Lang": optionalText(l.language)}
			if l.spoken {
				entries["Alt"] = optionalText(l.words)
			}
			if l.role == "Figure" {
				entries["A"] = figureLayout(st.area.array())
			}
			d.begin = s.markContent(p, s.insert(s.page(p).end, l.role, entries), l.role)
		}
		drawings = append(drawings, d)
	}
	return drawings
}

func figureLayout(box object.Array) object.Dict {
	return object.Dict{"O": object.Name("Layout"), "Placement": object.Name("Block"), "BBox": box}
}

// tagWidget tags a field that shows a stamp. PDF/UA-1 knows no field that is an artifact, so a cover goes by its field's name.
func (s *structure) tagWidget(p *page, ref object.Ref, l label) {
	if s == nil {
		return
	}
	widget := s.file.Dict(ref)
	words := object.Text(cmp.Or(l.words, s.file.Text(widget["T"])))
	widget["Contents"] = words
	s.markAnnotation(p, s.insert(s.page(p).end, "Form", object.Dict{"Pg": p.ref, "Alt": words, "Lang": optionalText(l.language)}), ref)
}
