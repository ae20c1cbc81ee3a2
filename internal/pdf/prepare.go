package pdf

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Prepared is the working file that signers see and Seal takes.
type Prepared struct {
	File  []byte
	Pages []Page
	// Rewritten is false if File is the upload, from its header on.
	Rewritten bool
	// Repaired means that the upload's cross-references are faulty, so another reader may miss parts of it.
	Repaired bool
	// Changed lists the areas in which something was drawn or removed on purpose: form fields and annotations.
	// Everywhere else, a page looks and reads as it does in the upload.
	Changed []Box
	// RepairedPages lists, in order, the pages on which an inline image was repaired, so that PDFium draws more than before.
	RepairedPages []int
	// Form is the upload's own form.
	Form Form
	// Blank is File without the values of that form, for signers who fill it in. It is nil if File shows none that they can change.
	Blank []byte
}

// Prepare is PrepareWithFonts with the built-in fonts alone.
func Prepare(file []byte) (*Prepared, error) {
	fonts, err := text.Load()
	if err != nil {
		return nil, err
	}
	return PrepareWithFonts(file, fonts)
}

// PrepareWithFonts makes the working file: repaired, decrypted, with form fields turned into page content and with
// an appearance for every annotation. The fonts draw text that has none stored. A file with an earlier signature stays
// byte for byte as it is. A file that cannot be used gives an *UnusableError.
func PrepareWithFonts(file []byte, fonts *text.Fonts) (*Prepared, error) {
	if err := cmp.Or(checkHeader(file), checkEnd(file)); err != nil {
		return nil, err
	}
	// Offsets may or may not count the bytes in front of the header.
	fromHeader := file[object.HeaderOffset(file):]
	readings := []reading{{file, object.Repair}, {fromHeader, object.Scan}}
	if len(fromHeader) < len(file) {
		readings = slices.Insert(readings, 1, reading{fromHeader, object.Repair})
	}
	var err error
	for _, r := range readings {
		var prepared *Prepared
		var unusable *UnusableError
		prepared, err = r.prepare(file, fonts)
		if !errors.As(err, &unusable) || unusable.Cause != Damaged || errors.Is(err, errMissing) {
			return prepared, err
		}
	}
	return nil, err
}

// reading is one way to make sense of an upload.
type reading struct {
	file []byte
	open func([]byte) (*object.File, error)
}

func checkHeader(file []byte) error {
	switch {
	case len(file) == 0:
		return &UnusableError{Cause: Empty}
	case object.HeaderOffset(file) < 0:
		return &UnusableError{Cause: NotPDF}
	}
	return nil
}

// unreadable gives its cause to a failure to open a file.
func unreadable(err error) error {
	if errors.Is(err, object.ErrPassword) {
		return &UnusableError{Cause: NeedsPassword}
	}
	return damaged(err)
}

// checkEnd refuses a file that was cut short, since repairing it would silently lose part of the document.
func checkEnd(file []byte) error {
	end := max(bytes.LastIndex(file, []byte("%%EOF")), bytes.LastIndex(file, []byte("startxref")))
	if end < 0 || bytes.Contains(file[end:], []byte(" 0 obj")) {
		return damaged(errors.New("the file is cut short"))
	}
	return nil
}

func (r reading) prepare(upload []byte, fonts *text.Fonts) (prepared *Prepared, err error) {
	defer recoverAsDamaged(&err)
	f, err := r.open(r.file)
	if err != nil {
		return nil, unreadable(err)
	}
	// Once the budget is spent, objects vanish in the middle of the work, and what fails then is not the cause.
	defer func() {
		if errors.Is(f.Err(), object.ErrTooComplex) {
			_ = recover()
			prepared, err = nil, damaged(f.Err())
		}
	}()
	pages, err := readPages(f)
	if err != nil {
		return nil, damaged(err)
	}
	if isDynamicXFA(f) {
		return nil, &UnusableError{Cause: DynamicXFA}
	}
	if f.Dict(f.Catalog()["Collection"]) != nil {
		return nil, &UnusableError{Cause: Portfolio}
	}
	if err := checkNeeds(f, pages); err != nil {
		return nil, damaged(err)
	}
	prepared = &Prepared{File: r.file}
	keep, err := r.mustKeep(f, upload)
	boxes, count := readForm(f, pages, fonts, keep)
	if err == nil && keep {
		err = cmp.Or(checkNamedFonts(f, pages, fonts), checkSignedView(f, pages, fonts))
	} else if err == nil {
		prepared, err = normalise(f, pages, fonts)
	}
	if err := cmp.Or(f.Err(), err); err != nil {
		return nil, damaged(err)
	}
	r.addForm(prepared, boxes, count, fonts)
	prepared.Repaired = f.Recovered()
	for i, p := range pages {
		prepared.Pages = append(prepared.Pages, p.size)
		for _, area := range p.changed {
			prepared.Changed = append(prepared.Changed, p.displayed(i+1, area))
		}
	}
	return prepared, nil
}

// mustKeep reports whether the file has an earlier signature that rewriting would break,
// and fails if sealing would break it too, or if the file is no longer what was signed.
func (r reading) mustKeep(f *object.File, upload []byte) (bool, error) {
	signatures := signedFields(f)
	repaired := f.Recovered() || len(r.file) < len(upload)
	switch {
	case len(signatures) == 0:
	case isCertified(f):
		return false, &UnusableError{Cause: Certified}
	case isLocked(f, upload, signatures):
		return false, &UnusableError{Cause: Locked}
	case repaired && !allBroken(f, upload, signatures):
		return false, errors.New("repairing the file would break its signature")
	}
	return len(signatures) > 0 && !f.Recovered(), checkHistory(f, r.file)
}

func normalise(f *object.File, pages []*page, fonts *text.Fonts) (*Prepared, error) {
	rebuildPageTree(f, pages)
	repaired, err := balanceContent(f, pages)
	if err != nil {
		return nil, err
	}
	dropUnreadableTags(f)
	if err := flattenForm(f, pages, fonts); err != nil {
		return nil, err
	}
	if err := settleAnnotations(f, pages, fonts); err != nil {
		return nil, err
	}
	refonted, err := settleFonts(f, pages, fonts)
	if err != nil {
		return nil, err
	}
	repaired = append(repaired, refonted...)
	slices.Sort(repaired)
	settleLayers(f)
	removeScripts(f, pages)
	// Usage rights are a signature over the old bytes, and viewers warn when it no longer matches.
	delete(f.Catalog(), "Perms")
	file, err := f.Rewrite()
	return &Prepared{File: file, Rewritten: true, RepairedPages: slices.Compact(repaired)}, err
}
