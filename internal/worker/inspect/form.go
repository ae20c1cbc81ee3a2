package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/text"
)

// maxFormBoxes keeps the layout small, which each of a signer's pages reads. It is above the limit on fields,
// since boxes that nobody can fill become none.
const maxFormBoxes = 2 * document.MaxFields

var (
	formTypes = map[pdf.FormKind]document.FieldType{
		pdf.FormText: document.CustomText, pdf.FormCheckbox: document.Checkbox, pdf.FormRadio: document.Radio,
		pdf.FormChoice: document.Choice, pdf.FormSignature: document.Signature,
	}
	alignments = map[text.Align]string{text.Center: "center", text.Right: "right"}
)

// addForm completes the layout with the files' own forms. If these show values, it stores a second working file
// without them.
func (in inspector) addForm(ctx context.Context, d *document.Document, found *document.Inspection, working []byte, parts []*pdf.Prepared) error {
	layout := found.Layout
	layout.Form = formOf(parts)
	if layout.Form == nil || len(layout.Form.Fields) == 0 || !slices.ContainsFunc(parts, func(p *pdf.Prepared) bool { return p.Blank != nil }) {
		return nil
	}
	blanks := make([][]byte, len(parts))
	for i, part := range parts {
		if blanks[i] = part.Blank; part.Blank == nil {
			blanks[i] = part.File
		}
	}
	blank, err := join(d, blanks)
	if err != nil {
		return fmt.Errorf("join the files without their forms' values: %w", err)
	}
	layout.Form.ShownSHA256, layout.Form.BlankSHA256 = files.Hash(working), files.Hash(blank)
	_, err = in.saveWorking(ctx, d.ID, blank, found)
	return err
}

func formOf(parts []*pdf.Prepared) *document.Form {
	var forms [][]document.FormField
	boxes, read, pagesBefore := 0, 0, 0
	for _, part := range parts {
		var fields []document.FormField
		for _, f := range part.Form.Fields {
			f.Page += pagesBefore
			fields = append(fields, formField(f))
		}
		forms = append(forms, fields)
		boxes, read, pagesBefore = boxes+part.Form.Boxes, read+len(fields), pagesBefore+len(part.Pages)
	}
	switch {
	case boxes == 0:
		return nil
	case boxes > min(read, maxFormBoxes):
		return &document.Form{Boxes: boxes}
	}
	return document.NewForm(forms)
}

func formField(f pdf.FormField) document.FormField {
	field := document.FormField{
		Name: f.Name, Label: f.Tooltip, Type: formTypes[f.Kind], Box: document.Box(f.Box),
		Text: f.Value, Option: f.Option, Options: f.Options, MaxLength: f.MaxLength,
		Required: f.Required, ReadOnly: f.ReadOnly, Fixed: f.Fixed,
		FormBox: document.FormBox{Multiline: f.Multiline, Align: alignments[f.Align], FontSize: f.FontSize},
	}
	if f.Comb {
		field.Comb = f.MaxLength
	}
	return field
}
