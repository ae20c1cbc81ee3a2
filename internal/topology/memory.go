package topology

import (
	"fmt"
	"slices"
)

// childrenMB is kept free for child processes: one PDFium at its limits, or LibreOffice.
const childrenMB = 1536

// hasChildren reports whether the function runs PDFium or LibreOffice.
func (f Function) hasChildren() bool {
	return slices.Contains([]string{SigningPage, Dashboard, Inspect, Convert}, f.Name)
}

// GoEnvironment returns the variables that tune a function's Go runtime. Go knows nothing of a function's size,
// and would let garbage grow as large as the live heap. The limit makes it collect sooner, and leaves a quarter
// of the room for what it does not count, such as the program and mapped fonts.
//
// By default the API's program would collect garbage while its packages initialise, before main could object.
// Its lower limit goes with the larger heap.
func (f Function) GoEnvironment() map[string]string {
	if f.Program == APIProgram {
		return map[string]string{"GOGC": "400", "GOMEMLIMIT": fmt.Sprintf("%dMiB", f.MemoryMB/2)}
	}
	room := f.MemoryMB
	if f.hasChildren() {
		room -= childrenMB
	}
	return map[string]string{"GOMEMLIMIT": fmt.Sprintf("%dMiB", room*3/4)}
}
