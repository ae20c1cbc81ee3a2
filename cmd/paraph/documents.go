package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local/devenv"
)

// readingFlags are those of the commands that read documents.
type readingFlags struct {
	URL  string `env:"PARAPH_BASE_URL" help:"The service's address. By default, the running local stack."`
	Key  string `env:"PARAPH_KEY" help:"An API key. By default, the local stack's."`
	Test bool   `help:"Use test mode, whose documents are apart from the live ones."`
	JSON bool   `help:"Print the result as JSON."`
}

// read runs a command against the service that `paraph send` would use.
func (f readingFlags) read(ctx context.Context, command func(context.Context, *client.Client, io.Writer) error) error {
	found, err := devenv.Find()
	if err != nil {
		return err
	}
	s, err := (&sendCommand{URL: f.URL, Key: f.Key, Test: f.Test}).connect(found)
	if err != nil {
		return err
	}
	s.progress = os.Stderr
	err = command(ctx, s.api, os.Stdout)
	if err != nil && ctx.Err() != nil {
		return interruption{errors.New("interrupted")}
	}
	return s.explain(ctx, err)
}

// findDocument takes an id as people paste it, which can be the address of the document's page in the dashboard.
func findDocument(ctx context.Context, api *client.Client, typed string) (client.Document, error) {
	id := strings.ToLower(strings.TrimSpace(typed))
	if _, rest, isAddress := strings.Cut(id, "/documents/"); isAddress {
		id = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	parsed, err := uuid.Parse(id)
	if err != nil {
		return client.Document{}, fmt.Errorf("%s is not a document's id: `paraph list` shows the ids", quoted(typed))
	}
	d, err := api.Document(ctx, parsed.String())
	if errors.Is(err, client.NotFound) {
		return d, fmt.Errorf("there is no document %s for this key: `paraph list` shows the ids, and a test document needs --test or a test key", parsed)
	}
	return d, err
}

// steers reports whether a terminal would take a character as a command, a line break or a change of direction.
func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// plainLine makes users' text one line that a terminal only shows.
func plainLine(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case steers(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// writePlainJSON also escapes what JSON allows in a string but a terminal obeys. The value stays the same.
func writePlainJSON(w io.Writer, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, r := range string(encoded) {
		if r != '\n' && steers(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err = fmt.Fprintln(w, out.String())
	return err
}

func localMinute(t time.Time) string { return t.Local().Format(time.DateOnly + " 15:04") }
