package document

import "cmp"

// Defaults stand in for the options that a request to send leaves out. A zero member has no default.
type Defaults struct {
	ExpiryDays   int          `json:"expiry_days,omitempty"`
	ReminderDays int          `json:"reminder_days,omitempty"`
	Delivery     Delivery     `json:"delivery,omitempty"`
	Verification Verification `json:"verification,omitempty"`
	Certificate  *bool        `json:"certificate,omitempty"`
}

// SetDefaults has no event of its own, so it belongs in the commit that creates a document.
func (d *Document) SetDefaults(defaults Defaults) error {
	d.Defaults = defaults
	// Without a default, the time to sign is open until the draft is sent.
	return defaults.fill(Sending{ExpiryDays: cmp.Or(defaults.ExpiryDays, MaxExpiryDays)}).check()
}

// fill settles every option that a request leaves open.
func (defaults Defaults) fill(how Sending) Sending {
	how.ExpiryDays = cmp.Or(how.ExpiryDays, defaults.ExpiryDays, DefaultExpiryDays)
	how.Delivery = cmp.Or(how.Delivery, defaults.Delivery, ByEmail)
	how.Verification = cmp.Or(how.Verification, defaults.Verification)
	how.Certificate = cmp.Or(how.Certificate, defaults.Certificate)
	if !how.NoReminders {
		how.ReminderDays = cmp.Or(how.ReminderDays, defaults.ReminderDays)
	}
	return how
}
