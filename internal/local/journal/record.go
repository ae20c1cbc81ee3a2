package journal

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// After the file's first line come records, one for each Apply. A record has, in little-endian numbers:
//
//	the counts    how many entries it removes (4 bytes) and adds (4), and a checksum of the two (4)
//	the contents  each removed entry's offset (8); each added one's key length, value length and checksum (4 each); a checksum of these (4)
//	the entries   each added key and value
//
// A removal names an offset and not a key, since a key can be a person's address. And each entry has a checksum of its own,
// so that one can be overwritten with zeros while the rest of its record stays readable.
const (
	countsSize   = 12
	removalSize  = 8
	additionSize = 12
	checksumSize = 4
)

var order = binary.LittleEndian

// encodeRecord also returns the offset that each added entry has once the record is written at start.
func encodeRecord(start int64, removed, added []*entry) (record []byte, offsets []int64) {
	record = order.AppendUint32(order.AppendUint32(nil, uint32(len(removed))), uint32(len(added)))
	record = order.AppendUint32(record, crc32.ChecksumIEEE(record))
	for _, e := range removed {
		record = order.AppendUint64(record, uint64(e.offset))
	}
	for _, e := range added {
		record = order.AppendUint32(order.AppendUint32(record, uint32(len(e.Key))), uint32(len(e.Value)))
		record = order.AppendUint32(record, crc32.Update(crc32.ChecksumIEEE([]byte(e.Key)), crc32.IEEETable, e.Value))
	}
	record = order.AppendUint32(record, crc32.ChecksumIEEE(record[countsSize:]))
	for _, e := range added {
		offsets = append(offsets, start+int64(len(record)))
		record = append(append(record, e.Key...), e.Value...)
	}
	return record, offsets
}

// storedEntry is an entry as the file has it, which may be wiped.
type storedEntry struct {
	offset    int64
	content   []byte
	keyLength int
	checksum  uint32
}

func (s storedEntry) intact() bool { return crc32.ChecksumIEEE(s.content) == s.checksum }

func (s storedEntry) wiped() bool { return len(bytes.TrimLeft(s.content, "\x00")) == 0 }

type record struct {
	removed []int64
	added   []storedEntry
	end     int64
}

// decodeRecord reports false unless all of a record is at start.
func decodeRecord(data []byte, start int64) (r record, whole bool) {
	rest := data[start:]
	if len(rest) < countsSize || !endsInChecksum(rest[:countsSize]) {
		return r, false
	}
	removals, additions := int64(order.Uint32(rest)), int64(order.Uint32(rest[4:]))
	length := countsSize + removals*removalSize + additions*additionSize + checksumSize
	if length > int64(len(rest)) || !endsInChecksum(rest[countsSize:length]) {
		return r, false
	}
	rest, r.end = rest[countsSize:], start+length
	for range removals {
		r.removed, rest = append(r.removed, int64(order.Uint64(rest))), rest[removalSize:]
	}
	for range additions {
		keyLength := int64(order.Uint32(rest))
		end := r.end + keyLength + int64(order.Uint32(rest[4:]))
		if end > int64(len(data)) {
			return r, false
		}
		r.added = append(r.added, storedEntry{r.end, data[r.end:end], int(keyLength), order.Uint32(rest[8:])})
		rest, r.end = rest[additionSize:], end
	}
	return r, true
}

func endsInChecksum(data []byte) bool {
	end := len(data) - checksumSize
	return crc32.ChecksumIEEE(data[:end]) == order.Uint32(data[end:])
}

// recordFollows tells damage in the middle of a file from a last record that was cut short.
func recordFollows(data []byte, start int64) bool {
	for ; start < int64(len(data)); start++ {
		if _, whole := decodeRecord(data, start); whole {
			return true
		}
	}
	return false
}
