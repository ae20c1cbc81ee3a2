package members

import (
	"net/url"

	"github.com/paraph/paraph/e2e/rig"
)

// rule is the answer that each role must get: 0 if it is let in, and otherwise a status.
// A sender's differs between what is their own and what is a colleague's.
type rule struct{ senderOwn, senderColleague, viewer int }

var (
	anyone     = rule{}
	adminsOnly = rule{403, 403, 403}
	sends      = rule{0, 0, 403}
	// These two are for a document or a batch.
	reads   = rule{0, 404, 0}
	changes = rule{0, 404, 403}
	// Everyone sees a template.
	changesTemplate = rule{0, 403, 403}
)

// page is a row of the table. To add a route to the dashboard, add its pattern here with its rule.
type page struct {
	pattern string
	rule    rule
	// on names what {id} stands for: see belongings. It is empty if the path names nothing.
	on string
	// form or json is the body, if the route would refuse an empty one before it looks at the caller.
	form url.Values
	json rig.J
	// endsSession has each request made in a new session.
	endsSession bool
	// beforeLogin is a route that has no caller, so that no role matters to it.
	beforeLogin bool
}

var arrangement = rig.J{"revision": "1", "signers": []rig.J{}, "fields": []rig.J{}}

// pages are tried in this order by those who are let in, so what ends a thing comes after what needs it.
var pages = []page{
	{pattern: "GET /{$}", beforeLogin: true},
	{pattern: "GET /app", beforeLogin: true},
	{pattern: "GET /app/{$}", beforeLogin: true},
	{pattern: "GET /app/login", beforeLogin: true},
	{pattern: "POST /app/login", beforeLogin: true},
	{pattern: "GET /app/login/sent", beforeLogin: true},
	{pattern: "GET /app/login/{token}", beforeLogin: true},
	{pattern: "POST /app/login/{token}", beforeLogin: true},
	{pattern: "GET /app/sso", beforeLogin: true},
	{pattern: "GET /app/sso/callback", beforeLogin: true},
	{pattern: "GET /app/sso/accounts", beforeLogin: true},
	{pattern: "POST /app/sso/accounts", beforeLogin: true},

	{pattern: "POST /app/logout", rule: anyone, endsSession: true},
	{pattern: "GET /app/account", rule: anyone},
	{pattern: "POST /app/account/name", rule: anyone},
	{pattern: "POST /app/account/switch", rule: anyone, endsSession: true},

	{pattern: "GET /app/documents", rule: anyone},
	{pattern: "GET /app/documents/new", rule: sends},
	{pattern: "POST /app/documents/new", rule: sends, json: rig.J{"filename": "new.pdf", "size_bytes": 1}},
	{pattern: "GET /app/documents/{id}", rule: reads, on: "pending"},
	{pattern: "GET /app/documents/{id}/download", rule: reads, on: "pending"},
	{pattern: "GET /app/documents/{id}/download/sealed", rule: reads, on: "sealed"},
	{pattern: "GET /app/documents/{id}/download/entries", rule: reads, on: "sealed"},
	{pattern: "GET /app/documents/{id}/fields/{field}/file", rule: reads, on: "sealed"},
	{pattern: "GET /app/reports/{id}", rule: reads, on: "sealed"},
	{pattern: "GET /app/certificates/{id}", rule: reads, on: "sealed"},
	{pattern: "GET /app/evidence/{id}", rule: reads, on: "sealed"},

	{pattern: "POST /app/documents/{id}/complete", rule: changes, on: "draft", json: rig.J{}},
	{pattern: "GET /app/documents/{id}/edit", rule: changes, on: "draft"},
	{pattern: "GET /app/documents/{id}/pages/{page}", rule: reads, on: "draft"},
	{pattern: "GET /app/documents/{id}/draft", rule: reads, on: "draft"},
	{pattern: "GET /app/documents/{id}/form", rule: reads, on: "draft"},
	{pattern: "GET /app/documents/{id}/template", rule: changes, on: "draft"},
	{pattern: "POST /app/documents/{id}/template", rule: changes, on: "draft"},
	{pattern: "POST /app/documents/{id}/draft", rule: changes, on: "draft", json: arrangement},
	{pattern: "POST /app/documents/{id}/send", rule: changes, on: "draft", json: rig.J{"revision": "1"}},
	{pattern: "GET /app/documents/{id}/delete", rule: changes, on: "draft"},
	{pattern: "POST /app/documents/{id}/delete", rule: changes, on: "draft"},

	{pattern: "GET /app/documents/{id}/signers/{signer}/correct", rule: changes, on: "pending"},
	{pattern: "POST /app/documents/{id}/signers/{signer}/correct", rule: changes, on: "pending", form: url.Values{"email": {"other@example.com"}}},
	{pattern: "GET /app/documents/{id}/signers/{signer}/remind", rule: changes, on: "pending"},
	{pattern: "POST /app/documents/{id}/signers/{signer}/remind", rule: changes, on: "pending"},
	{pattern: "GET /app/documents/{id}/signers/{signer}/reopen", rule: changes, on: "pending"},
	{pattern: "POST /app/documents/{id}/signers/{signer}/reopen", rule: changes, on: "pending"},
	{pattern: "GET /app/documents/{id}/signers/{signer}/in-person", rule: changes, on: "pending"},
	{pattern: "POST /app/documents/{id}/signers/{signer}/in-person", rule: changes, on: "pending", endsSession: true},
	{pattern: "GET /app/documents/{id}/cancel", rule: changes, on: "pending"},
	{pattern: "POST /app/documents/{id}/cancel", rule: changes, on: "pending", form: url.Values{"reason": {"Withdrawn"}}},
	{pattern: "GET /app/documents/{id}/archive", rule: changes, on: "sealed"},
	{pattern: "POST /app/documents/{id}/archive", rule: changes, on: "sealed"},

	{pattern: "GET /app/batches/{id}", rule: reads, on: "batch"},
	{pattern: "GET /app/batches/{id}/results", rule: reads, on: "batch"},
	{pattern: "GET /app/batches/{id}/stop", rule: changes, on: "batch"},
	{pattern: "POST /app/batches/{id}/stop", rule: changes, on: "batch"},

	{pattern: "GET /app/templates", rule: anyone},
	{pattern: "GET /app/templates/{id}", rule: anyone, on: "template"},
	{pattern: "GET /app/templates/{id}/pages/{page}", rule: anyone, on: "template"},
	{pattern: "GET /app/templates/{id}/form", rule: changesTemplate, on: "template"},
	{pattern: "GET /app/templates/{id}/draft", rule: anyone, on: "template"},
	{pattern: "GET /app/templates/{id}/use", rule: sends, on: "template"},
	{pattern: "GET /app/templates/{id}/use/{use}", rule: sends, on: "template"},
	{pattern: "POST /app/templates/{id}/use/{use}", rule: sends, on: "template"},
	{pattern: "GET /app/templates/{id}/batches", rule: sends, on: "template"},
	{pattern: "GET /app/templates/{id}/batches/sample", rule: sends, on: "template"},
	{pattern: "POST /app/templates/{id}/batches", rule: sends, on: "template"},
	{pattern: "GET /app/templates/{id}/rename", rule: changesTemplate, on: "template"},
	{pattern: "POST /app/templates/{id}/rename", rule: changesTemplate, on: "template"},
	{pattern: "GET /app/templates/{id}/link", rule: changesTemplate, on: "template"},
	{pattern: "POST /app/templates/{id}/link", rule: changesTemplate, on: "template"},
	{pattern: "GET /app/templates/{id}/link/delete", rule: changesTemplate, on: "template"},
	{pattern: "GET /app/templates/{id}/edit", rule: changesTemplate, on: "template"},
	{pattern: "POST /app/templates/{id}/draft", rule: changesTemplate, on: "template", json: arrangement},
	{pattern: "POST /app/templates/{id}/link/delete", rule: changesTemplate, on: "template"},
	{pattern: "GET /app/templates/{id}/delete", rule: changesTemplate, on: "template"},
	{pattern: "POST /app/templates/{id}/delete", rule: changesTemplate, on: "template"},

	{pattern: "GET /app/members", rule: adminsOnly},
	{pattern: "POST /app/members", rule: adminsOnly, form: url.Values{"email": {"invited@example.com"}, "role": {"admin"}}},
	{pattern: "GET /app/members/{id}/role", rule: adminsOnly, on: "member"},
	{pattern: "POST /app/members/{id}/role", rule: adminsOnly, on: "member", form: url.Values{"role": {"admin"}}},
	{pattern: "GET /app/members/{id}/remove", rule: adminsOnly, on: "member"},
	{pattern: "POST /app/members/{id}/remove", rule: adminsOnly, on: "member"},

	{pattern: "GET /app/brand", rule: adminsOnly},
	{pattern: "POST /app/brand", rule: adminsOnly},
	{pattern: "GET /app/brand/reset", rule: adminsOnly},
	{pattern: "POST /app/brand/reset", rule: adminsOnly},

	{pattern: "GET /app/keys", rule: adminsOnly},
	{pattern: "POST /app/keys", rule: adminsOnly},
	{pattern: "GET /app/keys/{id}/revoke", rule: adminsOnly, on: "key"},
	{pattern: "POST /app/keys/{id}/revoke", rule: adminsOnly, on: "key"},

	{pattern: "GET /app/webhooks", rule: adminsOnly},
	{pattern: "POST /app/webhooks", rule: adminsOnly},
	{pattern: "GET /app/webhooks/{id}", rule: adminsOnly, on: "webhook"},
	{pattern: "GET /app/webhooks/{id}/edit", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/edit", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/ping", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/deliveries/{delivery}/retry", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/disable", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/enable", rule: adminsOnly, on: "webhook"},
	{pattern: "GET /app/webhooks/{id}/rotate", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/rotate", rule: adminsOnly, on: "webhook"},
	{pattern: "GET /app/webhooks/{id}/delete", rule: adminsOnly, on: "webhook"},
	{pattern: "POST /app/webhooks/{id}/delete", rule: adminsOnly, on: "webhook"},
}

// operations are the API's routes by the names of their functions, in the order in which they are tried, with what their path names.
// No session opens one, whatever its role, and the account's key reaches what any member has made.
var operations = []struct{ on, names string }{
	{"", "create-document list-documents create-and-send create-template list-templates list-batches create-webhook list-webhooks get-current-key"},
	{"sealed", "get-document download-document download-sealed get-audit-trail get-audit-report get-certificate get-evidence get-values download-attachment"},
	{"draft", "complete-upload get-form list-fields create-field update-field delete-field list-signers create-signer reorder-signers update-signer " +
		"delete-signer send-document delete-document"},
	{"pending", "create-signing-link resend-invitation reopen-signer cancel-document"},
	{"batch", "get-batch get-batch-results stop-batch"},
	{"template", "get-template replace-template send-template create-batch create-public-link get-public-link delete-public-link delete-template"},
	{"webhook", "get-webhook update-webhook rotate-webhook-secret test-webhook list-deliveries retry-delivery delete-webhook"},
	{onTestDocument, "test-sign test-decline test-expire test-code"},
	{needsNoKey, "openapi reference fallback"},
}

const (
	// onTestDocument refuses the live key, and no member makes a test document by upload.
	onTestDocument = "test"
	needsNoKey     = "public"
)
