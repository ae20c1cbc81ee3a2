package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/render/style"
)

func (r *report) signers(trail []audit.Entry, filled []document.FilledField) error {
	heading := r.heading(lang.T("report.signers"))
	if len(r.doc.Signers) == 0 {
		r.Add(sheet.Stack(heading, r.remark(lang.T("report.nobody_has_been_added"))))
	}
	for i, s := range r.doc.Signers {
		decided := decision(trail, s.ID)
		rows := slices.Concat(r.fact(lang.T("report.email_address"), s.Email), r.history(i, trail), r.signerFacts(s, decided))
		for _, m := range distinctMarks(filled, s.ID) {
			rules, err := m.Field.Type.Rules()
			if err != nil {
				return fmt.Errorf("reporting on field %s: %w", m.Field.ID, err)
			}
			rows = append(rows, r.mark(m, rules)...)
		}
		banner := r.banner(i+1, s, simulated(decided))
		r.Table(sheet.Stack(heading, sheet.Gap(10), banner), banner, rows)
		heading = sheet.Gap(4)
	}
	return nil
}

// banner keeps the name in a paragraph of its own, where its direction of writing affects nothing else.
func (r *report) banner(number int, s document.Signer, isSimulated bool) sheet.Block {
	const numberWidth, statusWidth, width = 20, 120, sheet.Width - 2*style.Inset
	name := text.Style{Size: 10, Face: text.Bold, Color: style.Ink}
	color := style.Grey
	switch s.Status {
	case document.HasSigned:
		color = style.Blue
	case document.HasDeclined, document.HasExpired:
		color = style.Red
	}
	status := r.word(signerStatuses, string(s.Status))
	if own, differs := approverStatuses[string(s.Status)]; differs && s.Approves() {
		status = r.say(own)
	}
	if isSimulated {
		status, color = status+r.say(lang.T("report.simulated")), style.Amber
	}
	return style.Panel(sheet.Overlay(
		r.Text(strconv.Itoa(number), numberWidth, style.Tinted(name, color)),
		r.Text(style.OneLine(s.DisplayName()), width-numberWidth-statusWidth, name).At(numberWidth, 0),
		r.Text(status, width, style.FlushRight(style.Tinted(style.Strong, color))).At(0, 1.4),
	), color, style.PaleBlue)
}

// decision returns the entry of a signer's signing, approving or declining, or an empty one.
func decision(trail []audit.Entry, signerID string) audit.Entry {
	decisions := []document.EventType{document.SignerSigned, document.SignerApproved, document.SignerDeclined}
	for _, e := range trail {
		if e.SignerID == signerID && slices.Contains(decisions, document.EventType(e.Event)) {
			return e
		}
	}
	return audit.Entry{}
}

func (r *report) signerFacts(s document.Signer, entry audit.Entry) []sheet.Block {
	decided := lang.T("report.signed_at")
	if s.Status == document.HasDeclined {
		decided = lang.T("report.declined_at")
	} else if s.Approves() {
		decided = lang.T("report.approved_at")
	}
	var utc, local string
	if !s.DecidedAt.IsZero() {
		utc = r.utc(s.DecidedAt)
	}
	if zone, err := time.LoadLocation(s.TimeZone); err == nil && zone != time.UTC {
		at := s.DecidedAt.In(zone)
		local = fmt.Sprintf("%s (%s, UTC%s)", r.instant(at), zone, at.Format("-07:00"))
	}
	recorded := entry.Details
	if simulated(entry) {
		return slices.Concat(
			r.fact(lang.T("report.simulated_at"), utc),
			r.fact(lang.T("report.simulated_by"), r.say(lang.T("report.sender_through_test_api"))),
			r.fact(lang.T("report.reason_for_declining"), s.DeclineReason),
		)
	}
	return slices.Concat(
		r.fact(decided, utc),
		r.fact(lang.T("report.local_time"), local),
		r.fact(lang.T("report.ip_address"), recorded["ip_address"]),
		r.fact(lang.T("report.browser"), recorded["user_agent"]),
		r.fact(lang.T("report.consent"), recorded["consent"]),
		r.fact(lang.T("report.reason_for_declining"), s.DeclineReason),
	)
}

// placedMark is one mark with every page that it is on.
type placedMark struct {
	document.FilledField
	pages []int
}

func (m placedMark) repeatedBy(f document.FilledField) bool {
	a, b := m.Field, f.Field
	sameField := a.Type == b.Type && a.Label == b.Label && a.Name == b.Name && a.Optional == b.Optional && a.ReadOnly == b.ReadOnly
	sameText := m.Mark.Text == f.Mark.Text && m.Mark.Font == f.Mark.Font
	return sameField && sameText && m.Mark.Checked == f.Mark.Checked && m.Mark.File == f.Mark.File && bytes.Equal(m.Mark.PNG, f.Mark.PNG)
}

// distinctMarks lists a mark once, however many fields repeat it. A radio group is listed by its chosen button.
func distinctMarks(filled []document.FilledField, signerID string) []placedMark {
	var marks []placedMark
	for _, f := range filled {
		chosenInstead := func(other document.FilledField) bool {
			return other.Mark.Checked && other.Field.Name == f.Field.Name && other.Field.SignerID == signerID
		}
		if f.Field.SignerID != signerID || f.Field.Option != "" && !f.Mark.Checked && slices.ContainsFunc(filled, chosenInstead) {
			continue
		}
		if i := slices.IndexFunc(marks, func(m placedMark) bool { return m.repeatedBy(f) }); i >= 0 {
			marks[i].pages = append(marks[i].pages, f.Field.Page)
		} else {
			marks = append(marks, placedMark{f, []int{f.Field.Page}})
		}
	}
	return marks
}

func (r *report) mark(m placedMark, rules document.FieldRules) []sheet.Block {
	const width, drawnHeight, typedHeight = 240, 50, 30
	how := lang.T("report.typed")
	var shown []sheet.Block
	switch {
	case rules.Look == document.SquareLook:
		state := lang.T("report.not_ticked")
		if m.Mark.Checked {
			state = lang.T("report.ticked")
		}
		how = necessity(m.Field)
		shown = append(shown, r.Text(r.say(state), valueWidth, style.Body))
	case rules.OneOfGroup() && m.Mark.Checked:
		how = lang.T("report.chosen")
		shown = append(shown, r.Text(m.Field.Option, valueWidth, style.Body))
	case m.Mark.File != nil:
		how = lang.T("report.uploaded_and_scanned")
		shown = append(shown, r.Text(style.OneLine(m.Mark.File.Name), valueWidth, style.Body), r.Text("SHA-256 "+m.Mark.File.SHA256, valueWidth, style.Body))
	case m.Mark.Text == "" && len(m.Mark.PNG) == 0:
		how = necessity(m.Field)
		shown = append(shown, r.Text(r.say(lang.T("report.left_empty")), valueWidth, style.Label))
	case len(m.Mark.PNG) > 0:
		how = lang.T("report.drawn_or_given_as")
		shown = append(shown, r.Picture(m.Mark.PNG, width, drawnHeight))
	case rules.Look == document.ScriptLook:
		typed := style.Typed
		typed.Face = text.Handwriting(m.Mark.Font)
		shown = append(shown, r.Fit(m.Mark.Text, valueWidth, typedHeight, typed))
	default:
		for line := range strings.SplitSeq(m.Text(), "\n") {
			shown = append(shown, r.Text(line, valueWidth, style.Body))
		}
	}
	switch {
	case m.Automatic:
		how = lang.T("report.filled_in_automatically")
	case m.Field.ReadOnly:
		how = lang.T("report.set_by_sender")
	case m.Mark.Text != "" && m.Mark.Text == m.Field.Value:
		how = lang.T("report.left_as_proposed")
	case m.Mark.Text != "" && !rules.IsTyped():
		how = lang.T("report.chosen")
	}
	caption := r.say(how) + " · " + r.pageList(m.pages)
	if called := cmp.Or(m.Field.Label, m.Field.Name); called != "" {
		caption += " · " + style.OneLine(called)
	}
	last := len(shown) - 1
	shown[last] = sheet.Stack(shown[last], r.Text(caption, valueWidth, style.Small).Padded(1.5, 3.5))
	rows := []sheet.Block{r.labelled(r.say(rules.LongName), shown[0]).Padded(3.5, 0)}
	for _, line := range shown[1:] {
		rows = append(rows, line.At(valueLeft, 0))
	}
	rows[last] = sheet.Stack(rows[last], style.Rule())
	return rows
}

func fieldTypeNames() wording {
	names := wording{}
	for _, rules := range document.FieldTypes() {
		names[string(rules.Type)] = rules.LongName
	}
	return names
}

func necessity(f document.Field) lang.Text {
	if f.Optional {
		return lang.T("report.optional")
	}
	return details["required"]
}

func (r *report) pageList(pages []int) string {
	var numbers []string
	for _, page := range slices.Compact(slices.Sorted(slices.Values(pages))) {
		numbers = append(numbers, strconv.Itoa(page))
	}
	return r.say(lang.T("report.page_list").With(len(numbers), strings.Join(numbers, ", ")))
}

// signerName is a signer's name, or the id of one who is no longer on the document.
func (r *report) signerName(id string) string {
	if s, err := r.doc.Signer(id); err == nil {
		return style.OneLine(s.DisplayName())
	}
	return r.say(lang.T("report.signer_who_was_later"))
}
