package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// MaxRoleName is in characters.
const MaxRoleName = 64

// ErrNoTemplate is also the answer for a template of another account or mode.
var ErrNoTemplate = problem.New(problem.NotFound, "template.not_found")

// Template is a draft that is never sent itself, so that the editor, preparation and erasing treat it as any other.
// Its signers are roles: each has the role as its Name, and no address. Its variables hold stand-ins.
type Template struct{ *Document }

// Reuse is what only a template has.
type Reuse struct {
	Name string `json:"name"`
	// Link is nil while the template has no public link.
	Link *PublicLink `json:"link,omitempty"`
	// Frozen is set on a copy that no list shows and nobody can change.
	Frozen *Frozen `json:"frozen,omitempty"`
}

// Frozen says which template a copy was taken from, and when the copy is deleted at the latest.
type Frozen struct {
	Of    string    `json:"of"`
	Until time.Time `json:"until"`
}

// IsTemplate reports whether the document is a template, or a frozen copy of one.
func (d *Document) IsTemplate() bool { return d.Reuse != nil }

// Name is what the account calls the template.
func (t Template) Name() string { return t.Reuse.Name }

// PublicID is the id that the account knows the template by, even if this is a frozen copy.
func (t Template) PublicID() string {
	if t.Reuse.Frozen != nil {
		return t.Reuse.Frozen.Of
	}
	return t.ID
}

// Roles returns the name of each of t.Signers, in signing order.
func (t Template) Roles() []string {
	roles := make([]string, len(t.Signers))
	for i, s := range t.Signers {
		roles[i] = s.Name
	}
	return roles
}

// RoleIndex returns the place, from 0, of the role with this name in any case, or -1.
func (t Template) RoleIndex(role string) int {
	return slices.IndexFunc(t.Signers, func(s Signer) bool { return sameName(s.Name, role) })
}

// VariableNames is sorted, and never nil.
func (t Template) VariableNames() []string {
	return append([]string{}, slices.Sorted(maps.Keys(t.Variables))...)
}

func sameName(a, b string) bool {
	return strings.EqualFold(norm.NFC.String(oneLine(a)), norm.NFC.String(oneLine(b)))
}

// NewTemplate makes a template of a document in any state whose file is ready, in that document's mode.
// The layout is the document's. A template with variables has yet to be converted.
func NewTemplate(id string, owner Owner, from *Document, layout *Layout, name string, roles []string, now time.Time) (Template, []Event, error) {
	owner.Mode = from.Mode
	t := Template{&Document{ID: id, Owner: owner, CreatedAt: now, UpdatedAt: now, Reuse: &Reuse{}}}
	if _, err := t.Replace(from, layout, uuid.NewString(), name, roles, now); err != nil {
		return t, nil, err
	}
	return t, happened(DocumentCreated, "", "document_id", id, "filename", t.Filename, "mode", string(t.Mode)), nil
}

// Replace gives a template all that it takes from a document, and keeps its id, age and public link. The copies of the
// originals go by the name in upload. It names each member that it takes, so that none about a person can come along.
func (t Template) Replace(from *Document, layout *Layout, upload, name string, roles []string, now time.Time) ([]Event, error) {
	switch err := from.Usable(); {
	case err != nil:
		return nil, err
	case from.Mode != t.Mode:
		return nil, problem.Invalid(lang.T("template.other_mode"), "document_id")
	case len(from.Signers) == 0:
		return nil, problem.Invalid(lang.T("template.no_signers"), "document_id")
	}
	*t.Document = Document{
		ID: t.ID, Owner: t.Owner, Status: Draft, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt, Reuse: t.Reuse, Version: t.Version, AuditHash: t.AuditHash,
		Details: Details{Subject: from.Subject, Message: from.Message, DateFormat: from.DateFormat}, Defaults: from.sendOptions(),
	}
	for _, s := range from.Signers {
		t.Signers = append(t.Signers, from.roleOf(s))
	}
	t.takeFields(from)
	t.takeFiles(from, upload)
	if len(from.Variables) > 0 {
		t.Variables = Variables{}
		for variable := range from.Variables {
			t.Variables[variable] = "[" + variable + "]"
		}
		t.pinFields(layout)
		t.reconvert(now)
	}
	if _, err := t.Rename(name, append([]string{}, roles...)); err != nil {
		return nil, err
	}
	return happened(DraftTyped, ""), t.checkRoom()
}

// Rename gives the template a name and, unless roles is nil, its roles too.
func (t Template) Rename(name string, roles []string) ([]Event, error) {
	name, nameErr := cleanText(plainName(name), MaxName, "name")
	if nameErr == nil && name == "" {
		nameErr = problem.Invalid(textRequired, "name")
	}
	t.Reuse.Name = name
	if roles == nil {
		return happened(DraftTyped, ""), nameErr
	}
	if len(roles) != len(t.Signers) {
		return nil, allFaults(nameErr, problem.Invalid(lang.T("template.role_count").With(len(t.Signers), len(roles)), "roles"))
	}
	for i, role := range roles {
		t.Signers[i].Name = plainName(role)
	}
	return happened(DraftTyped, ""), allFaults(nameErr, t.checkRoles(func(i int) []any { return []any{"roles", i} }))
}

func plainName(typed string) string {
	return norm.NFC.String(oneLine(WithoutControls(oneLine(typed))))
}

// checkRoles names every role that is blank, too long, or has the name of one before it.
func (t Template) checkRoles(place func(i int) []any) error {
	var errs []error
	for i, role := range t.Roles() {
		_, err := cleanText(role, MaxRoleName)
		if first := t.RoleIndex(role); role == "" {
			err = problem.Invalid(lang.T("template.role_blank"))
		} else if first < i {
			err = problem.Invalid(lang.T("template.role_twice").With(t.Signers[first].Name))
		}
		errs = append(errs, problem.Within(err, place(i)...))
	}
	return allFaults(errs...)
}

// CheckArrangement names all that the editor has saved unfinished in the roles, the fields' members and the send options.
func (t Template) CheckArrangement() error {
	_, formErr := t.Typed.Form.fill(Sending{})
	return allFaults(t.checkRoles(func(i int) []any { return []any{"signers", i, "name"} }), t.CheckFields(), formErr)
}

// CheckEveryRoleHasFields names each role that signs and has no field. Only a use with anchors or a form can still give it one.
func (t Template) CheckEveryRoleHasFields() error {
	var errs []error
	for i, role := range t.Signers {
		if t.lacksFields(&role) {
			errs = append(errs, problem.Invalid(lang.T("document.every_signer_needs_field"), "signers", i, "fields"))
		}
	}
	return allFaults(errs...)
}

// Arrange is Document.Arrange with each signer's name as their role. It leaves out all addresses.
func (t Template) Arrange(wanted Arrangement, layout *Layout) ([]Event, error) {
	if err := t.Usable(); err != nil {
		return nil, err
	}
	wanted.Signers = slices.Clone(wanted.Signers)
	for i, s := range wanted.Signers {
		wanted.Signers[i].Email, wanted.Signers[i].Name = "", plainName(s.Name)
	}
	if wanted.Form != nil {
		form := *wanted.Form
		form.CC, wanted.Form = []string{}, &form
	}
	before := t.Fields
	events, err := t.Document.Arrange(wanted, layout)
	t.keepAnchors(before)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	return happened(DraftTyped, ""), t.checkRoom() // nobody can read a template's trail
}

// Freeze returns a copy that stays as the template is now, whatever becomes of that.
func (t Template) Freeze(id string, until, now time.Time) (Template, []Event, error) {
	frozen := *t.Document
	frozen.ID, frozen.CreatedAt, frozen.UpdatedAt, frozen.Version, frozen.AuditHash = id, now, now, 0, ""
	frozen.Reuse = &Reuse{Name: t.Name(), Frozen: &Frozen{Of: t.PublicID(), Until: until}}
	if len(t.Variables) > 0 { // each use makes its own working file, and nobody looks at the copy
		frozen.Preparation.Stage, frozen.Preparation.WorkingSHA256 = Ready, ""
	}
	return Template{&frozen}, happened(DocumentCreated, "", "document_id", id, "template_id", t.PublicID()), t.CheckUsable()
}

// sendOptions returns how the document was sent, or else how it would be.
func (d *Document) sendOptions() Defaults {
	how := d.Sending
	if how == nil {
		typed, err := d.Typed.Form.withoutCC().fill(Sending{})
		if err != nil {
			return d.Defaults
		}
		how = new(d.Defaults.fill(typed))
	}
	return Defaults{ExpiryDays: how.ExpiryDays, ReminderDays: how.ReminderDays, Delivery: how.Delivery, Verification: how.Verification, Certificate: how.Certificate}
}

func (form *SendForm) withoutCC() *SendForm {
	if form == nil {
		return nil
	}
	bare := *form
	bare.CC = nil
	return &bare
}

// roleOf returns a signer's options under a new id. What they only got from the document's options stays open to those of a use.
func (d *Document) roleOf(s Signer) Signer {
	role := Signer{ID: uuid.NewString(), Status: Awaited, Delivery: s.Delivery, SignerOptions: s.SignerOptions}
	if how := cmp.Or(d.Sending, &Sending{}); role.Delivery == how.Delivery {
		role.Delivery = ""
	}
	if d.SendRequested() && role.Verification == d.Sending.Verification {
		role.Verification = ""
	}
	return role
}

// takeFields copies another document's fields under new ids, each to the signer at the same place in the order.
func (d *Document) takeFields(from *Document) {
	signerIDs := map[string]string{}
	for i, s := range from.Signers {
		signerIDs[s.ID] = d.Signers[i].ID
	}
	for _, f := range from.Fields {
		typed, unfinished := from.Typed.Bounds[f.ID]
		f.ID, f.SignerID = uuid.NewString(), signerIDs[f.SignerID]
		if unfinished {
			if d.Typed.Bounds == nil {
				d.Typed.Bounds = map[string]Bounds{}
			}
			d.Typed.Bounds[f.ID] = typed
		}
		d.Fields = append(d.Fields, f)
	}
}
