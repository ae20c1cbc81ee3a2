package client_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paraph/paraph/client"
)

// script is a server that gives its answers in order. It makes the faults that a healthy stack does not.
type script struct {
	api *client.Client
	url string

	mu       sync.Mutex
	requests []*http.Request
	bodies   []string
}

func play(t *testing.T, answers ...http.HandlerFunc) *script {
	t.Helper()
	s := &script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		s.requests, s.bodies = append(s.requests, r), append(s.bodies, string(body))
		if len(s.requests) > len(answers) {
			refuse(400, "unexpected_request")(w, r)
			return
		}
		answers[len(s.requests)-1](w, r)
	}))
	t.Cleanup(func() {
		server.Close()
		if len(s.requests) != len(answers) {
			t.Errorf("the client made %d requests, want %d", len(s.requests), len(answers))
		}
	})
	api, err := client.New(server.URL+"/stage/api/v1/", " svc_live_key\n")
	if err != nil {
		t.Fatal(err)
	}
	api.Retry.FirstDelay, api.PollInterval = time.Millisecond, time.Millisecond
	s.api, s.url = api, server.URL
	return s
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func refuse(status int, code client.Code, header ...string) http.HandlerFunc {
	return reply(status, fmt.Sprintf(`{"status": %d, "code": %q, "detail": "No."}`, status, string(code)), header...)
}

var brokenOff = reply(200, "%PDF-", "Content-Length", "1000")

func TestAPostIsRepeatedWithTheSameKeyAndBody(t *testing.T) {
	s := play(t, reply(502, "<html>Bad Gateway</html>"), brokenOff, refuse(409, client.IdempotencyKeyInUse),
		refuse(429, client.RateLimited), reply(202, `{"document_id": "a"}`), reply(202, `{"document_id": "b"}`))
	in := client.CreateAndSendInput{File: client.File{Filename: "a.pdf"}}
	for _, want := range []string{"a", "b"} {
		if got, err := s.api.CreateAndSend(t.Context(), in); err != nil || got.DocumentID != want {
			t.Fatalf("got %+v, %v, want document %s", got, err, want)
		}
	}
	key := s.requests[0].Header.Get("Idempotency-Key")
	for i, r := range s.requests[:5] {
		if key == "" || r.Header.Get("Idempotency-Key") != key || s.bodies[i] != s.bodies[0] {
			t.Errorf("attempt %d has key %q and body %s", i+1, r.Header.Get("Idempotency-Key"), s.bodies[i])
		}
	}
	if s.requests[5].Header.Get("Idempotency-Key") == key {
		t.Error("the next call reused the key")
	}
}

func TestARequestCarriesTheKeyTheLanguageAndTheCallersIdempotencyKey(t *testing.T) {
	s := play(t, reply(200, `{}`))
	s.api.Language = "en"
	in := client.SendOptions{Anchors: &client.Anchors{}}
	if _, err := s.api.Send(t.Context(), "a/b", in, client.IdempotencyKey("order-7")); err != nil {
		t.Fatal(err)
	}
	r := s.requests[0]
	got := fmt.Sprint(r.RequestURI, r.Header["Authorization"], r.Header["Accept-Language"], r.Header["Idempotency-Key"], s.bodies[0])
	if want := `/stage/api/v1/documents/a%2Fb/send[Bearer svc_live_key] [en] [order-7]{"anchors":{}}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEachErrorHasTheClassThatTheContractGivesIt(t *testing.T) {
	for class, codes := range map[client.Class]map[client.Code]int{
		client.RetryWithBackoff:  {client.RateLimited: 429, client.IdempotencyKeyInUse: 409, client.InternalError: 500, "new": 503},
		client.RetryLater:        {client.NotReady: 409},
		client.FixConfiguration:  {client.Unauthenticated: 401, client.PlanRequired: 403, client.InsufficientScope: 403},
		client.FixInput:          {client.ValidationError: 422, client.IdempotencyKeyReused: 422, client.PayloadTooLarge: 413, "new": 400},
		client.ReloadState:       {client.Conflict: 409, client.NotFound: 404, "new": 409},
		client.CreateNewDocument: {client.ScanInfected: 409, client.ScanFailed: 409, client.ConversionFailed: 409, client.PDFUnusable: 409},
	} {
		for code, status := range codes {
			answers := []http.HandlerFunc{refuse(status, code)}
			if class == client.RetryWithBackoff {
				answers = append(answers, refuse(status, code))
			}
			s := play(t, answers...)
			s.api.Retry.Attempts = 2
			_, err := s.api.Document(t.Context(), "a")
			if !errors.Is(err, code) || errors.Is(err, client.Forbidden) || client.Classify(err) != class {
				t.Errorf("%d %s: got %v of class %q, want %q", status, code, err, client.Classify(err), class)
			}
		}
	}
}

func TestALongRetryAfterIsReturnedAndNotWaitedFor(t *testing.T) {
	s := play(t, refuse(429, client.RateLimited, "Retry-After", "900"))
	_, err := s.api.Resend(t.Context(), "a", "b")
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.RetryAfter != 15*time.Minute {
		t.Fatalf("got %#v", err)
	}
}

func TestAWrongAddressIsRefusedWithoutBeingQuoted(t *testing.T) {
	for _, address := range []string{"svc_live_secret", "ftp://a:secret@host", "https://host/?secret", "https://host/#secret"} {
		if _, err := client.New(address, "key"); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gives %v", address, err)
		}
	}
}

func TestRetryAfterCanBeADate(t *testing.T) {
	_, err := play(t, reply(503, "", "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT")).api.Document(t.Context(), "a")
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.RetryAfter < time.Hour {
		t.Fatalf("got %#v", err)
	}
}

func TestAnIDThatWouldNameAnotherResourceIsRefusedWithoutARequest(t *testing.T) {
	for _, id := range []string{"", ".", ".."} {
		if err := play(t).api.DeleteSigner(t.Context(), "a", id); err == nil || !strings.Contains(err.Error(), "not an id") {
			t.Errorf("%q gives %v", id, err)
		}
	}
}

func TestAllPassesEmptyPagesReadsNoMoreThanNeededAndEndsWithAnError(t *testing.T) {
	first, more := reply(200, `[{"id": "a"}]`, "Link", `</documents?cursor=x>; rel="next"`), reply(200, `[]`, "Link", `</documents?cursor=y>; rel="next"`)
	s := play(t, first, first, more, refuse(403, client.Forbidden))
	documents := client.All(func(cursor string) ([]client.Document, string, error) {
		return s.api.DocumentsPage(t.Context(), 1, cursor)
	})
	for range documents {
		break
	}
	var errs []error
	for _, err := range documents {
		errs = append(errs, err)
	}
	if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], client.Forbidden) {
		t.Errorf("got %v", errs)
	}
}

func TestAValidationErrorNamesThePlace(t *testing.T) {
	s := play(t, reply(422, `{"code": "validation_error", "detail": "body.filename: empty",
		"errors": [{"loc": ["body", "filename"], "msg": "empty"}, {"loc": ["body", "signers", 1, "email"], "msg": "no address"}]}`))
	_, err := s.api.CreateAndSend(t.Context(), client.CreateAndSendInput{})
	if want := "body.filename: empty (422 validation_error); body.signers.1.email: no address"; err == nil || err.Error() != want {
		t.Fatalf("got %v, want %s", err, want)
	}
}

func TestADeleteWhoseAnswerWasLostSucceeds(t *testing.T) {
	s := play(t, reply(504, ""), refuse(404, client.NotFound), refuse(429, client.RateLimited), refuse(404, client.NotFound))
	if err := s.api.DeleteDocument(t.Context(), "a"); err != nil {
		t.Error(err)
	}
	if err := s.api.DeleteDocument(t.Context(), "never-existed"); !errors.Is(err, client.NotFound) {
		t.Errorf("got %v, want not_found", err)
	}
}

func TestAnUploadHidesTheKeyFromTheStorageAndTheURLFromErrors(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	s := play(t, hangUp, reply(403, `<Error><Code>AccessDenied</Code><Message>Request has expired</Message></Error>`))
	var retried error
	s.api.Retry.Notify = func(err error) { retried = err }
	target := client.UploadTarget{URL: s.url + "/file?signature=secret", Headers: map[string]string{"content-type": client.PDF}}

	err := s.api.Upload(t.Context(), target, []byte("%PDF-"))
	if refusal, ok := errors.AsType[*client.StorageError](err); !ok || refusal.Code != "AccessDenied" {
		t.Errorf("got %v", err)
	}
	if retried == nil || strings.Contains(retried.Error(), "secret") {
		t.Errorf("the first attempt failed with %v", retried)
	}
	if r := s.requests[1]; r.Header.Get("Authorization") != "" || r.Header.Get("Content-Type") != client.PDF || s.bodies[1] != "%PDF-" {
		t.Errorf("the storage got %v and %q", r.Header, s.bodies[1])
	}
}

func TestPagesFollowTheLinkHeader(t *testing.T) {
	s := play(t, reply(200, `[{"id": "a"}]`, "Link", `<https://example.com/api/v1/documents?cursor=x%2By&limit=1>; rel="next"`), reply(200, `[]`))
	documents, next, err := s.api.DocumentsPage(t.Context(), 1, "")
	if err != nil || len(documents) != 1 || next != "x+y" {
		t.Fatalf("got %v, %q, %v", documents, next, err)
	}
	if _, next, err = s.api.DocumentsPage(t.Context(), 1, next); err != nil || next != "" || s.requests[1].URL.Query().Get("cursor") != "x+y" {
		t.Fatalf("got %q, %v for %s", next, err, s.requests[1].URL)
	}
}

var sealedTrail = reply(200, fmt.Sprintf(`[{"event": "document.completed", "details": {"sealed_sha256": "%x"}}]`, sha256.Sum256([]byte("%PDF-whole"))))

func TestADocumentThatWasDeclinedSinceHasBeenSent(t *testing.T) {
	s := play(t, reply(200, `{"status": "draft"}`), reply(200, `{"status": "declined"}`))
	if sent, err := s.api.WaitSent(t.Context(), "a"); err != nil || sent.Status != client.Declined {
		t.Fatalf("got %+v, %v", sent, err)
	}
}

func TestWaitingOutlastsAnOutageAndTheGapBeforeTheSeal(t *testing.T) {
	signed := reply(200, `{"status": "signed"}`)
	s := play(t, reply(200, `{"status": "pending"}`), reply(503, ""), signed, reply(200, "[]"),
		signed, sealedTrail, brokenOff, signed, sealedTrail, reply(200, "%PDF-whole"))
	s.api.Retry.Attempts = 1
	if pdf, err := s.api.WaitSealed(t.Context(), "a"); err != nil || string(pdf) != "%PDF-whole" {
		t.Fatalf("got %q, %v", pdf, err)
	}
}

func TestWaitingEndsWhenNoSealWillCome(t *testing.T) {
	for want, document := range map[string]string{
		"Harmful. (scan_infected)": `{"status": "failed", "failure_code": "scan_infected", "failure_detail": "Harmful."}`,
		"declined":                 `{"status": "declined", "signers": [{"status": "declined"}]}`,
		"deadline":                 `{"status": "pending", "signers": [{"status": "signed"}, {"status": "expired"}]}`,
		"without a seal":           `{"status": "archived", "signers": [{"status": "pending", "expires_at": null}]}`,
	} {
		_, err := play(t, reply(200, document)).api.WaitSealed(t.Context(), "a")
		if _, ok := errors.AsType[*client.StoppedError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWaitingEndsWhenTheSealedFileIsDamaged(t *testing.T) {
	s := play(t, reply(200, `{"status": "signed"}`), sealedTrail, refuse(500, client.InternalError))
	s.api.Retry.Attempts = 1
	if _, err := s.api.WaitSealed(t.Context(), "a"); !errors.Is(err, client.InternalError) {
		t.Fatalf("got %v", err)
	}
}

func TestWaitingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := play(t, reply(200, `{"status": "pending"}`)).api.Wait(ctx, "a", func(client.Document) (bool, error) {
		cancel()
		return false, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}
