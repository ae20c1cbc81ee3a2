package inbox_test

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/paraph/paraph/internal/local/inbox"
)

var link = "http://127.0.0.1:8080/sign/" + strings.Repeat("a_B-7", 20)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func record(t *testing.T, in *inbox.Inbox, subject, text string) {
	t.Helper()
	message := mail.NewMsg()
	must(t, message.From("paraph@example.com"))
	must(t, message.AddToFormat("Müller, Signer", "signer+1@example.com"))
	message.Subject(subject)
	message.SetBodyString(mail.TypeTextPlain, text)
	message.AddAlternativeString(mail.TypeTextHTML, "<p>Grüße</p>", mail.WithPartEncoding(mail.EncodingB64))
	var raw bytes.Buffer
	_, err := message.WriteTo(&raw)
	must(t, err)
	request, err := json.Marshal(map[string]any{"Content": map[string]any{"Raw": map[string]any{"Data": raw.Bytes()}}})
	must(t, err)
	must(t, in.Record(request, time.Now()))
}

func get(in *inbox.Inbox, target, accept string) *httptest.ResponseRecorder {
	request := httptest.NewRequest("GET", target, nil)
	request.Header.Set("Accept", accept)
	response := httptest.NewRecorder()
	in.ServeHTTP(response, request)
	return response
}

func TestMailIsDecodedAndKeptInOrderAcrossACrash(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mail.jsonl")
	in, err := inbox.Open(file)
	must(t, err)
	if got := get(in, "/", "application/json").Body.String(); got != "[]\n" {
		t.Errorf("an empty inbox is %q", got)
	}
	text := "Grüße\n\n" + link + "\n"
	record(t, in, "Vertrag – Müller", text)
	saved, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, append(saved, saved[:20]...), 0o600))
	record(t, in, "Second", text)

	in, err = inbox.Open(file)
	must(t, err)
	var list []map[string]string
	must(t, json.Unmarshal(get(in, "/", "application/json").Body.Bytes(), &list))
	if len(list) != 2 || list[1]["subject"] != "Second" {
		t.Fatalf("the inbox holds %v", list)
	}
	for name, want := range map[string]string{"to": "signer+1@example.com", "subject": "Vertrag – Müller", "text": text, "html": "<p>Grüße</p>"} {
		if list[0][name] != want {
			t.Errorf("%s is %q, want %q", name, list[0][name], want)
		}
	}
}

func TestThePageLinksURLsAndKeepsTextAsText(t *testing.T) {
	in, err := inbox.Open("")
	must(t, err)
	record(t, in, "<b>Subject</b>", "<b>Sign</b> at "+link+".")
	page := get(in, "/", "text/html").Body.String()
	if strings.Contains(page, "<b>") || !strings.Contains(page, `<a href="`+link+`"`) {
		t.Errorf("the page is %s", page)
	}
	if got := get(in, "/?html=1", "text/html").Body.String(); got != "<p>Grüße</p>" {
		t.Errorf("the HTML part is %q", got)
	}
	if got := get(in, "/?html=2", "text/html").Code; got != 404 {
		t.Errorf("a missing message answered %d", got)
	}
}

func TestTheOldestMessagesAndFilesGiveWay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mail.jsonl")
	in, err := inbox.Open(file)
	must(t, err)
	send := func(recipients int, content string) {
		raw := "Content-Type: application/pdf\r\nContent-Disposition: attachment; filename=a.pdf\r\n\r\n" + content
		request, err := json.Marshal(map[string]any{
			"Destination": map[string]any{"ToAddresses": slices.Repeat([]string{"a@example.com"}, recipients)},
			"Content":     map[string]any{"Raw": map[string]any{"Data": []byte(raw)}},
		})
		must(t, err)
		must(t, in.Record(request, time.Now()))
	}
	send(1, "first")
	first := "/?file=" + in.Messages()[0].Attachments[0].SHA256
	if got := get(in, first, "*/*").Body.String(); got != "first" || !strings.Contains(get(in, "/", "text/html").Body.String(), first[1:]) {
		t.Errorf("the file is %q, or is not on the page", got)
	}
	send(5000, "later")
	in, err = inbox.Open(file)
	must(t, err)
	kept, err := os.ReadDir(file + ".files")
	must(t, err)
	later := get(in, "/?file="+in.Messages()[0].Attachments[0].SHA256, "*/*").Body.String()
	if len(in.Messages()) != 4000 || len(kept) != 1 || later != "later" || get(in, first, "*/*").Code != 404 {
		t.Errorf("the inbox has %d messages and %d files", len(in.Messages()), len(kept))
	}
}
