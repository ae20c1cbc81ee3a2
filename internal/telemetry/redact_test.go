package telemetry

import (
	"log/slog"
	"testing"
)

func TestThePathOfEveryKindOfLinkIsRedacted(t *testing.T) {
	const token = "AQEddw48e7tOsb8FK15K-C7sjXu5"
	for text, want := range map[string]string{
		"parse /sign/" + token + "/download": "parse [link]/download",
		"/sign/certificates/" + token:        "[link]",
		"/public/" + token:                   "[link]",
		"/public/confirm/" + token:           "[link]",
		"/app/login/" + token:                "[link]",
		"POST /public/confirm/{token}":       "POST /public/confirm/{token}",
	} {
		if got := redact(nil, slog.String("error", text)).Value.String(); got != want {
			t.Errorf("%q is logged as %q, want %q", text, got, want)
		}
	}
}
