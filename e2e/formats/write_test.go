package formats

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"image/color"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/topology"
)

var writeTo = flag.String("write", "", "write a new dump into this folder, which must not exist, and then test it too")

const firstSigner, secondSigner = "buyer@example.com", "seller@example.com"

// write makes a dump. Its clock is two years behind, so that a test that depends on the dump's age fails at once.
func write(t *testing.T, dir string) {
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatalf("a dump is never rewritten: %v", err)
	}
	var queues tap
	standIns := queues.before(topology.Scan, topology.Mail, topology.WorkflowStep)
	standIns[topology.Batch] = handlerFunc(func(context.Context, []byte) ([]byte, error) { return []byte("{}"), nil })
	stack := rig.Own(t, local.Options{
		StartAt: time.Now().AddDate(-2, 0, 0), NoSweeper: true, AllowLocalWebhooks: true,
		StandIns: standIns,
	})
	queues.hold(stack)
	owner := stack.Caller(stack.LiveKey)
	d := &dump{dir: dir, Answers: rig.J{}, About: about{
		Notice:  "TEST DATA. These secrets were made for this dump by a stack that no longer exists, and open nothing else.",
		LiveKey: stack.LiveKey, TestKey: stack.TestKey, TestDraft: stack.Caller(stack.TestKey).Draft("test.pdf").ID,
	}}
	d.addSealed(t, owner)
	d.addFailed(owner)
	addRetention(t, stack)
	d.addTemplates(t, stack)
	addOrganisation(t, stack)
	pending := d.addPending(t, owner)
	stack.Settle()

	d.About.WebhookURL = rig.NewReceiver(t).Answer(http.StatusServiceUnavailable).URL
	hook := owner.Webhook(d.About.WebhookURL)
	d.About.WebhookSecret, d.About.WebhookPath = hook.Secret, hook.Path
	queues.hold(stack, topology.Scan, topology.Mail)
	pending.Link(0).SignEveryKind("Buyer Żółć", "Noted before").Expect(http.StatusOK)
	rig.Eventually(t, "the second invitation", func() bool { return pending.Count("signer.invited") == 2 })
	link := owner.Post(pending.SignerPath(1)+"/link", rig.J{"keep": true}).Expect(http.StatusOK).Text("url")
	d.About.SigningPath = strings.TrimPrefix(link, stack.BaseURL)
	stack.LinkIn(link).Save(rig.J{"id": stack.LinkIn(link).Open().Text("fields.0.id"), "text": "Unfinished"}).Expect(http.StatusOK)
	d.About.Preparing = owner.Draft("preparing.pdf").Upload(pdftest.Simple(3)).ID
	d.addSecrets(t, stack)
	stack.Settle()

	paths := []string{"/documents", "/webhooks", hook.Path + "/deliveries"}
	for _, id := range []string{d.About.Pending, d.About.Sealed, d.About.Preparing, d.About.Failed} {
		for _, part := range []string{"", "/signers", "/signature-fields", "/audit"} {
			paths = append(paths, "/documents/"+id+part)
		}
	}
	for _, path := range paths {
		d.Answers[path] = owner.Get(path).Expect(http.StatusOK).Get("")
	}
	queues.mu.Lock()
	defer queues.mu.Unlock()
	for _, step := range queues.steps {
		if bytes.Contains(step, []byte(pending.ID)) {
			d.Steps = append(d.Steps[:min(1, len(d.Steps))], step)
		}
	}
	d.Messages, d.About.At = queues.taken, stack.Now().UTC()
	d.save(t, stack)
}

// addSealed sends as the dashboard does, because only that counts against the quota.
func (d *dump) addSealed(t *testing.T, owner *rig.Caller) {
	// Over 200 pages, a file gets a page index.
	doc := owner.Draft("sealed.pdf").Upload(pdftest.Simple(201))
	doc.Prepared()
	signer := owner.Post(doc.Path+"/signers", rig.J{"email": "tenant@example.com", "name": "Tenant"}).Expect(http.StatusCreated)
	field := rig.With(rig.Field("signature", 1, 72, 200), rig.J{"signer_id": signer.Text("id")})
	owner.Post(doc.Path+"/signature-fields", field).Expect(http.StatusCreated)
	account, err := owner.Stack.Admin().Account(t.Context(), local.Owner)
	rig.Must(t, err)
	by := access.Owner(account, access.Origin{})
	_, err = services.Documents(owner.Stack.Backend()).Send(t.Context(), by, doc.ID, document.Sending{Sender: local.Owner, ViaDashboard: true})
	rig.Must(t, err)
	d.About.Sealed, d.About.SealedSum = doc.ID, files.Hash(doc.SignAll().Sealed())
}

// addRetention sweeps once, which gives the finished documents their due times.
func addRetention(t *testing.T, stack *rig.Stack) {
	stack.Settle()
	_, err := stack.Admin().SetRetention(t.Context(), local.Owner, 3650)
	rig.Must(t, err)
	rig.Must(t, stack.Sweep(t.Context()))
}

func addOrganisation(t *testing.T, stack *rig.Stack) {
	admin := rig.DashboardOwner(t, stack, local.Owner)
	admin.SaveBrand(rig.PlainPNG(t, 90, 30, color.Black), "name", "Example Ltd", "color", "#005577").Expect(http.StatusSeeOther)
	admin.Submit("/app/members", url.Values{"email": {"colleague@example.com"}, "name": {"Colleague"}, "role": {"sender"}})
}

func (d *dump) addFailed(owner *rig.Caller) {
	doc := owner.CreateAndSend(rig.Envelope(1)).Upload([]byte("Dear reader"))
	doc.Await("failed").Has("failure_code", "pdf_unusable")
	d.About.Failed = doc.ID
	d.About.FailureInGerman = d.failureInGerman(owner)
}

func (d *dump) failureInGerman(owner *rig.Caller) string {
	return owner.Do(http.MethodGet, "/documents/"+d.About.Failed, nil, "Accept-Language", "de").Expect(http.StatusOK).Text("failure_detail")
}

func (d *dump) addPending(t *testing.T, owner *rig.Caller) *rig.Document {
	request, err := json.Marshal(rig.J{"filename": "pending.pdf", "anchors": rig.J{}, "signers": []rig.J{
		{"email": firstSigner, "name": "Buyer", "fields": rig.EveryKind(1, 595, 842)},
		{"email": secondSigner, "name": "Seller"},
	}})
	rig.Must(t, err)
	d.About.IdempotencyKey, d.About.Request = "order-1", string(request)
	created := d.createAndSend(owner)
	page := pdftest.Page{Texts: []pdftest.Text{{X: 320, Y: 600, Value: "{{svc:signature:2}}"}}}
	doc := owner.Adopt(created).Upload(pdftest.Document{Pages: []pdftest.Page{page}}.Bytes())
	doc.Await("pending")
	d.About.Pending, d.About.Answer = doc.ID, string(created.Body)
	return doc
}

func (d *dump) createAndSend(owner *rig.Caller) *rig.Response {
	return owner.Do(http.MethodPost, "/documents/create-and-send", d.About.Request, "Idempotency-Key", d.About.IdempotencyKey).
		Expect(http.StatusAccepted)
}

// addSecrets notes the server secret, opens a session and leaves a login mail unsent.
func (d *dump) addSecrets(t *testing.T, stack *rig.Stack) {
	secret, err := secretsmanager.NewFromConfig(stack.Backend().AWS).GetSecretValue(t.Context(),
		&secretsmanager.GetSecretValueInput{SecretId: &stack.Settings.SecretID})
	rig.Must(t, err)
	d.About.ServerSecret = *secret.SecretString
	link, err := stack.Admin().LoginLink(t.Context(), local.Owner)
	rig.Must(t, err)
	logins := services.Logins(stack.Backend())
	d.About.Session, err = logins.EnterAccount(t.Context(), path.Base(link), "")
	rig.Must(t, err)
	rig.Must(t, logins.MailLink(t.Context(), local.Owner))
}
