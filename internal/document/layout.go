package document

import (
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Layout is what inspection found in the working file. Rules take nil while it is unknown.
type Layout struct {
	Pages []Size `json:"pages"`
	// FileStarts is the first page of each of the joined files. It is nil for a single file.
	FileStarts []int `json:"file_starts,omitempty"`
	// Anchors is nil if the file was not searched.
	Anchors *AnchorSearch `json:"anchors,omitempty"`
	// Form is the file's own form, if it has one.
	Form *Form `json:"form,omitempty"`
	// NoAttachments says that the file is known to have no embedded files, which spares a signer's page the search.
	NoAttachments bool `json:"no_attachments,omitempty"`
	// Typesetter is given by whoever sends the document, to check the starting values with.
	Typesetter Typesetter `json:"-"`
}

const (
	// maxOverhang forgives the gap between a nominal page size and the real one.
	maxOverhang = 2.0
	// roundoff keeps a sum such as 400.1 + 194.9 from missing 595.
	roundoff = 1e-6
)

// place finds a field's page in the joined document, and fits its box there. Placing it again changes nothing.
func (d *Document) place(f Field, l *Layout) (_ Field, err error) {
	if f.File != 0 && f.File <= len(l.FileStarts) {
		first, end := l.FileStarts[f.File-1], len(l.Pages)+1
		if f.File < len(l.FileStarts) {
			end = l.FileStarts[f.File]
		}
		if f.FilePage > end-first {
			return f, problem.Invalid(d.InFile(f.File-1, lang.T("field.past_its_file").With(f.FilePage, end-first)), "page")
		}
		f.Page = first + f.FilePage - 1
	}
	f.Box, err = l.fit(f.Box)
	return f, err
}

// fit moves a box that hangs slightly over its page inward, and refuses one that is further out.
func (l *Layout) fit(b Box) (Box, error) {
	if b.Page > len(l.Pages) {
		return b, problem.Invalid(lang.T("field.past_last_page").With(b.Page, len(l.Pages)), "page")
	}
	page := l.Pages[b.Page-1]
	outside := lang.T("field.outside_page").With(b.X+b.Width, b.Y+b.Height, b.Page, page.Width, page.Height)
	if b.X+b.Width > page.Width+maxOverhang+roundoff {
		return b, problem.Invalid(outside, "x")
	}
	if b.Y+b.Height > page.Height+maxOverhang+roundoff {
		return b, problem.Invalid(outside, "y")
	}
	return b.inside(page), nil
}

// inside shifts the box onto the page, and shrinks it only if it is larger than the page.
func (b Box) inside(page Size) Box {
	b.Width, b.Height = min(b.Width, page.Width), min(b.Height, page.Height)
	b.X = max(0, min(b.X, page.Width-b.Width))
	b.Y = max(0, min(b.Y, page.Height-b.Height))
	return b
}
