package pdf

import (
	"fmt"
	"math"

	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Mark is what a signer put into one field: a checkbox, a radio button, a picture or, failing both, text.
type Mark struct {
	Box
	Text   string
	Script bool   // a typed signature or initials: large and italic
	Font   string // the handwriting of Script
	Date   bool
	// Unchecked text is what nobody was asked to correct, such as a signer's name. A letter without a font is replaced in it.
	Unchecked bool
	// Otherwise stands in for a Text that no font can draw, such as a date in Japanese on a machine without that script.
	Otherwise string
	Filename  bool // text that is shortened to fit
	// Form is set for a box that the page has printed on it already.
	Form   *fit.Form
	PNG    []byte
	Square bool // a checkbox or, with Round, a radio button
	Round  bool
	Ticked bool
	Cover  *Box // where a placeholder is taken off the page first; lies inside Box
	// Placeholder is the text in Cover.
	Placeholder string
	// Description is the alternative text, which says whose mark of which kind it is. Language is its tag, such as "de".
	Description, Language string
}

// Entry is the mark's text in its field.
func (m Mark) Entry() fit.Entry {
	return fit.Entry{Box: fit.Box(m.Box), Text: m.Text, Script: m.Script, Font: m.Font, Date: m.Date, Anchored: m.Cover != nil, Form: m.Form}
}

// watermarkShare is how much of the page's diagonal the watermark may take.
const watermarkShare = 0.6

// stamp is a form whose matrix puts it in its place on a page.
type stamp struct {
	form  object.Ref
	area  rect
	label label
}

// stamper makes the stamps of one job.
type stamper struct {
	file     *object.File
	pages    []*page
	font     *embeddedFont
	pictures map[string]picture // by PNG, since a signer's picture repeats
	stamps   map[*page][]stamp
}

// makeStamps returns each page's stamps in the order of painting.
func makeStamps(f *object.File, pages []*page, fonts *text.Fonts, job Job) (map[*page][]stamp, error) {
	s := &stamper{f, pages, newEmbeddedFont(f, fonts), map[string]picture{}, map[*page][]stamp{}}
	// Fields may overlap, so all covers go beneath all ink.
	if err := s.hidePlaceholders(job.Marks); err != nil {
		return nil, err
	}
	if job.Watermark != "" {
		if err := s.watermark(job.Watermark); err != nil {
			return nil, fmt.Errorf("watermark: %w", err)
		}
	}
	for i, mark := range job.Marks {
		if err := s.mark(mark); err != nil {
			return nil, fmt.Errorf("mark %d: %w", i+1, err)
		}
	}
	return s.stamps, s.font.embed()
}

// locate returns the page of box, and the matrix that takes the box's bottom left corner to its place there.
func (s *stamper) locate(box Box) (*page, matrix, error) {
	if box.Page < 1 || box.Page > len(s.pages) {
		return nil, matrix{}, fmt.Errorf("there is no page %d in a file of %d", box.Page, len(s.pages))
	}
	p := s.pages[box.Page-1]
	area := rect{box.X, p.size.Height - box.Y - box.Height, box.X + box.Width, p.size.Height - box.Y}
	if area.intersect(rect{0, 0, p.size.Width, p.size.Height}).empty() {
		return nil, matrix{}, fmt.Errorf("the box %v is empty or off its page", box)
	}
	return p, p.place(box), nil
}

func (p *page) place(box Box) matrix {
	return shift(box.X, p.size.Height-box.Y-box.Height).then(p.toUser)
}

func (s *stamper) newStamp(l label, size Page, at matrix, resources object.Dict, operators []byte) stamp {
	return stamp{newForm(s.file, size, at, resources, operators), at.bounds(rect{0, 0, size.Width, size.Height}), l}
}

func (s *stamper) mark(mark Mark) error {
	p, _, err := s.locate(mark.Box)
	if err != nil {
		return err
	}
	var operators []byte
	var resources object.Dict
	box := mark.Box
	switch {
	case mark.Square && mark.Round:
		operators, resources = drawRadio(mark, p.size), object.Dict{}
	case mark.Square:
		operators, resources = drawCheckbox(mark, p.size), object.Dict{}
	case len(mark.PNG) > 0:
		operators, resources, err = s.drawPicture(mark)
	default:
		operators, resources, box, err = s.drawText(mark, p.size)
	}
	if err != nil || len(operators) == 0 {
		return err
	}
	s.stamps[p] = append(s.stamps[p], s.newStamp(mark.label(), Page{box.Width, box.Height}, p.place(box), resources, operators))
	return nil
}

// watermark writes across every page in outline letters, which hide no text and need no transparency.
func (s *stamper) watermark(word string) error {
	// The word is set in a box of this size, and the box is scaled to each page.
	const width, height = 500.0, 170.0
	letters, err := s.font.set.Fit(word, width, height, text.Style{Face: text.Bold, Size: height, Align: text.Center})
	if err != nil {
		return err
	}
	type geometry struct {
		size   Page
		toUser matrix
	}
	made := map[geometry]stamp{}
	for _, p := range s.pages {
		key := geometry{p.size, p.toUser}
		if _, known := made[key]; !known {
			diagonal := math.Hypot(p.size.Width, p.size.Height)
			factor := min(watermarkShare*diagonal, min(p.size.Width, p.size.Height)) / width
			at := shift(-width/2, -height/2).
				then(scale(factor, factor)).
				then(turn(math.Atan2(p.size.Height, p.size.Width))).
				then(shift(p.size.Width/2, p.size.Height/2))
			operators := fmt.Appendf(nil, "%s 0.6 G 2 w 1 j 1 Tr\n%s", at.concat(), letters)
			made[key] = s.newStamp(label{words: word}, p.size, p.toUser, s.font.resources(), operators)
		}
		s.stamps[p] = append(s.stamps[p], made[key])
	}
	return nil
}
