package api

import (
	"html"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// ledTo returns the path that an answer redirects to.
func ledTo(stack *rig.Stack, r *rig.Response) string {
	return strings.TrimPrefix(r.Expect(http.StatusSeeOther).Header.Get("Location"), stack.BaseURL)
}

// postedTo returns the path of a page's form.
func postedTo(stack *rig.Stack, page *rig.Response) string {
	action := regexp.MustCompile(`method="post" action="([^"]+)"`).FindSubmatch(page.Body)[1]
	return strings.TrimPrefix(html.UnescapeString(string(action)), stack.BaseURL)
}

func TestATemplateIsSavedRenamedAndDeletedInTheDashboard(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	user, stranger := rig.DashboardOwner(t, stack, owner.Email), rig.DashboardOwner(t, stack, stack.NewAccount().Email)
	doc := owner.Live.Ready(rig.Envelope(2), pdftest.Simple(1))
	save := "/app" + doc.Path + "/template"
	rig.WantOnPage(t, user.Get("/app"+doc.Path), save)
	rig.WantOnPage(t, user.Get(save), `value="contract"`, `value="Signer 1"`, `value="Signer 2"`)

	refused := user.Post(save, url.Values{"name": {"<b>Lease"}, "role-0": {"Tenant"}, "role-1": {"tenant"}}).Expect(http.StatusUnprocessableEntity)
	rig.WantOnPage(t, refused, `value="&lt;b&gt;Lease"`, `<a href="#role-1">Role of signer 2</a>`)
	page := ledTo(stack, user.Post(save, url.Values{"name": {"Lease"}, "role-0": {"Tenant"}, "role-1": {"Landlord"}}))
	rig.WantOnPage(t, user.Get(page), "Tenant", "Landlord", page+"/pages/1")
	rig.WantOnPage(t, user.Get("/app/templates"), page)
	for _, below := range []string{"", "/edit", "/draft", "/form", "/pages/1", "/rename", "/delete", "/use/key"} {
		stranger.Get(page + below).Expect(http.StatusNotFound)
	}
	stranger.Post(page+"/delete", nil).Expect(http.StatusNotFound)

	user.Post(page+"/rename", url.Values{"name": {" "}}).Expect(http.StatusUnprocessableEntity)
	rig.WantOnPage(t, user.Submit(page+"/rename", url.Values{"name": {"Studio lease"}}), "<h1>Studio lease</h1>")
	user.Submit(page+"/delete", nil)
	user.Get(page).Expect(http.StatusNotFound)
	doc.Read().Has("status", "draft")
}

func TestUsingATemplateNamesEveryMistakeAndSendsOnce(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	user := rig.DashboardOwner(t, stack, owner.Email)
	named := func(kind, name string, y float64, members rig.J) rig.J {
		return rig.With(rig.With(rig.Field(kind, 2, 72, y), rig.J{"name": name}), members)
	}
	template := owner.Live.Template("Lease", []string{"Tenant"},
		named("number", "rent", 100, rig.J{"label": "Monthly rent"}), named("number", "rate", 160, rig.J{"value": "1.125"}),
		named("date_input", "start", 220, nil), named("choice", "flat", 280, rig.J{"options": []string{"A", "B"}}),
		named("checkbox", "pets", 340, rig.J{"value": true}), named("custom_text", "note", 400, rig.J{"value": "None"}),
		named("radio", "pay", 460, rig.J{"option": "Cash", "value": "Cash"}), named("radio", "pay", 520, rig.J{"option": "Card"}))
	use := ledTo(stack, user.Get("/app"+template.Path+"/use"))
	rig.WantOnPage(t, user.Get(use), `type="date"`, `<option value="B"`, `value="Cash" checked`, `value="true" checked`, `value="1.125"`)

	form := url.Values{
		"email:Tenant": {"ada@example"}, "value:rent": {"much"}, "value:rate": {"1.125"}, "value:start": {"2027-03-02"}, "value:flat": {"B"}, "value:pay": {"Card"},
	}
	rig.WantOnPage(t, user.Post(use, form).Expect(http.StatusUnprocessableEntity),
		`<a href="#email-0">Tenant, E-mail address</a>`, `>Monthly rent</a>`, `value="much"`, `value="2027-03-02"`, `value="B" selected`, `value="Card" checked`)

	form.Set("email:Tenant", "Ada Lovelace <"+rig.Address("ada")+">")
	form.Set("value:rent", "1.234,50")
	if got := ledTo(stack, rig.DashboardVisitor(t, stack).Post(use, form)); got != "/app/login" {
		t.Errorf("without a session, the form leads to %s", got)
	}
	sent := ledTo(stack, user.Post(use, form))
	read := owner.Live.Get(strings.TrimPrefix(sent, "/app"))
	read.Has("status", "pending")
	read.Has("signers.0.name", "Ada Lovelace")
	fields := string(read.Body) + string(owner.Live.Get(strings.TrimPrefix(sent, "/app")+"/signature-fields").Body)
	for value, want := range map[string]bool{`"1234.50"`: true, `"1.125"`: true, `"2027-03-02"`: true, `"B"`: true, `"Card"`: true, `"None"`: false, `true`: false} {
		if strings.Contains(fields, `"value":`+value) != want {
			t.Errorf("a field should start with %s: %t, in %s", value, want, fields)
		}
	}

	// After Back, the same form sends nothing, and offers what was typed as a new one.
	rig.WantOnPage(t, user.Get(use), "already sent", sent)
	again := user.Post(use, form).Expect(http.StatusConflict)
	rig.WantOnPage(t, again, "already sent", sent, `value="1.234,50"`)
	if second := ledTo(stack, user.Post(postedTo(stack, again), form)); second == sent {
		t.Error("the new form made no document of its own")
	}
}

func TestAnEmptyVariableIsSentOnlyIfItIsMeant(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	user := rig.DashboardOwner(t, stack, owner.Email)
	file := docxtest.Document{Body: docxtest.Paragraph("Salary: {{svc:var:salary}}{{svc:var:bonus}}")}.Bytes()
	envelope := rig.With(rig.Envelope(1), rig.J{"filename": "offer.docx", "variables": rig.J{"salary": "1", "bonus": "2"}})
	template := owner.Live.Ready(envelope, file).SaveAsTemplate("Offer", "Hire")
	rig.WantOnPage(t, user.Get("/app"+template.Path), "salary", "bonus")

	use := ledTo(stack, user.Get("/app"+template.Path+"/use"))
	form := url.Values{"email:Hire": {rig.Address("hire")}, "variable:salary": {"52,000 EUR"}}
	rig.WantOnPage(t, user.Post(use, form).Expect(http.StatusUnprocessableEntity), `>bonus</a>`, "52,000 EUR", `name="allow-empty"`)
	form.Set("allow-empty", "true")
	owner.Live.Document(path.Base(ledTo(stack, user.Post(use, form)))).Await("pending")
}
