// Package sheetseal seals a new file from package sheet as it is written, and so needs no PDF parser.
package sheetseal

import (
	"bytes"
	"context"
	"crypto"
	"crypto/x509"
	"fmt"
	"strings"

	"github.com/paraph/paraph/internal/pdf/authority"
	"github.com/paraph/paraph/internal/pdf/byterange"
	"github.com/paraph/paraph/internal/pdf/cms"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

// fieldName is one by which package pdf tells a seal from the signatures of others.
const fieldName = "ParaphSeal1"

// Signer signs with a seal key.
type Signer struct {
	Key   crypto.Signer
	Chain []*x509.Certificate // the key's certificate first
	// Timestamps, if not nil, is asked for a timestamp on each signature.
	Timestamps *authority.Client
}

// Sign returns a detached signature over the concatenated content.
func (s Signer) Sign(ctx context.Context, content ...[]byte) ([]byte, error) {
	signature, err := cms.Sign(s.Key, s.Chain, content...)
	if err != nil || s.Timestamps == nil {
		return signature, err
	}
	return cms.AddTimestamp(signature, func(value []byte) ([]byte, error) {
		token, err := s.Timestamps.Timestamp(ctx, value)
		return token.Encoded, err
	})
}

// Seal returns the pages as a file with a PAdES seal, which is dated when the pages are.
func (s Signer) Seal(ctx context.Context, pages *sheet.Document, says record.Record) ([]byte, error) {
	room := cms.MaxSize(s.Chain)
	if s.Timestamps != nil {
		room += byterange.TimestampRoom
	}
	blank := func(room int) ([]byte, int, error) {
		value := fmt.Sprintf("<< /ByteRange [0 %[1]d %[1]d %[1]d] /Contents <%s> /Type /Sig /Filter /Adobe.PPKLite /SubFilter /ETSI.CAdES.detached /M (%s) /%s %s >>",
			byterange.UnknownOffset, strings.Repeat("00", room), pages.About.Created.UTC().Format(record.TimeLayout), record.Key, says.Source())
		file, err := pages.File(invisibleField(value))
		return file, bytes.LastIndex(file, []byte(value)), err
	}
	return byterange.Embed(ctx, room, blank, func(signed ...[]byte) ([]byte, error) { return s.Sign(ctx, signed...) })
}

func invisibleField(signature string) sheet.Addition {
	return func(w text.ObjectWriter, firstPage int) (pageEntries, catalogEntries string) {
		look := w.Stream("/Type /XObject /Subtype /Form /BBox [0 0 0 0] /Resources << >>", nil)
		field := w.Object(fmt.Sprintf("<< /Type /Annot /Subtype /Widget /FT /Sig /T (%s) /F 132 /Rect [0 0 0 0] /P %d 0 R /AP << /N %d 0 R >> /V %d 0 R >>",
			fieldName, firstPage, look, w.Object(signature)))
		return fmt.Sprintf("/Annots [%d 0 R]", field), fmt.Sprintf("/AcroForm << /Fields [%d 0 R] /SigFlags 3 >>", field)
	}
}
