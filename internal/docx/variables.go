package docx

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/docx/crosscheck/printed"
	"github.com/paraph/paraph/internal/docx/rewrite"
	"github.com/paraph/paraph/internal/lang"
)

// Unfilled is the cause for a variable's placeholder that would be left in the PDF.
const Unfilled Cause = "unfilled"

// maxNamed keeps the sentence that names missing variables readable.
const maxNamed = 20

// Variables are the values for a DOCX. Prefix stands for the service in their placeholders.
type Variables struct {
	Prefix string
	Values document.Variables
}

// Make fills in a DOCX, converts it, and checks that the PDF says what the filled file says.
// An error that is no Cause is worth another attempt. The detail is for the sender alone, since it quotes the document.
func (o LibreOffice) Make(ctx context.Context, docx []byte, variables Variables) (pdf []byte, detail lang.Text, err error) {
	filled, detail, err := variables.fill(docx)
	if err != nil {
		return nil, detail, err
	}
	if pdf, err = o.Convert(ctx, filled); err != nil {
		return nil, detail, err
	}
	if detail, err = Check(filled, pdf); err != nil {
		return nil, detail, err
	}
	detail, err = variables.checkNoneLeft(pdf)
	return pdf, detail, err
}

func (v Variables) fill(docx []byte) (filled []byte, detail lang.Text, err error) {
	upload, err := openUpload(docx)
	if err != nil {
		return nil, detail, err
	}
	result, err := rewrite.Fill(upload, v.Prefix, v.Values)
	switch {
	case err != nil:
		return nil, detail, causeOf(err)
	case len(result.Missing) > 0:
		names := result.Missing
		if len(names) > maxNamed {
			names = append(names[:maxNamed], "…")
		}
		return nil, document.VariablesMissing.With(strings.Join(names, ", ")), Unfilled
	case len(result.Parts) == 0:
		return docx, detail, nil
	}
	if filled, err = upload.OriginalWith(result.Parts); err != nil {
		return nil, detail, causeOf(err)
	}
	return filled, detail, nil
}

// checkNoneLeft finds a placeholder that is miswritten, or stands where fill does not reach, as in an imported part.
func (v Variables) checkNoneLeft(pdf []byte) (detail lang.Text, err error) {
	text, err := printed.Read(pdf)
	if err != nil {
		return notCheckable.With(saveAsPDF), fmt.Errorf("%w: %w", Unchecked, err)
	}
	trace := document.VariableTrace(v.Prefix)
	var inValues []string
	for _, value := range v.Values {
		for _, match := range trace.FindAllStringSubmatch(value, -1) {
			inValues = append(inValues, document.VariableKey(match[1]))
		}
	}
	for i, portions := range text.Pages {
		for _, match := range trace.FindAllStringSubmatch(strings.Join(portions, ""), -1) {
			// A line can end inside the name, and the next portion can touch it.
			name := document.VariableKey(match[1])
			if !slices.ContainsFunc(inValues, func(own string) bool { return strings.HasPrefix(own, name) || strings.HasPrefix(name, own) }) {
				return lang.T("docx.variable_left").With(match[1], i+1, v.Prefix), Unfilled
			}
		}
	}
	return detail, nil
}
