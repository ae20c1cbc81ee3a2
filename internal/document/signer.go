package document

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// SignerStatus is where a signer stands.
type SignerStatus string

// The signer statuses.
const (
	Awaited     SignerStatus = "pending"
	HasSigned   SignerStatus = "signed"
	HasDeclined SignerStatus = "declined"
	HasExpired  SignerStatus = "expired"
)

// Delivery is how a signer gets their link.
type Delivery string

// The deliveries. With NoDelivery the integrator fetches the link. With InPerson a host hands over their own device.
const (
	ByEmail    Delivery = "email"
	NoDelivery Delivery = "none"
	InPerson   Delivery = "in_person"
)

func (delivery Delivery) check() error {
	if !slices.Contains([]Delivery{"", ByEmail, NoDelivery, InPerson}, delivery) {
		return problem.Invalid(lang.T("document.expected_delivery"), "delivery")
	}
	return nil
}

// Signer is one person who signs or approves.
type Signer struct {
	ID     string       `json:"id"`
	Email  string       `json:"email"`
	Name   string       `json:"name,omitempty"`
	Status SignerStatus `json:"status"`
	// Delivery can be empty until sending is requested, which fills in the default.
	Delivery Delivery `json:"delivery,omitempty"`
	SignerOptions
	// Host is the address of whoever handed over their device, if that was not the sender. HostOf reads it.
	Host     string `json:"host,omitempty"`
	HostName string `json:"host_name,omitempty"`
	// HandedLink is the generation of the link that was last opened on the host's device.
	HandedLink int `json:"handed_link,omitempty"`
	// Forwards names those who had the turn and handed it on, oldest first.
	Forwards []Forward `json:"forwards,omitempty"`

	// TurnAt is when the signer's turn came. It is zero until then.
	TurnAt    time.Time `json:"turn_at,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Invited   bool      `json:"invited,omitempty"`
	// InvitedBefore is whether this address was invited before a correction or a reopening.
	InvitedBefore bool `json:"invited_before,omitempty"`
	// LinkGeneration counts the signer's links. Only the latest works.
	LinkGeneration     int       `json:"link_generation,omitempty"`
	RemindedAt         time.Time `json:"reminded_at,omitzero"`
	AutomaticReminders int       `json:"automatic_reminders,omitempty"`
	// ReminderHeldUntil keeps an automatic reminder from ending the link of a signer who is at work.
	ReminderHeldUntil time.Time `json:"reminder_held_until,omitzero"`
	// Corrections counts the changes of name or address since the turn came, forwards too. Each can mean another person.
	Corrections int `json:"corrections,omitempty"`
	// RestartedAt is when a correction or a reopening last voided the signer's link and mail.
	RestartedAt time.Time `json:"restarted_at,omitzero"`
	// ExpiryDays is the time to sign that a reopening gave. If zero, the document's applies.
	ExpiryDays int  `json:"expiry_days,omitempty"`
	Code       Code `json:"code,omitzero"`
	// MailTrouble is nil while the signer's mail goes out as it should.
	MailTrouble *MailTrouble `json:"mail_trouble,omitempty"`

	// Uploads is nil until the signer begins one.
	Uploads *Uploads `json:"uploads,omitempty"`

	// ViewedAt is when the signer first opened the document. It stays zero for one who decides without the page.
	ViewedAt time.Time `json:"viewed_at,omitzero"`
	// DecidedAt is the one instant of signing or declining.
	DecidedAt time.Time `json:"decided_at,omitzero"`
	TimeZone  string    `json:"time_zone,omitempty"`
	// ChosenLanguage is the one that the signer has switched to, and SeenIn the one of the page on which they last acted.
	ChosenLanguage lang.Language `json:"chosen_language,omitempty"`
	SeenIn         lang.Language `json:"seen_in,omitempty"`
	// SignedIn is the language in which the signer signed.
	SignedIn lang.Language `json:"signed_in,omitempty"`
	// MarksSHA256 identifies what the signer entered, which is stored beside the document.
	MarksSHA256   string `json:"marks_sha256,omitempty"`
	DeclineReason string `json:"decline_reason,omitempty"`
}

// DisplayName is the name, or the address if there is none.
func (s *Signer) DisplayName() string {
	if s.Name == "" {
		return s.Email
	}
	return s.Name
}

// HostOf is the address of the person on whose device a signer takes part in person. It is empty for other signers, and in a draft.
func (d *Document) HostOf(s *Signer) string {
	if s.Delivery != InPerson || !d.SendRequested() {
		return ""
	}
	return cmp.Or(s.Host, d.Sending.Sender)
}

// Involved reports whether the signer knows of the document, and so is told when it ends.
func (s *Signer) Involved() bool { return s.Invited || s.InvitedBefore || s.Status == HasSigned }

// replaceLink ends the signer's link, and with it their code and the count of its attempts.
func (s *Signer) replaceLink() {
	s.LinkGeneration++
	s.Code = s.Code.ended()
}

// RecordView notes the first time that a signer opens the document. Once they cannot sign, opening it proves nothing.
func (d *Document) RecordView(id string, now time.Time) []Event {
	s, err := d.MaySign(id, now)
	if err != nil || !s.ViewedAt.IsZero() {
		return nil
	}
	s.ViewedAt = now
	return happened(SignerViewed, id, "email", s.Email, "name", s.Name)
}

// SignerSpec describes a signer, with the fields to give them.
type SignerSpec struct {
	Email    string
	Name     string
	Delivery Delivery
	SignerOptions
	Fields []FieldSpec
}

// Signer returns the signer with this id.
func (d *Document) Signer(id string) (*Signer, error) {
	i := slices.IndexFunc(d.Signers, func(s Signer) bool { return s.ID == id })
	if i < 0 {
		return nil, errNoSigner
	}
	return &d.Signers[i], nil
}

// AddSigner puts a signer at the end of the order.
func (d *Document) AddSigner(spec SignerSpec, layout *Layout) ([]Event, error) {
	if err := d.editable(); err != nil {
		return nil, err
	}
	if len(d.Signers) >= MaxSigners {
		return nil, errTooManySigners
	}
	email, err := address.Clean(spec.Email)
	if err != nil {
		return nil, problem.Within(err, "email")
	}
	name, err := cleanText(spec.Name, MaxName, "name")
	if err != nil {
		return nil, err
	}
	options, err := spec.clean()
	if err = cmp.Or(err, spec.Delivery.check()); err != nil {
		return nil, err
	}
	signer := Signer{ID: uuid.NewString(), Email: email, Name: name, Status: Awaited, Delivery: spec.Delivery, SignerOptions: options}
	d.Signers = append(d.Signers, signer)
	if err := checkNoFall(d.Signers[:len(d.Signers)-1], d.Signers, atGroup); err != nil {
		return nil, err
	}
	if signer.Approves() && len(spec.Fields) > 0 {
		return nil, problem.Invalid(textApproverHasNoField, "fields")
	}
	for i, field := range spec.Fields {
		if err := d.addField(signer.ID, field, layout); err != nil {
			return nil, problem.Within(err, "fields", i)
		}
	}
	return happened(SignerAdded, signer.ID, signer.described()...), d.checkRoom()
}

// described is the signer as the audit trail has them when they are added or changed.
func (s *Signer) described() []string {
	return append(s.details(), "delivery", string(s.Delivery), "email", s.Email, "name", s.Name)
}

// RemoveSigner takes a signer out of a draft, with their fields.
func (d *Document) RemoveSigner(id string) ([]Event, error) {
	signer, err := d.Signer(id)
	if err != nil {
		return nil, err
	}
	events := happened(SignerRemoved, id, "email", signer.Email)
	d.Signers = slices.DeleteFunc(d.Signers, func(s Signer) bool { return s.ID == id })
	d.Fields = slices.DeleteFunc(d.Fields, func(f Field) bool { return f.SignerID == id })
	return events, d.editable()
}

// Reorder sets the signing order. It must name every signer exactly once.
func (d *Document) Reorder(ids []string) ([]Event, error) {
	if err := d.editable(); err != nil {
		return nil, err
	}
	missing := slices.ContainsFunc(d.Signers, func(s Signer) bool { return !slices.Contains(ids, s.ID) })
	if missing || len(ids) != len(d.Signers) {
		return nil, problem.Invalid(lang.T("document.list_must_name_every"), "signer_ids")
	}
	before := slices.Clone(d.Signers)
	slices.SortFunc(d.Signers, func(a, b Signer) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	if err := checkNoFall(before, d.Signers, func(i int) []any { return []any{"signer_ids", i} }); err != nil {
		return nil, err
	}
	return happened(SignersReordered, "", "signer_ids", strings.Join(ids, ",")), nil
}
