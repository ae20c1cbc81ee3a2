package excerpt

import (
	"fmt"
	"strings"
)

// frameSize is more than the keywords and the cross-reference of one object take.
const frameSize = 96

// assemble writes the PDF. Its tree lists one blank page in the place of every other, so that the page keeps its number.
func assemble(objects []Object, got fetched, pages, page int) []byte {
	blank := fmt.Sprintf("%d 0 R ", blankPage)
	tree := fmt.Appendf(nil, "<</Type/Pages/Count %d/Kids[%s%d 0 R %s]>>", pages, strings.Repeat(blank, page-1), Page, strings.Repeat(blank, pages-page))
	size := len(tree) + FirstFree*frameSize
	for _, o := range objects {
		size += frameSize + o.Text.at.Length + o.Data.at.Length
	}
	file := append(make([]byte, 0, size), "%PDF-1.7\n%\xE2\xE3\xCF\xD3\n"...)
	table, highest := []byte("xref\n0 1\n0000000000 65535 f \n"), 0
	write := func(number int, parts ...[]byte) {
		table, highest = fmt.Appendf(table, "%d 1\n%010d 00000 n \n", number, len(file)), max(highest, number)
		file = fmt.Appendf(file, "%d 0 obj\n", number)
		for _, part := range parts {
			file = append(file, part...)
		}
		file = append(file, "\nendobj\n"...)
	}
	write(PageTree, tree)
	write(blankPage, fmt.Appendf(nil, "<</Type/Page/Parent %d 0 R/MediaBox[0 0 1 1]>>", PageTree))
	for _, o := range objects {
		if o.Data.at.Source == 0 {
			write(o.Number, got.bytes(o.Text.at))
		} else {
			write(o.Number, got.bytes(o.Text.at), []byte("\nstream\n"), got.bytes(o.Data.at), []byte("\nendstream"))
		}
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, highest+1, Catalog, len(file))
}
