// Package record is what a seal says of itself, in its own signature dictionary. Pages can be made to look like
// anything by whoever uploads them, but only the sealer writes there. The package reads no PDF.
package record

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf16"
)

// Key names the record in a signature dictionary.
const Key = "ParaphRecord"

// Version rises when an entry changes its meaning.
const Version = 1

// TimeLayout writes a time in UTC as a PDF date.
const TimeLayout = "D:20060102150405+00'00'"

// Kind is what was sealed. The values are stable.
type Kind string

// The kinds.
const (
	Document    Kind = "document"     // what the signers signed
	Certificate Kind = "certificate"  // a certificate of completion, as a file of its own
	Report      Kind = "audit_report" // the audit report of a document
)

// Signer is one person who signed or approved.
type Signer struct {
	Name, Email string
	SignedAt    time.Time
	// Approved means that they only approved, at SignedAt.
	Approved bool
}

// Pages is a run of pages, counted from 1. The zero value is none.
type Pages struct{ First, Last int }

// Record is what one seal vouches for, beyond the file's bytes.
type Record struct {
	Kind        Kind
	Signers     []Signer // of the document, whatever the kind
	Certificate Pages    // those appended to a Document
	TrailHash   string   // of the audit trail's last entry before the document's seal; may be empty
}

// People tells those who signed from those who approved.
func (r Record) People() (signers, approvers []Signer) {
	for _, s := range r.Signers {
		if s.Approved {
			approvers = append(approvers, s)
		} else {
			signers = append(signers, s)
		}
	}
	return signers, approvers
}

// Source returns the record as a PDF dictionary. Approvers have a list of their own, so that no reader counts them as signers.
func (r Record) Source() string {
	var b strings.Builder
	signers, approvers := r.People()
	fmt.Fprintf(&b, "<< /Version %d /Kind /%s /SignerCount %d /Signers %s", Version, r.Kind, len(signers), list(signers, "SignedAt"))
	if len(approvers) > 0 {
		b.WriteString(" /Approvers " + list(approvers, "ApprovedAt"))
	}
	if r.Certificate != (Pages{}) {
		fmt.Fprintf(&b, " /CertificatePages [%d %d]", r.Certificate.First, r.Certificate.Last)
	}
	if r.TrailHash != "" {
		b.WriteString(" /TrailHash " + textString(r.TrailHash))
	}
	return b.String() + " >>"
}

func list(people []Signer, timeKey string) string {
	var b strings.Builder
	for _, s := range people {
		fmt.Fprintf(&b, "\n<< /Name %s /Email %s /%s (%s) >>", textString(s.Name), textString(s.Email), timeKey, s.SignedAt.UTC().Format(TimeLayout))
	}
	return "[" + b.String() + " ]"
}

// textString writes s in hexadecimal, where no character has a meaning of its own.
func textString(s string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		fmt.Fprintf(&b, "%04X", unit)
	}
	return "<FEFF" + b.String() + ">"
}
