// Package excerpt stores where each page of a PDF has its objects, and makes a PDF of one page from a few ranges of bytes.
// It parses no PDF.
//
// An index starts with its root, which has the place and the hash of each page's record. A record lists the pieces of the
// page's objects, and has one hash over the hashes of them all. So the root's hash vouches for every byte of an excerpt.
// Large streams stay in the PDF, and all other pieces follow the root.
package excerpt

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// header names the format. A reader that finds another one does without the index.
const header = "Paraph page index 1\n"

// rowSize is that of a page's row in the root: its record's offset, length and hash.
const rowSize = 4 + 4 + sha256.Size

func rootSize(pages int) int { return len(header) + pages*rowSize }

// The numbers of an excerpt's objects. The Writer is given the catalog and the page, and numbers from FirstFree on.
const (
	Catalog = iota + 1
	PageTree
	Page
	blankPage
	FirstFree
)

// Source is one of the two files that hold pieces.
type Source uint8

// The sources. The zero value is that of an absent piece.
const (
	InIndex Source = iota + 1
	InPDF
)

// Range is a stretch of bytes.
type Range struct {
	Source         Source
	Offset, Length int
}

func (r Range) end() int { return r.Offset + r.Length }

// Piece is a range with its hash.
type Piece struct {
	at  Range
	sum [sha256.Size]byte
}

// Object is a numbered object: its source text and, for a stream, its data.
type Object struct {
	Number     int
	Text, Data Piece
}

// Writer makes an index.
type Writer struct {
	index []byte
	pages int
	added map[[sha256.Size]byte]Range
}

// NewWriter starts the index of a file with so many pages. A page that is never set has no excerpt.
func NewWriter(pages int) *Writer {
	w := &Writer{index: make([]byte, rootSize(pages)), pages: pages, added: map[[sha256.Size]byte]Range{}}
	copy(w.index, header)
	return w
}

// Add puts bytes into the index, unless it has them.
func (w *Writer) Add(data []byte) Piece {
	sum := sha256.Sum256(data)
	if _, known := w.added[sum]; !known {
		w.added[sum] = Range{InIndex, len(w.index), len(data)}
		w.index = append(w.index, data...)
	}
	return Piece{w.added[sum], sum}
}

// Leave returns the piece for bytes that the PDF has at an offset.
func Leave(data []byte, offset int) Piece {
	return Piece{Range{InPDF, offset, len(data)}, sha256.Sum256(data)}
}

// SetPage records the objects of a page, counted from 1.
func (w *Writer) SetPage(page int, objects []Object) {
	record, sums := make([]byte, sha256.Size), sha256.New()
	for _, o := range objects {
		record = binary.AppendUvarint(record, uint64(o.Number))
		for _, p := range []Piece{o.Text, o.Data} {
			if record = append(record, byte(p.at.Source)); p.at.Source != 0 {
				record = binary.AppendUvarint(binary.AppendUvarint(record, uint64(p.at.Offset)), uint64(p.at.Length))
				sums.Write(p.sum[:])
			}
		}
	}
	copy(record, sums.Sum(nil))
	added, row := w.Add(record), w.index[rootSize(page-1):]
	binary.BigEndian.PutUint32(row, uint32(added.at.Offset))
	binary.BigEndian.PutUint32(row[4:], uint32(added.at.Length))
	copy(row[8:], added.sum[:])
}

// Size is how many bytes the index has so far.
func (w *Writer) Size() int { return len(w.index) }

// Index is a finished index.
type Index struct {
	Data []byte
	// SHA256 is the root's hash, in hex.
	SHA256 string
	Pages  int
}

// Finish returns the index.
func (w *Writer) Finish() Index { return Index{w.index, hash(w.index[:rootSize(w.pages)]), w.pages} }

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
