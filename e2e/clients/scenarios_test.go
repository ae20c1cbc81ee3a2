package clients

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
)

var scenarios = []struct {
	name string
	play func(*scene)
}{
	{"a file is sent and sealed", (*scene).sendAndSeal},
	{"lost answers make one document", (*scene).loseAnswersOfAFile},
	{"a draft is sent once and deleted once", (*scene).loseAnswersOfDrafts},
	{"a template is sent once", (*scene).sendTemplate},
	{"Retry-After is obeyed", (*scene).obeyRetryAfter},
	{"a gateway answers in HTML", (*scene).meetGatewayErrors},
	{"the storage refuses an upload", (*scene).meetStorageError},
	{"a filter holds through all pages", (*scene).pageWithFilter},
	{"errors have codes", (*scene).meetProblems},
	{"a wait ends when no seal will come", (*scene).waitInVain},
	{"only genuine webhooks verify", (*scene).verifyWebhooks},
	{"the base URL has a stage", (*scene).spellBaseURL},
}

// TestClientsRunTheSameScenarios runs the TypeScript and Python clients from their built packages, and their examples too.
func TestClientsRunTheSameScenarios(t *testing.T) {
	t.Parallel()
	packages := newPackages(t)
	// Clients spend most of their time in pauses between attempts, so all run at once, whatever -parallel says.
	var clients sync.WaitGroup
	run := func(name string, test func(*testing.T)) { clients.Go(func() { t.Run(name, test) }) }
	run("go", func(t *testing.T) { playScenarios(t, goDriver) })
	run("typescript", func(t *testing.T) {
		p := nodeProject(t, packages)
		playScenarios(t, startDriver(t, p.script(t, "typescript/test/driver.mjs")))
		t.Run("example", func(t *testing.T) { p.runExample(t, "typescript/examples/send.mjs") })
	})
	run("python", func(t *testing.T) {
		p := pythonProject(t, packages)
		playScenarios(t, startDriver(t, p.script(t, "python/tests/driver.py", "sync")))
		t.Run("example", func(t *testing.T) { p.runExample(t, "python/examples/send.py") })
	})
	run("python-async", func(t *testing.T) {
		playScenarios(t, startDriver(t, pythonProject(t, packages).script(t, "python/tests/driver.py", "async")))
	})
	clients.Wait()
}

func playScenarios(t *testing.T, drive driver) {
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) {
			stack := rig.Shared(t)
			account := stack.NewAccount()
			scenario.play(&scene{t: t, account: account, owner: account.Test, proxy: newProxy(t, stack, account.Test.Key), drive: drive})
		})
	}
}

// scene is one scenario's run with one client. The client goes through the proxy, and the owner, with the same key, does not.
type scene struct {
	*proxy
	t       *testing.T
	account *rig.Account
	owner   *rig.Caller
	drive   driver
}

// call returns the driver's answer.
func (s *scene) call(c command) *rig.Response {
	s.t.Helper()
	c.BaseURL, c.Key = cmp.Or(c.BaseURL, s.api.URL+stage), cmp.Or(c.Key, s.owner.Key)
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	defer cancel()
	line, err := s.drive(ctx, c)
	rig.Must(s.t, err)
	return rig.Answered(s.t, c.Action, http.StatusOK, nil, line)
}

func (s *scene) succeeds(c command) *rig.Response {
	s.t.Helper()
	answer := s.call(c)
	if answer.Get("error") != nil {
		s.t.Fatalf("%s failed: %.600s", c.Action, answer.Body)
	}
	return answer
}

// fails also checks that the error's message is fit for a log.
func (s *scene) fails(kind string, c command) *rig.Response {
	s.t.Helper()
	answer := s.call(c)
	if answer.Text("error.kind") != kind {
		s.t.Fatalf("%s: want an error of the kind %s, got %.600s", c.Action, kind, answer.Body)
	}
	message := answer.Text("error.message")
	unfit := []string{cmp.Or(c.Key, s.owner.Key), "X-Amz-Signature", "svc_whsec_", "<html"}
	if message == "" || slices.ContainsFunc(unfit, func(text string) bool { return strings.Contains(message, text) }) {
		s.t.Errorf("%s: the message is %q", c.Action, message)
	}
	return answer
}

// wantAttempts checks the number of requests to a route, and that they are repeats of one.
func (s *scene) wantAttempts(r route, n int) []proxied {
	s.t.Helper()
	attempts := s.seen(r)
	if len(attempts) != n {
		s.t.Fatalf("%v got %d requests, want %d", r, len(attempts), n)
	}
	for _, attempt := range attempts {
		if key := attempt.Header.Get("Idempotency-Key"); r.method == http.MethodPost && (key == "" || key != attempts[0].Header.Get("Idempotency-Key")) {
			s.t.Errorf("%v was not repeated with one idempotency key", r)
		}
	}
	return attempts
}

// wantOnly checks that the account has this document and no other, and that it was sent once.
func (s *scene) wantOnly(document *rig.Document) {
	s.t.Helper()
	s.owner.AwaitFound("", document)
	document.Await("pending")
	rig.WantEventCount(s.t, document, "document.sent", 1)
}

// sendFile is the command that sends a file to one signer.
func (s *scene) sendFile(content []byte) command {
	path := filepath.Join(s.t.TempDir(), "Kauf Müller.pdf")
	rig.Must(s.t, os.WriteFile(path, content, 0o600))
	return command{Action: "send_file", Path: path, Params: rig.J{"signers": rig.Envelope(1)["signers"], "subject": "Für Sie ✓"}}
}

func (s *scene) waitSealed(id string) command {
	return command{Action: "wait_sealed", ID: id, Path: filepath.Join(s.t.TempDir(), "sealed.pdf")}
}

func (s *scene) wantSealed(path string, document *rig.Document) {
	s.t.Helper()
	saved, roots := cliRead(s.t, path), x509.NewCertPool()
	roots.AppendCertsFromPEM(s.owner.Stack.TestCA)
	if verdict, err := pdf.Verify(saved, roots); err != nil || !verdict.OK() || !bytes.Equal(saved, document.Sealed()) {
		s.t.Errorf("the saved file is not the sealed one: %+v, %v", verdict, err)
	}
}

var (
	createRoute   = route{http.MethodPost, "/create-and-send"}
	uploadRoute   = route{http.MethodPut, ""}
	completeRoute = route{http.MethodPost, "/complete"}
	sendRoute     = route{http.MethodPost, "/send"}
	sealedRoute   = route{http.MethodGet, "/download/sealed"}
)

func (s *scene) sendAndSeal() {
	send := s.sendFile(pdftest.Simple(2))
	send.IdempotencyKey = "lease-1042"
	sent := s.succeeds(send).Has("result.status", "pending", "result.filename", "Kauf Müller.pdf", "result.subject", "Für Sie ✓", "result.page_count", 2)
	document := s.owner.Document(sent.Text("result.id"))
	s.wantAttempts(uploadRoute, 1)

	// So does a program that starts again from the top.
	s.succeeds(send).Has("result.id", document.ID)
	// A corrected file of the same name and size must not pass for the first.
	corrected := s.sendFile(bytes.Replace(cliRead(s.t, send.Path), []byte("%PDF-1."), []byte("%PDF-2."), 1))
	corrected.Params, corrected.IdempotencyKey = send.Params, send.IdempotencyKey
	s.fails("api", corrected).Has("error.code", "idempotency_key_reused")
	s.wantOnly(document)

	// The client first sees the trail as it is between the last signature and the seal.
	s.on(route{http.MethodGet, "/audit"}, replay(s.owner.Get(document.Path+"/audit")))
	document.SignAll().Sealed()
	s.on(sealedRoute, breakOff)
	wait := s.waitSealed(document.ID)
	s.succeeds(wait)
	s.wantSealed(wait.Path, document)

	s.on(sealedRoute, cutShort)
	s.fails("integrity", wait)
}

func (s *scene) loseAnswersOfAFile() {
	routes := []route{createRoute, uploadRoute, completeRoute}
	for _, r := range routes {
		s.on(r, loseAnswer)
	}
	document := s.owner.Document(s.succeeds(s.sendFile(pdftest.Simple(1))).Text("result.id"))
	for _, r := range routes {
		s.wantAttempts(r, 2)
	}
	s.wantOnly(document)
	rig.WantEventCount(s.t, document, "document.uploaded", 1)

	// The first look finds the document unsigned, so the client has to wait.
	s.on(route{http.MethodGet, document.Path}, replay(document.Read()))
	document.SignAll()
	wait := s.waitSealed(document.ID)
	s.succeeds(wait)
	s.wantSealed(wait.Path, document)
}

func (s *scene) loseAnswersOfDrafts() {
	kept, spare := s.owner.Ready(rig.Envelope(1), pdftest.Simple(1)), s.owner.Draft("spare.pdf")
	s.on(sendRoute, loseAnswer, problemAnswer(http.StatusConflict, "idempotency_key_in_use"))
	s.succeeds(command{Action: "send", ID: kept.ID, Params: rig.J{"subject": "Lease"}}).Has("result.status", "pending", "result.subject", "Lease")
	s.wantAttempts(sendRoute, 3)

	s.on(route{http.MethodDelete, spare.Path}, loseAnswer)
	s.succeeds(command{Action: "delete", ID: spare.ID})
	s.fails("api", command{Action: "delete", ID: spare.ID}).Has("error.code", "not_found")
	s.wantOnly(kept)
}

func (s *scene) sendTemplate() {
	template := s.owner.Template("Lease", []string{"Tenant"}, rig.With(rig.Field("custom_text", 1, 72, 400), rig.J{"name": "rent", "label": "Rent"}))
	s.on(sendRoute, loseAnswer)
	sent := s.succeeds(command{Action: "send_template", ID: template.ID, Params: rig.With(template.Use(), rig.J{"values": rig.J{"rent": "900 €"}})})
	s.wantAttempts(sendRoute, 2)
	document := s.owner.Document(sent.Has("result.template_id", template.ID).Text("result.id"))
	s.wantOnly(document)
	s.owner.Get(document.Path+"/signature-fields").Has("1.name", "rent", "1.value", "900 €")
}

// draftToRead returns the command that reads a new draft, and its route.
func (s *scene) draftToRead() (command, route) {
	draft := s.owner.Draft("a.pdf")
	return command{Action: "retrieve", ID: draft.ID}, route{http.MethodGet, draft.Path}
}

func (s *scene) obeyRetryAfter() {
	for _, refusal := range []fault{
		problemAnswer(http.StatusTooManyRequests, "rate_limited", "Retry-After", "1"),
		gatewayPage(http.StatusServiceUnavailable, "Retry-After", "1"),
	} {
		read, r := s.draftToRead()
		s.on(r, refusal)
		s.succeeds(read).Has("result.id", read.ID)
		// A busy machine can only lengthen the pause. Node's timers can fire a little early.
		attempts := s.wantAttempts(r, 2)
		if pause := attempts[1].arrived.Sub(attempts[0].arrived); pause < 900*time.Millisecond {
			s.t.Errorf("the client paused for only %v", pause)
		}
	}

	read, r := s.draftToRead()
	s.on(r, problemAnswer(http.StatusTooManyRequests, "rate_limited", "Retry-After", "3600"))
	s.fails("api", read).Has("error.status", http.StatusTooManyRequests, "error.code", "rate_limited", "error.retry_after", 3600)
	s.wantAttempts(r, 1)
}

func (s *scene) meetGatewayErrors() {
	read, r := s.draftToRead()
	s.on(r, gatewayPage(http.StatusBadGateway))
	s.succeeds(read).Has("result.id", read.ID)

	for _, status := range []int{http.StatusForbidden, http.StatusTemporaryRedirect} {
		s.on(r, gatewayPage(status, "Location", s.storage.URL+"/elsewhere"))
		if code := s.fails("api", read).Has("error.status", status).Text("error.code"); code != "" {
			s.t.Errorf("a page in HTML has the code %s", code)
		}
	}
	s.wantAttempts(r, 4)
	s.wantAttempts(route{http.MethodGet, "/elsewhere"}, 0)
}

func (s *scene) meetStorageError() {
	s.on(uploadRoute, answerWith(http.StatusForbidden, "application/xml", "<Error><Code>AccessDenied</Code><Message>Request has expired</Message></Error>"))
	s.fails("storage", s.sendFile(pdftest.Simple(1))).Has("error.status", http.StatusForbidden)
	s.wantAttempts(uploadRoute, 1)
	s.wantAttempts(completeRoute, 0)
}

func (s *scene) pageWithFilter() {
	var matches []*rig.Document
	for range 5 {
		// This one is found if the filter is lost, or ends at its ampersand.
		s.owner.Draft("Müller.pdf")
		matches = slices.Insert(matches, 0, s.owner.Draft("Müller & Söhne.pdf"))
	}
	s.owner.AwaitFound("q=s%C3%B6hne", matches...)
	list := route{http.MethodGet, "/documents"}
	s.on(list, passOn, loseAnswer)
	found := s.succeeds(command{Action: "list", Params: rig.J{"q": "müller & söhne", "status": "draft", "limit": 2}})
	found.Has("result.5", nil)
	for i, match := range matches {
		found.Has(fmt.Sprintf("result.%d.id", i), match.ID)
	}
	for _, page := range s.wantAttempts(list, 4) {
		if query := page.URL.Query(); query.Get("status") != "draft" || query.Get("limit") != "2" {
			s.t.Errorf("a page was read with %s", page.URL.RawQuery)
		}
	}
}

func (s *scene) meetProblems() {
	send := s.sendFile(pdftest.Simple(1))
	send.Params = rig.J{"signers": []rig.J{{"email": "no address", "fields": []rig.J{rig.Field("signature", 1, 72, 200)}}}}
	refused := s.fails("api", send).Has("error.status", http.StatusUnprocessableEntity, "error.code", "validation_error",
		"error.errors.0.loc", []any{"body", "signers", 0, "email"})
	if refused.Text("error.errors.0.msg") == "" || !strings.Contains(refused.Text("error.message"), "email") {
		s.t.Errorf("the error does not say what is wrong: %s", refused.Body)
	}
	s.wantAttempts(createRoute, 1)

	read, r := s.draftToRead()
	// Each of these would succeed if the id did not stay one segment of the path.
	for _, rest := range []string{"/signers", "?x", "#x"} {
		s.fails("api", command{Action: "retrieve", ID: read.ID + rest}).Has("error.code", "validation_error")
	}
	s.fails("api", command{Action: "retrieve", ID: uuid.NewString()}).Has("error.status", http.StatusNotFound, "error.code", "not_found")
	read.Key = "svc_test_wrong"
	s.fails("api", read).Has("error.status", http.StatusUnauthorized, "error.code", "unauthenticated")
	s.wantAttempts(r, 1)
}

func (s *scene) waitInVain() {
	declined := s.owner.Pending(rig.Envelope(1))
	declined.Link(0).Decline("Too dear.").Expect(http.StatusOK)
	declined.Await("declined")
	s.fails("stopped", s.waitSealed(declined.ID)).Has("error.document.status", "declined", "error.signer.decline_reason", "Too dear.")

	expired := s.owner.Pending(rig.Envelope(1))
	s.owner.Post(rig.HelperPath(expired, 0, "expire"), nil).Expect(http.StatusOK)
	s.fails("stopped", s.waitSealed(expired.ID)).Has("error.signer.status", "expired")
	s.owner.Post(expired.Path+"/cancel", rig.J{"reason": "Too late."}).Expect(http.StatusOK)
	s.fails("stopped", s.waitSealed(expired.ID)).Has("error.document.status", "cancelled")

	infected := pdftest.Numbered(1)
	infected.Objects = []string{pdftest.Stream("", string(malwaretest.EICAR()))}
	failed := s.fails("stopped", s.sendFile(infected.Bytes())).Has("error.document.failure_code", "scan_infected")
	s.fails("stopped", s.waitSealed(failed.Text("error.document.id"))).Has("error.document.status", "failed", "error.signer", nil)

	unusable := s.owner.Draft("a.pdf").Upload(infected.Bytes())
	s.fails("stopped", s.waitSealed(unusable.ID)).Has("error.document.status", "draft")
}

func (s *scene) verifyWebhooks() {
	receiver := rig.NewReceiver(s.t)
	secret := s.account.Live.Webhook(receiver.URL, "document.sent").Secret
	document := s.owner.Pending(rig.Envelope(1))
	delivery := receiver.Await(1)
	genuine := command{Action: "verify_webhook", Body: delivery.Body, Headers: map[string]string{}, Secret: secret}
	for name := range delivery.Header {
		genuine.Headers[name] = delivery.Header.Get(name)
	}
	s.succeeds(genuine).Has("result.id", delivery.Header.Get("Svc-Event-Id"), "result.type", "document.sent",
		"result.livemode", false, "result.data.document_id", document.ID)

	// These come under an operator's own prefix, with a proxy's signature beside them.
	signed := func(body []byte, secret string, age time.Duration) command {
		seconds := time.Now().Add(-age).Unix()
		mac := hmac.New(sha256.New, []byte(secret))
		fmt.Fprintf(mac, "%d.%s", seconds, body)
		return command{Action: "verify_webhook", Body: body, Secret: secret, Headers: map[string]string{
			"cdn-signature": "t=1,v1=00", "lease-event-id": "1", "lease-signature": fmt.Sprintf("t=%d,v1=%x", seconds, mac.Sum(nil)),
		}}
	}
	novel := bytes.Replace(delivery.Body, []byte("document.sent"), []byte("document.später"), 1)
	s.succeeds(signed(novel, secret, 0)).Has("result.type", "document.später")

	changed, wronglyKeyed, unsigned := genuine, genuine, genuine
	changed.Body, wronglyKeyed.Secret, unsigned.Headers = novel, secret+"x", map[string]string{}
	old, early, unkeyed := signed(delivery.Body, secret, 10*time.Minute), signed(delivery.Body, secret, -10*time.Minute), signed(delivery.Body, "", 0)
	for _, forged := range []command{changed, wronglyKeyed, unsigned, old, early, unkeyed} {
		s.fails("signature", forged)
	}
}

func (s *scene) spellBaseURL() {
	read, r := s.draftToRead()
	endings := []string{"", "/", "/api/v1", "/api/v1/"}
	for _, ending := range endings {
		read.BaseURL = s.api.URL + stage + ending
		s.succeeds(read).Has("result.id", read.ID)
	}
	s.wantAttempts(r, len(endings))
}
