package api

import (
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// joinByMail has an admin invite someone, who follows the link in their mail.
func joinByMail(t *testing.T, stack *rig.Stack, admin *rig.DashboardUser, name, email, role string) *rig.DashboardUser {
	t.Helper()
	earlier := len(stack.MailsTo(email))
	admin.Submit("/app/members", url.Values{"email": {name + " <" + email + ">"}, "role": {role}})
	link := rig.LoginLinkPattern.FindString(stack.AwaitMail(email, earlier+1).Text)
	member := rig.DashboardVisitor(t, stack)
	member.Submit(strings.TrimPrefix(link, stack.BaseURL), nil)
	return member
}

// firstMatch returns what the pattern's group first matches on a page.
func firstMatch(t *testing.T, page *rig.Response, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindSubmatch(page.Body)
	if match == nil {
		t.Fatalf("the page lacks %s: %s", pattern, page.Body)
	}
	return string(match[1])
}

func ownMemberPath(t *testing.T, member *rig.DashboardUser) string {
	t.Helper()
	return firstMatch(t, member.Get("/app/account"), `(/app/members/[\w-]+)/remove`)
}

// wantNoRefusedLink follows every link that a member is offered, from page to page. It leaves out files, which are slow to make.
func wantNoRefusedLink(t *testing.T, stack *rig.Stack, role string, member *rig.DashboardUser) {
	t.Helper()
	links := regexp.MustCompile(`href="` + regexp.QuoteMeta(stack.BaseURL) + `(/app/[^"#]*)`)
	files := regexp.MustCompile(`/(download|reports|certificates|evidence)\b|\?`)
	seen := map[string]bool{}
	for queue := []string{"/app/documents"}; len(queue) > 0; queue = queue[1:] {
		page := member.Get(queue[0])
		if page.Status == http.StatusSeeOther {
			page = member.Get(ledTo(stack, page))
		}
		if page.Status >= http.StatusBadRequest {
			t.Errorf("a %s is offered %s, which answers %d", role, queue[0], page.Status)
		}
		if forms := strings.Count(string(page.Body), `method="post"`); role == "viewer" && forms > 0 && strings.HasPrefix(queue[0], "/app/documents") {
			t.Errorf("a viewer is offered a form at %s", queue[0])
		}
		for _, link := range links.FindAllSubmatch(page.Body, -1) {
			if path := html.UnescapeString(string(link[1])); !seen[path] && !files.MatchString(path) {
				seen[path], queue = true, append(queue, path)
			}
		}
	}
}

// sendFrom has a member use a template with the role Tenant, and returns the document's page.
func sendFrom(stack *rig.Stack, member *rig.DashboardUser, template *rig.Template, tenant string) string {
	use := ledTo(stack, member.Get("/app"+template.Path+"/use"))
	return ledTo(stack, member.Post(use, url.Values{"email:Tenant": {tenant}}))
}

func TestNoRoleIsOfferedWhatItWouldBeRefused(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount()
	admin := rig.DashboardOwner(t, stack, owner.Email)
	sender := joinByMail(t, stack, admin, "Sam", rig.Address("sender"), "sender")
	viewer := joinByMail(t, stack, admin, "Vera", rig.Address("viewer"), "viewer")
	admin.Submit("/app/members", url.Values{"email": {rig.Address("invited")}, "role": {"admin"}})
	owner.Live.Draft("missing.pdf")
	owner.Live.Ready(rig.Envelope(1), pdftest.Simple(1))
	template := owner.Live.Template("Lease", []string{"Tenant"})
	template.PublicLink()
	own := sendFrom(stack, sender, template, rig.Address("tenant"))
	sender.Submit(own+"/template", url.Values{"name": {"Sam's lease"}, "role-0": {"Tenant"}})

	for role, member := range map[string]*rig.DashboardUser{"admin": admin, "sender": sender, "viewer": viewer} {
		wantNoRefusedLink(t, stack, role, member)
	}
	rig.WantOnPage(t, sender.Get("/app"+template.Path+"/edit").Expect(http.StatusForbidden), "A colleague made this template")
	rig.WantOnPage(t, viewer.Get("/app/documents/new").Expect(http.StatusForbidden), "Not available in your role")
}

func TestASenderIsNamedAndToldUntilTheyAreRemoved(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, email := stack.NewAccount(), rig.Address("sender")
	admin := rig.DashboardOwner(t, stack, owner.Email)
	sender := joinByMail(t, stack, admin, "Sam", email, "sender")
	rig.WantOnPage(t, sender.Post("/app/account/name", url.Values{"name": {"boss@bank.example"}}).Expect(http.StatusUnprocessableEntity), "cannot contain @")
	named := "Sam Berg (" + email + ")"
	rig.WantOnPage(t, sender.Submit("/app/account/name", url.Values{"name": {" Sam  Berg "}}), named)
	template := owner.Live.Template("Lease", []string{"Tenant"})

	send := func(tenant string) (string, rig.Link) {
		page := sendFrom(stack, sender, template, tenant)
		text := stack.AwaitMail(tenant, 1).Text
		if !strings.Contains(text, named) {
			t.Errorf("the invitation does not name the sender:\n%s", text)
		}
		return page, stack.LinkIn(text)
	}
	third := rig.Address("third")
	firstPage, first := send(rig.Address("first"))
	secondPage, second := send(rig.Address("second"))
	thirdPage, _ := send(third)
	rig.WantOnPage(t, rig.Request(t, http.MethodGet, first.URL, nil, "Accept", "text/html"), named)
	rig.WantOnPage(t, admin.Get(firstPage), "· "+named)
	wantMail := func(to string, n int, part string) {
		t.Helper()
		if text := stack.AwaitMail(to, n).Text; !strings.Contains(text, part) {
			t.Errorf("mail %d to %s lacks %q:\n%s", n, to, part, text)
		}
	}
	first.Decline("No.").Expect(http.StatusOK)
	wantMail(email, 2, firstPage)

	remove := ownMemberPath(t, sender) + "/remove"
	for range 2 {
		admin.Submit(remove, url.Values{"once": {"pressed twice"}})
	}
	sender.WantLoggedIn(false)
	second.Decline("No.").Expect(http.StatusOK)
	wantMail(owner.Email, 1, secondPage)
	admin.Submit(thirdPage+"/cancel", url.Values{"reason": {"Sam has left."}})
	wantMail(third, 2, owner.Email) // as the one who gets the reply
}

func TestAMemberSwitchesAccountsAndLeavesButTheOnlyAdminStays(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	first, second := stack.NewAccount(), stack.NewAccount()
	user, other := rig.DashboardOwner(t, stack, first.Email), rig.DashboardOwner(t, stack, second.Email)
	page := user.Get("/app/account")
	rig.WantOnPage(t, page, "You are the only admin")
	firstID := firstMatch(t, page, `name="opened_in" value="([^"]+)"`)
	rig.WantOnPage(t, user.Post("/app/members/"+firstID+"/remove", nil).Expect(http.StatusConflict), "without an admin")
	rig.WantOnPage(t, user.Post("/app/members", url.Values{"email": {"ada@example"}, "role": {"viewer"}}).Expect(http.StatusUnprocessableEntity), `value="ada@example"`)

	other.Submit("/app/members", url.Values{"email": {first.Email}, "role": {"admin"}})
	toSecond := url.Values{"account": {firstMatch(t, user.Get("/app/account"), `name="account" value="([^"]+)"`)}, "once": {"pressed twice"}}
	before := maps.Clone(user.Cookies)
	for range 2 {
		user.Cookies = maps.Clone(before)
		rig.WantOnPage(t, user.Submit("/app/account/switch", toSecond), "You are now in "+second.Email)
	}
	user.Post("/app/members", url.Values{"email": {rig.Address("stray")}, "role": {"admin"}, "opened_in": {firstID}}).Expect(http.StatusConflict)

	self := ownMemberPath(t, user)
	rig.WantOnPage(t, other.Submit(ownMemberPath(t, other)+"/role", url.Values{"role": {"viewer"}}), "Please log in again")
	user.Get(self + "/remove").Expect(http.StatusConflict)
	other = rig.DashboardOwner(t, stack, second.Email)
	leave := ownMemberPath(t, other) + "/remove"
	rig.WantOnPage(t, other.Get(leave), "Leave this account?")
	for range 2 {
		rig.WantOnPage(t, other.Submit(leave, url.Values{"once": {"pressed twice"}}), "You have left")
	}
	other.WantLoggedIn(false)
}
