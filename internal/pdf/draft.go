package pdf

import (
	"slices"

	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/text"
)

// Stamp returns a working file with the marks drawn as Seal draws them, and no seal.
func Stamp(working []byte, fonts *text.Fonts, marks []Mark) (updated []byte, err error) {
	defer recoverAsDamaged(&err)
	d, err := stamped(working, fonts, Job{Marks: marks})
	if err != nil {
		return nil, err
	}
	updated, _, err = d.form.file.Update()
	return updated, damaged(err)
}

// draft is an open working file with all of a job but the seal.
type draft struct {
	form        *formEditor
	pages       []*page // the file's own
	certificate appendix
}

// stamped opens a working file, appends the job's certificate, and draws the job on the pages.
func stamped(working []byte, fonts *text.Fonts, job Job) (*draft, error) {
	f, err := object.Open(working)
	if err != nil {
		return nil, damaged(err)
	}
	pages, err := readPages(f)
	if err != nil {
		return nil, damaged(err)
	}
	signedBefore := len(signedFields(f)) > 0
	var certificate appendix
	if job.Certificate != nil && !signedBefore { // validators count a new page as a change to what was signed
		if certificate, err = appendCertificate(f, pages, job.Certificate); err != nil {
			return nil, err
		}
	}
	stamps, err := makeStamps(f, slices.Concat(pages, certificate.pages), fonts, job)
	if err != nil {
		return nil, err
	}
	lockFields(f)
	form := editForm(f)
	if !signedBefore { // validators count a change to the structure tree, or to a page's order of tabs, as one to what was signed
		form.tags = openStructure(f, pages)
	}
	tags := form.tags
	check := &contentCheck{file: f}
	for _, p := range pages {
		switch {
		case len(stamps[p]) == 0:
		case signedBefore || p.couldHide(f, stamps[p]) || !check.sound(p):
			form.addStamps(p, append(check.endLayers(p, stamps[p][0]), stamps[p]...))
		default:
			p.draw(f, tags.drawings(p, stamps[p]))
		}
	}
	for _, p := range certificate.pages {
		p.draw(f, tags.drawings(p, stamps[p]))
	}
	if len(certificate.pages) > 0 {
		tags.tagCertificate(certificate, job.Certificate.About)
	}
	tags.finish()
	if !signedBefore { // validators count even this as a change to what was signed
		form.dict["SigFlags"] = object.Int(signaturesAppendOnly)
	}
	return &draft{form, pages, certificate}, nil
}
