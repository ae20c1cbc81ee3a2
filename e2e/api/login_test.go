package api

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/topology"
)

func TestMailScannerUsesUpNoLoginLink(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	path := rig.LoginPath(t, stack, stack.NewAccount().Email)
	scanner, owner := rig.DashboardVisitor(t, stack), rig.DashboardVisitor(t, stack)
	scanner.Do(http.MethodHead, path, nil).Expect(http.StatusOK)
	scanner.Get(path).Expect(http.StatusOK)
	scanner.WantLoggedIn(false)

	owner.Get("/app/keys").Expect(http.StatusSeeOther)
	rig.WantOnPage(t, owner.Submit(path, nil), "<h1>API keys</h1>")
	rig.WantOnPage(t, scanner.Get(path).Expect(http.StatusGone), "used already")
}

func TestLoginLinkAdmitsOneOfManyAtOnce(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	path := rig.LoginPath(t, stack, stack.NewAccount().Email)
	var admitted, refused atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			switch rig.DashboardVisitor(t, stack).Post(path, nil).Status {
			case http.StatusSeeOther:
				admitted.Add(1)
			case http.StatusGone:
				refused.Add(1)
			}
		})
	}
	all.Wait()
	if admitted.Load() != 1 || refused.Load() != 7 {
		t.Errorf("%d were admitted and %d refused, want 1 and 7", admitted.Load(), refused.Load())
	}
}

func TestLoginLinksAndSessionsExpire(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner, path := rig.DashboardOwner(t, stack, local.Owner), rig.LoginPath(t, stack, local.Owner)
	stack.Pass(10 * time.Minute)
	owner.Get(path).Expect(http.StatusOK)
	stack.Pass(5 * time.Minute)
	rig.DashboardVisitor(t, stack).Post(path, nil).Expect(http.StatusGone)
	rig.WantOnPage(t, owner.Submit(path, nil), "no longer works")
	stack.Pass(11 * time.Hour)
	owner.WantLoggedIn(true)
	stack.Pass(45 * time.Minute)
	owner.WantLoggedIn(false)
}

func TestSessionsCanBeEnded(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	email := stack.NewAccount().Email
	first, second, third := rig.DashboardOwner(t, stack, email), rig.DashboardOwner(t, stack, email), rig.DashboardOwner(t, stack, email)
	copied := rig.DashboardVisitor(t, stack)
	maps.Copy(copied.Cookies, first.Cookies)
	copied.WantLoggedIn(true)

	rig.WantOnPage(t, first.Submit("/app/logout", nil), "You are logged out.")
	copied.WantLoggedIn(false)
	third.WantLoggedIn(true)

	unused := rig.LoginPath(t, stack, email)
	second.Submit("/app/logout", url.Values{"everywhere": {"yes"}})
	third.WantLoggedIn(false)
	third.Post(unused, nil).Expect(http.StatusGone)

	fourth := rig.DashboardOwner(t, stack, email)
	fourth.WantLoggedIn(true)
	_, err := stack.Admin().LogOut(t.Context(), email)
	rig.Must(t, err)
	fourth.WantLoggedIn(false)
}

func TestLoginTellsNothingOfAccountsAndLimitsItsMail(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	visitor, stranger := rig.DashboardVisitor(t, stack), rig.Address("stranger")
	answer := func(email string, admitted bool) string {
		post, status := visitor.Post, http.StatusTooManyRequests
		if admitted {
			post, status = visitor.Submit, http.StatusOK
		}
		page := post("/app/login", url.Values{"email": {email}}).Expect(status).Body
		return regexp.MustCompile(`name="once" value="\w+"|`+regexp.QuoteMeta(email)).ReplaceAllString(string(page), "")
	}
	wantMails := func(email string, want int) {
		t.Helper()
		stack.Settle()
		if got := len(stack.MailsTo(email)); got != want {
			t.Errorf("%s got %d mails, want %d", email, got, want)
		}
	}
	for i := range 7 {
		if i == 5 {
			stack.Pass(4 * time.Minute)
		}
		unknown, known := answer(stranger, i < 5), answer(local.Owner, i < 5)
		if known != unknown {
			t.Fatalf("an account's address gets another page: %s", known)
		}
		if strings.Contains(known, "on its way") != (i < 5) || strings.Contains(known, "again in 11 minutes") == (i < 5) {
			t.Errorf("request %d is told: %s", i+1, known)
		}
	}
	wantMails(stranger, 0)
	wantMails(local.Owner, 5)
	stack.Pass(15 * time.Minute)
	answer(" Owner@Example.com", true)
	wantMails(local.Owner, 6)
	rig.WantOnPage(t, visitor.Post("/app/login", url.Values{"email": {"owner"}}).Expect(http.StatusUnprocessableEntity), `value="owner"`)
}

func TestTheLoginFormDoesTheSameWorkForEveryAddress(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var calls []string
	note := middleware.InitializeMiddlewareFunc("note", func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
		mu.Lock()
		calls = append(calls, fmt.Sprintf("%T", in.Parameters))
		mu.Unlock()
		return next.HandleInitialize(ctx, in)
	})
	stack := rig.Own(t, local.Options{ChangeAWS: func(function string, cfg *aws.Config) {
		if function == topology.Dashboard {
			cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(s *middleware.Stack) error { return s.Initialize.Add(note, middleware.After) })
		}
	}})
	callsFor := func(email string) (made []string) {
		rig.DashboardVisitor(t, stack).Post("/app/login", url.Values{"email": {email}})
		stack.Settle()
		mu.Lock()
		defer mu.Unlock()
		made, calls = calls, nil
		return made
	}
	callsFor(stack.NewAccount().Email) // a cold function also fetches its secret
	stranger := rig.Address("stranger")
	for i := range 7 {
		if known, unknown := callsFor(local.Owner), callsFor(stranger); len(known) == 0 || !slices.Equal(known, unknown) {
			t.Errorf("request %d for an account made the calls %v, and one for a stranger %v", i+1, known, unknown)
		}
	}
	if mails := len(stack.MailsTo(local.Owner)); mails != 5 {
		t.Errorf("the owner got %d mails, so the limit was not met", mails)
	}
}
