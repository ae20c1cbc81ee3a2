package pdf

import "github.com/paraph/paraph/internal/pdf/object"

// labelByPosition has viewers call the pages from an index on by their place in the file, as the seal's record does.
// They would otherwise go on with the file's last label, as if they were more of "Annex C".
func labelByPosition(f *object.File, from int) {
	catalog := f.Catalog()
	if f.Dict(catalog["PageLabels"]) == nil {
		return
	}
	var ranges object.Array
	eachInTree(f, catalog["PageLabels"], "Nums", func(index, label object.Object) {
		if f.Int(index) < from { // a range past the end is left from pages that were taken out
			ranges = append(ranges, index, label)
		}
	})
	if len(ranges) == 0 {
		from = 0 // the first page must have a range
	}
	ranges = append(ranges, object.Int(from), object.Dict{"S": object.Name("D"), "St": object.Int(from + 1)})
	catalog["PageLabels"] = object.Dict{"Nums": ranges}
	f.Touch(f.Trailer["Root"])
}
