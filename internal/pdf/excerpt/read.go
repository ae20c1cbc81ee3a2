package excerpt

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"
)

var (
	// ErrNone means that the index has no excerpt of a page, or is of another format.
	ErrNone = errors.New("excerpt: the page has none")
	// ErrMismatch means that some bytes are not those that the index was made from.
	ErrMismatch = errors.New("excerpt: what was read does not have its recorded hash")
)

const (
	// cheapGap is how many unwanted bytes cost less than one more request.
	cheapGap = 64 << 10
	// maxReads bounds the requests for a page whose objects lie scattered.
	maxReads = 48
	// readsAtOnce is how many of them run side by side.
	readsAtOnce = 16
)

// Fetch returns the bytes of a range, or fewer if the file ends before. It is called from several goroutines.
type Fetch func(Range) ([]byte, error)

// Read returns a PDF of so many pages, all blank but one, which counts from 1. indexSHA256 is Index.SHA256.
func Read(fetch Fetch, indexSHA256 string, pages, page int) ([]byte, error) {
	record, err := readRecord(fetch, indexSHA256, pages, page)
	if err != nil {
		return nil, err
	}
	objects := parseRecord(record[sha256.Size:])
	var wanted []Range
	for _, o := range objects {
		wanted = append(wanted, o.Text.at, o.Data.at)
	}
	got, err := fetchAll(fetch, wanted)
	if err != nil {
		return nil, err
	}
	sums := sha256.New()
	for _, r := range wanted {
		if r.Source != 0 {
			sum := sha256.Sum256(got.bytes(r))
			sums.Write(sum[:])
		}
	}
	if !bytes.HasPrefix(record, sums.Sum(nil)) {
		return nil, ErrMismatch
	}
	return assemble(objects, got, pages, page), nil
}

// Excerpt is Read for an index and a PDF that are at hand.
func (x Index) Excerpt(pdf []byte, page int) ([]byte, error) {
	files := map[Source][]byte{InIndex: x.Data, InPDF: pdf}
	return Read(func(r Range) ([]byte, error) {
		file := files[r.Source]
		return file[min(r.Offset, len(file)):min(r.end(), len(file))], nil
	}, x.SHA256, x.Pages, page)
}

func readRecord(fetch Fetch, indexSHA256 string, pages, page int) ([]byte, error) {
	if page < 1 || page > pages {
		return nil, fmt.Errorf("excerpt: there is no page %d in a file of %d", page, pages)
	}
	root, err := fetch(Range{InIndex, 0, rootSize(pages)})
	switch {
	case err != nil:
		return nil, err
	case !bytes.HasPrefix(root, []byte(header)):
		return nil, ErrNone
	case hash(root) != indexSHA256:
		return nil, ErrMismatch
	}
	row := root[rootSize(page-1):rootSize(page)]
	at := Range{InIndex, int(binary.BigEndian.Uint32(row)), int(binary.BigEndian.Uint32(row[4:]))}
	if at.Length == 0 {
		return nil, ErrNone
	}
	record, err := fetch(at)
	if err == nil && sha256.Sum256(record) != [sha256.Size]byte(row[8:]) {
		return nil, ErrMismatch
	}
	return record, err
}

// parseRecord takes what SetPage wrote, as its hash has shown.
func parseRecord(record []byte) (objects []Object) {
	next := func() int {
		value, size := binary.Uvarint(record)
		record = record[size:]
		return int(value)
	}
	piece := func() (p Piece) {
		if p.at.Source = Source(next()); p.at.Source != 0 {
			p.at.Offset, p.at.Length = next(), next()
		}
		return p
	}
	for len(record) > 0 {
		objects = append(objects, Object{next(), piece(), piece()})
	}
	return objects
}

func compareStarts(a, b Range) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Offset, b.Offset))
}

// fetched holds ranges that are sorted and apart, and their bytes.
type fetched struct {
	ranges []Range
	data   [][]byte
}

// bytes returns a range that was asked for.
func (f fetched) bytes(r Range) []byte {
	if r.Length == 0 {
		return nil
	}
	i := sort.Search(len(f.ranges), func(i int) bool { return compareStarts(f.ranges[i], r) > 0 }) - 1
	return f.data[i][r.Offset-f.ranges[i].Offset:][:r.Length]
}

func fetchAll(fetch Fetch, wanted []Range) (fetched, error) {
	reads := slices.DeleteFunc(slices.Clone(wanted), func(r Range) bool { return r.Length == 0 })
	slices.SortFunc(reads, compareStarts)
	reads = joinNear(reads, cheapGap)
	for gap := 2 * cheapGap; len(reads) > maxReads; gap *= 2 {
		reads = joinNear(reads, gap)
	}
	got := fetched{reads, make([][]byte, len(reads))}
	var running errgroup.Group
	running.SetLimit(readsAtOnce)
	for i, r := range reads {
		running.Go(func() (err error) {
			if got.data[i], err = fetch(r); err == nil && len(got.data[i]) != r.Length {
				return ErrMismatch
			}
			return err
		})
	}
	return got, running.Wait()
}

// joinNear makes one range of sorted ones that are at most gap bytes apart.
func joinNear(ranges []Range, gap int) (joined []Range) {
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && joined[last].Source == r.Source && r.Offset-joined[last].end() <= gap {
			joined[last].Length = max(joined[last].Length, r.end()-joined[last].Offset)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}
