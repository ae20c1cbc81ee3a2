package report

import (
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/render/style"
)

// history returns what led up to the decision of the signer at this index.
func (r *report) history(index int, trail []audit.Entry) []sheet.Block {
	s := &r.doc.Signers[index]
	var corrections, confirmations []string
	for _, e := range trail {
		if e.SignerID != s.ID {
			continue
		}
		at := r.recordedTime(e.CreatedAt) + " UTC"
		switch document.EventType(e.Event) {
		case document.SignerCorrected:
			was := strings.TrimPrefix(style.OneLine(e.Details["previous_name"])+", "+e.Details["previous_email"], ", ")
			corrections = append(corrections, r.say(lang.T("report.previously").With(at, was)))
		case document.SignerForwarded:
			confirmations = nil // they were the earlier person's
		case document.SignerVerified:
			confirmations = append(confirmations, r.say(lang.T("report.confirmed_for").With(at, e.Details["email"])))
		}
	}
	var forwards []string
	for _, f := range s.Forwards {
		forwards = append(forwards, r.say(lang.T("report.forwarded_by_to").With(r.utc(f.At), style.OneLine(f.Who()), f.To)))
	}
	if s.NeedsCode() && len(confirmations) == 0 {
		confirmations = []string{r.say(lang.T("report.required_not_confirmed"))}
	}
	return slices.Concat(
		r.fact(lang.T("report.corrected"), strings.Join(corrections, "\n")),
		r.fact(lang.T("report.forwarded"), strings.Join(forwards, "\n")),
		r.fact(lang.T("report.in_person_with"), r.hostName(s)),
		r.fact(lang.T("report.on_turn_together_with"), strings.Join(r.companions(index), "\n")),
		r.fact(lang.T("report.one_time_code"), strings.Join(confirmations, "\n")),
	)
}

// companions names the others in a signer's group.
func (r *report) companions(index int) []string {
	first := index
	for r.doc.WithPrevious(first) {
		first--
	}
	var names []string
	for i := first; i == first || r.doc.WithPrevious(i); i++ {
		if i != index {
			names = append(names, style.OneLine(r.doc.Signers[i].DisplayName()))
		}
	}
	return names
}

// hostName is empty unless the signer takes part in person.
func (r *report) hostName(s *document.Signer) string {
	if host := r.doc.HostedBy(s); host != nil {
		return r.say(host.Words())
	}
	return ""
}
