package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Use is what one document adds to a template. It survives being stored as JSON.
type Use struct {
	// Signers has one for each role, in any order.
	Signers []RoleSigner `json:"signers"`
	// Values holds what fields start with, by their name: a string, a boolean, or nil for nothing.
	Values    map[string]any `json:"values,omitempty"`
	Variables Variables      `json:"variables,omitempty"`
	Options   UseOptions     `json:"options,omitzero"`
}

// RoleSigner is the person in a role. An option that is zero stays as the role has it.
type RoleSigner struct {
	// Role can be empty if the template has only one.
	Role     string   `json:"role,omitempty"`
	Email    string   `json:"email"`
	Name     string   `json:"name,omitempty"`
	Delivery Delivery `json:"delivery,omitempty"`
	SignerOptions
	// NoForwarding overrules a role that allows it.
	NoForwarding bool `json:"no_forwarding,omitempty"`
}

// UseOptions is a request's Sending in a form that can be stored. An option that is zero stays as the template has it.
type UseOptions struct {
	ExpiryDays   int               `json:"expiry_days,omitempty"`
	ReminderDays *int              `json:"reminder_days,omitempty"`
	Delivery     Delivery          `json:"delivery,omitempty"`
	Verification Verification      `json:"verification,omitempty"`
	Certificate  *bool             `json:"certificate,omitempty"`
	Anchors      *Anchors          `json:"anchors,omitempty"`
	Form         *FormUse          `json:"form,omitempty"`
	Subject      *string           `json:"subject,omitempty"`
	Message      *string           `json:"message,omitempty"`
	Metadata     map[string]string `json:"metadata,omitempty"`
	CC           []string          `json:"cc,omitempty"`
	DateFormat   DateFormat        `json:"date_format,omitempty"`
}

// ForUse returns the options of a request as those of a Use.
func (how Sending) ForUse() UseOptions {
	o := UseOptions{
		ExpiryDays: how.ExpiryDays, Delivery: how.Delivery, Verification: how.Verification, Certificate: how.Certificate, Anchors: how.Anchors, Form: how.Form,
		Subject: how.Details.Subject, Message: how.Details.Message, Metadata: how.Details.Metadata, CC: how.Details.CC, DateFormat: how.Details.DateFormat,
	}
	if how.ReminderDays != 0 || how.NoReminders {
		o.ReminderDays = &how.ReminderDays
	}
	return o
}

func (o UseOptions) sending() Sending {
	return Sending{
		ExpiryDays: o.ExpiryDays, Delivery: o.Delivery, Verification: o.Verification, Certificate: o.Certificate, Anchors: o.Anchors, Form: o.Form,
		Details: DetailsSpec{Subject: o.Subject, Message: o.Message, Metadata: o.Metadata, CC: o.CC, DateFormat: o.DateFormat},
	}.WithReminders(o.ReminderDays)
}

// Making is what a use does not say of its document.
type Making struct {
	ID    string
	Owner Owner
	// Sender and ViaDashboard are those of Sending.
	Sender       Person
	ViaDashboard bool
	// Layout is the template's. It is not needed if the template has variables.
	Layout *Layout
	// Typesetter, if set, refuses values that cannot be drawn.
	Typesetter Typesetter
	// Adjust, if set, changes the document once it has its signers and fields, before it is sent. It can run several times.
	Adjust func(d *Document, now time.Time) []Event
}

var errUnfinished = problem.New(problem.Conflict, "template.unfinished")

// CheckUsable refuses a template from which nothing can be sent, whatever the use.
func (t Template) CheckUsable() error {
	if t.Preparation.Stage == Unusable {
		return t.Usable()
	}
	err := t.CheckArrangement()
	if len(t.Signers) == 0 {
		err = problem.Invalid(lang.T("document.at_least_one_signer"))
	}
	if err != nil {
		return errUnfinished.With(problem.From(err).Message())
	}
	return nil
}

// Make returns the document of one use: pending, or waiting for its conversion if the template has variables. It leaves the template as it is.
// A refusal names all that is wrong in "signers" (by their place in the use), "values" and "variables", or else the first wrong option.
func (t Template) Make(use Use, m Making, now time.Time) (*Document, []Event, error) {
	if err := t.CheckUsable(); err != nil {
		return nil, nil, err
	}
	m.Owner.Mode = t.Mode
	d := &Document{
		ID: m.ID, Owner: m.Owner, Status: Draft, CreatedAt: now, UpdatedAt: now, TemplateID: t.PublicID(),
		Details: t.Details, Defaults: t.Defaults, Typed: Typed{Form: t.Typed.Form},
	}
	d.takeFiles(t.Document, t.Preparation.Upload)
	events := happened(DocumentCreated, "", "document_id", d.ID, "filename", d.Filename, "mode", string(d.Mode), "template_id", d.TemplateID, "template_name", t.Name())
	var layout *Layout
	if len(t.Variables) > 0 {
		d.reconvert(now)
	} else {
		layout = new(*m.Layout)
		layout.Typesetter = m.Typesetter
		events = append(events, d.preparedEvents()...)
	}

	added, signersErr := d.fillRoles(t, use.Signers)
	d.takeFields(t.Document)
	valuesErr := d.setValues(use.Values, m.Layout, m.Typesetter)
	if valuesErr != nil && !problem.Is(valuesErr, problem.ValidationError) {
		return nil, nil, valuesErr
	}
	var variablesErr error
	d.Variables, variablesErr = t.cleanVariables(use.Variables)
	if err := allFaults(signersErr, valuesErr, variablesErr, t.checkAnchorsOpen(use.Options.Anchors)); err != nil {
		return nil, nil, err
	}
	events = append(events, added...)
	if m.Adjust != nil {
		events = append(events, m.Adjust(d, now)...)
	}
	how := use.Options.sending().From(m.Sender)
	how.ViaDashboard = m.ViaDashboard
	sent, err := d.RequestSend(how, layout, now)
	return d, append(events, sent...), err
}

// preparedEvents puts the hashes of files that came ready from a template into the trail.
func (d *Document) preparedEvents() (events []Event) {
	for _, o := range d.Originals() {
		if _, pages := d.PagesOf(o.Index); d.IsJoined() {
			events = append(events, d.fileEvent(FileChecked, o, "original_sha256", o.SHA256, "page_count", itoa(pages))...)
		}
	}
	return append(events, d.preparedEvent()...)
}

func (t Template) checkAnchorsOpen(wanted *Anchors) error {
	if wanted != nil && slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Anchor != nil }) {
		return problem.Invalid(lang.T("template.anchors_taken"), "anchors")
	}
	return nil
}

// fillRoles gives the document a signer for each role, even after a fault, so that the fields can be checked too.
func (d *Document) fillRoles(t Template, people []RoleSigner) (events []Event, _ error) {
	places, errs := t.assign(people)
	for i, role := range t.Signers {
		if places[i] < 0 {
			d.Signers = append(d.Signers, role)
			continue
		}
		spec := people[places[i]].in(role)
		added, err := d.AddSigner(spec, nil)
		if err == nil && d.Signers[i].Approves() && len(t.FieldsOf(role.ID)) > 0 {
			err = problem.Invalid(textApproverHasNoField, "action")
		}
		if err != nil {
			d.Signers = append(d.Signers[:i], role)
		}
		if err != nil && !problem.Is(err, problem.ValidationError) {
			err = problem.Invalid(problem.From(err).Detail)
		}
		events, errs = append(events, added...), append(errs, problem.Within(err, "signers", places[i]))
	}
	return events, allFaults(errs...)
}

// assign returns, for each role, the place of its person or -1.
func (t Template) assign(people []RoleSigner) (places []int, errs []error) {
	places = slices.Repeat([]int{-1}, len(t.Signers))
	if len(people) > MaxSigners {
		return places, []error{problem.Within(errTooManySigners, "signers")}
	}
	for i, person := range people {
		role := t.RoleIndex(person.Role)
		unnamed := oneLine(person.Role) == ""
		if unnamed && len(t.Signers) == 1 {
			role = 0
		}
		var refusal lang.Text
		switch {
		case role < 0 && unnamed:
			refusal = lang.T("template.role_not_named").With(listed(t.Roles()))
		case role < 0:
			refusal = lang.T("template.unknown_role").With(quotable(person.Role), listed(t.Roles()))
		case places[role] >= 0:
			refusal = lang.T("template.role_taken").With(t.Signers[role].Name)
		default:
			places[role] = i
			continue
		}
		errs = append(errs, problem.Invalid(refusal, "signers", i, "role"))
	}
	for role, place := range places {
		if place < 0 {
			errs = append(errs, problem.Invalid(lang.T("template.role_missing").With(t.Signers[role].Name), "signers"))
		}
	}
	return places, errs
}

// in returns the person with the role's options wherever they have none.
func (p RoleSigner) in(role Signer) SignerSpec {
	return SignerSpec{Email: p.Email, Name: p.Name, Delivery: cmp.Or(p.Delivery, role.Delivery), SignerOptions: SignerOptions{
		Action:          cmp.Or(p.Action, role.Action),
		AllowForwarding: (p.AllowForwarding || role.AllowForwarding) && !p.NoForwarding,
		Group:           cmp.Or(p.Group, role.Group),
		Verification:    cmp.Or(p.Verification, role.Verification),
		Language:        cmp.Or(p.Language, role.Language),
		RedirectURL:     cmp.Or(p.RedirectURL, role.RedirectURL),
	}}
}

// cleanVariables returns a value for each of the template's variables, under the template's spelling of its name.
func (t Template) cleanVariables(given Variables) (Variables, error) {
	clean, err := given.Clean()
	if err != nil {
		return nil, err
	}
	var errs []error
	known, values := t.Variables.ByKey(), clean.ByKey()
	for _, name := range slices.Sorted(maps.Keys(clean)) {
		if _, has := known[VariableKey(name)]; has {
			continue
		}
		refusal := lang.T("template.no_variables").With(name)
		if len(known) > 0 {
			refusal = lang.T("template.unknown_variable").With(name, listed(t.VariableNames()))
		}
		errs = append(errs, problem.Invalid(refusal, "variables", name))
	}
	all := maps.Clone(t.Variables)
	for _, name := range t.VariableNames() {
		var has bool
		if all[name], has = values[VariableKey(name)]; !has {
			errs = append(errs, problem.Invalid(lang.T("template.variable_missing").With(name), "variables", name))
		}
	}
	return all, allFaults(errs...)
}

// listed keeps a sentence that offers many names readable.
func listed(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return strings.Join(names, ", ")
}

// quotable is an unknown name as a refusal repeats it.
func quotable(name string) string {
	if letters := []rune(name); len(letters) > MaxFieldName {
		return string(letters[:MaxFieldName]) + "…"
	}
	return name
}
