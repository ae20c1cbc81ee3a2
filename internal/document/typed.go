package document

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Typed is what the sender has entered in the editor, right or wrong. Sending checks it, and then removes it.
type Typed struct {
	// Addresses holds what is not an address yet, by signer id. Such a signer's Email is empty.
	Addresses map[string]string `json:"addresses,omitempty"`
	// Bounds holds a min or max that is no value of its field's type, by field id. The field itself lacks that bound.
	Bounds map[string]Bounds `json:"bounds,omitempty"`
	// Form is nil until the sender has changed it.
	Form *SendForm `json:"form,omitempty"`
}

// SendForm is the entries of the editor's send dialog.
type SendForm struct {
	ExpiryDays   string   `json:"expiry_days"`
	ReminderDays string   `json:"reminder_days"`
	Subject      string   `json:"subject"`
	Message      string   `json:"message"`
	CC           []string `json:"cc"`
	// Certificate stays as it is if a form leaves it out.
	Certificate *bool `json:"certificate,omitempty"`
	// DateFormat does too.
	DateFormat DateFormat `json:"date_format,omitempty"`
}

// DateFormats lists the formats that a sender can choose, the default first.
func DateFormats() []DateFormat {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(dateLayouts)), func(f DateFormat) bool { return f == ISODates })
	return append([]DateFormat{ISODates}, others...)
}

// sendForm returns what was typed, or else what the draft was created with.
func (d *Document) sendForm() *SendForm {
	if d.Typed.Form != nil {
		form := *d.Typed.Form
		form.DateFormat = cmp.Or(d.DateFormat, ISODates)
		return &form
	}
	form := &SendForm{
		ExpiryDays: itoa(cmp.Or(d.Defaults.ExpiryDays, DefaultExpiryDays)),
		Subject:    d.Subject, Message: d.Message, CC: append([]string{}, d.CC()...), Certificate: new(d.WithCertificate()),
		DateFormat: cmp.Or(d.DateFormat, ISODates),
	}
	for i, c := range d.Copies {
		if c.Name != "" {
			form.CC[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(c.Name) + `" <` + c.Email + `>`
		}
	}
	if d.Defaults.ReminderDays != 0 {
		form.ReminderDays = itoa(d.Defaults.ReminderDays)
	}
	return form
}

// keepForm stores a form unchecked. What is right in it becomes the draft's details at once, so that the API shows it.
func (d *Document) keepForm(form SendForm) {
	form.CC = append([]string{}, form.CC...)
	form.Certificate = cmp.Or(form.Certificate, new(d.WithCertificate()))
	d.Typed.Form, d.Defaults.Certificate = &form, form.Certificate
	var usable []string
	for _, typed := range form.CC {
		if _, err := address.Clean(typed); err == nil {
			usable = append(usable, typed)
		}
	}
	// What is past a limit stays empty here, and sending refuses it.
	d.Subject, _ = cleanSubject(form.Subject)
	d.Message, _ = cleanMessage(form.Message)
	d.Copies, _ = copiesFor(usable)
}

// fill takes from the form what a request leaves open, and names every entry that is wrong.
func (form *SendForm) fill(how Sending) (Sending, error) {
	if form == nil {
		return how, nil
	}
	var expiryErr, reminderErr error
	if how.ExpiryDays == 0 {
		how.ExpiryDays, _ = strconv.Atoi(strings.TrimSpace(form.ExpiryDays)) // what is no number is out of range
		if how.ExpiryDays < 1 || how.ExpiryDays > MaxExpiryDays {
			how.ExpiryDays, expiryErr = MaxExpiryDays, errExpiryDays
		}
	}
	if how.ReminderDays == 0 && !how.NoReminders {
		days, err := strconv.Atoi(cmp.Or(strings.TrimSpace(form.ReminderDays), "0"))
		if err != nil || days < 0 {
			days, reminderErr = 0, problem.Invalid(lang.T("document.whole_days"), "reminder_days")
		}
		how = how.WithReminders(&days)
	}
	how.Details.Subject = cmp.Or(how.Details.Subject, &form.Subject)
	how.Details.Message = cmp.Or(how.Details.Message, &form.Message)
	if how.Details.CC == nil {
		how.Details.CC = form.CC
	}
	_, subjectErr := cleanSubject(*how.Details.Subject)
	_, messageErr := cleanMessage(*how.Details.Message)
	_, ccErr := copiesFor(how.Details.CC)
	return how, allFaults(expiryErr, reminderErr, how.check(), subjectErr, messageErr, problem.Within(ccErr, "cc"))
}

// CheckAddresses names every signer whose address is missing or unfinished.
func (d *Document) CheckAddresses() error {
	var errs []error
	for i, s := range d.Signers {
		if s.Email != "" {
			continue
		}
		var err error = problem.Invalid(lang.T("document.no_address_yet"))
		if typed := d.Typed.Addresses[s.ID]; typed != "" {
			_, wrong := cleanNamedAddress(typed)
			err = cmp.Or(wrong, err)
		}
		errs = append(errs, problem.Within(err, "signers", i, "email"))
	}
	return allFaults(errs...)
}

// cleanNamedAddress repeats a wrong address in its refusal, for where it is one among several.
func cleanNamedAddress(typed string) (string, error) {
	email, err := address.Clean(typed)
	if err != nil {
		return "", problem.Invalid(lang.T("document.at_address").With(strings.TrimSpace(typed), problem.From(err).Message()))
	}
	return email, nil
}

// allFaults joins refusals of single values, so that a form can mark them all at once. It is nil if they all are.
func allFaults(errs ...error) error {
	var faults []problem.Fault
	for _, err := range errs {
		if err != nil {
			faults = append(faults, problem.From(err).Faults...)
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return &problem.Error{Code: problem.ValidationError, Faults: faults}
}
