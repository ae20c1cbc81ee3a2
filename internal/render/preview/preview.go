// Package preview shows a document's pages as they stand: as pictures with the marks made so far, as text and as a file.
// Those of a signer's first screen are made ahead, and all others on first use. They are kept beside the document, and deleted with it.
// The documents from a template share those that show nothing of their own.
package preview

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/marks"
)

// Widths are the widths of pictures, in pixels.
var Widths = []int{800, 1600}

const (
	// format is part of every stored name. A release that draws differently raises it.
	format = 2
	// maxAspect bounds a picture's height, in widths. A taller page comes out narrower.
	maxAspect = 4
)

var errNoPage = problem.New(problem.NotFound, "preview.no_page")

// Previews makes pictures and text. Its function needs fonts, and to read and write under the documents' prefix.
type Previews struct {
	files        *files.Files
	fonts        *text.Fonts
	placeholders string  // a regular expression
	visits       *visits // nil where pages are drawn ahead
	wanted       func(context.Context) error
}

// New makes Previews. PDFium starts only when a page is not yet stored.
func New(bucket *files.Files, fonts *text.Fonts, prefix string) *Previews {
	return &Previews{files: bucket, fonts: fonts, placeholders: document.PlaceholderPattern(prefix)}
}

// Version changes when any of a document's pictures does. It belongs in their URLs.
func Version(d *document.Document) string { return fingerprint(d, drawn(d)) }

// drawn returns the fields that change the look of a page: those that are filled or read-only, or hide a placeholder.
func drawn(d *document.Document) []document.Field {
	fixed := readOnly(d)
	return slices.DeleteFunc(slices.Clone(d.Fields), func(f document.Field) bool {
		_, isFixed := fixed[f.ID]
		return f.Anchor == nil && marksHash(d, f) == "" && !isFixed
	})
}

// readOnly returns the sender's own values by field id. Every signer sees them from the start, as part of what they sign.
// A draft shows none, since the editor draws its fields itself.
func readOnly(d *document.Document) map[string]document.FilledField {
	fixed := map[string]document.FilledField{}
	if d.Status == document.Draft || d.Status == document.Failed {
		return fixed
	}
	starts, _ := d.Starts() // a field of an unknown type fails when it is drawn
	for _, f := range starts {
		if f.Field.ReadOnly {
			fixed[f.Field.ID] = f
		}
	}
	return fixed
}

func drawnOn(d *document.Document, page int) []document.Field {
	return slices.DeleteFunc(drawn(d), func(f document.Field) bool { return f.Page != page })
}

// marksHash identifies what a field's signer entered. It is empty until they have signed.
func marksHash(d *document.Document, f document.Field) string {
	for _, s := range d.Signers {
		if s.ID == f.SignerID && s.Status == document.HasSigned {
			return s.MarksSHA256
		}
	}
	return ""
}

func fingerprint(d *document.Document, fields []document.Field) string {
	state := fmt.Appendln(nil, format, d.Preparation.WorkingSHA256)
	for _, f := range fields {
		state = fmt.Appendln(state, f.ID, marksHash(d, f))
	}
	return files.Hash(state)[:24]
}

// onlyCovers reports whether these drawn fields do nothing but hide their placeholders.
func onlyCovers(d *document.Document, fields []document.Field) bool {
	fixed := readOnly(d)
	return !slices.ContainsFunc(fields, func(f document.Field) bool {
		_, isFixed := fixed[f.ID]
		return isFixed || marksHash(d, f) != ""
	})
}

// look identifies a page with these drawn fields. Until one is signed it has no id in it. So it is the same in every document
// from a template, and before and after the commit that makes fields of placeholders.
func look(d *document.Document, fields []document.Field) string {
	state, fixed := fmt.Appendln(nil, format, d.Preparation.WorkingSHA256), readOnly(d)
	for _, f := range fields {
		switch value, isFixed := fixed[f.ID]; {
		case marksHash(d, f) != "":
			state = fmt.Appendln(state, f.ID, marksHash(d, f))
		case isFixed:
			value.Field.ID, value.Mark.FieldID = "", ""
			encoded, _ := json.Marshal(value) // it is stored as JSON too
			state = append(state, encoded...)
		default:
			state = fmt.Appendln(state, *f.Anchor)
		}
	}
	return files.Hash(state)[:24]
}

func hasPage(d *document.Document, page int) bool {
	return d.Preparation.Stage == document.Ready && page >= 1 && page <= d.Preparation.PageCount
}

// Picture returns a page as a PNG or JPEG. Pages count from 1. A signature renews only the pages that it is on.
func (p *Previews) Picture(ctx context.Context, d *document.Document, page, width int) (data []byte, contentType string, err error) {
	if !hasPage(d, page) || !slices.Contains(Widths, width) {
		return nil, "", errNoPage
	}
	fields := drawnOn(d, page)
	name := fmt.Sprintf("%d-%d-%s", page, width, look(d, fields))
	data, err = p.once(ctx, d, page, name, onlyCovers(d, fields), func() ([]byte, error) { return p.render(ctx, d, page, width) })
	if err != nil {
		return nil, "", err
	}
	return data, http.DetectContentType(data), nil
}

func (p *Previews) render(ctx context.Context, d *document.Document, page, width int) ([]byte, error) {
	layout, err := p.files.Layout(ctx, d)
	if err != nil {
		return nil, err
	}
	file, err := p.finished(ctx, d, page)
	if err != nil {
		return nil, err
	}
	size := layout.Pages[page-1]
	widest := max(1, int(float64(maxAspect*width)*size.Width/size.Height))
	picture, err := pdfium.Draw(ctx, file, page, min(width, widest))
	if err != nil {
		return nil, err
	}
	return encode(picture)
}

// finished returns a PDF in which a page is ready for PDFium: with its annotations' appearances, its drawn fields,
// and substitutes for the fonts that it lacks.
func (p *Previews) finished(ctx context.Context, d *document.Document, page int) ([]byte, error) {
	file, err := p.source(ctx, d, page)
	if err != nil {
		return nil, err
	}
	// Inspection refuses a file for which this fails. One that an earlier release accepted is drawn as PDFium sees it.
	if complete, err := pdf.ForPreview(file, p.fonts, page); err == nil {
		file = complete
	} else {
		slog.WarnContext(ctx, "a page's annotations got no appearance", "document_id", d.ID, "page", page)
	}
	wanted, err := p.marksOf(ctx, d, drawnOn(d, page))
	if err != nil {
		return nil, err
	}
	if file, err = p.stamped(file, wanted); err != nil {
		return nil, err
	}
	return pdf.WithSubstitutes(file, page, p.fonts), nil
}

func (p *Previews) stamped(file []byte, wanted []pdf.Mark) ([]byte, error) {
	if len(wanted) == 0 {
		return file, nil
	}
	return pdf.Stamp(file, p.fonts, wanted)
}

// marksOf returns the marks and covers of some of the fields that are drawn.
func (p *Previews) marksOf(ctx context.Context, d *document.Document, fields []document.Field) ([]pdf.Mark, error) {
	if len(fields) == 0 {
		return nil, nil
	}
	filled, err := p.files.Filled(ctx, d)
	if err != nil {
		return nil, err
	}
	fixed := readOnly(d)
	for _, f := range fields {
		if marksHash(d, f) == "" {
			unsigned := fixed[f.ID]
			if !unsigned.Field.ReadOnly {
				unsigned.Field = f
			}
			filled = append(filled, unsigned)
		}
	}
	return marks.Described(d, lang.English, slices.DeleteFunc(filled, func(f document.FilledField) bool {
		return !slices.ContainsFunc(fields, func(field document.Field) bool { return field.ID == f.Field.ID })
	}))
}

// DownloadURL returns a short-lived URL of the sealed file or, until there is one, of the file that the pictures show.
func (p *Previews) DownloadURL(ctx context.Context, d *document.Document) (string, error) {
	fields := drawn(d)
	switch {
	case d.Seal != nil:
		return p.files.SealedURL(ctx, d)
	case len(fields) == 0:
		return p.files.WorkingURL(ctx, d)
	}
	download := files.Download{Name: "file-" + fingerprint(d, fields), ContentType: document.PDF, Disposition: files.Disposition(d, ".pdf")}
	return p.files.PreviewURL(ctx, d.ID, download, func() ([]byte, error) {
		working, err := p.files.Working(ctx, d)
		if err != nil {
			return nil, err
		}
		wanted, err := p.marksOf(ctx, d, fields)
		if err != nil {
			return nil, err
		}
		return p.stamped(working, wanted)
	})
}
