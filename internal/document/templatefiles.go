package document

import (
	"slices"
	"time"

	"github.com/paraph/paraph/internal/problem"
)

var errAnchorLost = problem.New(problem.AnchorNotFound, "template.anchor_lost")

// takeFiles makes the document as ready as another is, with copies of its files. Those of the originals go by the name in upload.
func (d *Document) takeFiles(from *Document, upload string) {
	p := from.Preparation
	d.File, d.MoreFiles = from.File, slices.Clone(from.MoreFiles)
	d.Preparation = Preparation{
		Stage: Ready, Scan: ScanClean, Upload: upload, Copied: true, Since: d.UpdatedAt,
		WorkingSHA256: p.WorkingSHA256, PageCount: p.PageCount, FileStarts: p.FileStarts, PageIndexes: p.PageIndexes,
	}
	for _, o := range from.Originals() {
		o.FileState = FileState{Clean: true, CheckedSHA256: o.CheckedSHA256}
		d.keep(o)
	}
}

// reconvert has the working file made anew from the originals, which are known to be clean.
func (d *Document) reconvert(now time.Time) {
	for _, o := range d.Originals() {
		if o.CheckedSHA256 = ""; o.ContentType == DOCX {
			o.SHA256 = ""
		}
		d.keep(o)
	}
	d.Preparation.WorkingSHA256, d.Preparation.PageCount, d.Preparation.FileStarts, d.Preparation.PageIndexes = "", 0, nil, nil
	d.enter(Converting, now)
}

// pinFields ties each field to what it must stay with when the text flows differently: its placeholder, or else its file's page.
func (d *Document) pinFields(layout *Layout) {
	for i, f := range d.Fields {
		if f.Anchor != nil && layout.Anchors != nil {
			d.Fields[i].AnchorPlace = 1 + slices.IndexFunc(layout.Anchors.like(*f.Anchor), func(h Hit) bool {
				return h.Page == f.Anchor.Page && h.coveredOn(layout.Pages[h.Page-1]) == f.Anchor.Box
			})
		}
		if d.IsJoined() && f.File == 0 {
			d.Fields[i].File, d.Fields[i].FilePage = d.PageInFile(f.Page)
		}
	}
}

// like returns the placeholders that have the text of this one, in the order of the file.
func (s *AnchorSearch) like(p Placeholder) []Hit {
	return slices.DeleteFunc(slices.Clone(s.Hits), func(h Hit) bool { return keyword(h.Text) != keyword(p.Text) })
}

// FollowsAnchors reports whether fields wait to be moved to their placeholders, so that the working file must be searched.
func (d *Document) FollowsAnchors() bool {
	return slices.ContainsFunc(d.Fields, func(f Field) bool { return f.AnchorPlace > 0 })
}

// followAnchors moves each field as far as its placeholder has moved. It takes the layout of a document that has just become ready.
func (d *Document) followAnchors(layout *Layout) error {
	if !d.FollowsAnchors() {
		return nil
	}
	if _, err := layout.Anchors.usable(); err != nil {
		return err
	}
	for i, f := range d.Fields {
		if f.AnchorPlace == 0 {
			continue
		}
		hits := layout.Anchors.like(*f.Anchor)
		if f.AnchorPlace > len(hits) || hits[f.AnchorPlace-1].Page > len(layout.Pages) {
			return errAnchorLost.With(f.Anchor.Text)
		}
		hit := hits[f.AnchorPlace-1]
		if hit.Entangled {
			return errEntangled.With(hit.name())
		}
		page, was := layout.Pages[hit.Page-1], f.Anchor.Box
		is := hit.coveredOn(page)
		f.Box = Box{hit.Page, f.X + is.X - was.X, f.Y + is.Y - was.Y, f.Width, f.Height}.rounded().inside(page)
		if f.Anchor = (&Placeholder{hit.oneLine(), is}); f.File != 0 {
			f.File, f.FilePage = d.PageInFile(f.Page)
		}
		d.Fields[i] = f
	}
	return nil
}

// keepAnchors gives the fields that the editor has saved their placeholders again, unless they have left that page.
func (d *Document) keepAnchors(before []Field) {
	for _, was := range before {
		if f, err := d.Field(was.ID); err == nil && was.Anchor != nil && was.Anchor.Page == f.Page {
			f.Anchor, f.AnchorPlace = was.Anchor, was.AnchorPlace
		}
	}
}

// PicturesKeptBy returns the id of the template whose pictures show the document's bare pages, or "" if there is none.
// Variables make each document's pages its own.
func (d *Document) PicturesKeptBy() string {
	switch {
	case d.IsTemplate():
		return d.ID
	case len(d.Variables) > 0:
		return ""
	}
	return d.TemplateID
}

// Reservation returns the tombstone that owns the files of a document while they are copied, ahead of its first commit.
// If that never comes, the sweeper removes them.
func Reservation(id string, owner Owner, now time.Time) *Document {
	return &Document{ID: id, Owner: owner, Status: Draft, CreatedAt: now, UpdatedAt: now, Deletion: &Deletion{At: now, Purged: true, Reserved: true}}
}

// IsReservation reports whether the document is yet to be made.
func (d *Document) IsReservation() bool { return d.Deletion != nil && d.Deletion.Reserved }
