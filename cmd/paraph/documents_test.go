package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	const typed = "a\x1b[2J\u009b1m\u202e\tb\r\n\"Müller\" می\u200cخواهم"
	if got, want := plainLine(typed), "a\ufffd[2J\ufffd1m\ufffd b  \"Müller\" می\u200cخواهم"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	var out bytes.Buffer
	var back string
	err := errors.Join(writePlainJSON(&out, typed), json.Unmarshal(out.Bytes(), &back))
	if err != nil || back != typed || strings.ContainsFunc(strings.TrimSpace(out.String()), steers) {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestADocumentsNameBecomesAHarmlessFileName(t *testing.T) {
	for name, want := range map[string]string{
		"Vertrag – Müller (final).PDF": "Vertrag – Müller (final)",
		"Offer v1.2":                   "Offer v1.2",
		"../../.ssh/config.docx":       "ssh_config",
		`C:\Users\a?.pdf`:              "C__Users_a",
		"--force\u202e.pdf":            "force",
		"...pdf":                       "document",
		strings.Repeat("契", 100):       strings.Repeat("契", 66),
	} {
		if got := safeStem(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

// damagesSealedFiles is a network that changes one byte of a sealed PDF.
type damagesSealedFiles struct{}

func (damagesSealedFiles) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, err := http.DefaultTransport.RoundTrip(r)
	if err != nil || answer.StatusCode != http.StatusOK || answer.Header.Get("Content-Type") != client.PDF {
		return answer, err
	}
	body, err := io.ReadAll(answer.Body)
	body[len(body)/2]++
	err = errors.Join(err, answer.Body.Close())
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return answer, err
}

func TestListStatusAndDownloadFollowADocument(t *testing.T) {
	ctx := t.Context()
	stack, err := local.Start(ctx, local.Options{Addr: "127.0.0.1:0", DataDir: t.TempDir(), RateScale: 100, Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	defer stack.Close()
	t.Chdir(t.TempDir())
	s, err := (&sendCommand{URL: stack.BaseURL, Key: stack.TestKey}).connect(nil)
	if err != nil {
		t.Fatal(err)
	}
	s.progress = io.Discard
	var out, notes bytes.Buffer
	printed := func(err error, wanted ...string) []byte {
		t.Helper()
		text := strings.Join(strings.Fields(out.String()), " ")
		out.Reset()
		for _, want := range wanted {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in %q", want, text)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		return []byte(text)
	}
	asJSON := readingFlags{JSON: true}

	if got := printed((&listCommand{readingFlags: asJSON}).run(ctx, s.api, &out, &notes)); string(got) != "[]" {
		t.Errorf("without documents: %s", got)
	}
	file := upload{File: client.File{Filename: "Lease: 2027.pdf"}, content: pdftest.Simple(1), pages: []pdf.Page{{Width: 595, Height: 842}}}
	d, err := s.send(ctx, uploads{file}, []client.SignerInput{{Email: "jo@example.com", Name: "Jo"}, {Email: "kim@example.com"}})
	printed(err)
	draft, err := s.api.CreateDocument(ctx, client.File{Filename: "draft.pdf"})
	printed(err)
	printed(stack.Idle(ctx)) // the search index follows by a message

	printed((&listCommand{}).run(ctx, s.api, &out, &notes), "ID STATUS CREATED FILE "+draft.ID+" draft", d.ID+" pending", "Lease: 2027.pdf")
	for _, c := range []struct {
		command listCommand
		want    string
		more    bool
	}{
		{listCommand{Limit: 1, readingFlags: asJSON}, draft.ID, true},
		{listCommand{Words: []string{"KIM", "lease"}, CreatedAfter: "2001-02-03", readingFlags: asJSON}, d.ID, false},
		{listCommand{Limit: 1, Status: []client.Status{client.Pending}, readingFlags: asJSON}, d.ID, false},
	} {
		notes.Reset()
		var found []documentFacts
		err := json.Unmarshal(printed(c.command.run(ctx, s.api, &out, &notes)), &found)
		if err != nil || len(found) != 1 || found[0].ID != c.want || strings.Contains(notes.String(), "--limit 0") != c.more {
			t.Errorf("%+v: got %+v, %q, %v", c.command, found, notes.String(), err)
		}
	}

	address := " " + stack.BaseURL + "/app/documents/" + strings.ToUpper(d.ID) + "?a=b"
	printed((&statusCommand{ID: address}).run(ctx, s.api, &out), "Status pending", "1 on turn until", "Jo <jo@example.com> 2 waiting - kim@example.com")
	wantMention(t, (&statusCommand{ID: "lease.pdf"}).run(ctx, s.api, &out), "is not a document's id")
	wantMention(t, (&statusCommand{ID: d.Signers[0].ID}).run(ctx, s.api, &out), "needs --test")
	if early, ok := errors.AsType[notSealedYet]((&downloadCommand{ID: d.ID}).run(ctx, s.api, &out)); !ok || early.ExitCode() != 2 {
		t.Error("a pending document does not give the exit status 2")
	}

	for _, signer := range d.Signers {
		_, err := s.api.TestSign(ctx, d.ID, signer.ID, client.TestSignInput{})
		printed(err)
	}
	sealed, err := s.api.WaitSealed(ctx, d.ID)
	printed(err)
	hash := fmt.Sprintf("%x", sha256.Sum256(sealed))
	printed((&statusCommand{ID: d.ID, readingFlags: asJSON}).run(ctx, s.api, &out), `"sealed_sha256": "`+hash, `"on_turn": false`)
	printed((&downloadCommand{ID: d.ID}).run(ctx, s.api, &out), "Saved Lease_ 2027-sealed.pdf", hash)
	printed((&downloadCommand{ID: d.ID, readingFlags: asJSON}).run(ctx, s.api, &out), `"path": "Lease_ 2027-sealed-2.pdf"`)

	putFile(t, "mine.pdf", []byte("mine"))
	wantMention(t, (&downloadCommand{ID: d.ID, Out: "mine.pdf"}).run(ctx, s.api, &out), "--force")
	damaged := *s.api
	damaged.HTTP = &http.Client{Transport: damagesSealedFiles{}}
	wantMention(t, (&downloadCommand{ID: d.ID, Out: "mine.pdf", Force: true}).run(ctx, &damaged, &out), "nothing was saved")
	if kept, _ := os.ReadFile("mine.pdf"); string(kept) != "mine" {
		t.Error("a refused download replaced the file")
	}
	printed((&downloadCommand{ID: d.ID, Out: "mine.pdf", Force: true}).run(ctx, s.api, &out))
	if saved, _ := os.ReadFile("mine.pdf"); !bytes.Equal(saved, sealed) {
		t.Error("--force did not save the sealed PDF")
	}
}

func TestListTakesItsFlagsAsTyped(t *testing.T) {
	var all commands
	parser := kong.Must(&all, kong.Vars{"version": ""})
	if _, err := parser.Parse(strings.Fields("list --json --test --status pending,signed")); err != nil || !all.List.JSON || len(all.List.Status) != 2 || all.List.Limit != 50 {
		t.Errorf("got %+v, %v", all.List, err)
	}
	_, err := parser.Parse(strings.Fields("list --status done"))
	wantMention(t, err, "must be one of")
}
