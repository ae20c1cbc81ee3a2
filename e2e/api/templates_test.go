package api

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

var leaseRoles = []string{"Tenant", "Landlord"}

func namedField(fieldType, name string, y float64, members rig.J) rig.J {
	return rig.With(rig.With(rig.Field(fieldType, 2, 72, y), rig.J{"name": name}), members)
}

func leaseTemplate(c *rig.Caller) *rig.Template {
	return c.Template("Lease", leaseRoles,
		namedField("number", "rent", 100, rig.J{"min": 100}),
		namedField("custom_text", "flat", 200, rig.J{"value": "Ground floor"}),
		namedField("checkbox", "pets", 300, rig.J{"required": false}))
}

func TestATemplateTakesFieldsAndOptionsButNoPerson(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	first := rig.Address("first")
	source := c.Pending(rig.J{
		"filename": "lease.pdf", "subject": "Your lease", "expiry_days": 5, "delivery": "none", "certificate": false,
		"signers": []rig.J{{
			"email": first, "name": "Ottilie First", "language": "de", "allow_forwarding": true,
			"fields": []rig.J{rig.Field("signature", 1, 72, 200), namedField("custom_text", "iban", 100, nil)},
		}},
	})
	source.Link(0).Sign("Ottilie's entry").Expect(http.StatusOK)
	source.Sealed()
	template := source.SaveAsTemplate("Lease", "Tenant")
	template.Created.Has("name", "Lease", "roles", []string{"Tenant"}, "variables", []string{}, "mode", "live", "page_count", 2,
		"fields.0.field_type", "signature", "fields.1.name", "iban", "fields.1.role", "Tenant", "fields.1.value", nil)
	c.Get(template.Path).Expect(http.StatusOK).Has("", template.Created.Get(""))
	c.Get("/templates").Expect(http.StatusOK).Has("", []any{template.Created.Get("")})

	d := template.Send(template.Use())
	d.Created.Has("status", "pending", "template_id", template.ID, "scan_status", "clean", "filename", "lease.pdf", "subject", "Your lease", "certificate", false,
		"signers.0.name", nil, "signers.0.language", "de", "signers.0.delivery", "none", "signers.0.status", "pending")
	if got := rig.DeadlineOf(t, d, 0).Sub(rig.InstantAt(t, d.Created, "created_at")).Round(time.Hour); got != 5*24*time.Hour {
		t.Errorf("the signer has %s to sign", got)
	}
	d.Created.Has("signers.0.allow_forwarding", true)
	// A single role needs no naming.
	if other := template.Send(rig.J{"signers": []rig.J{{"email": rig.Address("other"), "allow_forwarding": false}}}); other.Created.Get("signers.0.allow_forwarding") == true {
		t.Error("the request did not overrule the role")
	}
	sealed := d.SignAll().Sealed()
	if verdict := pdftest.PyHanko(t, sealed, c.Stack.CA); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
	for what, text := range map[string]string{
		"template": string(template.Created.Body), "document": string(d.Read().Body), "trail": string(c.Get(d.Path + "/audit").Body),
		"sealed file": pdftest.ExtractText(t, sealed),
	} {
		if strings.Contains(text, "Ottilie") || strings.Contains(text, first) {
			t.Errorf("the %s names the first signer: %s", what, text)
		}
	}
	c.Get(d.Path + "/evidence").Expect(http.StatusOK)
}

func TestSendingATemplateTakesPeopleValuesAndOptionsOnce(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	template, tenant, landlord := leaseTemplate(c), rig.Address("tenant"), rig.Address("landlord")
	path, body := template.Path+"/send", rig.J{
		"signers": []rig.J{
			{"role": "Landlord", "email": landlord, "delivery": "none", "redirect_url": "https://example.com/done"},
			{"role": "Tenant", "email": tenant, "name": "The Tenant", "language": "en", "verification": "none"},
		},
		"values":  rig.J{"rent": 950.5, "pets": true},
		"subject": "Flat 3", "message": "Welcome", "metadata": rig.J{"flat": "3"}, "cc": []string{"files@example.com"}, "date_format": "dmy",
		"expiry_days": 9, "reminder_days": 2, "verification": "email_code", "certificate": false, "note": "x",
	}
	c.Do(http.MethodPost, path, body).Refused(http.StatusBadRequest, "idempotency_key_required")
	sent := rig.PostKeyed(c, "flat-3", path, body).Expect(http.StatusAccepted).Has(
		"signers.0.email", tenant, "signers.0.name", "The Tenant", "signers.0.delivery", "email", "signers.0.verification", "none",
		"signers.1.email", landlord, "signers.1.delivery", "none", "signers.1.verification", "email_code", "signers.1.redirect_url", "https://example.com/done",
		"subject", "Flat 3", "message", "Welcome", "metadata.flat", "3", "cc.0", "files@example.com", "date_format", "dmy", "certificate", false)
	wantIgnored(t, sent, "note")
	d := c.Document(sent.Text("id"))
	rig.WantEntryDetails(t, d, "document.send_requested", "expiry_days", "9")
	c.Stack.LinkIn(c.Stack.AwaitMail(tenant, 1).Text).Open().Has("fields.1.value", "950.5", "fields.2.value", "Ground floor", "fields.3.value", true)
	c.Get(template.Path).Has("", template.Created.Get(""))

	rig.PostKeyed(c, "flat-3", path, template.Use()).Refused(http.StatusUnprocessableEntity, "idempotency_key_reused")
	c.Do(http.MethodDelete, template.Path, nil).Expect(http.StatusNoContent)
	rig.ExpectReplay(t, sent, rig.PostKeyed(c, "flat-3", path, body))
	expectDocumentCount(t, c, 1)
}

func TestASlipInUsingATemplateSendsNothing(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	template := leaseTemplate(c)
	tenant, landlord := rig.J{"role": "Tenant", "email": "tenant@example.com"}, rig.J{"role": "Landlord", "email": "landlord@example.com"}
	asTenant := func(changes rig.J) rig.J { return rig.J{"signers": []rig.J{landlord, rig.With(tenant, changes)}} }
	for _, slip := range []struct {
		changes     rig.J
		place, hint string
	}{
		{rig.J{"signers": []rig.J{tenant}}, "signers", "Landlord"},
		{rig.J{"signers": []rig.J{tenant, landlord, tenant}}, "signers.2.role", "Tenant"},
		{asTenant(rig.J{"role": "Lodger"}), "signers.1.role", "Tenant"},
		{asTenant(rig.J{"email": "tenant"}), "signers.1.email", ""},
		{asTenant(rig.J{"language": "tlh"}), "signers.1.language", ""},
		{asTenant(rig.J{"delivry": "none"}), "signers.1.delivry", "delivery"},
		{asTenant(rig.J{"values": rig.J{"rent": 200}}), "signers.1.values", "values"},
		{rig.J{"values": rig.J{"rnt": 200}}, "values.rnt", "rent"},
		{rig.J{"values": rig.J{"rent": 99}}, "values.rent", "100"},
		{rig.J{"values": rig.J{"rent": "dear"}}, "values.rent", ""},
		{rig.J{"values": rig.J{"flat": true}}, "values.flat", ""},
		{rig.J{"values": rig.J{"flat": []string{"a"}}}, "values.flat", ""},
		{rig.J{"variables": rig.J{"salary": "1"}}, "variables.salary", ""},
		{rig.J{"expiryDays": 3}, "expiryDays", "expiry_days"},
		{rig.J{"expiry_days": 3, "reminder_days": 3}, "reminder_days", ""},
		{rig.J{"cc": []string{"files"}}, "cc.0", ""},
		{rig.J{"filename": "other.pdf"}, "filename", "/documents"},
		{rig.J{"mode": "test"}, "mode", "live"},
	} {
		refusedNaming(t, c.Post(template.Path+"/send", rig.With(template.Use(), slip.changes)), "body."+slip.place, slip.hint)
	}
	expectDocumentCount(t, c, 0)
}

func TestATemplateNeedsAReadyDocumentAndANameForEachSigner(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount()
	c := owner.Live
	source := c.Ready(rig.Envelope(2), pdftest.Simple(1))
	body := rig.J{"document_id": strings.ToUpper(source.ID), "name": "Lease", "roles": leaseRoles}
	for _, slip := range []struct {
		changes rig.J
		place   string
	}{
		{rig.J{"document_id": "lease"}, "document_id"},
		{rig.J{"name": " "}, "name"},
		{rig.J{"name": strings.Repeat("n", 256)}, "name"},
		{rig.J{"roles": []string{"Tenant"}}, "roles"},
		{rig.J{"roles": []string{"Tenant", ""}}, "roles.1"},
		{rig.J{"roles": []string{"Tenant", "tenant"}}, "roles.1"},
		{rig.J{"expiry_days": 3}, "expiry_days"},
	} {
		refusedAt(t, c.Post("/templates", rig.With(body, slip.changes)), "body."+slip.place)
	}
	c.Post("/templates", rig.With(body, rig.J{"document_id": uuid.NewString()})).Refused(http.StatusNotFound, "not_found")
	c.Post("/templates", rig.With(body, rig.J{"document_id": c.CreateAndSend(rig.Envelope(2)).ID})).Refused(http.StatusConflict, "not_ready")
	for _, other := range []*rig.Caller{owner.Test, c.Stack.NewAccount().Live} {
		other.Post("/templates", body).Refused(http.StatusNotFound, "not_found")
		other.Do(http.MethodPut, leaseTemplate(other).Path, body).Refused(http.StatusNotFound, "not_found")
	}
	created := rig.PostKeyed(c, "once", "/templates", body).Expect(http.StatusCreated)
	rig.ExpectReplay(t, created, rig.PostKeyed(c, "once", "/templates", body))
	c.Get("/templates").Has("0.id", created.Text("id"), "1", nil)

	// Programs send back what they have read, and did so before any route took this member.
	wantIgnored(t, c.Post(source.Path+"/complete", rig.J{"document_id": source.ID}).Expect(http.StatusOK), "document_id")
}

func TestTemplatesAndDocumentsAreKeptApart(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	older, template := leaseTemplate(c), leaseTemplate(c)
	d := template.Send(template.Use())
	target := guardedTarget{ids: strings.NewReplacer(
		"{document_id}", template.ID, "{template_id}", d.ID, "{signer_id}", d.Signer(0, "id"), "{field_id}", template.Created.Text("fields.0.id"))}
	target.bodies = guardedBodies(d.ID, d.Signer(0, "id"))
	for route := range guardedRoutes {
		if strings.Contains(route, " /documents/{") || strings.Contains(route, " /templates/{") {
			target.call(c, route).Refused(http.StatusNotFound, "not_found")
		}
	}
	expectDocumentCount(t, c, 1)

	first := c.Get("/templates?limit=1").Expect(http.StatusOK)
	_, next, _ := strings.Cut(strings.TrimSuffix(first.Header.Get("Link"), `>; rel="next"`), "/api/v1")
	last := c.Get(next).Expect(http.StatusOK)
	if got := slices.Concat(rig.ListedIDs(first), rig.ListedIDs(last)); !slices.Equal(got, []string{template.ID, older.ID}) || last.Header.Get("Link") != "" {
		t.Errorf("the pages hold %v, and end with %q", got, last.Header.Get("Link"))
	}
	refusedAt(t, c.Get("/templates?limit=1&cursor=x"), "query.cursor")
}

func TestDocumentsOutliveTheirTemplateAndItsChanges(t *testing.T) {
	t.Parallel()
	c := rig.Own(t, local.Options{}).NewAccount().Live
	template := c.Template("Waiver", []string{"Guest"})
	before := template.Send(template.Use())

	source := c.Ready(rig.Envelope(2), pdftest.Simple(3))
	template.Roles = leaseRoles
	c.Do(http.MethodPut, template.Path, rig.J{"document_id": source.ID, "name": "Lease", "roles": leaseRoles}).Expect(http.StatusOK).
		Has("id", template.ID, "name", "Lease", "roles", leaseRoles, "page_count", 3, "created_at", template.Created.Get("created_at"))
	template.Roles = []string{"Lodger", "Landlord"}
	c.Do(http.MethodPut, template.Path, rig.J{"name": "Room", "roles": template.Roles}).Expect(http.StatusOK).
		Has("name", "Room", "fields.0.role", "Lodger", "page_count", 3)
	refusedAt(t, c.Do(http.MethodPut, template.Path, rig.J{"document_id": source.ID, "name": "Lease"}), "body.roles")
	after := template.Send(template.Use())

	c.Do(http.MethodDelete, template.Path, nil).Expect(http.StatusNoContent)
	c.Get(template.Path).Refused(http.StatusNotFound, "not_found")
	c.Post(template.Path+"/send", template.Use()).Refused(http.StatusNotFound, "not_found")
	c.Get("/templates").Has("", []any{})
	c.Stack.Pass(time.Minute)
	for pages, d := range map[int]*rig.Document{2: before, 3: after} {
		d.Read().Has("page_count", pages)
		rig.Request(t, http.MethodGet, d.Link(0).URL+"/pages/2?width=800", nil).Expect(http.StatusOK)
		d.SignAll().Sealed()
		c.Get(d.Path + "/evidence").Expect(http.StatusOK)
	}
}

func TestATemplatesVariablesAreSetAnewAndItsFieldsFollowTheText(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t).NewAccount().Live
	offer := docxtest.Document{Body: docxtest.Paragraph("We pay {{svc:var:salary}}.") + docxtest.Paragraph("{{svc:signature:1}}")}.Bytes()
	source := c.CreateAndSend(rig.J{
		"filename": "offer.docx", "variables": rig.J{"salary": "41,000 EUR"}, "anchors": rig.J{}, "signers": []rig.J{{"email": rig.Address("first")}},
	}).Upload(offer)
	source.Await("pending")
	template := source.SaveAsTemplate("Offer", "Employee")
	template.Created.Has("variables", []string{"salary"})
	refusedNaming(t, c.Post(template.Path+"/send", template.Use()), "body.variables.salary", "")

	d := template.Send(rig.With(template.Use(), rig.J{"variables": rig.J{"salary": "52,000 EUR" + strings.Repeat(", and a little more", 20)}}))
	d.Await("pending")
	if text := pdftest.ExtractText(t, rig.WorkingFileOf(t, d)); !strings.Contains(text, "We pay 52,000 EUR") || strings.Contains(text, "41,000") {
		t.Errorf("the document says %q", text)
	}
	was, _ := c.Get(source.Path + "/signature-fields").Get("0.y").(float64)
	if now, _ := c.Get(d.Path+"/signature-fields").Has("1", nil).Get("0.y").(float64); now <= was {
		t.Errorf("below a longer text, the field has gone from %g to %g", was, now)
	}
}
