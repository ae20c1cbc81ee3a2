package jsonin

import (
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

type refund struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

var shop = Interface{Mode: "live", Bodies: func() map[string]reflect.Type {
	return map[string]reflect.Type{"POST /orders": reflect.TypeFor[order](), "POST /refunds": reflect.TypeFor[refund]()}
}}

// firstFault is a fault as one line.
func firstFault(err error) string {
	for _, f := range problem.From(err).Faults {
		return fmt.Sprintf("%v %s %s", f.Place, f.Kind, f.Message.In(lang.English))
	}
	return fmt.Sprint(err)
}

func TestASlipIsRefusedWithWhatWasMeant(t *testing.T) {
	for body, want := range map[string]string{
		`{"Note": "a"}`:                             `\[Note\] misspelt_member .*mean note\?`,
		`{"note": "a", "ntoe": null}`:               `\[ntoe\] misspelt_member .*mean note\?`,
		`{"lines": [{"cuont": 1}]}`:                 `\[lines 0 cuont\] misspelt_member .*mean count\?`,
		`{"count": 1}`:                              `\[count\] misplaced_member .*lines\[\]\.count`,
		`{"lines": [{"count": 1, "note": "a"}]}`:    `\[lines 0 note\] misplaced_member .*as note`,
		`{"reason": "a"}`:                           `\[reason\] misplaced_member .*POST /refunds`,
		`{"note": null, "n\u006fte": "a"}`:          `\[note\] duplicate_member`,
		`{"other": 1, "other": 1}`:                  `\[other\] duplicate_member`,
		`{"tags": {"a": "1", "a": "2"}}`:            `\[tags a\] duplicate_member`,
		`{"mode": "test"}`:                          `\[mode\] value_error .*live`,
		`{"mode": {"a": []}}`:                       `\[mode\] value_error`,
		`{"Mode": "test"}`:                          `\[Mode\] misspelt_member`,
		`{"lines": [{"count": 1, "mode": "test"}]}`: `\[lines 0 mode\] value_error`,
	} {
		_, _, err := For[order]().Decode([]byte(body), shop)
		if got := firstFault(err); !regexp.MustCompile("^" + want).MatchString(got) {
			t.Errorf("%s gives %s, want %s", body, got, want)
		}
	}
}

func TestShortNamesAreNotSlipsForEachOther(t *testing.T) {
	known := []string{"x", "y", "cc", "name", "page", "email", "expiry_days", "verification", "page_width", "width", "file", "max", "option", "value"}
	for name, want := range map[string]string{
		"X": "x", "bcc": "cc", "nmae": "name", "pages": "page", "e-mail": "email", "mail": "email", "expiryDays": "expiry_days",
		"EXPIRY-DAYS": "expiry_days", "expire_day": "expiry_days", "verfication": "verification", "pagewidht": "page_width",
		"id": "", "z": "", "ip": "", "note": "", "date": "", "type": "", "phone": "", "": "", "_": "", "expires_at": "",
		"flie": "file", "mxa": "max", "opton": "option", "vlaue": "value", "title": "", "filter": "", "tax": "", "caption": "", "valid": "",
	} {
		if got := nearest(name, known); got != want {
			t.Errorf("%q is taken for %q, want %q", name, got, want)
		}
	}
}

func reported(t *testing.T, body string) string {
	t.Helper()
	_, ignored, err := For[order]().Decode([]byte(body), shop)
	if err != nil {
		t.Fatalf("%.100s: %v", body, err)
	}
	header := http.Header{}
	ignored.Report(header)
	return header.Get(IgnoredHeader)
}

func TestOtherMembersAreNamedSafely(t *testing.T) {
	for body, want := range map[string]string{
		`{"mode": "live", "tags": {"Note": "a", "note": "b", "mode": "test", "reason": "c"}}`: "",
		`{"id": 1, "reason": null, "lines": [{"count": 1, "colour": {"cuont": [1]}}]}`:        "id, reason, lines.0.colour",
		`{"a, b\r\nSet-Cookie: ü": 1, "": 2}`:                                                 `a%2C%20b%0D%0ASet-Cookie%3A%20%C3%BC, ""`,
		`{"` + strings.Repeat("q", 100_000) + `": 1}`:                                         strings.Repeat("q", maxShownName) + "...",
	} {
		if got := reported(t, body); got != want {
			t.Errorf("%.100s gives %q, want %q", body, got, want)
		}
	}
	got := reported(t, "{"+numbered(5000)+"}")
	if named := strings.Count(got, ","); len(got) > maxHeaderBytes+10 || !strings.HasSuffix(got, fmt.Sprint(", +", 5000-named)) {
		t.Errorf("5000 members give %q", got)
	}
}

func TestAQueryFollowsTheRulesOfABody(t *testing.T) {
	for query, want := range map[string]string{
		"limit=1&mode=live&_=7": "[?_] <nil>",
		"Limit=1":               "[] [Limit] misspelt_member",
		"limt=1":                "[] [limt] misspelt_member",
		"limit=1&limit=2":       "[] [limit] duplicate_member",
		"note=a":                "[] [note] misplaced_member",
		"Notes=a":               "[] [Notes] misplaced_member",
		"mod=test":              "[] [mod] misspelt_member",
		"mode=test":             "[] [mode] value_error",
	} {
		values, _ := url.ParseQuery(query)
		ignored, err := For[order]().CheckQuery(values, []string{"limit"}, shop)
		if got := fmt.Sprint(ignored, " ", firstFault(err)); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s", query, got, want)
		}
	}
}
