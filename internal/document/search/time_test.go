package search

import (
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/problem"
)

func TestATimeIsReadAsProgramsAndPeopleWriteIt(t *testing.T) {
	zone := time.FixedZone("", 3600)
	for want, spellings := range map[string]string{
		"2027-03-01T23:00:00Z":    "2027-03-02| 2027-03-02 ",
		"2027-03-02T08:30:00Z":    "2027-03-02T09:30|2027-03-02 09:30|2027-03-02 9:30|2027-03-02T09:30:00|2027-03-02 09:30:00",
		"2027-03-02T09:30:00Z":    "2027-03-02T09:30:00Z|2027-03-02t09:30z|2027-03-02 09:30:00 UTC|2027-03-02T09:30:00 00:00|2027-03-02T04:30:00-0500",
		"2027-03-02T07:30:00Z":    "2027-03-02T09:30:00+02:00|2027-03-02T09:30+02:00|2027-03-02T09:30:00+0200|2027-03-02 09:30:00+02|2027-03-02 09:30:00 +0200",
		"2027-03-02T07:30:00.25Z": "2027-03-02T09:30:00.250 02:00|2027-03-02 09:30:00.25 02:00|2027-03-02 09:30:00.25  0200",
		"0001-01-01T00:00:00Z":    "| ",
	} {
		for typed := range strings.SplitSeq(spellings, "|") {
			if got, err := ParseTime(typed, zone); err != nil || got.UTC().Format(time.RFC3339Nano) != want {
				t.Errorf("%q gives %v (%v), want %s", typed, got, err, want)
			}
		}
	}
	for _, typed := range []string{"yesterday", "2027-02-30", "02.03.2027", "2027-03-02T", "2027-03-02 25:00", "2027-03-02 09:30 CET", "2027-03-02 09:30 PM", "1804000000"} {
		if got, err := ParseTime(typed, zone); !problem.Is(err, problem.ValidationError) {
			t.Errorf("%q gives %v (%v)", typed, got, err)
		}
	}
}
