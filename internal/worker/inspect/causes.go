package inspect

import (
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/problem"
)

var causes = map[pdf.Cause]lang.Text{
	pdf.Empty:               lang.T("pdf.empty"),
	pdf.NotPDF:              lang.T("pdf.not_pdf"),
	pdf.Damaged:             lang.T("pdf.damaged"),
	pdf.NeedsPassword:       document.PDFNeedsPassword,
	pdf.DynamicXFA:          lang.T("pdf.dynamic_xfa"),
	pdf.Certified:           lang.T("pdf.certified"),
	pdf.ChangedAfterSigning: lang.T("pdf.changed_after_signing"),
	pdf.BrokenSignature:     lang.T("pdf.broken_signature"),
	pdf.TooManyPages:        lang.T("pdf.too_many_pages").With(pdf.MaxPages),
	pdf.Locked:              lang.T("pdf.locked"),
	pdf.TooComplex:          lang.T("pdf.too_complex"),
	pdf.FormFontMissing:     lang.T("pdf.form_font_missing"),
	pdf.PrintOnly:           lang.T("pdf.print_only"),
	pdf.SignedPart:          lang.T("files.signed"),
	tooLargeTogether:        lang.T("files.too_large_as_pdf"),
	tooManyPagesTogether:    lang.T("files.too_many_pages").With(pdf.MaxPages),
	pdf.Portfolio:           lang.T("pdf.portfolio"),
}

// failure tells the sender what is wrong with their file, and what to do.
func failure(unusable *pdf.UnusableError) document.Failure {
	return document.Failure{Code: problem.PDFUnusable, Detail: explain(unusable)}
}

func explain(e *pdf.UnusableError) lang.Text {
	switch e.Cause {
	case pdf.FontNotEmbedded:
		return lang.T("pdf.font_not_embedded").With(e.Subject)
	case pdf.AnnotationFontMissing:
		return lang.T("pdf.annotation_character_without_font").With(e.Page, lang.Character(e.Subject))
	case pdf.HeavyPage:
		return lang.T("pdf.page_too_heavy").With(e.Page)
	case pdf.Altered:
		return lang.T("pdf.page_changed_by_repair").With(e.Page)
	}
	if detail, known := causes[e.Cause]; known {
		return detail
	}
	return lang.T("pdf.unsealable").With(e.Cause)
}
