package pdf

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/paraph/paraph/internal/pdf/object"
)

// Part is one of the files to join.
type Part struct {
	// Name is the title of the file's bookmark.
	Name string
	// File is a working file, as Prepare makes it. Its form is page content by then, so equal field names cannot mix.
	File []byte
}

// PartError says which of the files could not be joined.
type PartError struct {
	// Index is the file's place in the list, from 0.
	Index int
	Err   error
}

func (e *PartError) Error() string { return fmt.Sprintf("file %d: %v", e.Index+1, e.Err) }

func (e *PartError) Unwrap() error { return e.Err }

// Join makes one working file of several, with their pages in order and a bookmark for each.
// It leaves out their metadata, and with it any claim to be PDF/A or PDF/UA.
// A file that cannot be joined gives a *PartError around an *UnusableError.
func Join(parts []Part) ([]byte, error) {
	if len(parts) == 0 {
		return nil, errors.New("joining PDFs: there are no files")
	}
	j := &joiner{file: object.New(), attachments: nameTree{}, destinations: nameTree{}}
	for i, part := range parts {
		if err := j.add(i+1, part); err != nil {
			return nil, &PartError{Index: i, Err: err}
		}
	}
	j.finishPages()
	j.finishBookmarks()
	j.finishCatalog()
	j.tags.finish(j.file, len(parts))
	joined, err := j.file.Rewrite()
	if err != nil {
		return nil, &PartError{Index: len(parts) - 1, Err: damaged(err)}
	}
	return joined, nil
}

// joiner holds the joined file, and what goes into its catalog once all parts are in.
type joiner struct {
	file                      *object.File
	pages, bookmarks          object.Array
	attachments, destinations nameTree
	labels                    object.Array
	labelled                  bool // some part has page labels of its own
	intents                   []outputIntents
	tags                      joinedTags
}

// joinedPart is the file that is being added. Only one is open at a time.
type joinedPart struct {
	*object.Importer
	source *object.File
	name   string
	number int // from 1
	pages  []*page
	named  map[string]object.Object // destinations
	tags   partTags
}

func (j *joiner) add(number int, part Part) (err error) {
	defer recoverAsDamaged(&err)
	source, pages, err := openWorking(part.File)
	switch {
	case err != nil:
		return err
	case len(signedFields(source)) > 0:
		return &UnusableError{Cause: SignedPart}
	case len(j.pages)+len(pages) > MaxPages:
		return &UnusableError{Cause: TooManyPages}
	}
	rebuildPageTree(source, pages)
	p := &joinedPart{source: source, name: part.Name, number: number, pages: pages, named: readDestinations(source)}
	p.Importer = j.file.Importer(source, func(dict object.Dict) {
		p.adaptLink(dict)
		p.adaptTag(dict)
	})
	j.tags.add(j.file, p) // first, since it settles the numbers and names that every import uses
	first := len(j.pages)
	for _, page := range pages {
		j.pages = append(j.pages, p.Import(page.ref))
	}
	j.addBookmark(p, j.pages[first])
	j.addCatalog(p, first)
	return damaged(cmp.Or(source.Err(), j.file.Err()))
}

func (j *joiner) finishPages() {
	root := j.file.Add(object.Dict{"Type": object.Name("Pages"), "Count": object.Int(len(j.pages)), "Kids": j.pages})
	for _, page := range j.pages {
		j.file.Dict(page)["Parent"] = root
	}
	j.file.Catalog()["Pages"] = root
}

// importList copies the items of an entry that holds an array or a single item.
func (p *joinedPart) importList(o object.Object) object.Array {
	return p.Import(p.source.List(o)).(object.Array)
}
