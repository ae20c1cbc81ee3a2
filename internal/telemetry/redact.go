package telemetry

import (
	"log/slog"
	"regexp"
	"sync"
)

type redaction struct {
	pattern     *regexp.Regexp
	replacement string
}

// Paraph's own errors quote nothing private. These patterns catch what a library or another service quotes in one.
var private = sync.OnceValue(func() []redaction {
	return []redaction{
		{regexp.MustCompile(`(?i)\b(https?|smtps?)://[^\s"]+`), "[url]"},
		{regexp.MustCompile(`/(sign|public|app/login)/([a-z]+/)?[\w-]{20,}`), "[link]"},
		{regexp.MustCompile(`\w+_(live|test)_[\w-]{16,}|whsec_[\w+/=-]+`), "[secret]"},
		// An address has a letter after its last dot, which a module's version in a stack trace has not.
		{regexp.MustCompile(`[^\s"<>(),;:@]+(@|%40)[\pL\pN.-]+\.\pL[\pL\pN-]+`), "[address]"},
	}
})

func redact(_ []string, attr slog.Attr) slog.Attr {
	if _, isError := attr.Value.Any().(error); !isError && attr.Value.Kind() != slog.KindString {
		return attr
	}
	text := attr.Value.String()
	for _, kind := range private() {
		text = kind.pattern.ReplaceAllLiteralString(text, kind.replacement)
	}
	return slog.String(attr.Key, text)
}
