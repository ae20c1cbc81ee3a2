package document

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Limits on anchors.
const (
	MaxAnchorPages      = 200
	MaxAnchors          = 100
	maxAnchorsPerSigner = 20
	maxAnchorFieldSide  = 1000

	maxPlaceholderWidth  = 500
	maxPlaceholderHeight = 40
)

// Anchors asks for a field at each placeholder in the file.
type Anchors struct {
	// Sizes replace the default sizes. A zero side keeps its default.
	Sizes map[FieldType]Size `json:"sizes,omitempty"`
	// Fields adds members to the fields of the placeholders with these names.
	Fields map[string]AnchorMembers `json:"fields,omitempty"`
}

func (a *Anchors) check() error {
	outOfRange := lang.T("document.expected_1_to_pt").With(maxAnchorFieldSide)
	for _, rules := range fieldTypes {
		switch size := a.size(rules); {
		case size.Width < 1 || size.Width > maxAnchorFieldSide:
			return problem.Invalid(outOfRange, "anchors", "sizes", string(rules.Type), "width")
		case size.Height < 1 || size.Height > maxAnchorFieldSide:
			return problem.Invalid(outOfRange, "anchors", "sizes", string(rules.Type), "height")
		}
	}
	return a.checkMembers()
}

func (a *Anchors) size(rules FieldRules) Size {
	given := a.Sizes[rules.Type]
	return Size{cmp.Or(given.Width, rules.AnchorSize.Width), cmp.Or(given.Height, rules.AnchorSize.Height)}
}

// WantsAnchors reports whether sending was requested with anchors.
func (d *Document) WantsAnchors() bool { return d.SendRequested() && d.Sending.Anchors != nil }

// toSender is a failure as it is told to someone who sends in this way: with anchors, an unusable PDF fails their search.
func (f Failure) toSender(how Sending) *Failure {
	if f.Code == problem.PDFUnusable && how.Anchors != nil {
		f.Code = problem.AnchorScanFailed
	}
	return &f
}

var (
	errNotSearched      = problem.New(problem.AnchorScanFailed, "anchor.not_searched")
	errTooManyAnchors   = problem.New(problem.AnchorScanFailed, "anchor.too_many").With(MaxAnchors)
	errPagesDisputed    = problem.New(problem.AnchorScanFailed, "pdf.page_count_ambiguous")
	errRotatedPage      = problem.New(problem.AnchorScanFailed, "anchor.rotated_page")
	errMiswritten       = problem.New(problem.AnchorNotFound, "anchor.malformed")
	errUnknownType      = problem.New(problem.AnchorNotFound, "anchor.unknown_type")
	errOptionalAnchor   = problem.New(problem.AnchorNotFound, "anchor.cannot_be_optional")
	errNobodysAnchor    = problem.New(problem.AnchorNotFound, "anchor.unknown_signer")
	errApproversAnchor  = problem.New(problem.AnchorNotFound, "anchor.for_approver")
	errEntangled        = problem.New(problem.AnchorNotFound, "anchor.broken_across_lines")
	errAnchorTooLarge   = problem.New(problem.AnchorNotFound, "anchor.too_large")
	errTooManyForSigner = problem.New(problem.AnchorNotFound, "anchor.too_many_for_signer")
	errNoAnchor         = problem.New(problem.AnchorNotFound, "anchor.signer_has_none")
	errNoRoomForAnchors = problem.New(problem.AnchorNotFound, "anchor.document_too_large").With(MaxFields)
)

// anchorFields returns a field for each placeholder, if anchors were asked for. It does not change the document.
func (d *Document) anchorFields(layout *Layout) ([]Field, error) {
	if !d.WantsAnchors() {
		return nil, nil
	}
	search := layout.Anchors
	hits, err := search.usable()
	if err != nil {
		return nil, err
	}
	if err := d.Sending.Anchors.checkNamesUsed(hits); err != nil {
		return nil, err
	}
	var fields []Field
	for _, hit := range hits {
		field, err := d.anchorField(hit, layout)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	for i, signer := range d.Signers {
		switch n := len(fieldsOf(fields, signer.ID)); {
		case n > maxAnchorsPerSigner:
			return nil, errTooManyForSigner.With(i+1, n, maxAnchorsPerSigner)
		case n == 0 && d.lacksFields(&signer):
			return nil, errNoAnchor.With(i+1, search.Prefix)
		}
	}
	grown := *d
	grown.Fields = slices.Concat(d.Fields, fields)
	if err := grown.checkAttachmentCount(); err != nil {
		return nil, err
	}
	if len(fields) > 0 && (len(grown.Fields) > MaxFields || grown.checkRoom() != nil) {
		return nil, errNoRoomForAnchors
	}
	return fields, d.checkPlaced(fields, hits)
}

// usable returns the placeholders, and refuses a file in which they cannot be used, whoever the signers are.
func (s *AnchorSearch) usable() ([]Hit, error) {
	switch {
	case s == nil:
		return nil, errNotSearched
	case s.Failure != nil:
		return nil, &problem.Error{Code: problem.AnchorScanFailed, Detail: *s.Failure}
	}
	hits := s.attempts()
	switch {
	case len(hits) > MaxAnchors:
		return nil, errTooManyAnchors
	case len(s.Hits) > MaxAnchors: // the search stopped there, and may have missed some
		return nil, errNotSearched
	}
	if i := slices.IndexFunc(hits, func(h Hit) bool { return h.OnRotatedPage }); i >= 0 {
		return nil, errRotatedPage.With(hits[i].name())
	}
	return hits, nil
}

func (h Hit) name() lang.Text {
	return lang.T("anchor.on_page").With(h.oneLine(), h.Page)
}

func (d *Document) anchorField(hit Hit, layout *Layout) (Field, error) {
	asked, ok := hit.read()
	signer := asked.signer
	rules, err := asked.fieldType.Rules()
	switch {
	case hit.Page > len(layout.Pages):
		return Field{}, errPagesDisputed
	case !ok:
		return Field{}, errMiswritten.With(hit.name(), layout.Anchors.Prefix)
	case err != nil:
		return Field{}, errUnknownType.With(hit.name())
	case asked.optional && !rules.CanBeOptional:
		return Field{}, errOptionalAnchor.With(hit.name(), textOnlyOptional)
	case signer < 1 || signer > len(d.Signers):
		return Field{}, errNobodysAnchor.With(hit.name(), signer, len(d.Signers))
	case d.Signers[signer-1].Approves():
		return Field{}, errApproversAnchor.With(hit.name(), signer)
	case hit.Entangled:
		return Field{}, errEntangled.With(hit.name())
	case hit.Width > maxPlaceholderWidth || hit.Height > maxPlaceholderHeight:
		return Field{}, errAnchorTooLarge.With(hit.name(), hit.Width, hit.Height, maxPlaceholderWidth, maxPlaceholderHeight)
	}
	page := layout.Pages[hit.Page-1]
	covered := hit.coveredOn(page)
	spec := d.Sending.Anchors.spec(asked)
	spec.Box = covered.grown(d.Sending.Anchors.size(rules)).rounded().inside(page)
	field, err := d.newField(uuid.NewString(), d.Signers[signer-1].ID, spec, nil)
	if err != nil {
		return Field{}, hit.badMember(err)
	}
	field.Anchor = &Placeholder{hit.oneLine(), covered}
	return field, nil
}

func (h Hit) coveredOn(page Size) Box { return h.rounded().inside(page) }

// grown keeps the bottom left corner, and makes the box at least this large.
func (b Box) grown(size Size) Box {
	height := max(b.Height, size.Height)
	return Box{b.Page, b.X, b.Y + b.Height - height, max(b.Width, size.Width), height}
}

// rounded keeps hundredths of a point.
func (b Box) rounded() Box {
	round := func(v float64) float64 { return math.Round(v*100) / 100 }
	return Box{b.Page, round(b.X), round(b.Y), round(b.Width), round(b.Height)}
}

// anchorEvents records, for each signer with placeholders, which fields they made.
func (d *Document) anchorEvents(placed []Field) (events []Event) {
	for _, signer := range d.Signers {
		var places []string
		for _, f := range fieldsOf(placed, signer.ID) {
			places = append(places, fmt.Sprintf("%s on page %d at %.1f, %.1f", f.Type, f.Page, f.X, f.Y))
		}
		if len(places) > 0 {
			events = append(events, happened(AnchorsPlaced, signer.ID, "count", itoa(len(places)), "fields", strings.Join(places, "; "))...)
		}
	}
	return events
}
