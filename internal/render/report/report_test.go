package report_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/report"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// evidence has a trail of events that the report has no words for.
func evidence(entries int) report.Evidence {
	e := report.Evidence{Document: &document.Document{ID: "id", Status: document.Draft, AuditHash: audit.Start}, At: noon}
	for i := range entries {
		entry := audit.Entry{Event: fmt.Sprintf("novel.event_%d.", i+1), Details: map[string]string{"novel_detail": fmt.Sprintf("value_%d.", i+1)}}
		entry = audit.Record(entry, audit.System, noon.Add(time.Duration(i)*time.Second), e.Document.AuditHash)
		e.Trail, e.Document.AuditHash = append(e.Trail, entry), entry.Hash
	}
	return e
}

func read(t *testing.T, e report.Evidence) string {
	t.Helper()
	fonts, err := text.Load()
	if err != nil {
		t.Fatal(err)
	}
	pages, err := report.Lay(e, lang.English, fonts)
	if err != nil {
		t.Fatal(err)
	}
	file, err := pages.File(nil)
	if err != nil {
		t.Fatal(err)
	}
	pdftest.Run(t, "qpdf", "--check", pdftest.Save(t, file))
	return pdftest.ExtractText(t, file)
}

func expect(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Fatalf("%q is missing from:\n%.3000s", want, got)
		}
	}
}

func TestFiftySignersAndThousandsOfEntriesAppearWithNoRowSplit(t *testing.T) {
	const entries = 2000
	e := evidence(entries)
	for i := range document.MaxSigners {
		e.Document.Signers = append(e.Document.Signers, document.Signer{Email: fmt.Sprintf("signer%d@example.com", i), Status: document.Awaited})
	}
	all := read(t, e)
	expect(t, all, "signer0@example.com", "signer49@example.com", "chain is intact", e.Document.AuditHash)
	pages := strings.Split(strings.TrimSuffix(all, "\f"), "\f")
	seen := 0
	for i, page := range pages {
		expect(t, page, fmt.Sprintf("Page %d of %d", i+1, len(pages)))
		for range strings.Count(page, "novel.event_") {
			seen++
			expect(t, page, "Time (UTC)", fmt.Sprintf("novel.event_%d.", seen), fmt.Sprintf("novel_detail: value_%d.", seen))
		}
	}
	if seen != entries {
		t.Errorf("%d of %d entries appear", seen, entries)
	}
}

func TestATrailThatWasTamperedWithIsCalledBroken(t *testing.T) {
	changed, cutShort, emptied := evidence(5), evidence(5), evidence(5)
	changed.Trail[2].Actor = "owner"
	cutShort.Trail, emptied.Trail = cutShort.Trail[:4], nil
	expect(t, read(t, changed), "chain is broken", "Entry 3 was changed")
	expect(t, read(t, cutShort), "chain is broken", "does not end with")
	expect(t, read(t, emptied), "chain is broken", "does not end with")
}

func TestOnlyAReportWhoseSealIsMissingCallsItselfUnsealed(t *testing.T) {
	e := evidence(1)
	if got := strings.Join(strings.Fields(read(t, e)), " "); strings.Contains(got, "not sealed") {
		t.Errorf("a report that may yet be sealed says:\n%s", got)
	}
	e.SealMissing = true
	expect(t, read(t, e), "This copy is not sealed")
}

func TestEntriesNewerThanTheDocumentAreLeftOut(t *testing.T) {
	e := evidence(5)
	e.Document.AuditHash = e.Trail[3].Hash
	got := read(t, e)
	expect(t, got, "chain is intact", "novel.event_4.")
	if strings.Contains(got, "novel.event_5.") {
		t.Error("the report shows an entry that its document does not know")
	}
}

func TestTheLongestValuesLoseNoLetter(t *testing.T) {
	for name, reason := range map[string]string{
		"one word":   strings.Repeat("Ж", document.MaxText),
		"many lines": strings.Repeat("Ж\n", document.MaxText/2),
		"very high":  strings.Repeat("Ж\u2028", document.MaxText/10),
	} {
		e := evidence(1)
		e.Document.Filename = strings.Repeat("Щ", document.MaxName)
		e.Document.Signers = []document.Signer{{Email: "a@example.com", Status: document.HasDeclined, DeclineReason: reason}}
		got := read(t, e)
		if strings.Count(got, "Ж") != strings.Count(reason, "Ж") || strings.Count(got, "Щ") != document.MaxName {
			t.Errorf("%s: letters are missing from:\n%s", name, got)
		}
	}
}

func TestAnchorsAreListedWithPagePositionAndText(t *testing.T) {
	e := evidence(1)
	found := &document.Placeholder{Text: "{{signature:buyer}}", Box: document.Box{Page: 137, X: 72.2, Y: 640}}
	e.Document.Fields = []document.Field{{Type: document.Signature, Anchor: found}}
	expect(t, read(t, e), "Anchors found", "137", "x 72, y 640", "{{signature:buyer}}")
}

// The trail words these details in English only, and their own sections have them in the report's language.
func TestTimelineDoesNotRepeatTheCauseOrTheAnchors(t *testing.T) {
	e := evidence(0)
	e.Document.Failure = &document.Failure{Detail: lang.Written("Die Datei ist leer.", "The file is empty.")}
	details := map[string]string{"failure_detail": "The file is empty.", "fields": "custom_text on page 1", "stage": "converting"}
	entry := audit.Record(audit.Entry{Event: "document.failed", Details: details}, audit.System, noon, audit.Start)
	e.Trail, e.Document.AuditHash = []audit.Entry{entry}, entry.Hash
	got := read(t, e)
	expect(t, got, "Step: conversion to PDF")
	if strings.Count(got, "The file is empty.") != 1 || strings.Contains(got, "custom_text") {
		t.Errorf("the report reads:\n%s", got)
	}
}
