//go:build corpus

package corpus

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// formBox is a field that a form gave, or a box of that form.
type formBox struct {
	ID, Name, Option    string
	Type                string `json:"field_type"`
	Page                int
	X, Y, Width, Height float64
	Options             []string
	MaxLength           int  `json:"max_length"`
	ReadOnly            bool `json:"read_only"`
	Value               any
}

func TestEveryFormIsFilledAndShowsEachValueInItsBox(t *testing.T) {
	t.Parallel()
	folder := corpusFolder(t)
	for _, e := range readManifest(t, folder) {
		if e.expect != "seal" || !slices.Contains(e.traits, "acroform") {
			continue
		}
		t.Run(e.file, func(t *testing.T) {
			t.Parallel()
			upload, err := os.ReadFile(filepath.Join(folder, e.file))
			rig.Must(t, err)
			wantFormFilled(t, rig.Shared(t), e, upload)
		})
	}
}

// wantFormFilled enters something new into every box of a file's form, and asks poppler what the sealed file shows there.
func wantFormFilled(t *testing.T, stack *rig.Stack, e entry, upload []byte) {
	signer := rig.J{"email": rig.Address("signer"), "delivery": "none"}
	doc := stack.NewAccount().Live.CreateAndSend(rig.J{"filename": e.file, "signers": []rig.J{signer}, "form": rig.J{"signer": 1}}).Upload(upload)
	doc.Await("pending")
	var boxes []formBox
	doc.Owner.Get(doc.Path + "/signature-fields").Expect(http.StatusOK).Into(&boxes)
	before, entered := workingFile(t, doc), map[string]string{}
	var marks []rig.J
	for i, box := range boxes {
		if _, known := entered[box.Name]; !known {
			entered[box.Name] = box.entry(i)
		}
		switch value := entered[box.Name]; {
		case box.ReadOnly:
		case box.Type == "checkbox" || box.Type == "radio":
			marks = append(marks, rig.J{"id": box.ID, "checked": value == box.Option})
		default:
			marks = append(marks, rig.J{"id": box.ID, "text": value})
		}
	}
	doc.Link(0).Submit(rig.J{"consent": true, "fields": marks}).Expect(http.StatusOK)
	sealed := doc.Sealed()
	if folder := os.Getenv("PARAPH_SCREENSHOTS"); folder != "" {
		rig.Must(t, os.WriteFile(filepath.Join(folder, e.file), sealed, 0o600))
	}

	wordsBefore, wordsAfter, pictures := readWords(t, before), readWords(t, sealed), map[int][2]image.Image{}
	for _, box := range boxes {
		switch value := entered[box.Name]; {
		case box.ReadOnly:
		case box.Type == "checkbox" || box.Type == "radio":
			if _, drawn := pictures[box.Page]; !drawn {
				pictures[box.Page] = [2]image.Image{pdftest.Render(t, before, box.Page), pdftest.Render(t, sealed, box.Page)}
			}
			if on := box.changed(pictures[box.Page]); on != (value == box.Option) {
				t.Errorf("%+v shows as on: %t", box, on)
			}
		default:
			added := box.letters(wordsAfter)
			for letter, n := range box.letters(wordsBefore) {
				added[letter] -= n
			}
			for _, letter := range strings.Join(strings.Fields(value), "") {
				if added[letter]--; added[letter] < 0 {
					t.Errorf("%+v lacks the %q of %q", box, letter, value)
				}
			}
		}
	}
}

// entry is text that no neighbour has, or for a button its option.
func (b formBox) entry(place int) string {
	switch b.Type {
	case "checkbox", "radio":
		return b.Option
	case "choice":
		return b.Options[len(b.Options)-1]
	}
	text := fmt.Sprintf("%dK", place+1)
	return text[max(0, len(text)-cmp.Or(b.MaxLength, len(text))):]
}

// changed looks at the middle of the box, since buttons can touch each other.
func (b formBox) changed(pictures [2]image.Image) bool {
	for y := int(b.Y + b.Height/4); y <= int(b.Y+b.Height*3/4); y++ {
		for x := int(b.X + b.Width/4); x <= int(b.X+b.Width*3/4); x++ {
			if pictures[0].At(x, y) != pictures[1].At(x, y) {
				return true
			}
		}
	}
	return false
}

type word struct {
	Text   string  `xml:",chardata"`
	Left   float64 `xml:"xMin,attr"`
	Top    float64 `xml:"yMin,attr"`
	Right  float64 `xml:"xMax,attr"`
	Bottom float64 `xml:"yMax,attr"`
}

type wordsOfPage struct {
	Words []word `xml:"word"`
}

func readWords(t *testing.T, file []byte) []wordsOfPage {
	listing := slices.DeleteFunc(pdftest.Run(t, "pdftotext", "-cropbox", "-bbox", pdftest.Save(t, file), "-"), func(b byte) bool { return b < ' ' })
	var read struct {
		Pages []wordsOfPage `xml:"body>doc>page"`
	}
	rig.Must(t, xml.Unmarshal([]byte(strings.ToValidUTF8(string(listing), "?")), &read))
	return read.Pages
}

// letters counts those of the words that reach into the box. Poppler joins an entry with printed text that touches it.
func (b formBox) letters(pages []wordsOfPage) map[rune]int {
	counts := map[rune]int{}
	for _, w := range pages[b.Page-1].Words {
		if middle := (w.Top + w.Bottom) / 2; w.Right > b.X && w.Left < b.X+b.Width && middle > b.Y && middle < b.Y+b.Height {
			for _, letter := range w.Text {
				counts[letter]++
			}
		}
	}
	return counts
}
