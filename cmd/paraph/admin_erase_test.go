package main

import (
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
)

func TestWhatALockKeepsIsNamedWithItsEndAndExitsWith2(t *testing.T) {
	until := time.Date(2036, 3, 1, 9, 30, 0, 0, time.UTC)
	var held kong.ExitCoder = heldError{{Key: "a", Lock: "COMPLIANCE", Until: until}, {Key: "b", LegalHold: true}, {Key: "c", Lock: "GOVERNANCE", Until: until}}
	for _, want := range []string{"a: a compliance lock, until 2036-03-01T09:30:00Z\n", "b: a legal hold, until it is lifted\n", "; you lack s3:BypassGovernanceRetention"} {
		if said := held.(error).Error(); !strings.Contains(said, want) || held.ExitCode() != 2 {
			t.Errorf("status %d, and no %q in:\n%s", held.ExitCode(), want, said)
		}
	}
}
