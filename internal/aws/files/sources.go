package files

import (
	"context"
	"slices"
	"strconv"

	"github.com/paraph/paraph/internal/document"
)

// Source is something that a document was made from, or that a signer attached. It belongs in the evidence.
type Source struct {
	// Name is the file's in the evidence. It holds no text that a user chose.
	Name string
	// SHA256 is empty for an upload that inspection has not accepted.
	SHA256 string
	key    string
	// content is set for a source that is no object in the files bucket.
	content []byte
}

// Sources lists what a document's evidence holds besides the seal and the trail.
func Sources(d *document.Document) []Source {
	return slices.Concat(UploadSources(d), DataSources(d))
}

// UploadSources lists the files that the sender uploaded.
func UploadSources(d *document.Document) (sources []Source) {
	for _, o := range d.Originals() {
		name, extension := "original", ".pdf"
		if o.Index > 0 {
			name += "-" + strconv.Itoa(o.Index+1)
		}
		if o.ContentType == document.DOCX {
			extension = ".docx"
		}
		sources = append(sources, Source{Name: name + extension, SHA256: o.SHA256, key: Frozen(d, o.Index).Key()})
	}
	return sources
}

// DataSources lists the values of the variables, and the files that signers have signed with.
func DataSources(d *document.Document) (sources []Source) {
	if content, hash := d.VariablesFile(); content != nil {
		sources = append(sources, Source{Name: "variables.json", SHA256: hash, content: content})
	}
	return append(sources, attachmentSources(d)...)
}

// ReadSource returns a source, after checking its hash if it has one.
func (f *Files) ReadSource(ctx context.Context, source Source) ([]byte, error) {
	switch {
	case source.content != nil:
		return source.content, nil
	case source.SHA256 == "":
		content, _, err := f.read(ctx, f.in(source.key))
		return content, err
	}
	return f.readVerified(ctx, f.in(source.key), source.SHA256)
}
