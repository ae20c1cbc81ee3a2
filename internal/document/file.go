package document

import (
	"mime"
	"path"
	"strings"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// The media types of an upload.
const (
	PDF  = "application/pdf"
	DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
)

// File is what the sender says of the file to come. SizeBytes is zero while unknown.
type File struct {
	Filename    string `json:"filename"`
	ContentType string `json:"content_type"`
	SizeBytes   int64  `json:"size_bytes,omitempty"`
}

var typeByExtension = map[string]string{".pdf": PDF, ".docx": DOCX}

// clean leaves the size to CheckSizes, which can say which of several files is too large.
func (f File) clean() (File, error) {
	name, err := cleanText(WithoutControls(f.Filename), MaxName, "filename")
	if err != nil {
		return f, err
	}
	if name == "" {
		return f, problem.Invalid(textRequired, "filename")
	}
	stated, _, _ := mime.ParseMediaType(f.ContentType)
	switch {
	case stated == PDF || stated == DOCX:
		return File{name, stated, f.SizeBytes}, nil
	case strings.TrimSpace(f.ContentType) != "" && stated != "application/octet-stream":
		return f, problem.Invalid(lang.T("document.unsupported_content_type").With(PDF, DOCX), "content_type")
	}
	inferred, ok := typeByExtension[strings.ToLower(path.Ext(name))]
	if !ok {
		return f, problem.Invalid(lang.T("document.unsupported_file"), "filename")
	}
	return File{name, inferred, f.SizeBytes}, nil
}

// WithoutControls removes from a filename what breaks its line or changes the order in which it is read.
func WithoutControls(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, name)
}
