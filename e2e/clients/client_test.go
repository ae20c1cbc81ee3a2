package clients

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

var clientBox = client.Box{Page: 1, X: 72, Y: 200, Width: 180, Height: 50}

// newGoClient returns a client for a new account, and a context that bounds its waits.
func newGoClient(t *testing.T) (context.Context, *client.Client) {
	t.Helper()
	stack := rig.Shared(t)
	api, err := client.New(stack.BaseURL, stack.NewAccount().Live.Key)
	rig.Must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	return ctx, api
}

func TestGoClientTestsCallEveryMethod(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("client*_test.go")
	rig.Must(t, err)
	var source []byte
	for _, file := range files {
		source = append(source, cliRead(t, file)...)
	}
	for method := range reflect.TypeFor[*client.Client]().Methods() {
		if !bytes.Contains(source, []byte("api."+method.Name+"(")) {
			t.Errorf("no test here calls %s", method.Name)
		}
	}
}

func TestGoClientBuildsADraftAndSeesItDeclined(t *testing.T) {
	t.Parallel()
	ctx, api := newGoClient(t)
	if info, err := api.CurrentKey(ctx); err != nil || info.Key.Mode != client.Live || info.Key.CreatedAt.IsZero() || api.BaseURL() != rig.Shared(t).BaseURL {
		t.Errorf("the key is %+v, %v", info, err)
	}
	draft, err := api.CreateDocument(ctx, client.File{Filename: "lease.pdf"})
	rig.Must(t, err)
	id := draft.ID
	rig.Must(t, api.Upload(ctx, draft.UploadTarget, pdftest.Simple(2)))
	_, err = api.Complete(ctx, id)
	rig.Must(t, err)
	working, err := api.WaitReady(ctx, id)
	rig.Must(t, err)
	if again, err := api.Download(ctx, id); err != nil || !bytes.Equal(again, working) || !bytes.HasPrefix(working, []byte("%PDF")) {
		t.Errorf("the download differs from the working file: %v", err)
	}
	if link, err := api.DownloadLink(ctx, id); err != nil || link.URL == "" || link.ExpiresAt.IsZero() {
		t.Errorf("the download link is %+v, %v", link, err)
	}

	first := clientArrangeSigners(ctx, t, api, id)
	if sent, err := api.Send(ctx, id, client.SendOptions{ExpiryDays: 3}); err != nil || sent.Status != client.Pending || sent.PageCount != 2 {
		t.Fatalf("the sent document is %+v, %v", sent, err)
	}
	_, err = api.Wait(ctx, id, func(d client.Document) (bool, error) { return len(d.OnTurn()) == 1, nil })
	rig.Must(t, err)
	_, err = api.Resend(ctx, id, first)
	rig.Must(t, err)
	_, err = api.Resend(ctx, id, first)
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Code != client.RateLimited || refusal.RetryAfter == 0 {
		t.Errorf("a second reminder gives %v", err)
	}
	link, err := api.SigningLink(ctx, id, first)
	rig.Must(t, err)
	if kept, err := api.CurrentLink(ctx, id, first); err != nil || kept.URL != link.URL {
		t.Errorf("the current link is another: %v", err)
	}

	rig.Shared(t).LinkIn(link.URL).Decline("Too dear.").Expect(http.StatusOK)
	_, err = api.WaitSealed(ctx, id)
	if stopped, ok := errors.AsType[*client.StoppedError](err); !ok || stopped.Signer.DeclineReason != "Too dear." {
		t.Errorf("the wait ended with %v", err)
	}
	rig.Must(t, api.DeleteDocument(ctx, id))
	if _, err := api.Document(ctx, id); !errors.Is(err, client.NotFound) {
		t.Errorf("reading a deleted document gives %v", err)
	}
}

func TestGoClientTurnsOffADraftsReminders(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	api, err := client.New(owner.Stack.BaseURL, owner.Key)
	rig.Must(t, err)
	draft, err := api.CreateDraft(t.Context(), client.DraftInput{File: client.File{Filename: "a.pdf"}, ReminderDays: 10})
	rig.Must(t, err)
	clientArrangeSigners(t.Context(), t, api, draft.ID)
	if _, err := api.Send(t.Context(), draft.ID, client.SendOptions{ExpiryDays: 5}); !errors.Is(err, client.ValidationError) {
		t.Errorf("a deadline before the draft's reminder gives %v", err)
	}
	_, err = api.Send(t.Context(), draft.ID, client.SendOptions{ExpiryDays: 5, NoReminders: true})
	rig.Must(t, err)
}

// clientArrangeSigners adds two signers with a field each, puts the second first, and returns that one's id.
func clientArrangeSigners(ctx context.Context, t *testing.T, api *client.Client, id string) string {
	t.Helper()
	var order []string
	for range 2 {
		signer, err := api.AddSigner(ctx, id, client.SignerInput{Email: rig.Address("signer")})
		rig.Must(t, err)
		order = slices.Insert(order, 0, signer.ID)
		_, err = api.AddField(ctx, id, client.FieldInput{SignerID: signer.ID, Type: client.Signature, Box: clientBox})
		rig.Must(t, err)
	}
	spare, err := api.AddField(ctx, id, client.FieldInput{SignerID: order[0], Type: client.Date, Box: clientBox})
	rig.Must(t, err)
	if moved, err := api.UpdateField(ctx, id, spare.ID, client.FieldUpdate{Page: new(2)}); err != nil || moved.Page != 2 {
		t.Errorf("the moved field is %+v, %v", moved, err)
	}
	rig.Must(t, api.DeleteField(ctx, id, spare.ID))
	mistake, err := api.AddSigner(ctx, id, client.SignerInput{Email: rig.Address("mistake")})
	rig.Must(t, err)
	if changed, err := api.UpdateSigner(ctx, id, mistake.ID, client.SignerUpdate{Language: new("de")}); err != nil || changed.Language != "de" {
		t.Errorf("the changed signer is %+v, %v", changed, err)
	}
	rig.Must(t, api.DeleteSigner(ctx, id, mistake.ID))
	if fields, err := api.Fields(ctx, id); err != nil || len(fields) != 2 || fields[0].Box != clientBox {
		t.Errorf("the fields are %+v, %v", fields, err)
	}
	_, err = api.ReorderSigners(ctx, id, order)
	rig.Must(t, err)
	if signers, err := api.Signers(ctx, id); err != nil || len(signers) != 2 || signers[0].ID != order[0] {
		t.Errorf("the signers are %+v, %v", signers, err)
	}
	return order[0]
}

// clientInbox is an endpoint that keeps the events that verify under its secret.
type clientInbox struct {
	mu     sync.Mutex
	secret string
	events []client.Event
}

func (in *clientInbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	in.mu.Lock()
	defer in.mu.Unlock()
	event, err := client.VerifyWebhook(r, in.secret)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	in.events = append(in.events, event)
}

func (in *clientInbox) trust(secret string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.secret = secret
}

func (in *clientInbox) await(t *testing.T, eventType client.EventType) (event client.Event) {
	t.Helper()
	rig.Eventually(t, string(eventType), func() bool {
		in.mu.Lock()
		defer in.mu.Unlock()
		i := slices.IndexFunc(in.events, func(e client.Event) bool { return e.Type == eventType })
		if i >= 0 {
			event = in.events[i]
		}
		return i >= 0
	})
	return event
}

func clientSubscribe(ctx context.Context, t *testing.T, api *client.Client, events ...client.EventType) (*clientInbox, client.Webhook) {
	t.Helper()
	inbox := &clientInbox{}
	server := httptest.NewServer(inbox)
	t.Cleanup(server.Close)
	hook, err := api.CreateWebhook(ctx, client.WebhookInput{URL: server.URL, Events: events})
	rig.Must(t, err)
	inbox.trust(hook.Secret)
	return inbox, hook
}

func TestGoClientFollowsADocumentToItsSealByWebhooks(t *testing.T) {
	t.Parallel()
	ctx, api := newGoClient(t)
	inbox, _ := clientSubscribe(ctx, t, api, client.EventSignerActivated, client.EventDocumentCompleted)
	draft, err := api.CreateAndSend(ctx, client.CreateAndSendInput{
		File:    client.File{Filename: "lease.pdf"},
		Signers: []client.SignerInput{{Email: rig.Address("signer"), Fields: []client.FieldInput{{Type: client.Signature, Box: clientBox}}}},
	})
	rig.Must(t, err)
	id := draft.DocumentID
	rig.Must(t, api.Upload(ctx, draft.UploadTarget, pdftest.Simple(1)))
	_, err = api.Complete(ctx, id)
	rig.Must(t, err)

	turn := inbox.await(t, client.EventSignerActivated)
	link, err := api.SigningLink(ctx, turn.Data.DocumentID, turn.Data.SignerID)
	rig.Must(t, err)
	rig.Shared(t).LinkIn(link.URL).Sign("The Tenant").Expect(http.StatusOK)
	done := inbox.await(t, client.EventDocumentCompleted)
	if done.Data != (client.EventData{DocumentID: id, Status: client.Signed}) || !done.Livemode || done.CreatedAt.IsZero() {
		t.Errorf("the event is %+v", done)
	}

	sealed, err := api.DownloadSealed(ctx, id)
	rig.Must(t, err)
	if awaited, err := api.WaitSealed(ctx, id); err != nil || !bytes.Equal(awaited, sealed) || !bytes.Contains(sealed, []byte("/ByteRange")) {
		t.Errorf("the sealed files differ or have no seal: %v", err)
	}
	if hash, err := api.SealedSHA256(ctx, id); err != nil || hash != fmt.Sprintf("%x", sha256.Sum256(sealed)) {
		t.Errorf("the sealed file's hash is %q, %v", hash, err)
	}
	if trail, err := api.AuditTrail(ctx, id); err != nil || len(trail) < 2 || trail[1].PreviousHash != trail[0].Hash {
		t.Errorf("the trail is %+v, %v", trail, err)
	}
	if report, err := api.AuditReport(ctx, id); err != nil || !bytes.HasPrefix(report, []byte("%PDF")) {
		t.Errorf("the report is no PDF: %v", err)
	}
	if certificate, err := api.Certificate(ctx, id); err != nil || !bytes.HasPrefix(certificate, []byte("%PDF")) {
		t.Errorf("the certificate is no PDF: %v", err)
	}
	if all, err := api.Documents(ctx); err != nil || len(all) != 1 || all[0].Status != client.Signed || !all[0].Certificate {
		t.Errorf("the documents are %+v, %v", all, err)
	}
	filter := client.Filter{CreatedAfter: time.Unix(0, 0), Metadata: map[string]string{"order": "none & such"}}
	if found, next, err := api.SearchDocuments(ctx, filter, 5, ""); err != nil || len(found) != 0 || next != "" {
		t.Errorf("the search finds %+v with cursor %q, %v", found, next, err)
	}
	if page, next, err := api.DocumentsPage(ctx, 5, ""); err != nil || len(page) != 1 || next != "" {
		t.Errorf("the page is %+v with cursor %q, %v", page, next, err)
	}
}

// clientPing sends a ping and returns its delivery once it has been attempted.
func clientPing(ctx context.Context, t *testing.T, api *client.Client, id string) (delivery client.WebhookDelivery) {
	t.Helper()
	ping, err := api.PingWebhook(ctx, id)
	rig.Must(t, err)
	rig.Eventually(t, "the ping's first attempt", func() bool {
		log, err := api.WebhookDeliveries(ctx, id)
		rig.Must(t, err)
		i := slices.IndexFunc(log, func(d client.WebhookDelivery) bool { return d.EventID == ping.EventID && d.LastStatusCode != 0 })
		if i >= 0 {
			delivery = log[i]
		}
		return i >= 0
	})
	return delivery
}

func TestGoClientManagesAnEndpointAndRetriesAFailedDelivery(t *testing.T) {
	t.Parallel()
	ctx, api := newGoClient(t)
	inbox, hook := clientSubscribe(ctx, t, api, client.EventDocumentSent)
	events := []client.EventType{client.EventSignerExpired}
	_, err := api.UpdateWebhook(ctx, hook.ID, client.WebhookUpdate{Events: events})
	rig.Must(t, err)
	if read, err := api.Webhook(ctx, hook.ID); err != nil || !slices.Equal(read.Events, events) || read.URL != hook.URL || !read.Enabled || read.Secret != "" {
		t.Errorf("the endpoint is %+v, %v", read, err)
	}

	rotated, err := api.RotateWebhookSecret(ctx, hook.ID)
	rig.Must(t, err)
	refused := clientPing(ctx, t, api, hook.ID)
	if refused.Status != client.WebhookFailed || refused.LastStatusCode != http.StatusBadRequest || refused.LastError == "" {
		t.Fatalf("under the old secret, the delivery is %+v", refused)
	}
	inbox.trust(rotated.Secret)
	_, err = api.RetryWebhookDelivery(ctx, hook.ID, refused.ID)
	rig.Must(t, err)
	if ping := inbox.await(t, client.EventPing); ping.ID != refused.EventID || ping.Data.EndpointID != hook.ID {
		t.Errorf("the retry brought %+v", ping)
	}

	if second := clientPing(ctx, t, api, hook.ID); second.Status != client.WebhookDelivered {
		t.Errorf("under the new secret, the delivery is %+v", second)
	}
	_, cursor, err := api.WebhookDeliveriesPage(ctx, hook.ID, 1, "")
	rig.Must(t, err)
	older, next, err := api.WebhookDeliveriesPage(ctx, hook.ID, 1, cursor)
	if err != nil || len(older) != 1 || next != "" || older[0].ID != refused.ID || older[0].AttemptLog[0].Cause != "status" {
		t.Errorf("the second page is %+v with cursor %q, %v", older, next, err)
	}

	if all, err := api.Webhooks(ctx); err != nil || len(all) != 1 || all[0].ID != hook.ID {
		t.Errorf("the endpoints are %+v, %v", all, err)
	}
	rig.Must(t, api.DeleteWebhook(ctx, hook.ID))
	if _, err := api.Webhook(ctx, hook.ID); !errors.Is(err, client.NotFound) {
		t.Errorf("reading a deleted endpoint gives %v", err)
	}
}

func TestGoClientCorrectsATestDocumentAndReachesEveryOutcome(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	api, err := client.New(stack.BaseURL, stack.NewAccount().Test.Key)
	rig.Must(t, err)
	cover := client.Cover{Subject: "Lease", Message: "Hello", Metadata: map[string]string{"order": "17"}, CC: []string{"files@example.com"}}
	options := client.SignerOptions{
		Action: client.ActionSign, Group: 1, Verification: client.VerificationEmailCode, Language: "de", RedirectURL: "https://app.example.com/",
	}
	send := func() (id, signerID, fieldID string) {
		draft, err := api.CreateDraft(ctx, client.DraftInput{File: client.File{Filename: "lease.pdf"}, Cover: cover})
		rig.Must(t, err)
		rig.Must(t, api.Upload(ctx, draft.UploadTarget, pdftest.Simple(1)))
		_, err = api.Complete(ctx, draft.ID)
		rig.Must(t, err)
		signer, err := api.AddSigner(ctx, draft.ID, client.SignerInput{Email: rig.Address("signer"), SignerOptions: options})
		rig.Must(t, err)
		field, err := api.AddField(ctx, draft.ID, client.FieldInput{SignerID: signer.ID, Type: client.Checkbox, Required: new(false), Box: clientBox})
		rig.Must(t, err)
		_, err = api.Send(ctx, draft.ID, client.SendOptions{})
		rig.Must(t, err)
		sent, err := api.Wait(ctx, draft.ID, func(d client.Document) (bool, error) { return d.Status == client.Pending, nil })
		if err != nil || !reflect.DeepEqual(sent.Cover, cover) || sent.Signers[0].SignerOptions != options || *field.Required {
			t.Fatalf("the document is %+v with the field %+v, %v", sent, field, err)
		}
		return draft.ID, signer.ID, field.ID
	}
	want := func(status client.SignerStatus) func(client.Signer, error) {
		return func(signer client.Signer, err error) {
			t.Helper()
			if err != nil || signer.Status != status {
				t.Fatalf("want a %s signer, got %+v, %v", status, signer, err)
			}
		}
	}

	id, signer, field := send()
	if code, err := api.TestCode(ctx, id, signer); err != nil || len(code.Code) != 6 || code.ExpiresAt.IsZero() {
		t.Errorf("the code is %+v, %v", code, err)
	}
	want(client.SignerExpired)(api.TestExpire(ctx, id, signer))
	if corrected, err := api.UpdateSigner(ctx, id, signer, client.SignerUpdate{Name: new("Tenant")}); err != nil || corrected.Name != "Tenant" {
		t.Errorf("the corrected signer is %+v, %v", corrected, err)
	}
	want(client.SignerPending)(api.Reopen(ctx, id, signer, client.ReopenOptions{ExpiryDays: 2}))
	want(client.SignerSigned)(api.TestSign(ctx, id, signer, client.TestSignInput{Fields: []client.FieldValue{{ID: field, Checked: true}}}))
	_, err = api.WaitSealed(ctx, id)
	rig.Must(t, err)
	if bundle, err := api.Evidence(ctx, id); err != nil || !bytes.HasPrefix(bundle, []byte("PK")) {
		t.Errorf("the bundle is no ZIP file: %v", err)
	}

	id, signer, _ = send()
	want(client.SignerDeclined)(api.TestDecline(ctx, id, signer, ""))

	id, _, _ = send()
	_, err = api.Cancel(ctx, id, "Withdrawn")
	rig.Must(t, err)
	_, err = api.WaitSealed(ctx, id)
	if stopped, ok := errors.AsType[*client.StoppedError](err); !ok || stopped.Document.CancelReason != "Withdrawn" {
		t.Errorf("the wait ended with %v", err)
	}
}
