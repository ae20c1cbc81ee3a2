package publiclinks

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestDeletingTheLinkOrTheTemplateEndsBothKindsOfURL(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	template := owner.Template("Waiver", []string{"Guest"})
	var ended []string
	for _, path := range []string{template.Path + "/link", template.Path} {
		link := template.PublicLink()
		next := mailed(t, stack, link)
		for _, old := range ended {
			open(t, old).Expect(http.StatusNotFound)
		}
		owner.Do(http.MethodDelete, path, nil).Expect(http.StatusNoContent)
		owner.Get(template.Path+"/link").Refused(http.StatusNotFound, "not_found")
		ended = []string{link, next}
		for _, url := range ended {
			rig.WantOnPage(t, open(t, url).Expect(http.StatusNotFound), "This link is not in use")
		}
		ask(t, link, rig.Address("late")).Refused(http.StatusNotFound, "not_found")
		confirm(t, next).Refused(http.StatusNotFound, "not_found")
	}
	owner.Get("/documents").Has("", []any{})
}

func TestALinkFitsItsTemplatesRoles(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	template := owner.Template("Lease", []string{"Tenant", "Landlord"})
	for _, signers := range [][]rig.J{{}, {{"role": "tenant", "email": "a@example.com"}}, {{"role": "Landlord", "email": "a"}}} {
		owner.Post(template.Path+"/link", rig.J{"signers": signers}).Refused(http.StatusUnprocessableEntity, "validation_error")
	}
	link, agent := template.PublicLink(), rig.Address("agent")
	owner.Post(template.Path+"/link", rig.J{"signers": []rig.J{{"role": "landlord", "email": agent}}}).Expect(http.StatusCreated).Has("url", link)

	replace := func(roles ...string) *rig.Response {
		source := owner.Ready(rig.Envelope(len(roles)), pdftest.Simple(2))
		return owner.Do(http.MethodPut, template.Path, rig.J{"document_id": source.ID, "name": "Lease", "roles": roles})
	}
	replace("Tenant", "Landlord", "Witness").Refused(http.StatusConflict, "conflict")
	replace("Landlord", "Tenant").Refused(http.StatusConflict, "conflict")
	replace("Tenant", "Landlord").Expect(http.StatusOK)
	owner.Do(http.MethodPut, template.Path, rig.J{"name": "Lease", "roles": []string{"Renter", "Agent"}}).Expect(http.StatusOK)
	owner.Get(template.Path+"/link").Has("url", link, "signers.0.role", "Agent")
	owner.Document(confirm(t, mailed(t, stack, link)).Expect(http.StatusOK).Text("document_id")).Read().Has("signers.1.email", agent)
}

func TestTheDashboardsLinkLeavesTheLastFifthOfTheQuota(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	_, err := stack.Admin().SetQuota(t.Context(), owner.Email, new(5))
	rig.Must(t, err)
	template, user := owner.Live.Template("Lease", []string{"Tenant", "Landlord"}), rig.DashboardOwner(t, stack, owner.Email)
	page := "/app" + template.Path
	rig.WantOnPage(t, user.Get(page), "Create public link")
	rig.WantOnPage(t, user.Post(page+"/link", url.Values{"email-0": {"agent@example"}}).Expect(http.StatusUnprocessableEntity), `value="agent@example"`, "aria-invalid")
	created := user.Submit(page+"/link", url.Values{"email-0": {rig.Address("agent")}})
	link := owner.Live.Get(template.Path + "/link").Text("url")
	rig.WantOnPage(t, created, link)

	late := mailed(t, stack, link)
	for range 4 {
		confirm(t, mailed(t, stack, link)).Expect(http.StatusOK)
	}
	confirm(t, late).Refused(http.StatusConflict, "conflict")
	ask(t, link, rig.Address("visitor")).Refused(http.StatusConflict, "conflict")
	rig.WantOnPage(t, open(t, link).Expect(http.StatusConflict), "cannot take signatures")
	rig.WantOnPage(t, user.Get(page), "turns visitors away", "4 of this month")

	rig.WantOnPage(t, user.Submit(page+"/link/delete", nil), "The public link is deleted.")
	open(t, link).Expect(http.StatusNotFound)
}
