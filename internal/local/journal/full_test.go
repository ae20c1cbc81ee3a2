//go:build unix

package journal

import (
	"syscall"
	"testing"
)

func TestAWriteThatRunsOutOfRoomChangesNothingAndLaterOnesCount(t *testing.T) {
	j := open(t, nil)
	must(t, j.Apply(put("a", "1")))

	// The limit holds for every file of this process, so it is far above the size of the test's own log.
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := j.Apply(put("a", "2"), Change{"large", make([]byte, 2<<20)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if err == nil {
		t.Fatal("the write succeeded")
	}

	must(t, j.tidy())
	expect(t, j, map[string]string{"a": "1"})
	expect(t, open(t, onDisk(t, j)), map[string]string{"a": "1"})
	must(t, j.Apply(put("b", "3")))
	expect(t, open(t, onDisk(t, j)), map[string]string{"a": "1", "b": "3"})
}
