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

// JoinedPage turns a page of one file into that page of the working file. Both count from 1. The document must be ready.
func (d *Document) JoinedPage(file, page int) (int, error) {
	if err := d.CheckFile(file); err != nil || !d.IsJoined() {
		return page, err
	}
	first, count := d.PagesOf(file - 1)
	if page > count {
		return page, problem.Invalid(d.InFile(file-1, lang.T("field.past_last_page").With(page, count)), "page")
	}
	return first + page - 1, nil
}

// PagesOf returns where the file at an index starts in the working file, and how many pages it has. Both are zero until the document is ready.
func (d *Document) PagesOf(index int) (first, count int) {
	if d.Preparation.Stage != Ready {
		return 0, 0
	}
	starts := slices.Concat([]int{1}, d.Preparation.FurtherStarts, []int{d.Preparation.PageCount + 1})
	return starts[index], starts[index+1] - starts[index]
}

// PageInFile is the reverse of JoinedPage.
func (d *Document) PageInFile(joined int) (file, page int) {
	file, page = 1, joined
	for i, start := range d.Preparation.FurtherStarts {
		if joined >= start {
			file, page = i+2, joined-start+1
		}
	}
	return file, page
}
