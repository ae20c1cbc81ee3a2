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

// Signer is one person who signed.
type Signer struct {
	Name, Email string
	SignedAt    time.Time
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

// Source returns the record as a PDF dictionary.
func (r Record) Source() string {
	var b strings.Builder
	fmt.Fprintf(&b, "<< /Version %d /Kind /%s /SignerCount %d /Signers [", Version, r.Kind, len(r.Signers))
	for _, s := range r.Signers {
		fmt.Fprintf(&b, "\n<< /Name %s /Email %s /SignedAt (%s) >>", textString(s.Name), textString(s.Email), s.SignedAt.UTC().Format(TimeLayout))
	}
	b.WriteString(" ]")
	if r.Certificate != (Pages{}) {
		fmt.Fprintf(&b, " /CertificatePages [%d %d]", r.Certificate.First, r.Certificate.Last)
	}
	if r.TrailHash != "" {
		b.WriteString(" /TrailHash " + textString(r.TrailHash))
	}
	return b.String() + " >>"
}

// textString writes s in hexadecimal, where no character has a meaning of its own.
func textString(s string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		fmt.Fprintf(&b, "%04X", unit)
	}
	return "<FEFF" + b.String() + ">"
}
