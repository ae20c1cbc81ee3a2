package api

import "github.com/paraph/paraph/internal/document"

// FileOut is one of the files that a document is made from.
type FileOut struct {
	Filename  string `json:"filename" example:"contract.pdf"`
	FirstPage *int   `json:"first_page" doc:"The page of the joined PDF on which the file starts. Null until the document is ready." example:"1"`
	PageCount *int   `json:"page_count" doc:"Null until the document is ready." example:"3"`
}

func filesOut(d *document.Document) []FileOut {
	return each(d.Originals(), func(o document.Original) FileOut {
		first, count := d.PagesOf(o.Index)
		return FileOut{Filename: o.Filename, FirstPage: orNull(first), PageCount: orNull(count)}
	})
}
