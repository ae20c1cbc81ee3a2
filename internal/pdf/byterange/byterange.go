// Package byterange fills the blank signature that a writer has left in a PDF. It needs no parser.
package byterange

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"

	"github.com/paraph/paraph/internal/pdf/authority"
)

const (
	// TimestampRoom is kept free beside the signature for an RFC 3161 token with its authority's chain.
	TimestampRoom = 12 << 10
	// UnknownOffset holds the place of a number in /ByteRange, and is as wide as any of them.
	UnknownOffset = 1_000_000_000
	// RoomSlack allows for the next token of an authority being longer than its last.
	RoomSlack = 2 << 10
)

// Embed fills the blank signature in the file that blank makes. A token's size is known only once it has been issued,
// so one that does not fit is asked for again, on a file with more room.
func Embed(ctx context.Context, room int, blank func(room int) (file []byte, signatureAt int, err error),
	sign func(signed ...[]byte) ([]byte, error),
) ([]byte, error) {
	for range 2 {
		file, signatureAt, err := blank(room)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		start, end := fill(file, signatureAt)
		signature, err := sign(file[:start], file[end:])
		if err != nil {
			return nil, err
		}
		if len(signature) <= room {
			hex.Encode(file[start+1:end-1], signature)
			return file, nil
		}
		room = len(signature) + RoomSlack
	}
	return nil, fmt.Errorf("%w: its tokens keep growing", authority.ErrTimestamp)
}

// fill completes the /ByteRange of the blank signature at offset, and returns the bounds of its /Contents with the brackets.
// Keys are written in alphabetical order, so the first array and the string after it are the two in question.
func fill(file []byte, offset int) (start, end int) {
	find := func(c byte, from int) int { return from + bytes.IndexByte(file[from:], c) }
	first := find('[', offset) + 1
	last := find(']', first)
	start = find('<', last)
	end = find('>', start) + 1
	numbers := fmt.Sprintf("0 %d %d %d", start, end, len(file)-end)
	copy(file[first:last], fmt.Sprintf("%-*s", last-first, numbers))
	return start, end
}
