package address

import "testing"

func TestSplitKeepsThePastedName(t *testing.T) {
	for typed, want := range map[string]string{
		"tom@example.com":                        "",
		"<tom@example.com>":                      "",
		"Tom Berg <tom@example.com>":             "Tom Berg",
		`"Berg, Tom" <tom@example.com>`:          "Berg, Tom",
		"Berg, Tom <tom@example.com>; ":          "Berg, Tom",
		"Dr. Tom Müller<mailto:tom@example.com>": "Dr. Tom Müller",
		`"tom@example.com" <tom@example.com>`:    "",
	} {
		if name, address := Split(typed); name != want || address != "tom@example.com" {
			t.Errorf("%s: got %q and %q, want the name %q", typed, name, address, want)
		}
	}
	const two = "Ann <ann@example.com>, Tom <tom@example.com>"
	if name, address := Split(two); name != "" || address != two {
		t.Errorf("of two addresses %q was chosen", address)
	}
}
