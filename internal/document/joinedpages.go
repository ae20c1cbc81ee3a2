package document

import (
	"slices"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// CheckFile refuses the number, from 1, of a file that the document does not have.
func (d *Document) CheckFile(file int) error {
	if count := 1 + len(d.MoreFiles); file < 1 || file > count {
		return problem.Invalid(lang.T("files.no_such_file").With(count), "file")
	}
	return nil
}

// placeWaiting gives the fields that came before the files were joined their pages in the working file, for the editor
// and the previews. One that has no place stays as it is, and sending refuses it.
func (d *Document) placeWaiting(layout *Layout) {
	for i, field := range d.Fields {
		if placed, err := d.place(field, layout); err == nil {
			d.Fields[i].Page = placed.Page
		}
	}
}

// PagesOf returns where the file at an index starts in the working file, and how many pages it has. Both are zero until the document is ready.
func (d *Document) PagesOf(index int) (first, count int) {
	if d.Preparation.Stage != Ready {
		return 0, 0
	}
	if !d.IsJoined() {
		return 1, d.Preparation.PageCount
	}
	starts := append(slices.Clone(d.Preparation.FileStarts), d.Preparation.PageCount+1)
	return starts[index], starts[index+1] - starts[index]
}

// PageInFile returns the file that a page of the working file comes from, and its page there. All count from 1.
func (d *Document) PageInFile(joined int) (file, page int) {
	file, page = 1, joined
	for i, start := range d.Preparation.FileStarts {
		if joined >= start {
			file, page = i+1, joined-start+1
		}
	}
	return file, page
}
