package sheet

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/paraph/paraph/internal/pdf/text"
)

// Addition writes further objects into a file, such as a signature's field. It is given the number of the first page,
// and returns entries for that page's dictionary and for the catalog.
type Addition func(w text.ObjectWriter, firstPage int) (pageEntries, catalogEntries string)

// File returns the document as a tagged PDF of its own. add may be nil.
func (d *Document) File(add Addition) ([]byte, error) {
	f := &file{}
	pages, err := d.WritePages(f)
	if err != nil {
		return nil, err
	}
	tree := f.Object("")
	numbers, kids := make([]int, len(pages)), make([]string, len(pages))
	for i := range pages {
		numbers[i] = f.Object("")
		kids[i] = reference(numbers[i])
	}
	var pageEntries, catalogEntries string
	if add != nil {
		pageEntries, catalogEntries = add(f, numbers[0])
	}
	for i, p := range pages {
		f.replace(numbers[i], fmt.Sprintf("<< /Type /Page /Parent %d 0 R /MediaBox [0 0 %g %g] /Resources %d 0 R /Contents %d 0 R /StructParents %d /Tabs /S %s >>",
			tree, p.Width, p.Height, p.Resources, p.Content, i, pageEntries))
		pageEntries = ""
	}
	f.replace(tree, fmt.Sprintf("<< /Type /Pages /Count %d /Kids [%s] >>", len(kids), strings.Join(kids, "\n")))
	catalog := f.Object(fmt.Sprintf(
		"<< /Type /Catalog /Pages %d 0 R /Lang %s /ViewerPreferences << /DisplayDocTitle true >> /MarkInfo << /Marked true >> /StructTreeRoot %d 0 R %s >>",
		tree, textString(d.About.Language), f.structure(pages, numbers), catalogEntries))
	info := f.Object(fmt.Sprintf("<< /Title %s /Producer (Paraph) /CreationDate (D:%sZ) >>",
		textString(d.About.Title), d.About.Created.UTC().Format("20060102150405")))
	return f.encode(catalog, info), nil
}

// file collects the objects of a new PDF. Their numbers count from 1.
type file struct {
	objects []string
}

// Object implements text.ObjectWriter.
func (f *file) Object(source string) int {
	f.objects = append(f.objects, source)
	return len(f.objects)
}

// packers are reused, since making one takes longer than packing a page.
var packers = sync.Pool{New: func() any {
	packer, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for an unknown level
	return packer
}}

// deflated ends the dictionary of a stream whose data is from deflate.
const deflated = " /Filter /FlateDecode"

func deflate(data []byte) []byte {
	var packed bytes.Buffer
	packer := packers.Get().(*zlib.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	_, _ = packer.Write(data) // the writer is a buffer
	_ = packer.Close()
	return packed.Bytes()
}

// Stream implements text.ObjectWriter.
func (f *file) Stream(dictEntries string, data []byte) int {
	return f.Stored(dictEntries+deflated, deflate(data))
}

// Stored implements Writer.
func (f *file) Stored(dictEntries string, data []byte) int {
	return f.Object(fmt.Sprintf("<< %s /Length %d >>\nstream\n%s\nendstream", dictEntries, len(data), data))
}

func (f *file) replace(number int, source string) { f.objects[number-1] = source }

func (f *file) encode(catalog, info int) []byte {
	out := bytes.NewBufferString("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n")
	var offsets strings.Builder
	for i, source := range f.objects {
		fmt.Fprintf(&offsets, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, source)
	}
	start, size := out.Len(), len(f.objects)+1
	fmt.Fprintf(out, "xref\n0 %d\n0000000000 65535 f \n%s", size, &offsets)
	fmt.Fprintf(out, "trailer\n<< /Size %d /Root %d 0 R /Info %d 0 R >>\nstartxref\n%d\n%%%%EOF\n", size, catalog, info, start)
	return out.Bytes()
}

// textString writes s in hexadecimal, where no character has a meaning of its own.
func textString(s string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		fmt.Fprintf(&out, "%04X", unit)
	}
	return "<FEFF" + out.String() + ">"
}
