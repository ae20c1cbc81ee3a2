package api

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/problem"
)

// guardedRoutes gives the scopes of every route in the OpenAPI document.
var guardedRoutes = map[string]string{
	"GET /api-keys/current":                                       "",
	"GET /documents":                                              "documents:read",
	"POST /documents":                                             "documents:write",
	"POST /documents/create-and-send":                             "documents:write documents:send",
	"GET /documents/{document_id}":                                "documents:read",
	"DELETE /documents/{document_id}":                             "documents:write",
	"POST /documents/{document_id}/complete":                      "documents:write",
	"POST /documents/{document_id}/send":                          "documents:send",
	"GET /documents/{document_id}/download":                       "documents:read",
	"GET /documents/{document_id}/download/sealed":                "documents:read",
	"GET /documents/{document_id}/audit":                          "documents:read",
	"GET /documents/{document_id}/audit/report":                   "documents:read",
	"GET /documents/{document_id}/signature-fields":               "documents:read",
	"POST /documents/{document_id}/signature-fields":              "documents:write",
	"PATCH /documents/{document_id}/signature-fields/{field_id}":  "documents:write",
	"DELETE /documents/{document_id}/signature-fields/{field_id}": "documents:write",
	"GET /documents/{document_id}/values":                         "documents:read",
	"GET /documents/{document_id}/form":                           "documents:read",
	"GET /documents/{document_id}/signers":                        "documents:read",
	"POST /documents/{document_id}/signers":                       "documents:write",
	"PUT /documents/{document_id}/signers/order":                  "documents:write",
	"POST /documents/{document_id}/signers/{signer_id}/link":      "signers:link",
	"POST /documents/{document_id}/signers/{signer_id}/resend":    "documents:send",
	"GET /webhooks":                                              "webhooks:manage",
	"POST /webhooks":                                             "webhooks:manage",
	"GET /webhooks/{webhook_id}":                                 "webhooks:manage",
	"PATCH /webhooks/{webhook_id}":                               "webhooks:manage",
	"DELETE /webhooks/{webhook_id}":                              "webhooks:manage",
	"POST /webhooks/{webhook_id}/rotate-secret":                  "webhooks:manage",
	"POST /webhooks/{webhook_id}/test":                           "webhooks:manage",
	"GET /webhooks/{webhook_id}/deliveries":                      "webhooks:manage",
	"POST /webhooks/{webhook_id}/deliveries/{delivery_id}/retry": "webhooks:manage",

	"POST /documents/{document_id}/cancel":                           "documents:write",
	"GET /documents/{document_id}/certificate":                       "documents:read",
	"GET /documents/{document_id}/signature-fields/{field_id}/file":  "documents:read",
	"GET /documents/{document_id}/evidence":                          "documents:read",
	"PATCH /documents/{document_id}/signers/{signer_id}":             "documents:write documents:send", // of a sent document
	"DELETE /documents/{document_id}/signers/{signer_id}":            "documents:write",
	"POST /documents/{document_id}/signers/{signer_id}/reopen":       "documents:write documents:send",
	"POST /test/documents/{document_id}/signers/{signer_id}/sign":    "documents:write",
	"POST /test/documents/{document_id}/signers/{signer_id}/decline": "documents:write",
	"POST /test/documents/{document_id}/signers/{signer_id}/expire":  "documents:write",
	"GET /test/documents/{document_id}/signers/{signer_id}/code":     "documents:read",

	"POST /templates/{template_id}/batches": "documents:write documents:send",
	"GET /batches":                          "documents:read",
	"GET /batches/{batch_id}":               "documents:read",
	"POST /batches/{batch_id}/stop":         "documents:send",
	"GET /batches/{batch_id}/results":       "documents:read",

	"GET /templates":                     "documents:read",
	"POST /templates":                    "documents:write",
	"GET /templates/{template_id}":       "documents:read",
	"PUT /templates/{template_id}":       "documents:write",
	"DELETE /templates/{template_id}":    "documents:write",
	"POST /templates/{template_id}/send": "documents:write documents:send",

	"POST /templates/{template_id}/link":   "documents:write documents:send",
	"GET /templates/{template_id}/link":    "documents:read",
	"DELETE /templates/{template_id}/link": "documents:write",
}

// guardedTarget is something for every route to act on.
type guardedTarget struct {
	document *rig.Document
	ids      *strings.Replacer
	// bodies has one for each route that needs one.
	bodies map[string]any
}

// newGuardedTarget makes a sealed document, so that its owner gets no 404 from any route.
func newGuardedTarget(owner *rig.Caller) guardedTarget {
	d := owner.Pending(rig.EnvelopeOfFields(rig.Field("attachment", 1, 72, 100), rig.Field("signature", 1, 72, 200)))
	fields, link := owner.Get(d.Path+"/signature-fields"), d.Link(0)
	signer, field := d.Signer(0, "id"), fields.Text("0.id")
	link.Attach(field, "id.pdf", pdftest.Simple(1))
	link.SubmitWhenScanned(rig.J{"consent": true, "fields": []rig.J{{"id": fields.Text("1.id"), "text": "Ada"}}}).Expect(http.StatusOK)
	d.Sealed()
	return guardedTarget{
		document: d, ids: strings.NewReplacer("{document_id}", d.ID, "{signer_id}", signer, "{field_id}", field),
		bodies: guardedBodies(d.ID, signer),
	}
}

// guardedBodies is for a document with one signer.
func guardedBodies(document, signer string) map[string]any {
	template := rig.J{"document_id": document, "name": "Contract", "roles": []string{"Buyer"}}
	return map[string]any{
		"POST /documents":                                    rig.J{"filename": "contract.pdf"},
		"POST /documents/create-and-send":                    rig.Envelope(1),
		"POST /documents/{document_id}/cancel":               rig.J{"reason": "Withdrawn"},
		"POST /documents/{document_id}/signature-fields":     rig.FieldFor(signer),
		"POST /documents/{document_id}/signers":              rig.J{"email": "buyer@example.com"},
		"PATCH /documents/{document_id}/signers/{signer_id}": rig.J{"email": "buyer@example.com"},
		"PUT /documents/{document_id}/signers/order":         rig.J{"signer_ids": []string{signer}},
		"POST /templates/{template_id}/batches":              guardedBatch,
		"POST /templates":                                    template,
		"PUT /templates/{template_id}":                       template,
		"POST /templates/{template_id}/send":                 rig.J{"signers": []rig.J{{"role": "Buyer", "email": "buyer@example.com"}}},
	}
}

// withTemplate returns the target with a template and a public link of its own, since routes delete them.
func (g guardedTarget) withTemplate() guardedTarget {
	template := g.document.SaveAsTemplate("Contract", "Buyer")
	template.Owner.Post(template.Path+"/link", nil).Expect(http.StatusCreated)
	g.ids = strings.NewReplacer("{template_id}", template.ID)
	return g
}

var guardedBatch = rig.J{"rows": []rig.J{{"signers": []rig.J{{"role": "Buyer", "email": "buyer@example.com"}}}}}

// withBatch returns the target with a batch.
func (g guardedTarget) withBatch() guardedTarget {
	template := g.document.SaveAsTemplate("Contract", "Buyer")
	g.ids = strings.NewReplacer("{batch_id}", template.Batch(guardedBatch).ID)
	return g
}

// withWebhook returns the target with an endpoint and a delivery of its own, since one route deletes them.
func (g guardedTarget) withWebhook(owner *rig.Caller, url string) guardedTarget {
	for _, old := range rig.ListedIDs(owner.Get("/webhooks")) {
		owner.Do(http.MethodDelete, "/webhooks/"+old, nil).Expect(http.StatusNoContent)
	}
	w := owner.Webhook(url)
	g.ids = strings.NewReplacer("{webhook_id}", w.ID, "{delivery_id}", w.Ping())
	g.bodies = map[string]any{"POST /webhooks": rig.J{"url": url}, "PATCH /webhooks/{webhook_id}": rig.J{"url": url}}
	return g
}

func (g guardedTarget) call(c *rig.Caller, route string) *rig.Response {
	method, path, _ := strings.Cut(route, " ")
	return c.Do(method, g.ids.Replace(path), g.bodies[route], "Idempotency-Key", uuid.NewString())
}

func TestEveryDocumentedRouteIsInTheAccessTable(t *testing.T) {
	t.Parallel()
	var served struct {
		Paths map[string]map[string]struct{ Security []any }
	}
	rig.Request(t, http.MethodGet, rig.Shared(t).BaseURL+"/api/v1/openapi.json", nil).Expect(http.StatusOK).Into(&served)
	count := 0
	for path, methods := range served.Paths {
		for method, operation := range methods {
			if len(operation.Security) == 0 {
				continue
			}
			count++
			if _, listed := guardedRoutes[strings.ToUpper(method)+" "+path]; !listed {
				t.Errorf("%s %s is missing from guardedRoutes", method, path)
			}
		}
	}
	if count != len(guardedRoutes) {
		t.Errorf("%d routes are documented, and %d are in the table", count, len(guardedRoutes))
	}
}

func TestEveryRouteAdmitsOnlyItsOwnerWithItsScopes(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, stranger, unpaid := stack.NewAccount(), stack.NewAccount(), stack.NewAccount()
	_, err := stack.Admin().SetPlan(t.Context(), unpaid.Email, account.Free)
	rig.Must(t, err)
	live, test := newGuardedTarget(owner.Live), newGuardedTarget(owner.Test)
	keyWith := func(keep func(account.Scope) bool) *rig.Caller {
		scopes := slices.DeleteFunc(account.Scopes(account.Live), func(s account.Scope) bool { return !keep(s) })
		return owner.NewKey(admin.KeyRequest{Mode: account.Live, Scopes: scopes})
	}
	receiver := rig.NewReceiver(t)
	for route, scopes := range guardedRoutes {
		live, test := live, test
		if strings.Contains(route, "{template_id}") {
			live, test = live.withTemplate(), test.withTemplate()
		}
		if strings.Contains(route, "{batch_id}") {
			live = live.withBatch()
			live.call(owner.Test, route).Refused(http.StatusNotFound, "not_found")
		}
		if strings.Contains(route, "/webhooks") {
			live = live.withWebhook(owner.Live, receiver.URL)
			live.call(owner.Test, route).Refused(http.StatusForbidden, "insufficient_scope")
		}
		needed := strings.Fields(scopes)
		live.call(stack.Caller(""), route).Refused(http.StatusUnauthorized, "unauthenticated")
		live.call(unpaid.Live, route).Refused(http.StatusForbidden, "plan_required")
		for _, missing := range needed {
			lacking := keyWith(func(s account.Scope) bool { return string(s) != missing })
			live.call(lacking, route).Refused(http.StatusForbidden, "insufficient_scope")
		}
		if strings.Contains(route, " /test/") {
			test.call(owner.Live, route).Refused(http.StatusForbidden, "forbidden")
			live.call(owner.Test, route).Refused(http.StatusNotFound, "not_found")
			test.call(stranger.Test, route).Refused(http.StatusNotFound, "not_found")
			test.call(owner.NewKey(admin.KeyRequest{Mode: account.Test, Scopes: []account.Scope{account.Scope(scopes)}}), route).
				Refused(http.StatusConflict, "conflict")
			continue
		}
		if strings.Contains(route, "{") {
			live.call(stranger.Live, route).Refused(http.StatusNotFound, "not_found")
		}
		if strings.Contains(route, "{document_id}") || strings.Contains(route, "{template_id}") {
			live.call(owner.Test, route).Refused(http.StatusNotFound, "not_found")
			test.call(owner.Live, route).Refused(http.StatusNotFound, "not_found")
		}
		least := keyWith(func(s account.Scope) bool { return slices.Contains(needed, string(s)) })
		if r := live.call(least, route); r.Status >= http.StatusBadRequest && r.Status != http.StatusConflict {
			t.Errorf("%s refuses its owner with the scopes %v: %s", route, needed, r.Body)
		}
	}
	stranger.Live.Get("/documents").Has("", []any{})
	stranger.Live.Get("/batches").Has("", []any{})
	owner.Test.Get("/batches").Has("", []any{})
	stranger.Live.Get("/templates").Has("", []any{})
	for _, listed := range owner.Test.Get("/templates").List("") {
		if mode := listed.(rig.J)["mode"]; mode != "test" {
			t.Errorf("the test key lists a %s template", mode)
		}
	}
	if listed := rig.ListedIDs(owner.Test.Get("/documents?mode=live")); !slices.Equal(listed, []string{test.document.ID}) {
		t.Errorf("the test key lists %v", listed)
	}
}

func TestCurrentKeyDescribesTheKeyWithoutItsSecret(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount()
	c := owner.NewKey(admin.KeyRequest{Mode: account.Test, Name: "CI", Scopes: []account.Scope{account.LinkSigners}})
	r := c.Get("/api-keys/current").Expect(http.StatusOK).
		Has("user_email", owner.Email, "key.scopes", []string{"signers:link"}, "key.mode", "test", "key.name", "CI")
	prefix := r.Text("key.prefix")
	if !strings.HasPrefix(prefix, "svc_test_") || !strings.HasPrefix(c.Key, prefix) || strings.Contains(string(r.Body), c.Key) {
		t.Errorf("the key is described as %s", r.Body)
	}
}

func TestOnlyAKnownBearerKeyAuthenticates(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	c.Do(http.MethodGet, "/documents", nil, "Authorization", "bearer  "+c.Key).Expect(http.StatusOK)
	for _, header := range []string{"Bearer", c.Key, "Basic " + c.Key, "Bearer " + c.Key + "x", "Bearer " + strings.Replace(c.Key, "live", "test", 1)} {
		r := c.Do(http.MethodGet, "/documents", nil, "Authorization", header).Refused(http.StatusUnauthorized, "unauthenticated")
		if r.Header.Get("WWW-Authenticate") != "Bearer" {
			t.Errorf("the 401 names no scheme: %v", r.Header)
		}
	}
}

func TestExpiryRevocationAndPlanHoldFromTheNextRequest(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount()
	expiring := owner.NewKey(admin.KeyRequest{Mode: account.Live, ExpiresAt: stack.Now().Add(time.Hour)})
	d := expiring.Draft("contract.pdf")
	stack.Pass(time.Hour)
	expiring.Get(d.Path).Refused(http.StatusUnauthorized, "unauthenticated")

	_, err := stack.Admin().SetPlan(t.Context(), owner.Email, account.Free)
	rig.Must(t, err)
	owner.Live.Get(d.Path).Refused(http.StatusForbidden, "plan_required")
	owner.Test.Get("/documents").Refused(http.StatusForbidden, "plan_required")
	_, err = stack.Admin().SetPlan(t.Context(), owner.Email, account.Paid)
	rig.Must(t, err)
	owner.Live.Get(d.Path).Expect(http.StatusOK)

	_, err = stack.Admin().RevokeKey(t.Context(), owner.Email, owner.Live.Key)
	rig.Must(t, err)
	owner.Live.Get(d.Path).Refused(http.StatusUnauthorized, "unauthenticated")
	owner.Test.Get("/documents").Expect(http.StatusOK)
}

func TestTestKeysCannotManageWebhooks(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	request := admin.KeyRequest{Email: owner.Email, Mode: account.Test, Scopes: []account.Scope{account.ManageWebhooks}}
	if _, _, err := stack.Admin().CreateKey(t.Context(), request); !problem.Is(err, problem.ValidationError) {
		t.Errorf("got %v, want a refusal", err)
	}
	owner.Test.Get("/api-keys/current").Has("key.scopes", []string{"documents:read", "documents:write", "documents:send", "signers:link"})
}
