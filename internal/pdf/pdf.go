// Package pdf prepares uploaded PDF files, stamps signers' marks on them, seals them as PAdES and verifies seals.
// It takes bytes and returns bytes, calls only the authorities that a Sealer is given, and never changes the bytes that it is given.
package pdf

import (
	"errors"
	"fmt"

	"github.com/paraph/paraph/internal/pdf/object"
)

// MaxPages is the most pages that a document may have.
const MaxPages = 2000

// Cause says why a file cannot be used. The values are stable.
type Cause string

// The causes.
const (
	Empty         Cause = "empty"
	NotPDF        Cause = "not_pdf"
	Damaged       Cause = "damaged"
	NeedsPassword Cause = "needs_password"
	DynamicXFA    Cause = "dynamic_xfa"
	// Certified means that an earlier signature forbids adding marks.
	Certified    Cause = "certified"
	TooManyPages Cause = "too_many_pages"
	// Locked means that an earlier signature, though it does not certify the file, forbids new fields.
	Locked Cause = "locked"
	// TooComplex means that reading the file takes far more memory or time than a real document does.
	TooComplex Cause = "too_complex"
	// FormFontMissing means that a form value has no stored appearance and no font to draw it with.
	FormFontMissing Cause = "form_font_missing"
	// AnnotationFontMissing means the same of the character Subject, in a text box, caption or stamp on Page.
	AnnotationFontMissing Cause = "annotation_font_missing"
	// PrintOnly means that something shows only on paper, and an earlier signature forbids removing it.
	PrintOnly Cause = "print_only"
	// FontNotEmbedded means that the file only names the font Subject, and its letters cannot be told.
	FontNotEmbedded Cause = "font_not_embedded"
	// HeavyPage means that Page cannot be drawn within the time and memory that a signer's request has.
	HeavyPage Cause = "heavy_page"
	// Altered means that Page would not look or read the same in the working file as in the upload.
	Altered Cause = "altered"
	// ChangedAfterSigning means that the pages are not those that an earlier signature signed.
	ChangedAfterSigning Cause = "changed_after_signing"
	// BrokenSignature means that a change has broken or removed an earlier signature.
	BrokenSignature Cause = "broken_signature"
	// Portfolio means that the pages are only a cover for the files that are packed into the PDF.
	Portfolio Cause = "portfolio"
	// SignedPart means that the file has a signature, which joining it to others would break.
	SignedPart Cause = "signed_part"
)

// UnusableError reports a fault of the file: trying again will not help.
type UnusableError struct {
	Cause Cause
	// Page is where the fault lies, counted from 1, for the causes that name one.
	Page int
	// Subject is the font or the character at fault. It comes from the document, so Error leaves it out.
	Subject string
	Err     error
}

func (e *UnusableError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("unusable PDF (%s)", e.Cause)
	}
	return fmt.Sprintf("unusable PDF (%s): %v", e.Cause, e.Err)
}

func (e *UnusableError) Unwrap() error { return e.Err }

// damaged gives err the cause Damaged, unless it has one.
func damaged(err error) error {
	var unusable *UnusableError
	if err == nil || errors.As(err, &unusable) {
		return err
	}
	if errors.Is(err, object.ErrTooComplex) {
		return &UnusableError{Cause: TooComplex}
	}
	return &UnusableError{Cause: Damaged, Err: err}
}

// recoverAsDamaged is deferred wherever a file is parsed, because pdfcpu panics on some broken ones.
func recoverAsDamaged(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("reading the file panicked: %v", cause))
	}
}
