package brand

import (
	"fmt"
	"strings"
	"testing"
)

func TestOriginsAreReadAsPeoplePasteThem(t *testing.T) {
	for typed, want := range map[string]string{
		" \r\n":                    "",
		"HTTPS://App.Example.COM/": "https://app.example.com",
		"https://app.example.com:443/leases/7?tab=sign#top":  "https://app.example.com",
		"app.example.com/x\r\nhttps://app.example.com":       "https://app.example.com",
		"https://example.com:8443, localhost:3000,":          "https://example.com:8443 http://localhost:3000",
		"http://127.0.0.1:80/ https://Bücher.example":        "http://127.0.0.1 https://xn--bcher-kva.example",
		"https://example.com/;script-src%20'unsafe-inline'x": "https://example.com",
	} {
		if got, err := cleanOrigins(typed); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func TestNothingButAnOriginReachesAHeader(t *testing.T) {
	var tooMany strings.Builder
	for i := range maxOrigins + 1 {
		fmt.Fprintf(&tooMany, "https://%d.example.com ", i)
	}
	for _, typed := range []string{
		"*", "https:", "https://", "'self'", "https://*.example.com", "http://example.com", "javascript:alert(1)", "data://example.com",
		"https://example.com;script-src", "https://example.com/; script-src", "https://example.com\r\nSet-Cookie: a=b", "https://example.com%0d%0aX",
		"https://bank.example@example.com", "https://example.com:0", "https://example.com:70000", "https://example.com\x00",
		"https://example.com\uff1bx", "https://example.com\uff0cx", "https://" + strings.Repeat("a.", 200) + "com", tooMany.String(),
	} {
		if got, err := cleanOrigins(typed); err == nil {
			t.Errorf("%q was read as %q", typed, got)
		}
	}
}
