package sheet

import (
	"fmt"

	"github.com/paraph/paraph/internal/pdf/text"
)

// Rectangle is a filled area, or a rule if it is thin.
func Rectangle(width, height float64, c Color) Block {
	return drawn(fmt.Appendf(nil, "q %s 0 0 %.2f %.2f re f Q\n", text.FillColor(c, colorSpace), width, -height), width, height, "")
}
