package topology

import (
	"fmt"
	"testing"
)

func TestEveryFunctionHasAHeapThatFitsBesideItsChildren(t *testing.T) {
	const leastMB = 128
	for _, f := range Functions() {
		var limit int
		if _, err := fmt.Sscanf(f.GoEnvironment()["GOMEMLIMIT"], "%dMiB", &limit); err != nil {
			t.Fatalf("%s: %v", f.Name, err)
		}
		room := f.MemoryMB
		if f.hasChildren() {
			room -= childrenMB
		}
		if limit < leastMB || limit >= room {
			t.Errorf("%s has %d MB, and a heap of %d", f.Name, f.MemoryMB, limit)
		}
	}
}
