package document

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Sending is how a document is to be sent. In a request, an option that is zero is left to what the editor has saved,
// and then to the draft's Defaults.
type Sending struct {
	// ExpiryDays is each signer's time to sign.
	ExpiryDays int `json:"expiry_days"`
	// ReminderDays is the time between automatic reminders. Once sending is requested, zero means none.
	ReminderDays int `json:"reminder_days,omitempty"`
	// NoReminders makes a request's zero ReminderDays count as given.
	NoReminders bool `json:"-"`
	// Delivery applies to the signers who have none of their own.
	Delivery Delivery `json:"delivery,omitempty"`
	// Verification applies to the signers who have none of their own.
	Verification Verification `json:"verification,omitempty"`
	// Certificate is whether signers get the certificate of completion. Once sending is requested, nil means that they do.
	Certificate *bool `json:"certificate,omitempty"`
	// Sender is the address that signers are told is asking.
	Sender string `json:"sender"`
	// SenderName and Organisation stand beside that address. SentBy reads all three.
	SenderName   string `json:"sender_name,omitempty"`
	Organisation string `json:"organisation,omitempty"`
	// Anchors, if set, makes fields from the placeholders in the file.
	Anchors *Anchors `json:"anchors,omitempty"`
	// Form, if set, makes fields from the file's own form.
	Form *FormUse `json:"form,omitempty"`
	// FlattenedFields is set on sending, to the size of an unfilled form that gave no fields.
	FlattenedFields int `json:"flattened_fields,omitempty"`
	// ViaDashboard is set if the owner sent it by hand, wherever the draft came from.
	ViaDashboard bool `json:"via_dashboard,omitempty"`
	// Revision is that of the arrangement which the owner sent by hand.
	Revision string `json:"revision,omitempty"`
	// Details is put on the document, and not kept here.
	Details DetailsSpec `json:"-"`
}

// WithReminders takes the days between reminders as a request gives them: nil leaves them open, and zero turns them off.
func (how Sending) WithReminders(days *int) Sending {
	if days != nil {
		how.ReminderDays, how.NoReminders = *days, *days == 0
	}
	return how
}

// WithCertificate reports whether the certificate of completion goes into the sealed file and to the signers.
// The sender gets it either way. For a draft, this is what sending would choose.
func (d *Document) WithCertificate() bool {
	if d.SendRequested() {
		return *cmp.Or(d.Sending.Certificate, new(true))
	}
	return *cmp.Or(d.Defaults.Certificate, new(true))
}

// UsesQuota reports whether the document counts toward its account's monthly quota.
func (d *Document) UsesQuota() bool {
	return d.Mode == account.Live && d.SendRequested() && d.Sending.ViaDashboard
}

// Bounds of a signer's time to sign.
const (
	DefaultExpiryDays = 30
	MaxExpiryDays     = 365
)

const day = 24 * time.Hour

// RequestSend sends the document if it is ready, which is when layout is given. Otherwise it will be sent once it is.
// While it waits, asking again changes nothing.
func (d *Document) RequestSend(how Sending, layout *Layout, now time.Time) ([]Event, error) {
	switch {
	case d.Status == Failed:
		return nil, d.Failure.asState(problem.Conflict)
	case d.Failure != nil:
		return nil, d.Failure.toSender(how).problem()
	case d.Status != Draft:
		return nil, errAlreadySent
	case d.SendRequested():
		return nil, d.checkRepeat(how)
	}
	how, err := d.Typed.Form.fill(how)
	if err := allFaults(d.CheckArrangement(), err); err != nil {
		return nil, err
	}
	how, d.Typed = d.Defaults.fill(how), Typed{}
	if err := d.checkSendable(how); err != nil {
		return nil, err
	}
	if err := d.SetDetails(how.Details); err != nil {
		return nil, err
	}
	d.Sending = &how
	if how.Anchors != nil { // their members are stored
		if err := d.checkRoom(); err != nil {
			return nil, err
		}
	}
	for i := range d.Signers {
		d.Signers[i].Delivery = cmp.Or(d.Signers[i].Delivery, how.Delivery)
		d.Signers[i].Verification = cmp.Or(d.Signers[i].Verification, how.Verification)
	}
	events := happened(SendRequested, "", append(d.details(), how.details()...)...)
	if layout == nil {
		return events, nil
	}
	sent, err := d.send(layout, now)
	return append(events, sent...), err
}

// details describes the options in the audit trail. The certificate is named only where it is left out.
func (how Sending) details() []string {
	details := []string{"expiry_days", itoa(how.ExpiryDays), "verification", string(how.Verification)}
	if how.Certificate != nil && !*how.Certificate {
		details = append(details, "certificate", "false")
	}
	return details
}

var errOtherOptions = problem.New(problem.Conflict, "document.other_options")

// checkRepeat refuses a second request that gives an option another value than it has: that would go unheeded.
func (d *Document) checkRepeat(how Sending) error {
	trial, first := *d, d.Sending
	if err := trial.SetDetails(how.Details); err != nil {
		return err
	}
	for _, option := range []struct {
		name    string
		differs bool
	}{
		{"expiry_days", how.ExpiryDays != 0 && how.ExpiryDays != first.ExpiryDays},
		{"reminder_days", (how.ReminderDays != 0 || how.NoReminders) && how.ReminderDays != first.ReminderDays},
		{"delivery", how.Delivery != "" && how.Delivery != first.Delivery},
		{"verification", how.Verification != "" && how.Verification != cmp.Or(first.Verification, NoVerification)},
		{"certificate", how.Certificate != nil && *how.Certificate != d.WithCertificate()},
		{"anchors", how.Anchors != nil && !sameAnchors(how.Anchors, first.Anchors)},
		{"form", how.Form != nil && !how.Form.same(first.Form)},
		{"date_format", cmp.Or(trial.DateFormat, ISODates) != cmp.Or(d.DateFormat, ISODates)},
		{"subject", trial.Subject != d.Subject},
		{"message", trial.Message != d.Message},
		{"metadata", !maps.Equal(trial.Metadata, d.Metadata)},
		{"cc", !slices.Equal(trial.CC(), d.CC())},
	} {
		if option.differs {
			return errOtherOptions.With(option.name)
		}
	}
	return nil
}

// sameAnchors compares the sizes that fields would get, so a default size that is spelled out is no change.
func sameAnchors(wanted, first *Anchors) bool {
	return first != nil && wanted.sameMembers(first) && !slices.ContainsFunc(fieldTypes, func(r FieldRules) bool { return wanted.size(r) != first.size(r) })
}

func (how Sending) check() error {
	if how.ExpiryDays < 1 || how.ExpiryDays > MaxExpiryDays {
		return errExpiryDays
	}
	if err := cmp.Or(how.Delivery.check(), how.Verification.check()); err != nil {
		return err
	}
	if how.ReminderDays < 0 || how.ReminderDays >= how.ExpiryDays {
		return problem.Invalid(lang.T("document.reminder_must_fall_due").With(how.ExpiryDays), "reminder_days")
	}
	return nil
}

func (d *Document) checkSendable(how Sending) error {
	if err := how.check(); err != nil {
		return err
	}
	if len(d.Signers) == 0 {
		return problem.Invalid(lang.T("document.at_least_one_signer"), "signers")
	}
	if err := d.checkFormUse(how.Form); err != nil {
		return problem.Within(err, "form")
	}
	if how.Anchors != nil {
		return how.Anchors.check()
	}
	for i, signer := range d.Signers {
		if d.lacksFields(&signer) && !how.Form.names(i+1) {
			return problem.Invalid(lang.T("document.every_signer_needs_field"), "signers", i, "fields")
		}
	}
	return nil
}

// send makes the fields that were asked for, and gives the first signer the turn. On an error it changes nothing.
func (d *Document) send(layout *Layout, now time.Time) ([]Event, error) {
	if err := d.checkAttachmentCount(); err != nil {
		return nil, err
	}
	grown := *d
	grown.Fields = slices.Clone(d.Fields)
	if err := grown.addFormFields(layout); err != nil {
		return nil, problem.Within(err, "form")
	}
	anchored, err := grown.anchorFields(layout)
	if err != nil {
		return nil, err
	}
	for i, field := range d.Fields {
		if grown.Fields[i], err = d.place(field, layout); err != nil {
			return nil, problem.Within(err, "fields", i)
		}
	}
	grown.Fields = append(grown.Fields, anchored...)
	if err := cmp.Or(grown.checkNobodyLeftOut(), checkQuestions(grown.Fields)); err != nil {
		return nil, err
	}
	if err := layout.checkStarts(d, grown.Fields); err != nil {
		return nil, err
	}
	*d = grown
	d.Status = Pending
	return slices.Concat(d.settleForm(layout), d.anchorEvents(anchored), happened(DocumentSent, ""), d.passTurn(now)), nil
}
