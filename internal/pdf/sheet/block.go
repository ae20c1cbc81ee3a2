package sheet

import (
	"cmp"

	"github.com/paraph/paraph/internal/pdf/text"
)

// Color is red, green and blue from 0 to 1.
type Color = [3]float64

// Block is something drawn, which hangs from its top left corner. A page never breaks inside one.
type Block struct {
	pieces []piece
	Height float64
}

// piece is one text, picture or shape, at its place in a block.
type piece struct {
	*drawing
	right, down, scale float64
	// role is empty for decoration, which a screen reader passes over.
	role Role
	alt  string
}

// drawing is operators that leave the graphics state as they found it, and the room that they take.
type drawing struct {
	ops           []byte
	width, height float64
}

func drawn(ops []byte, width, height float64, role Role) Block {
	if len(ops) == 0 {
		return Gap(height)
	}
	return Block{[]piece{{drawing: &drawing{ops, width, height}, scale: 1, role: role}}, height}
}

// Gap is empty room.
func Gap(height float64) Block { return Block{Height: height} }

func (b Block) changed(change func(*piece)) Block {
	b.pieces = append([]piece(nil), b.pieces...)
	for i := range b.pieces {
		change(&b.pieces[i])
	}
	return b
}

// At moves the block right and down.
func (b Block) At(right, down float64) Block {
	b.Height += down
	return b.changed(func(p *piece) { p.right, p.down = p.right+right, p.down+down })
}

// Padded adds room above and below.
func (b Block) Padded(above, below float64) Block { return Stack(Gap(above), b, Gap(below)) }

// As gives the block's texts a role other than Paragraph.
func (b Block) As(role Role) Block {
	return b.changed(func(p *piece) {
		if p.role != "" {
			p.role = role
		}
	})
}

// Described makes a picture, a text or a shape a figure, for which a screen reader says alt.
func (b Block) Described(alt string) Block {
	return b.changed(func(p *piece) { p.role, p.alt = Figure, alt })
}

// Decoration hides the block from screen readers.
func (b Block) Decoration() Block { return b.As("") }

// within shrinks a block that is higher than height.
func (b Block) within(height float64) Block {
	if b.Height <= height {
		return b
	}
	by := height / b.Height
	b.Height = height
	return b.changed(func(p *piece) { p.right, p.down, p.scale = p.right*by, p.down*by, p.scale*by })
}

// Overlay draws blocks from the same corner, the last on top. They are read in this order too.
func Overlay(blocks ...Block) Block {
	all := roomFor(blocks)
	for _, b := range blocks {
		all = Block{append(all.pieces, b.pieces...), max(all.Height, b.Height)}
	}
	return all
}

// Stack puts each block below the one before it.
func Stack(blocks ...Block) Block {
	all := roomFor(blocks)
	for _, b := range blocks {
		all.extend(b)
	}
	return all
}

func roomFor(blocks []Block) Block {
	count := 0
	for _, b := range blocks {
		count += len(b.pieces)
	}
	return Block{pieces: make([]piece, 0, count)}
}

// extend puts next below a block whose pieces no other block shares.
func (b *Block) extend(next Block) {
	for _, p := range next.pieces {
		p.down += b.Height
		b.pieces = append(b.pieces, p)
	}
	b.Height += next.Height
}

// paragraph is all that decides how a text is set.
type paragraph struct {
	text  string
	width float64
	style text.Style
}

// Text wraps s to a width. A letter that no font has appears as U+FFFD.
func (d *Document) Text(s string, width float64, style text.Style) Block {
	key := paragraph{s, width, style}
	if b, known := d.paragraphs[key]; known {
		return b
	}
	style = d.adapted(style)
	var ops []byte
	var height float64
	d.set(s, func(s string) (err error) {
		ops, height, err = d.glyphs.Paragraph(s, width, style)
		return err
	})
	d.paragraphs[key] = drawn(ops, width, height, Paragraph)
	return d.paragraphs[key]
}

// Fit shrinks s until it fits a box.
func (d *Document) Fit(s string, width, height float64, style text.Style) Block {
	style = d.adapted(style)
	var ops []byte
	d.set(s, func(s string) (err error) {
		ops, err = d.glyphs.Fit(s, width, height, style)
		return err
	})
	if len(ops) > 0 {
		ops = placed(nil, ops, 1, 0, -height)
	}
	return drawn(ops, width, height, Paragraph)
}

// adapted gives a style the document's colours, language and direction.
func (d *Document) adapted(style text.Style) text.Style {
	style.ColorSpace, style.Language = colorSpace, cmp.Or(style.Language, d.About.Language)
	switch {
	case !d.RightToLeft, style.Align == text.Center:
	case style.Align == text.Right:
		style.Align = text.Left
	default:
		style.Align = text.Right
	}
	return style
}

// mirrored moves each piece to the other side of the page. The pieces themselves stay as they are.
func (b Block) mirrored() Block {
	return b.changed(func(p *piece) { p.right = pageWidth - 2*left - p.right - p.width*p.scale })
}

// set draws s, or failing that, what the fonts have of it. If a font is damaged, the built-in ones remain.
func (d *Document) set(s string, draw func(string) error) {
	if draw(s) != nil && draw(d.fonts.Printable(s)) != nil {
		d.err = cmp.Or(d.err, draw(text.BuiltInOnly(d.fonts.Printable(s))))
	}
}
