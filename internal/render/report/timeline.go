package report

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/render/style"
)

// verdict says whether the trail is a whole chain that ends where the document says it does.
func (r *report) verdict(trail []audit.Entry) sheet.Block {
	broken := lang.T("report.timelines_hash_chain_broken")
	if audit.Verify(trail) != nil {
		first := sort.Search(len(trail), func(i int) bool { return audit.Verify(trail[:i+1]) != nil })
		return r.notice(broken, lang.T("report.entry_was_changed_or").With(first+1), style.Red, style.PaleRed)
	}
	if len(trail) == 0 || trail[len(trail)-1].Hash != r.doc.AuditHash {
		return r.notice(broken, lang.T("report.timeline_does_not_end"), style.Red, style.PaleRed)
	}
	return r.notice(lang.T("report.timelines_hash_chain_intact"), lang.T("report.each_entry_holds_hash").With(len(trail)), style.Blue, style.PaleBlue)
}

var timelineColumns = []column{
	{lang.T("report.no"), 30},
	{lang.T("report.time_utc"), 106},
	{lang.T("report.event"), 236},
	{lang.T("report.triggered_by"), 108},
}

func (r *report) timeline(trail []audit.Entry) {
	rows := make([]sheet.Block, len(trail))
	for i, e := range trail {
		rows[i] = tableRow(timelineColumns,
			r.Text(strconv.Itoa(i+1), timelineColumns[0].room(), style.Label),
			r.Text(r.recordedTime(e.CreatedAt), timelineColumns[1].room(), style.Body),
			r.event(e, timelineColumns[2].room()),
			r.actor(e, timelineColumns[3].room()),
		)
	}
	head := r.tableHead(timelineColumns)
	r.Table(sheet.Stack(r.heading(lang.T("report.timeline")), head), head, rows)
}

// recordedTime shows a time from the trail in UTC, and anything else as it was recorded.
func (r *report) recordedTime(recorded string) string {
	t, err := time.Parse(time.RFC3339, recorded)
	if err != nil {
		return recorded
	}
	return r.instant(t.UTC())
}

// simulated reports whether an entry is a signer's act that a test helper made in their place.
func simulated(e audit.Entry) bool {
	_, isAct := simulatedEvents[e.Event]
	return isAct && strings.HasPrefix(e.Actor, "api_key")
}

func (r *report) eventName(e audit.Entry) string {
	if simulated(e) {
		return r.word(simulatedEvents, e.Event)
	}
	if own, differs := approverEvents[e.Event]; differs && r.aboutApprover(e) {
		return r.say(own)
	}
	return r.word(events, e.Event)
}

func (r *report) aboutApprover(e audit.Entry) bool {
	s, err := r.doc.Signer(e.SignerID)
	return err == nil && s.Approves()
}

// subjectName names whom an entry is about. Up to a forward, that is the person who forwarded.
func (r *report) subjectName(e audit.Entry) string {
	s, unknown := r.doc.Signer(e.SignerID)
	at, unreadable := time.Parse(time.RFC3339, e.CreatedAt)
	if unknown == nil && unreadable == nil {
		if f := s.ForwardFrom(at); f != nil {
			return style.OneLine(cmp.Or(f.Name, f.Email))
		}
	}
	return r.signerName(e.SignerID)
}

// member returns who made an entry, or nil if no member did or the entry is older than members.
// The trail holds the address. The document knows the name of its sender and of whoever made it.
func (r *report) member(e audit.Entry) *document.Person {
	email := e.Details["member_email"]
	switch sender, maker := r.doc.SentBy(), r.doc.Sender; email {
	case "":
		return nil
	case sender.Email:
		return &document.Person{Email: email, Name: sender.Name}
	case maker.Email:
		return &document.Person{Email: email, Name: maker.Name}
	}
	return &document.Person{Email: email}
}

func (r *report) actorName(e audit.Entry) string {
	if m := r.member(e); m != nil {
		return cmp.Or(m.Name, r.word(actors, "member"))
	}
	kind, _, _ := strings.Cut(e.Actor, ":")
	if kind == "signer" && r.aboutApprover(e) {
		return r.say(lang.T("report.approver.actor"))
	}
	return r.word(actors, kind)
}

func (r *report) event(e audit.Entry, width float64) sheet.Block {
	lines := []sheet.Block{r.Text(r.eventName(e), width, style.Body)}
	if e.SignerID != "" {
		lines = append(lines, r.Text(r.subjectName(e), width, style.Tinted(style.Small, style.Blue)))
	}
	for _, line := range r.details(e) {
		lines = append(lines, r.Text(line, width, style.Small))
	}
	return sheet.Stack(lines...)
}

func (r *report) details(e audit.Entry) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(e.Details)) {
		if listed(e, name) {
			lines = append(lines, r.word(details, name)+": "+r.detail(name, e.Details[name]))
		}
	}
	return lines
}

// listed shows of a correction or a forward what it replaced, and with what.
func listed(e audit.Entry, name string) bool {
	if t := document.EventType(e.Event); t == document.SignerCorrected || t == document.SignerForwarded {
		switch name {
		case "name", "previous_name":
			return e.Details["name"] != e.Details["previous_name"]
		case "previous_email":
			return e.Details["email"] != e.Details["previous_email"]
		}
	}
	return !slices.Contains(unlistedDetails, name)
}

// excerptLength keeps an entry within one page, since a table breaks only between its rows.
const excerptLength = 300

func excerpt(s string) string {
	if letters := []rune(s); len(letters) > excerptLength {
		return string(letters[:excerptLength]) + " …"
	}
	return s
}

func (r *report) detail(name, value string) string {
	switch name {
	case "message", "cc", "metadata_keys":
		return excerpt(style.OneLine(value))
	case "expires_at":
		return r.recordedTime(value) + " UTC"
	case "signer_ids":
		var names []string
		for id := range strings.SplitSeq(value, ",") {
			names = append(names, r.signerName(id))
		}
		return strings.Join(names, "; ")
	}
	return r.word(detailValues[name], style.OneLine(value))
}

func (r *report) actor(e audit.Entry, width float64) sheet.Block {
	_, keyPrefix, _ := strings.Cut(e.Actor, ":")
	lines := []sheet.Block{r.Text(r.actorName(e), width, style.Body)}
	for _, line := range []string{cmp.Or(e.Details["member_email"], keyPrefix), e.Details["ip_address"]} {
		if line != "" {
			lines = append(lines, r.Text(line, width, style.Small))
		}
	}
	return sheet.Stack(lines...)
}
