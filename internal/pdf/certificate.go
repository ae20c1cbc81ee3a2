package pdf

import (
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/sheet"
)

// appendix is the certificate as it was appended to a file. The zero value is none.
type appendix struct {
	pages []*page
}

// appendCertificate adds the certificate's pages after the last of the file's own.
func appendCertificate(_ *object.File, _ []*page, _ *sheet.Document) (appendix, error) {
	return appendix{}, nil
}
