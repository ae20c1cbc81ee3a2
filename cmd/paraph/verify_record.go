package main

import (
	"fmt"
	"io"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/record"
)

// sealedKinds names the files that a seal can be on.
var sealedKinds = map[record.Kind]string{
	record.Document:    "document",
	record.Certificate: "certificate of completion",
	record.Report:      "audit report",
}

// subject is what the verdict calls the file.
func subject(r *record.Record) string {
	if r == nil {
		return sealedKinds[record.Document]
	}
	if name, known := sealedKinds[r.Kind]; known {
		return name
	}
	return "file"
}

// describeRecord prints what the seal says of the file, and nothing from its pages.
func describeRecord(w io.Writer, verdict *pdf.Verdict, roots *trust) {
	if !verdict.Intact() {
		return
	}
	r, seal := verdict.Record, verdict.Seal()
	if r == nil {
		fmt.Fprint(w, "\nThis seal does not record who signed, or which pages are a certificate of completion.\n")
		return
	}
	if _, err := roots.confirm(seal.Certificate, seal.CheckTrust); err == nil {
		fmt.Fprint(w, "\nThe seal vouches for this:\n\n")
	} else {
		fmt.Fprint(w, "\nNOT VOUCHED FOR: the seal is not trusted, so anyone could have written this:\n\n")
	}
	if r.Kind != record.Document {
		line(w, "File", fmt.Sprintf("NOT THE SIGNED DOCUMENT, but a separate %s", subject(r)))
	}
	signers, approvers := r.People()
	if r.Kind == record.Document || len(r.Signers) > 0 {
		describePeople(w, "Signers", signers)
	}
	if len(approvers) > 0 {
		describePeople(w, "Approvers", approvers)
	}
	if r.Kind == record.Document {
		line(w, "Pages", describePages(r.Certificate))
	}
	if r.TrailHash != "" {
		line(w, "Trail", printable(r.TrailHash))
	}
}

func describePeople(w io.Writer, label string, people []record.Signer) {
	line(w, label, fmt.Sprint(len(people)))
	for _, person := range people {
		line(w, "", describeSigner(person))
	}
}

func describeSigner(s record.Signer) string {
	who := quoted(s.Email)
	if s.Name != "" {
		who = quoted(s.Name) + ", " + who
	}
	did := ", signed "
	if s.Approved {
		did = ", approved "
	}
	return who + did + s.SignedAt.UTC().Format(timeLayout)
}

func describePages(certificate record.Pages) string {
	if certificate == (record.Pages{}) {
		return "this seal added no certificate of completion, whatever a page looks like"
	}
	return "the certificate of completion is " + pageRun(certificate) + "; all before it came from the sender"
}

func pageRun(pages record.Pages) string {
	if pages.First == pages.Last {
		return fmt.Sprintf("page %d", pages.First)
	}
	return fmt.Sprintf("pages %d to %d", pages.First, pages.Last)
}

// describeEarlierRecord prints what the seal of a file that was sent again says, if that seal is trusted.
func describeEarlierRecord(w io.Writer, s *pdf.Signature, roots *trust) {
	if s.Record == nil || s.Record.Kind != record.Document || s.PagesChanged {
		return
	}
	if _, err := roots.confirm(s.Certificate, s.CheckTrust); err != nil {
		return
	}
	for _, signer := range s.Record.Signers {
		line(w, "", "it vouches for "+describeSigner(signer))
	}
	if s.Record.Certificate != (record.Pages{}) {
		line(w, "", "its certificate of completion is "+pageRun(s.Record.Certificate))
	}
}
