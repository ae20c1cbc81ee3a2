package main

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestATemplateIsFoundByItsNameInAnyCase(t *testing.T) {
	all := []client.Template{{ID: "1", Name: "Büro  lease"}, {ID: "2", Name: "NDA"}, {ID: "3", Name: "nda"}}
	if found, err := templateNamed(all, " BU\u0308RO LEASE"); err != nil || found.ID != "1" {
		t.Errorf("got %+v, %v", found, err)
	}
	_, err := templateNamed(all, "Nda")
	wantMention(t, err, "ids:\n  2  \"NDA\"\n  3  \"nda\"")
	_, err = templateNamed(all, "Offer")
	wantMention(t, err, `there is no template "Offer"`)
}

func TestFlagsThatDoNotGoTogetherAreRefused(t *testing.T) {
	one := []string{"a"}
	for cause, c := range map[string]sendCommand{
		"either the files": {Files: one, Template: "a", Signers: one},
		"need --template":  {Files: one, CSV: "a"},
		"say who signs":    {Template: "a"},
		"from its columns": {Template: "a", CSV: "a", Signers: one},
		"for one document": {Template: "a", CSV: "a", Wait: true},
	} {
		wantMention(t, c.checkFlags(), cause)
	}
}

func TestProgressIsABarOnlyOnATerminal(t *testing.T) {
	for terminal, want := range map[bool]string{
		false: "1 of 2 sent\n1 of 2 sent, 1 failed\n",
		true:  strings.Repeat("\r[###############---------------] 1 of 2 sent", 2) + "\r[##############################] 1 of 2 sent, 1 failed\n",
	} {
		var out strings.Builder
		bar := batchProgress{out: &out, terminal: terminal}
		for _, failed := range []int{0, 0, 1} {
			bar.show(client.Batch{Total: 2, Sent: 1, Failed: failed})
		}
		if bar.endLine(); out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func TestATemplateIsSentOnceHoweverOftenTheCommandRuns(t *testing.T) {
	stack, err := local.Start(t.Context(), local.Options{Addr: "127.0.0.1:0", DataDir: t.TempDir(), RateScale: 1000, Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	defer stack.Close()
	api, err := client.New(stack.BaseURL, stack.TestKey)
	if err != nil {
		t.Fatal(err)
	}
	send := func(c sendCommand, outcome any) (progress string) {
		t.Helper()
		var results, words bytes.Buffer
		c.URL, c.Key, c.JSON = stack.BaseURL, stack.TestKey, true
		if err := c.run(t.Context(), &results, &words); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(results.Bytes(), outcome); err != nil {
			t.Fatalf("%v in %s", err, &results)
		}
		return words.String()
	}
	folder, signer := t.TempDir(), []string{"Ada <ada@example.com>"}
	var source, first, again sendOutcome
	send(sendCommand{Files: []string{putFile(t, filepath.Join(folder, "a.pdf"), pdftest.Simple(1))}, Signers: signer}, &source)
	template, err := api.CreateTemplate(t.Context(), client.TemplateInput{DocumentID: source.Document.ID, Name: "Waiver", Roles: []string{"Guest"}})
	if err != nil {
		t.Fatal(err)
	}

	send(sendCommand{Template: "WAIVER", Signers: signer}, &first)
	said := send(sendCommand{Template: template.ID, Signers: signer}, &again)
	if len(first.Links) != 1 || again.Document.ID != first.Document.ID || !strings.Contains(said, "sent already") {
		t.Errorf("first %+v, then %+v, saying %q", first, again, said)
	}
	rows := putFile(t, filepath.Join(folder, "people.csv"), []byte("name,email,\"Größe, cm\"\nBo,bo@example.com,180\nCy,cy@example.com\n"))
	for _, key := range []string{"", "", "once-more"} {
		var batch client.Batch
		if said := send(sendCommand{Template: "waiver", CSV: rows, IdempotencyKey: key}, &batch); batch.Sent != 2 || !strings.Contains(said, "2 of 2 sent") ||
			!strings.Contains(said, `Ignoring the columns ["Größe, cm"]`) {
			t.Errorf("got %+v, saying %q", batch, said)
		}
	}
	if all, err := api.Documents(t.Context()); err != nil || len(all) != 6 {
		t.Errorf("there are %d documents (%v), want the source, one, and two batches of two", len(all), err)
	}
	bad := sendCommand{URL: stack.BaseURL, Key: stack.TestKey, Template: "waiver", CSV: putFile(t, rows, []byte("name,email\nBo,bo@\n"))}
	wantMention(t, bad.run(t.Context(), io.Discard, io.Discard), "nothing was sent")
}
