package files

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/topology"
)

// ConversionFailure takes the place of the PDF that a DOCX did not give.
type ConversionFailure struct {
	Cause string `json:"cause"`
	// Detail, if set, replaces the cause's own message. It can quote the document, and must not be logged.
	Detail lang.Text `json:"detail,omitzero"`
}

// IsGone reports whether a read found no object. To a role that may not list the bucket, S3 says so with 403.
func IsGone(err error) bool {
	return errors.Is(err, ErrNotFound) || hasStatus(err, http.StatusForbidden)
}

// orderType marks an object that holds a line of variables and then a DOCX. No uploader can choose a copy's type.
const orderType = "application/x-paraph-conversion"

// OrderConversion hands a DOCX to the convert function, which has no access to the table.
// The variables go in the same object, so that the function never finds one without the other.
func (f *Files) OrderConversion(ctx context.Context, c Copy, variables document.Variables) error {
	if len(variables) == 0 {
		return f.Forward(ctx, c, topology.ConvertPrefix)
	}
	line, err := encode(format.Variables, variables)
	if err != nil {
		return err
	}
	upload, err := f.ReadCopy(ctx, c)
	if err != nil {
		return err
	}
	return f.write(ctx, c.At(topology.ConvertPrefix).Key(), orderType, bytes.Join([][]byte{line, upload}, []byte("\n")))
}

// ConversionOrder returns what OrderConversion has stored.
func (f *Files) ConversionOrder(ctx context.Context, c Copy) (upload []byte, variables document.Variables, err error) {
	data, about, err := f.read(ctx, f.in(c.Key()))
	if err != nil || aws.ToString(about.ContentType) != orderType {
		return data, nil, err
	}
	line, upload, _ := bytes.Cut(data, []byte("\n"))
	variables, err = decode[document.Variables](format.Variables, line)
	return upload, variables, err
}

// SaveConverted stores the PDF made from a copy, which starts its inspection.
func (f *Files) SaveConverted(ctx context.Context, c Copy, pdf []byte) error {
	return f.write(ctx, c.At(topology.InspectPrefix).Key(), document.PDF, pdf)
}

// SaveConversionFailure stores why a copy gave no PDF, for inspection to commit.
func (f *Files) SaveConversionFailure(ctx context.Context, c Copy, failure ConversionFailure) error {
	data, err := encode(format.ConversionFailure, failure)
	if err != nil {
		return err
	}
	return f.write(ctx, c.At(topology.InspectPrefix).Key(), "application/json", data)
}

// ConversionFailure returns why a copy gave no PDF, with no cause if it gave one.
func (f *Files) ConversionFailure(ctx context.Context, c Copy) (ConversionFailure, error) {
	data, err := f.ReadCopy(ctx, c.At(topology.InspectPrefix))
	if err != nil || !bytes.HasPrefix(data, []byte("{")) {
		return ConversionFailure{}, err
	}
	return decode[ConversionFailure](format.ConversionFailure, data)
}
