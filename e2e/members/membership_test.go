package members

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/program/services"
)

func (m member) invite(email string) error {
	c := m.company
	_, err := services.Members(c.stack.Backend()).Invite(c.t.Context(), m.caller(), account.NewMember{Email: email, Role: "admin"})
	return err
}

func wantSpent(t *testing.T, stack *rig.Stack, link string) {
	t.Helper()
	if _, err := services.Logins(stack.Backend()).Peek(t.Context(), path.Base(link)); !errors.Is(err, login.ErrLinkSpent) {
		t.Errorf("a link that has ended gives %v", err)
	}
}

func TestSessionsAndLinksEndForOneMemberAndStayEnded(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	for name, end := range map[string]func(member){
		"another role": func(m member) { m.company.add(m.email, account.Viewer); m.company.add(m.email, account.Admin) },
		"removal":      func(m member) { m.remove(); m.company.add(m.email, account.Admin) },
		"out, everywhere": func(m member) {
			m.logIn().Post("/app/logout", url.Values{"everywhere": {"1"}}).Expect(http.StatusSeeOther)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCompany(t, stack)
			// The first address logs in before the account has stored any member.
			first, firstLink := c.first().logIn(), rig.LoginPath(t, stack, c.Email)
			second, bystander := c.hire(account.Admin), c.hire(account.Admin).logIn()
			user, link := second.logIn(), rig.LoginPath(t, stack, second.email)
			end(second)
			user.WantLoggedIn(false)
			wantSpent(t, stack, link)
			first.WantLoggedIn(true)
			end(c.first())
			first.WantLoggedIn(false)
			wantSpent(t, stack, firstLink)
			bystander.WantLoggedIn(true)
			second.logIn().WantLoggedIn(true)
		})
	}
}

func TestAnAccountKeepsAnAdmin(t *testing.T) {
	t.Parallel()
	c := newCompany(t, rig.Shared(t))
	service, ctx := services.Members(c.stack.Backend()), t.Context()
	last := c.first()
	rig.Must(t, last.invite(rig.Address("invited"))) // who does not count
	_, leaving := service.Remove(ctx, last.caller(), last.id)
	_, demoted := service.ChangeRole(ctx, last.caller(), last.id, "sender")
	if !errors.Is(leaving, account.ErrLastAdmin) || !errors.Is(demoted, account.ErrLastAdmin) {
		t.Fatalf("the last admin leaves with %v, and is demoted with %v", leaving, demoted)
	}
	for round := range 6 {
		pair := []member{last, c.hire(account.Admin)}
		var errs [2]error
		var both sync.WaitGroup
		var calls []func()
		for i, m := range pair {
			by, whom := m.caller(), pair[(i+round)%2] // each removes the other, or themselves
			calls = append(calls, func() { _, errs[(i+round)%2] = service.Remove(ctx, by, whom.id) })
		}
		for _, call := range calls {
			both.Go(call)
		}
		both.Wait()
		if (errs[0] == nil) == (errs[1] == nil) {
			t.Fatalf("two removals at once give %v", errs)
		}
		if errs[0] == nil {
			last = pair[1]
		}
		last.logIn().Get("/app/members").Expect(http.StatusOK)
	}
}

func TestAnInvitationCapturesNoLogin(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	stranger, employer := newCompany(t, stack), newCompany(t, stack)
	logins, ctx, email := services.Logins(stack.Backend()), t.Context(), rig.Address("both")
	rig.Must(t, stranger.first().invite(email))
	invitation := path.Base(rig.LoginLinkPattern.FindString(stack.AwaitMail(email, 1).Text))
	employer.add(email, account.Sender)

	rig.Must(t, logins.MailLink(ctx, strings.ToUpper(email)))
	link := path.Base(rig.LoginLinkPattern.FindString(stack.AwaitMail(email, 2).Text))
	offer, err := logins.Peek(ctx, link)
	rig.Must(t, err)
	if len(offer.Choices) != 2 || offer.Choices[0].Account.Email != employer.Email || !offer.Choices[1].Member.Invited || !offer.NeedsChoice() {
		t.Fatalf("the link offers %+v", offer)
	}
	if _, err := logins.EnterAccount(ctx, link, newCompany(t, stack).first().id); !errors.Is(err, login.ErrNoAccount) {
		t.Errorf("entering a third account gives %v", err)
	}
	user := rig.DashboardVisitor(t, stack)
	user.Post("/app/login/"+link, nil).Expect(http.StatusSeeOther)
	user.Get("/app/members").Expect(http.StatusForbidden) // a sender at the employer's
	if _, err := logins.EnterAccount(ctx, invitation, employer.first().id); !errors.Is(err, login.ErrNoAccount) {
		t.Errorf("an invitation's link opens another account with %v", err)
	}

	user.Post("/app/account/switch", url.Values{"account": {stranger.first().id}}).Expect(http.StatusSeeOther)
	user.Get("/app/members").Expect(http.StatusOK)
	// The session that has switched away could switch back.
	_, err = stack.Admin().LogOut(ctx, employer.Email)
	rig.Must(t, err)
	user.WantLoggedIn(false)
}

func TestInvitationsAreLimited(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	boss, email := newCompany(t, stack).first(), rig.Address("pestered")
	sent := func(address func() string) (n int) {
		for ; n < 100; n++ {
			if err := boss.invite(address()); problem.Is(err, problem.RateLimited) {
				break
			} else {
				rig.Must(t, err)
			}
		}
		return n
	}
	if toOne, toOthers := sent(func() string { return email }), sent(func() string { return rig.Address("stranger") }); toOne != 3 || toOthers != 47 {
		t.Errorf("%d invitations went to one address, and %d to others", toOne, toOthers)
	}
	rig.Must(t, newCompany(t, stack).first().invite(email))
}

func TestWhatAMemberMadeOutlastsThem(t *testing.T) {
	t.Parallel()
	c := newCompany(t, rig.Shared(t))
	boss, leaver := c.hire(account.Admin), c.hire(account.Sender)
	sent, template := leaver.send(leaver.draft("lease.pdf")), leaver.template(leaver.draft("offer.pdf"))
	fromBatch := c.Live.Document(c.batchAs(leaver.caller(), template).Await("completed").Text("rows.0.document_id"))
	link := c.Live.Get(template.Path + "/link").Text("url")
	rig.WantOnPage(t, rig.Request(t, http.MethodGet, link, nil), leaver.email)
	for _, d := range []*rig.Document{sent, fromBatch} {
		if entry := rig.LastEntry(t, d, "document.created"); entry.Actor != "member:"+leaver.email || entry.Details["member_email"] != leaver.email {
			t.Errorf("the trail has %+v", entry)
		}
	}
	c.first().logIn().Post("/app"+fromBatch.Path+"/cancel", url.Values{"reason": {"Withdrawn"}}).Expect(http.StatusSeeOther)
	if entry := rig.LastEntry(t, fromBatch, "document.cancelled"); entry.Actor != "owner" || entry.Details["member_email"] != c.Email {
		t.Errorf("the trail has %+v", entry)
	}

	underWay := leaver.caller()
	leaver.remove()
	c.first().remove()
	if _, err := c.stack.Admin().LoginLink(t.Context(), c.Email); err == nil {
		t.Error("the first address still logs in")
	}
	late := c.batchAs(underWay, template)
	rig.Eventually(t, "the batch ends", func() bool { return late.Read().Text("status") != "sending" })
	late.Read().Has("sent", 0.0, "failed", 1.0)
	rig.WantOnPage(t, rig.Request(t, http.MethodGet, link, nil).Expect(http.StatusOK), boss.email)
	byKey := template.Send(template.Use())
	if mail := c.stack.AwaitMail(byKey.Signer(0, "email"), 1); !strings.Contains(mail.Text, boss.email) {
		t.Errorf("the key's document names no remaining admin: %s", mail.Text)
	}
	sent.SignAll()
	c.stack.AwaitMail(boss.email, 1)

	back := c.add(leaver.email, account.Sender).logIn()
	back.Get("/app" + sent.Path).Expect(http.StatusOK)
	back.Get("/app" + byKey.Path).Expect(http.StatusNotFound)
}

func TestSignersPagesSendNobodyToAMemberWhoHasLeft(t *testing.T) {
	t.Parallel()
	c := newCompany(t, rig.Shared(t))
	leaver := c.hire(account.Sender)
	sent := leaver.send(leaver.draft("lease.pdf"))
	link := sent.Link(0)
	page := func() *rig.Response {
		return rig.Request(t, http.MethodGet, link.URL, nil, "Accept", "text/html", "Accept-Language", "en")
	}
	rig.WantOnPage(t, page(), leaver.email+" can read it")
	leaver.remove()
	rig.WantOnPage(t, page(), leaver.email, c.Email+" can read it")
	c.Live.Post(sent.Path+"/cancel", rig.J{"reason": "Withdrawn"}).Expect(http.StatusOK)
	ended := page().Expect(http.StatusGone)
	rig.WantOnPage(t, ended, leaver.email, "please ask "+c.Email)
	if strings.Contains(string(ended.Body), "mailto:"+leaver.email) {
		t.Error("the page offers to write to the member who has left")
	}
}

func TestAPublicLinkSendsInNoViewersName(t *testing.T) {
	t.Parallel()
	c := newCompany(t, rig.Shared(t))
	maker, visitor := c.hire(account.Sender), rig.Address("visitor")
	link := c.Live.Get(maker.template(maker.draft("offer.pdf")).Path + "/link").Text("url")
	c.add(maker.email, account.Viewer)
	rig.WantOnPage(t, rig.Request(t, http.MethodGet, link, nil).Expect(http.StatusOK), c.Email)
	rig.Request(t, http.MethodPost, link, rig.J{"name": "Vera", "email": visitor}).Expect(http.StatusAccepted)
	if mail := c.stack.AwaitMail(visitor, 1); !strings.Contains(mail.Text, c.Email) || strings.Contains(mail.Text, maker.email) {
		t.Errorf("the visitor reads: %s", mail.Text)
	}
}

func TestTheSameFormMakesEachMemberTheirOwnDocument(t *testing.T) {
	t.Parallel()
	c := newCompany(t, rig.Shared(t))
	template := c.Live.Template("Offer", []string{"Buyer"})
	made := map[string]bool{}
	for range 2 {
		user := c.hire(account.Sender).logIn()
		form := url.Values{"once": {"same"}, "email:Buyer": {"buyer@example.com"}}
		for range 2 {
			made[user.Post("/app"+template.Path+"/use/same", form).Expect(http.StatusSeeOther).Header.Get("Location")] = true
		}
	}
	if len(made) != 2 {
		t.Errorf("two members' forms lead to %v", made)
	}
}
