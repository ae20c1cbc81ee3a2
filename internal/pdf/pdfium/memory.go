package pdfium

import (
	"runtime"

	"github.com/tetratelabs/wazero/experimental"
	"github.com/wasilibs/wazero-helpers/allocator"
)

// ownMemory is what a child may take beside PDFium's memory, for copies of the file and for a picture.
const ownMemory = 384 << 20

// spareMemory is what a child may keep after a request. Below it, giving memory back costs more than it is worth.
const spareMemory = 40 << 20

// heldMemory is what Go has taken from the system for its heap. PDFium's memory goes back with its instance.
func heldMemory() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapSys - stats.HeapReleased
}

// memory gives PDFium its memory, one instance at a time. It grows in place:
// wazero's own grows by being copied, and the copies add up to four times the limit.
type memory struct {
	experimental.LinearMemory
	limit uint64
	// denied means that the instance asked for more. PDFium may then leave out a picture, and report nothing.
	denied bool
}

func (m *memory) Allocate(capacity, most uint64) experimental.LinearMemory {
	m.LinearMemory = allocator.NewNonMoving().Allocate(capacity, min(most, m.limit))
	return m
}

func (m *memory) Reallocate(size uint64) []byte {
	if size > m.limit {
		m.denied = true
		return nil
	}
	return m.LinearMemory.Reallocate(size)
}

// check fails once memory was denied.
func (m *memory) check() error {
	if m.denied {
		return ErrAborted
	}
	return nil
}
