package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// SignerCreateIn is a new signer.
type SignerCreateIn struct {
	Email    string `json:"email" doc:"It is trimmed and put in lower case." example:"buyer@example.com"`
	Name     string `json:"name,omitempty" doc:"At most 255 characters." example:"The Buyer"`
	Delivery string `json:"delivery,omitempty" enum:"email,none,in_person" set:"Delivery" doc:"With none, no mail is sent: fetch the link yourself. With in_person you hand over your device: there is no invitation or reminder, and the signer is mailed the result."`

	Action          string `json:"action,omitempty" enum:"sign,approve" set:"SignerAction" doc:"With approve, the person reads and approves, and has no fields. If absent: sign."`
	AllowForwarding bool   `json:"allow_forwarding,omitempty" doc:"Whether the signer can hand their turn to someone else."`
	Group           int    `json:"group,omitempty" minimum:"1" doc:"Neighbouring signers with the same number are on turn together. The numbers must not fall along the list."`
	Verification    string `json:"verification,omitempty" enum:"none,email_code" set:"Verification" doc:"With email_code, the link shows nothing until a code from a mail is entered."`
	Language        string `json:"language,omitempty" set:"Language" doc:"Of the signer's pages and mail."`
	RedirectURL     string `json:"redirect_url,omitempty" doc:"An https URL that the signer's browser goes to after signing. At most 2,000 characters."`
}

func (in SignerCreateIn) spec() document.SignerSpec {
	return document.SignerSpec{
		Email: in.Email, Name: in.Name, Delivery: document.Delivery(in.Delivery),
		SignerOptions: document.SignerOptions{
			Action: document.Action(in.Action), AllowForwarding: in.AllowForwarding,
			Group: in.Group, Verification: document.Verification(in.Verification), Language: lang.Language(in.Language), RedirectURL: in.RedirectURL,
		},
	}
}

// SignerUpdateIn changes the members that it gives, and must give one.
type SignerUpdateIn struct {
	Email *string `json:"email,omitempty" example:"buyer@example.com"`
	Name  *string `json:"name,omitempty" doc:"An empty name removes it."`

	Action          *document.Action       `json:"action,omitempty" enum:"sign,approve" set:"SignerAction" doc:"Only until sending is requested. An approver has no fields, so remove those first."`
	AllowForwarding *bool                  `json:"allow_forwarding,omitempty" doc:"Only until sending is requested."`
	Delivery        *document.Delivery     `json:"delivery,omitempty" enum:"email,none,in_person" set:"Delivery" doc:"Only until sending is requested."`
	Group           *int                   `json:"group,omitempty" minimum:"0" doc:"Only until sending is requested. 0 removes it."`
	Verification    *document.Verification `json:"verification,omitempty" enum:"none,email_code" set:"Verification" doc:"Only until sending is requested."`
	Language        *lang.Language         `json:"language,omitempty" set:"Language,empty" doc:"Only until sending is requested. An empty one removes it."`
	RedirectURL     *string                `json:"redirect_url,omitempty" doc:"Only until sending is requested. An empty one removes it."`
}

// SignerReopenIn is optional.
type SignerReopenIn struct {
	ExpiryDays int `json:"expiry_days,omitempty" minimum:"1" maximum:"365" doc:"The signer's days to sign from now on. As before if absent." example:"7"`
}

// SignerReorderIn is a signing order.
type SignerReorderIn struct {
	SignerIDs []string `json:"signer_ids" nullable:"false" maxItems:"50" doc:"Every signer, exactly once." example:"[\"5f0c7d0e-3b1a-4c55-8a34-6d2e9b7c1f42\"]"`
}

// SigningLinkIn is optional.
type SigningLinkIn struct {
	Keep bool `json:"keep,omitempty" doc:"Return the link that the signer already has, in place of a new one." example:"false"`
}

// SigningLinkOut is a signer's link.
type SigningLinkOut struct {
	URL       string `json:"url" example:"https://sign.example.com/sign/AQELnBpSfB5NC51VPx9vKo4Q"`
	ExpiresAt string `json:"expires_at" format:"date-time" doc:"The signer's deadline." example:"2026-04-01T09:15:04.000000+00:00"`
}

func signerOperations() []operation {
	return []operation{
		define(about{
			name: "list-signers", summary: "List the signers in signing order", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
			description: "In a pending document, on turn is every `pending` signer whose `expires_at` is set.",
		}, getDocument, as(signersOut)),
		define(about{
			name: "create-signer", summary: "Add a signer at the end", needs: access.WriteDocuments, statuses: []int{http.StatusCreated}, refusals: onlyDrafts,
			description: "Only until sending is requested. Give the signer a field next, unless they approve.",
		}, createSigner, as(func(d *document.Document) SignerOut { return signerOut(d.Signers[len(d.Signers)-1]) })),
		define(about{
			name: "reorder-signers", summary: "Set the signing order", needs: access.WriteDocuments, statuses: []int{http.StatusOK}, refusals: onlyDrafts,
			description: "Only until sending is requested.",
		}, reorderSigners, as(signersOut)),
		define(about{
			name: "create-signing-link", summary: "Make a new signing link", statuses: []int{http.StatusOK},
			description: "Only for a signer on turn. Without `keep` it replaces the link before it, a mailed one too. It does not move the deadline.",
			needs:       access.LinkSigners, refusals: []problem.Code{problem.Conflict},
		}, createSigningLink, showLink),
		define(about{
			name: "resend-invitation", summary: "Remind a signer", statuses: []int{http.StatusOK},
			description: "Mails a new link, ends the one before it, and restarts the deadline.",
			headers:     map[string]string{"Retry-After": "Seconds until the next reminder is possible."},
			needs:       access.SendDocuments, refusals: []problem.Code{problem.Conflict},
		}, resendInvitation, showReminded),
		define(about{
			name: "update-signer", summary: "Change or correct a signer", needs: access.WriteDocuments, statuses: []int{http.StatusOK},
			description: "In a draft, any member. Once sending is requested, only `email` and `name` of a signer who has not signed, " +
				"and the key needs `documents:send` too. Their link ends. " +
				"If they are on turn, they get a new invitation and the full time to sign. Values that change nothing end nothing.",
			refusals: []problem.Code{problem.Conflict},
		}, updateSigner, showSigner),
		define(about{
			name: "delete-signer", summary: "Remove a signer", needs: access.WriteDocuments, statuses: []int{http.StatusNoContent}, refusals: onlyDrafts,
			description: "Only until sending is requested. Their fields go with them.",
		}, deleteSigner, noContent),
		define(about{
			name: "reopen-signer", summary: "Give an expired signer a new deadline", statuses: []int{http.StatusOK},
			needs:       access.WriteAndSend,
			description: "The signer is on turn again, with a new link and a new invitation.",
			refusals:    []problem.Code{problem.Conflict},
		}, reopenSigner, showSigner),
	}
}

func createSigner(c *call, in SignerCreateIn) (*document.Document, error) {
	return c.Documents.AddSigner(c.ctx, c.by, c.documentID(), in.spec())
}

func reorderSigners(c *call, in SignerReorderIn) (*document.Document, error) {
	return c.Documents.Reorder(c.ctx, c.by, c.documentID(), each(in.SignerIDs, canonicalID))
}

func createSigningLink(c *call, in SigningLinkIn) (*document.Document, error) {
	return c.Documents.IssueLink(c.ctx, c.by, c.documentID(), c.signerID(), in.Keep)
}

func showLink(c *call, d *document.Document, _ *reply) (SigningLinkOut, error) {
	signer, err := d.Signer(c.signerID())
	if err != nil {
		return SigningLinkOut{}, err
	}
	url, err := c.Documents.Link(c.ctx, c.by, d, signer)
	return SigningLinkOut{URL: url, ExpiresAt: timestamp(signer.ExpiresAt)}, err
}

func resendInvitation(c *call, _ nothing) (*document.Document, error) {
	return c.Documents.Remind(c.ctx, c.by, c.documentID(), c.signerID())
}

func showReminded(c *call, d *document.Document, r *reply) (SignerOut, error) {
	r.Header.Set("Retry-After", problem.Seconds(document.ReminderLock))
	return showSigner(c, d, r)
}

func updateSigner(c *call, in SignerUpdateIn) (*document.Document, error) {
	return c.Documents.Correct(c.ctx, c.by, c.documentID(), c.signerID(), document.Correction(in))
}

func deleteSigner(c *call, _ nothing) (*document.Document, error) {
	return c.Documents.RemoveSigner(c.ctx, c.by, c.documentID(), c.signerID())
}

func reopenSigner(c *call, in SignerReopenIn) (*document.Document, error) {
	return c.Documents.Reopen(c.ctx, c.by, c.documentID(), c.signerID(), in.ExpiryDays)
}

func showSigner(c *call, d *document.Document, _ *reply) (SignerOut, error) {
	signer, err := d.Signer(c.signerID())
	return signerOut(orZero(signer)), err
}
