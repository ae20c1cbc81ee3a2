package preview

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/pdfium"
)

const (
	// openingPages is how many pages a phone loads before anyone scrolls.
	openingPages = 3
	// fieldPages is how many further pages are drawn ahead because the signers on turn have fields on them.
	fieldPages = 2

	// A request within justNow of a turn's start or a signature waits up to patience for its page, which is less than compiling PDFium takes.
	justNow  = 10 * time.Second
	patience = 4 * time.Second
	poll     = 40 * time.Millisecond
)

// PagesAhead returns the pages that are worth drawing before anyone asks, the most urgent first.
func PagesAhead(d *document.Document) []int {
	if d.Preparation.Stage != document.Ready || d.Status != document.Draft && d.Status != document.Pending {
		return nil
	}
	if d.Status == document.Draft {
		return []int{1}
	}
	var opening, withFields []int
	for page := 1; page <= min(openingPages, d.Preparation.PageCount); page++ {
		opening = append(opening, page)
	}
	onTurn := d.OnTurn()
	for _, f := range d.Fields {
		if f.Page > openingPages && !f.ReadOnly && slices.ContainsFunc(onTurn, func(s *document.Signer) bool { return s.ID == f.SignerID }) {
			withFields = append(withFields, f.Page)
		}
	}
	slices.Sort(withFields)
	withFields = slices.Compact(withFields)
	return append(opening, withFields[:min(fieldPages, len(withFields))]...)
}

// DrawAhead stores what the signing page asks for to show a page, unless it is stored already.
func (p *Previews) DrawAhead(ctx context.Context, d *document.Document, page int) error {
	if _, err := p.Content(ctx, d, page); err != nil {
		return fmt.Errorf("read page %d: %w", page, err)
	}
	for _, width := range slices.Backward(Widths) { // most screens take the widest
		if _, _, err := p.Picture(ctx, d, page, width); err != nil {
			return fmt.Errorf("draw page %d: %w", page, err)
		}
	}
	return nil
}

// While returns Previews that ask wanted before they store anything, and give up with its error.
func (p *Previews) While(wanted func(context.Context) error) *Previews {
	asking := *p
	asking.wanted = wanted
	return &asking
}

// unlessUnwanted passes on the error of making something. Without one, it gives that of While, which forbids storing it.
func (p *Previews) unlessUnwanted(ctx context.Context, err error) error {
	if err == nil && p.wanted != nil {
		return p.wanted(ctx)
	}
	return err
}

// visits is what decides whether a request waits for a page.
type visits struct {
	now      func() time.Time
	compiled func() bool
}

// ForVisitors returns Previews that wait a moment for a page that is being drawn ahead, if they would otherwise have to compile PDFium.
func (p *Previews) ForVisitors(now func() time.Time) *Previews {
	waiting := *p
	waiting.visits = &visits{now, pdfium.Compiled}
	return &waiting
}

func (p *Previews) worthWaitingFor(d *document.Document, page int) bool {
	if p.visits == nil || d.Status != document.Pending || !slices.Contains(PagesAhead(d), page) {
		return false
	}
	since := p.visits.now().Add(-justNow)
	return slices.ContainsFunc(d.Signers, func(s document.Signer) bool { return s.TurnAt.After(since) || s.DecidedAt.After(since) }) && !p.visits.compiled()
}

var errOnItsWay = errors.New("preview: the page is being drawn ahead")

// once returns what is stored of a page under a name, and produces and stores it the first time.
// shared says that it shows nothing of the document's own, and so can be kept with its template.
func (p *Previews) once(ctx context.Context, d *document.Document, page int, name string, shared bool, produce func() ([]byte, error)) (data []byte, err error) {
	deadline := time.Now().Add(patience)
	unlessOnItsWay := func() ([]byte, error) {
		if time.Now().Before(deadline) && p.worthWaitingFor(d, page) {
			return nil, errOnItsWay
		}
		made, err := produce()
		return made, p.unlessUnwanted(ctx, err)
	}
	for ; ; time.Sleep(poll) {
		if shared {
			data, err = p.files.SharedPreview(ctx, d, name, unlessOnItsWay)
		} else {
			data, err = p.files.Preview(ctx, d.ID, name, unlessOnItsWay)
		}
		if !errors.Is(err, errOnItsWay) {
			return data, err
		}
	}
}
