package sheet

import (
	"fmt"
	"strings"
)

// structure writes the tree of a tagged file, and returns its root. numbers holds the pages' objects.
// Each page's index is its key in the tree of parents.
func (f *file) structure(pages []Page, numbers []int) int {
	root, whole := f.Object(""), f.Object("")
	var all, parents strings.Builder
	for i, page := range pages {
		var kids strings.Builder
		for id, e := range page.Elements {
			var figure string
			if e.Role == Figure {
				figure = fmt.Sprintf(" /Alt %s /A << /O /Layout /Placement /Block /BBox %.2f >>", textString(e.Alt), e.Box)
			}
			element := f.Object(fmt.Sprintf("<< /Type /StructElem /S /%s /P %d 0 R /Pg %d 0 R /K %d%s >>", e.Role, whole, numbers[i], id, figure))
			kids.WriteString(reference(element) + "\n")
		}
		fmt.Fprintf(&parents, "%d [%s]\n", i, &kids)
		all.WriteString(kids.String())
	}
	f.replace(whole, fmt.Sprintf("<< /Type /StructElem /S /Document /P %d 0 R /K [%s] >>", root, &all))
	f.replace(root, fmt.Sprintf("<< /Type /StructTreeRoot /K %d 0 R /ParentTree << /Nums [%s] >> /ParentTreeNextKey %d >>", whole, &parents, len(pages)))
	return root
}
