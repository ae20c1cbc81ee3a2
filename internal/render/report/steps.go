package report

import (
	"maps"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

// Step is an entry of the audit trail in the report's words, for a page to show.
type Step struct {
	At           time.Time
	Event, Actor string
	// Signer is empty unless the entry is about one.
	Signer  string
	Details []string
}

// codeDetails hold a program's codes. The report has them as evidence, and a page says the cause in words.
var codeDetails = []string{"failure_code", "response", "scanner_reasons", "scanner_status"}

// Describe puts an entry of a document's trail into words.
func Describe(d *document.Document, e audit.Entry, language lang.Language) (Step, error) {
	r := &report{doc: d, language: language}
	e.Details = maps.Clone(e.Details)
	for _, name := range codeDetails {
		delete(e.Details, name)
	}
	at, err := time.Parse(time.RFC3339, e.CreatedAt)
	step := Step{At: at, Event: r.eventName(e), Actor: r.actorName(e), Details: r.details(e)}
	if m := r.member(e); m != nil {
		step.Actor = r.say(m.Words())
	}
	if e.SignerID != "" {
		step.Signer = r.subjectName(e)
	}
	return step, err
}

// Cause puts the cause of a failed mail or seal into words.
func Cause(code string) lang.Text {
	if words, known := detailValues["cause"][code]; known {
		return words
	}
	return lang.Verbatim(code)
}
