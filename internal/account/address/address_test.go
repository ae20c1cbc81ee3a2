package address

import (
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

func TestCleanReadsAddressesAsTheyArePasted(t *testing.T) {
	for _, typed := range []string{
		"buyer+lease@example.com", " Buyer+Lease@Example.COM\n", "\u200bbuyer+lease@example.com\u00a0",
		"The Buyer <buyer+lease@example.com>", "Käufer <buyer+lease@example.com>", "<buyer+lease@example.com>",
	} {
		if got, err := Clean(typed); got != "buyer+lease@example.com" || err != nil {
			t.Errorf("%q gives %q, %v", typed, got, err)
		}
	}
}

func TestCleanRefusesWhatCannotBeDelivered(t *testing.T) {
	for _, typed := range []string{
		"", "buyer", "buyer@example", "buyer@example,com", "the buyer@example.com", "käufer@example.com", "a..b@example.com",
		"a@example.com, b@example.com", "a@example.com\r\nBcc: b@example.com",
		strings.Repeat("a", 65) + "@example.com", "a@" + strings.Repeat("sub.", 61) + "example.com",
	} {
		if got, err := Clean(typed); err == nil {
			t.Errorf("%q is taken as %q", typed, got)
		}
	}
}

func TestARefusalNamesTheCharacterAtFault(t *testing.T) {
	for typed, want := range map[string]string{
		"käufer@example.com":           "“ä” cannot be used before the @",
		"ka\u0308ufer@example.com":     "“ä” cannot be used before the @",
		"Buyer <käufer@example.com>":   "“ä” cannot be used before the @",
		"o’buyer@example.com":          "“’” cannot be used before the @",
		"the buyer@example.com":        "“ ” (a space) cannot be used before the @",
		"buy\u200ber@example.com":      "U+200B (invisible) cannot be used before the @",
		"buyer@example,com":            "“,” cannot be used after the @",
		"a@example.com, b@example.com": "exactly one",
	} {
		if _, err := Clean(typed); !strings.Contains(problem.From(err).Message().In(lang.English), want) {
			t.Errorf("%q: %v", typed, err)
		}
	}
}
