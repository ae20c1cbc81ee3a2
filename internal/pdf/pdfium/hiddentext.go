package pdfium

import (
	"errors"
	"regexp"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

// hiddenLetters returns the letters of all that Find would find with a pattern on the page, which is displayed with this rotation.
//
// PDFium's order of letters depends on how a page is turned. Find tries it as displayed and unturned,
// and what it finds then can be in pieces here. Such letters are known by their places.
func (p *textPage) hiddenLetters(source string, displayed enums.FPDF_PAGE_ROTATION) (reading, error) {
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	found, err := p.search(pattern)
	if err != nil {
		return nil, err
	}
	hidden := slices.Concat(found...)
	places, err := p.placesFoundWhenTurned(pattern, displayed, enums.FPDF_PAGE_ROTATION_NONE)
	if err != nil || len(places) == 0 {
		return hidden, err
	}
	letters, err := p.letters()
	if err != nil {
		return nil, err
	}
	err = p.eachPlace(letters, func(l letter, at place) {
		if places[at] {
			hidden = append(hidden, l)
		}
	})
	return hidden, err
}

// place is a letter's origin in the file's coordinates, which no rotation changes.
type place struct{ x, y float64 }

// placesFoundWhenTurned searches the page at each of the rotations that it does not have now, and leaves it as it was.
func (p *textPage) placesFoundWhenTurned(pattern *regexp.Regexp, rotations ...enums.FPDF_PAGE_ROTATION) (map[place]bool, error) {
	now, err := p.rotation(p.number)
	if err != nil {
		return nil, err
	}
	places := map[place]bool{}
	for _, rotation := range slices.Compact(rotations) {
		if rotation == now {
			continue
		}
		if err := p.turn(p.number, rotation); err != nil {
			return nil, err
		}
		if err := errors.Join(p.notePlaces(p.number, pattern, places), p.turn(p.number, now)); err != nil {
			return nil, err
		}
	}
	return places, nil
}

func (f file) notePlaces(number int, pattern *regexp.Regexp, places map[place]bool) error {
	p, err := f.loadText(number)
	if err != nil {
		return err
	}
	found, err := p.search(pattern)
	if err != nil {
		return err
	}
	return errors.Join(p.eachPlace(slices.Concat(found...), func(_ letter, at place) { places[at] = true }), p.close())
}

// eachPlace passes over spaces and line ends, which PDFium makes up at the places of other letters.
func (p *textPage) eachPlace(letters reading, use func(letter, place)) error {
	for _, l := range letters {
		if !inked(l.character) {
			continue
		}
		origin, err := p.engine.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.handle, Index: l.index})
		if err != nil {
			return err
		}
		use(l, place{origin.X, origin.Y})
	}
	return nil
}

func (f file) rotation(number int) (enums.FPDF_PAGE_ROTATION, error) {
	got, err := f.engine.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: f.page(number)})
	if err != nil {
		return 0, err
	}
	return got.PageRotation, nil
}

func (f file) turn(number int, to enums.FPDF_PAGE_ROTATION) error {
	_, err := f.engine.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: f.page(number), Rotate: to})
	return err
}
