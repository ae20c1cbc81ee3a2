package moto

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// The stack is split between the emulators as "make localstack" splits it.
func TestMotoAcceptsEveryExpressionOfTheStore(t *testing.T) {
	t.Parallel()
	var busIsDown atomic.Bool
	stack, seen := startStack(t, local.Options{KeepEmbedded: []string{"states", "ses"}, ChangeAWS: loseEvents(&busIsDown)})
	run := func(name string, test func(t *testing.T, email string, owner *rig.Caller)) {
		owner := stack.NewAccount()
		t.Run(name, func(t *testing.T) { test(t, owner.Email, owner.Live.In(t)) })
	}
	run("idempotency", replayAndRelease)
	run("rate limit", limitTheRate)
	run("lists", pageThroughLists)
	run("search", searchTheListAndTheIndex)
	run("accounts and keys", listAndRevokeKeys)
	run("login and sessions", logInAndOut)
	run("quota", useUpTheQuota)
	run("outbox", func(t *testing.T, _ string, owner *rig.Caller) { republish(t, owner, &busIsDown) })
	run("deletion", deleteAndPurge)

	t.Run("no expression was left out", func(t *testing.T) {
		expressions := storeExpressions(t)
		if len(expressions) == 0 {
			t.Fatal("found no expression in internal/aws/store")
		}
		for _, expression := range expressions {
			if !seen.saw(expression) {
				t.Errorf("no case above sends %q", expression)
			}
		}
	})
}

func loseEvents(lost *atomic.Bool) func(string, *aws.Config) {
	lose := middleware.InitializeMiddlewareFunc("lose events",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			if lost.Load() && middleware.GetOperationName(ctx) == "PutEvents" {
				return middleware.InitializeOutput{}, middleware.Metadata{}, errors.New("the event is lost")
			}
			return next.HandleInitialize(ctx, in)
		})
	return func(_ string, cfg *aws.Config) {
		cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(s *middleware.Stack) error { return s.Initialize.Add(lose, middleware.After) })
	}
}

func replayAndRelease(t *testing.T, _ string, owner *rig.Caller) {
	post := func(path string, body any) *rig.Response {
		return owner.Do(http.MethodPost, path, body, "Idempotency-Key", path)
	}
	doc := owner.Adopt(post("/documents", rig.J{"filename": "a.pdf"}).Expect(http.StatusCreated))
	post("/documents", rig.J{"filename": "a.pdf"}).Has("document_id", doc.ID)
	post("/documents", rig.J{"filename": "b.pdf"}).Has("code", "idempotency_key_reused")

	if early := post(doc.Path+"/complete", nil); early.Status < http.StatusBadRequest {
		t.Fatalf("completing without an upload: %s", early.Body)
	}
	doc.Put(pdftest.Simple(1)).Expect(http.StatusOK)
	post(doc.Path+"/complete", nil).Expect(http.StatusOK)
}

func limitTheRate(t *testing.T, _ string, owner *rig.Caller) {
	table, now := owner.Stack.Backend().Store, owner.Stack.Now()
	first, err := table.KeyOf(t.Context(), owner.Key)
	rig.Must(t, err)
	second := &account.Key{ID: "second", AccountID: first.AccountID}
	var got []bool
	for _, key := range []*account.Key{first, first, first, second, second} {
		admitted, err := table.Admit(t.Context(), key, now, 2, 3)
		rig.Must(t, err)
		got = append(got, admitted)
	}
	if want := []bool{true, true, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("with 2 per key and 3 per account: admitted %v, want %v", got, want)
	}
}

// wantPages follows the cursors through a list, one entry at a time.
func wantPages(t *testing.T, owner *rig.Caller, path string, newestFirst ...string) {
	t.Helper()
	query := "limit=1"
	for _, id := range newestFirst {
		page := owner.Get(path + "?" + query).Expect(http.StatusOK)
		if len(page.List("")) != 1 || !strings.Contains(string(page.Body), id) {
			t.Fatalf("want only %s, got %s", id, page.Body)
		}
		link, _, _ := strings.Cut(page.Header.Get("Link"), ">")
		_, query, _ = strings.Cut(link, "?")
	}
	if query != "" {
		t.Errorf("%s goes on with %s", path, query)
	}
}

func pageThroughLists(t *testing.T, _ string, owner *rig.Caller) {
	older, newer := owner.Draft("older.pdf"), owner.Draft("newer.pdf")
	wantPages(t, owner, "/documents", newer.ID, older.ID)
	owner.Get("/documents").Has("0.filename", "newer.pdf", "0.status", "draft")

	hook := owner.Webhook(rig.NewReceiver(t).URL)
	first, second := hook.Ping(), hook.Ping()
	hook.AwaitLog(2, 1)
	wantPages(t, owner, hook.Path+"/deliveries", second, first)
}

func searchTheListAndTheIndex(_ *testing.T, _ string, owner *rig.Caller) {
	owner.Stack.UseIndex()
	older, newer := owner.Draft("Größe 1.pdf"), owner.Draft("Größe 2.pdf")
	owner.AwaitFound("status=draft", newer, older)
	owner.AwaitFound("q=gross", newer, older)
}

func listAndRevokeKeys(t *testing.T, email string, owner *rig.Caller) {
	operator := owner.Stack.Admin()
	accounts, err := owner.Stack.Backend().Store.Accounts(t.Context())
	rig.Must(t, err)
	if !slices.ContainsFunc(accounts, func(a account.Account) bool { return a.Email == email }) {
		t.Errorf("%s is not among %v", email, accounts)
	}
	secret, key, err := operator.CreateKey(t.Context(), admin.KeyRequest{Email: email, Mode: account.Test})
	rig.Must(t, err)
	if keys, err := operator.Keys(t.Context(), email); err != nil || len(keys) != 3 {
		t.Errorf("got %d keys and %v, want 3", len(keys), err)
	}
	owner.Stack.Caller(secret).Draft("test.pdf")
	_, err = operator.RevokeKey(t.Context(), email, key.ID)
	rig.Must(t, err)
	owner.Stack.Caller(secret).Get("/documents").Expect(http.StatusUnauthorized)
}

// logIn asks for a login mail, and returns its link and the cookie that the link gave.
func logIn(t *testing.T, stack *rig.Stack, email string) (link, cookie string) {
	t.Helper()
	rig.Request(t, http.MethodPost, stack.BaseURL+"/app/login", url.Values{"email": {email}}.Encode(),
		"Content-Type", "application/x-www-form-urlencoded")
	for word := range strings.FieldsSeq(stack.AwaitMail(email, 1).Text) {
		if strings.HasPrefix(word, stack.BaseURL+"/app/login/") {
			link = word
		}
	}
	cookie, _, _ = strings.Cut(rig.Request(t, http.MethodPost, link, nil).Expect(http.StatusSeeOther).Header.Get("Set-Cookie"), ";")
	return link, cookie
}

func logInAndOut(t *testing.T, email string, owner *rig.Caller) {
	link, cookie := logIn(t, owner.Stack, email)
	rig.Request(t, http.MethodPost, link, nil).Expect(http.StatusGone)
	app := owner.Stack.BaseURL + "/app"
	rig.Request(t, http.MethodGet, app+"/account", nil, "Cookie", cookie).Expect(http.StatusOK)
	rig.Request(t, http.MethodPost, app+"/logout", nil, "Cookie", cookie).Expect(http.StatusSeeOther)
	rig.Request(t, http.MethodGet, app+"/account", nil, "Cookie", cookie).Expect(http.StatusSeeOther)
}

func useUpTheQuota(t *testing.T, email string, owner *rig.Caller) {
	limited, err := owner.Stack.Admin().SetQuota(t.Context(), email, new(1))
	rig.Must(t, err)
	_, cookie := logIn(t, owner.Stack, email)
	send := func() *rig.Response {
		doc := owner.Draft("contract.pdf").Upload(pdftest.Simple(1))
		doc.Prepared()
		signer := owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer")}).Text("id")
		owner.Post(doc.Path+"/signature-fields", rig.With(rig.Field("signature", 1, 72, 200), rig.J{"signer_id": signer})).Expect(http.StatusCreated)
		page, headers := owner.Stack.BaseURL+"/app"+doc.Path, []string{"Cookie", cookie, "Accept", "application/json"}
		draft := rig.Request(t, http.MethodGet, page+"/draft", nil, headers...).Expect(http.StatusOK)
		return rig.Request(t, http.MethodPost, page+"/send", rig.J{"revision": draft.Get("revision")}, headers...)
	}
	send().Expect(http.StatusOK)
	send().Refused(http.StatusPaymentRequired, "quota_exceeded")
	if used, err := owner.Stack.Backend().Store.QuotaUsed(t.Context(), limited.ID); err != nil || used != 1 {
		t.Errorf("got a count of %d and %v, want 1", used, err)
	}
}

// republish loses a change that both the mail and the webhook function must acknowledge.
func republish(t *testing.T, owner *rig.Caller, busIsDown *atomic.Bool) {
	stack, receiver := owner.Stack, rig.NewReceiver(t)
	owner.Webhook(receiver.URL, "signer.declined")
	doc := owner.Pending(rig.Envelope(1))
	link := invitation(doc, 0)
	busIsDown.Store(true)
	link.Decline("").Expect(http.StatusOK)
	busIsDown.Store(false)
	inOutbox := func() bool {
		return slices.ContainsFunc(stack.Remains(doc.ID), func(item string) bool { return strings.Contains(item, string(store.OutboxKind)+"#") })
	}
	if !inOutbox() {
		t.Fatal("the lost change is not in the outbox")
	}
	stack.Pass(2 * time.Minute)
	rig.Must(t, stack.Sweep(t.Context()))
	receiver.Await(1)
	rig.Eventually(t, "the outbox to empty", func() bool { return !inOutbox() })
}

func deleteAndPurge(t *testing.T, _ string, owner *rig.Caller) {
	stack, doc := owner.Stack, owner.Draft("draft.pdf").Upload(pdftest.Simple(1))
	doc.Prepared()
	owner.Do(http.MethodDelete, doc.Path, nil).Expect(http.StatusNoContent)
	owner.Get(doc.Path).Refused(http.StatusNotFound, "not_found")
	for _, wait := range []time.Duration{time.Minute, 2 * rig.Day} {
		stack.Pass(wait)
		rig.Must(t, stack.Sweep(t.Context()))
	}
	if left := stack.Remains(doc.ID); len(left) > 0 {
		t.Errorf("a deleted document left %v", left)
	}
}
