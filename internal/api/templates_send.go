package api

import (
	"net/http"
	"slices"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// TemplateSendIn is what differs from one of a template's documents to the next. An option that is absent stays the template's.
type TemplateSendIn struct {
	Signers   []TemplateSignerIn    `json:"signers" nullable:"false" minItems:"1" maxItems:"50" doc:"One for each role, in any order. An option that is absent stays the role's."`
	Values    map[string]fieldValue `json:"values,omitempty" maxProperties:"500" doc:"What fields start with, by their name, as a field's value takes it. For a radio group, the option. Fields that are left out start as in the template."`
	Variables map[string]string     `json:"variables,omitempty" doc:"The text for each of the template's variables, by name."`
	SendingIn
	DetailsIn
}

// TemplateSignerIn is the person who takes a role.
type TemplateSignerIn struct {
	Role string `json:"role,omitempty" doc:"In any case. Required unless the template has only one." example:"Buyer"`
	// This takes the place of SignerCreateIn's, in which false cannot overrule a role.
	AllowForwarding *bool `json:"allow_forwarding,omitempty" doc:"Whether the signer can hand their turn to someone else."`
	SignerCreateIn
}

func (in TemplateSendIn) use() document.Use {
	how := in.sending()
	how.Details = in.spec()
	values := map[string]any{}
	for name, given := range in.Values {
		values[name] = document.FieldMembers{Value: given.text, Checked: given.checked}.StatedValue()
	}
	return document.Use{Signers: each(in.Signers, TemplateSignerIn.person), Values: values, Variables: in.Variables, Options: how.ForUse()}
}

func (in TemplateSignerIn) person() document.RoleSigner {
	spec := in.spec()
	person := document.RoleSigner{Role: in.Role, Email: spec.Email, Name: spec.Name, Delivery: spec.Delivery, SignerOptions: spec.SignerOptions}
	if in.AllowForwarding != nil {
		person.AllowForwarding, person.NoForwarding = *in.AllowForwarding, !*in.AllowForwarding
	}
	return person
}

// unsendableTemplate lists the answers, besides a 422, to a request that would make documents from a template.
var unsendableTemplate = slices.Concat([]problem.Code{
	problem.Conflict, problem.FieldOutsideDocument, problem.AnchorNotFound, problem.AnchorScanFailed, problem.TestModeUnavailable, problem.SealUnavailable,
}, unusableFile)

func sendTemplateOperation() operation {
	return define(about{
		name: "send-template", summary: "Send a document from a template", statuses: []int{http.StatusAccepted},
		description: "All or nothing, with no upload and no scan. The document is pending at once, " +
			"unless the template has variables: then it is a draft that is sent as soon as its text has been set. " +
			"An option that is absent stays as the template has it.",
		needs: access.WriteAndSend, needsIdempotencyKey: true, refusals: unsendableTemplate,
	}, sendTemplate, showDetail)
}

func sendTemplate(c *call, in TemplateSendIn) (*document.Document, error) {
	return c.Templates.Send(c.ctx, c.by, c.templateID(), in.use())
}
