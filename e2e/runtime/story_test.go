package runtime

import (
	"bytes"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

const contractText = "Terms of the sale"

// The binaries take one DOCX from its upload to its seal and its deletion, so each works on what those before it did.
func TestEveryBinaryAnswersItsSample(t *testing.T) {
	l := newLab(t)
	l.publicRoutes()
	l.prepare()
	l.arrange()
	l.send()
	l.signAndSeal()
	l.dashboard()
	l.evidence()
	l.bufferedForSAM()
	l.templates()
	l.publicLink()
	l.batches()
	l.webhooks()
	l.correctATestDocument()
	l.deleteAndSweep()
	for sample := range l.samples {
		if !l.answered[sample] {
			t.Errorf("no binary was given events/%s.json", sample)
		}
	}
}

func (l *lab) publicRoutes() {
	l.call("openapi", http.StatusOK).Has("servers.0.url", l.BaseURL+topology.APIPrefix)
	l.content(l.call("reference", http.StatusOK), "text/html", "API reference")
	l.call("fallback", http.StatusNotFound).Has("code", "not_found")
	l.content(l.call("assets", http.StatusOK), "text/css", l.Settings.BrandColor)
	l.call("get-current-key", http.StatusOK).Has("user_email", l.owner.Email)
}

func (l *lab) prepare() {
	l.doc = l.owner.Live.Adopt(l.call("create-document", http.StatusCreated).Has("filename", "contract.docx", "status", "draft"))
	l.real[documentID] = l.doc.ID
	l.doc.Put(docxtest.Document{Body: docxtest.Paragraph(contractText)}.Bytes()).Expect(http.StatusOK)
	l.call("complete-upload", http.StatusOK).Has("id", l.doc.ID, "scan_status", "pending")
	stored, err := l.Backend().Store.Document(l.t.Context(), store.System, l.doc.ID)
	rig.Must(l.t, err)
	original := files.Original(stored)
	l.real[copyID] = original.Upload

	l.consume("scan")
	l.doc.Read().Has("scan_status", "clean", "page_count", nil)
	l.awaitEvent(topology.Convert, original.Upload, 1)
	l.consume("convert")
	l.awaitEvent(topology.Inspect, original.Upload, 1)
	l.consume("inspect")
	l.call("get-document", http.StatusOK).Has("id", l.doc.ID, "page_count", 1)
	l.call("list-documents", http.StatusOK).Has("0.id", l.doc.ID)
	url := l.call("download-document", http.StatusOK).Text("url")
	l.pdfSays(rig.Request(l.t, http.MethodGet, url, nil).Expect(http.StatusOK), contractText)
}

func (l *lab) arrange() {
	api := l.owner.Live
	second := api.Post(l.doc.Path+"/signers", rig.J{"email": "seller@example.com"}).Expect(http.StatusCreated).Text("id")
	first := l.call("create-signer", http.StatusCreated).Has("email", "buyer@example.com").Text("id")
	l.real[signerID], l.real[secondSignerID] = first, second
	l.call("reorder-signers", http.StatusOK)
	l.real[signerID] = api.Post(l.doc.Path+"/signers", rig.J{"email": "mistake@example.com"}).Expect(http.StatusCreated).Text("id")
	l.call("delete-signer", http.StatusNoContent)
	l.real[signerID] = first
	l.call("list-signers", http.StatusOK).Has("0.id", first, "1.id", second, "2", nil)

	fields := l.doc.Path + "/signature-fields"
	l.real[fieldID] = l.call("create-field", http.StatusCreated).Has("signer_id", first, "x", 72).Text("id")
	l.call("update-field", http.StatusOK)
	l.call("list-fields", http.StatusOK).Has("0.id", l.real[fieldID], "0.x", 144)
	l.content(l.call("get-form", http.StatusOK), "application/json", "[]")
	l.call("delete-field", http.StatusNoContent)
	l.content(api.Get(fields), "application/json", "[]")
	for i, id := range []string{first, second} {
		api.Post(fields, rig.With(rig.Field("signature", 1, 72, float64(200+100*i)), rig.J{"signer_id": id})).Expect(http.StatusCreated)
	}
}

func (l *lab) send() {
	l.call("send-document", http.StatusOK).Has("status", "pending")
	l.real[eventID] = l.auditID("document.sent")
	l.consume("workflow-wake")
	l.awaitEvent(topology.WorkflowStep, l.doc.ID, 1)
	l.task("workflow-step").Has("document_id", l.doc.ID, "next", "wait")
	l.real[eventID] = l.auditID("signer.invited")
	l.consume("mail")
	l.consume("search-index")

	mailed := l.LinkIn(l.AwaitMail("buyer@example.com", 1).Text)
	l.call("create-signing-link", http.StatusOK).Has("url", mailed.URL)
	l.real[signingToken] = path.Base(mailed.URL)
	l.content(l.call("signing-page", http.StatusOK), "text/html", "contract")
	l.call("resend-invitation", http.StatusOK).Has("id", l.real[signerID])
	l.awaitEvent(topology.Mail, l.real[signerID], 2)

	offer := l.owner.Live.Adopt(l.call("create-and-send", http.StatusAccepted))
	offer.Read().Has("filename", "offer.pdf", "send_requested", true, "signers.0.email", "buyer@example.com")
}

// auditID returns the id of an event in the trail, which must hold it.
func (l *lab) auditID(event string) string {
	l.t.Helper()
	var trail []struct{ ID, Event string }
	l.owner.Live.Get(l.doc.Path + "/audit").Into(&trail)
	for _, entry := range trail {
		if entry.Event == event {
			return entry.ID
		}
	}
	l.t.Fatalf("%s is not in the trail: %v", event, trail)
	return ""
}

func (l *lab) signAndSeal() {
	l.doc.SignAll()
	l.call("get-values", http.StatusOK).Has("1.value", "Signer 2")
	l.owner.Live.Get(l.doc.Path + "/download/sealed").Expect(http.StatusNotFound)
	l.task("seal").Has("document_id", l.doc.ID)
	sealed := l.call("download-sealed", http.StatusOK)
	l.pdfSays(sealed, "Signer 2")
	if verdict := pdftest.PyHanko(l.t, sealed.Body, l.CA); !verdict.Accepted {
		l.t.Errorf("pyHanko rejects the streamed file: %+v", verdict)
	}
	l.real[sealedHash] = files.Hash(sealed.Body)
	l.call("verify-page", http.StatusOK).Has("sealed", true, "mode", "live")
	if root := l.call("verify-page.ca", http.StatusOK).Body; !bytes.HasPrefix(root, []byte("-----BEGIN CERTIFICATE-----")) {
		l.t.Errorf("the root certificate is %.40q", root)
	}

	var trail []audit.Entry
	l.call("get-audit-trail", http.StatusOK).Has("0.event", "document.created").Into(&trail)
	rig.Must(l.t, audit.Verify(trail))
	l.pdfSays(l.call("get-audit-report", http.StatusOK), "buyer@example.com")
}

func (l *lab) pdfSays(r *rig.Response, want string) {
	l.t.Helper()
	l.content(r, "application/pdf", "%%EOF")
	if text := pdftest.ExtractText(l.t, r.Body); !bytes.HasPrefix(r.Body, []byte("%PDF-")) || !strings.Contains(text, want) {
		l.t.Errorf("want a PDF that says %q, got %.20q that says %q", want, r.Body, text)
	}
}

func (l *lab) dashboard() {
	for _, sample := range []string{"dashboard", "dashboard.app"} {
		if to := l.call(sample, http.StatusSeeOther).Header.Get("Location"); to != l.BaseURL+"/app/documents" {
			l.t.Errorf("%s leads to %q", sample, to)
		}
	}
	link, err := l.Admin().LoginLink(l.t.Context(), l.owner.Email)
	rig.Must(l.t, err)
	entered := rig.Request(l.t, http.MethodPost, link, nil).Expect(http.StatusSeeOther)
	l.real[sessionCookie], _, _ = strings.Cut(entered.Header.Get("Set-Cookie"), ";")
	l.content(l.call("dashboard.documents", http.StatusOK), "text/html", "offer.pdf")
	l.pdfSays(l.call("dashboard-report", http.StatusOK), "buyer@example.com")
}

func (l *lab) evidence() {
	for _, sample := range []string{"get-evidence", "dashboard-evidence"} {
		l.content(l.call(sample, http.StatusOK), "application/zip", "manifest.p7s")
	}
	stored, err := l.Backend().Store.Document(l.t.Context(), store.System, l.doc.ID)
	rig.Must(l.t, err)
	link, err := l.Backend().Links.Signing(l.t.Context(), stored, &stored.Signers[0])
	rig.Must(l.t, err)
	l.real[signingToken] = path.Base(link)
	for _, sample := range []string{"get-certificate", "dashboard-certificate", "signing-certificate"} {
		l.pdfSays(l.call(sample, http.StatusOK), "buyer@example.com")
	}
}

func (l *lab) correctATestDocument() {
	l.real[apiKey] = l.owner.Test.Key
	defer func() { l.real[apiKey] = l.owner.Live.Key }()
	envelope := rig.With(rig.Envelope(2), rig.J{"verification": "email_code"})
	first := envelope["signers"].([]rig.J)[0]
	first["fields"] = append([]rig.J{rig.Field("attachment", 1, 300, 200)}, first["fields"].([]rig.J)...)
	send := func() {
		l.doc = l.owner.Test.CreateAndSend(envelope).Upload(pdftest.Simple(1))
		stored, err := l.Backend().Store.Document(l.t.Context(), store.System, l.doc.ID)
		rig.Must(l.t, err)
		l.real[documentID], l.real[signerID], l.real[copyID] = l.doc.ID, l.doc.Signer(0, "id"), files.Original(stored).Upload
		l.consume("scan")
		l.consume("inspect")
	}
	send()
	l.content(l.call("test-code", http.StatusOK), "application/json", `"code"`)
	l.call("test-expire", http.StatusOK).Has("status", "expired")
	l.call("update-signer", http.StatusOK).Has("name", "The Buyer")
	l.call("reopen-signer", http.StatusOK).Has("status", "pending")
	l.call("test-sign", http.StatusOK).Has("status", "signed")
	l.real[fieldID] = l.owner.Test.Get(l.doc.Path + "/signature-fields").Text("0.id")
	l.content(l.call("download-attachment", http.StatusOK), "image/png", "PNG")
	l.call("cancel-document", http.StatusOK).Has("status", "cancelled")
	send()
	l.call("test-decline", http.StatusOK).Has("status", "declined")
}

func (l *lab) bufferedForSAM() {
	l.Settings.Buffered = true
	defer func() { l.Settings.Buffered = false }()
	if !bytes.Equal(l.call("download-sealed", http.StatusOK).Body, l.doc.Sealed()) {
		l.t.Error("the buffered answer is not the sealed file")
	}
	l.pdfSays(l.call("dashboard-report", http.StatusOK), "buyer@example.com")
}

// The binaries admit only public hosts, and a test has none. So they must refuse the test's own receiver,
// both as a new endpoint and as one that the local stack has let in.
func (l *lab) webhooks() {
	const refusal = "private, local or reserved"
	receiver := rig.NewReceiver(l.t)
	l.real[webhookURL] = receiver.URL
	l.content(l.call("create-webhook", http.StatusUnprocessableEntity), "application/problem+json", refusal)

	endpoint := l.owner.Live.Webhook(receiver.URL, "document.completed")
	l.real[webhookID] = endpoint.ID
	l.call("list-webhooks", http.StatusOK).Has("0.id", endpoint.ID)
	l.call("update-webhook", http.StatusOK)
	l.call("get-webhook", http.StatusOK).Has("url", receiver.URL, "events.0", "signer.declined")
	if secret := l.call("rotate-webhook-secret", http.StatusOK).Text("secret"); secret == endpoint.Secret || len(secret) != len(endpoint.Secret) {
		l.t.Error("the rotation gave no new secret")
	}

	ping := l.call("test-webhook", http.StatusAccepted).Has("event_type", "webhook.ping", "attempts", 0).Text("id")
	l.real[deliveryID] = ping
	l.awaitEvent(topology.Webhook, ping, 1)
	l.consume("webhook")
	l.content(l.call("list-deliveries", http.StatusOK).Has("0.id", ping, "0.attempts", 1), "application/json", refusal)
	if got := receiver.Received(); len(got) > 0 {
		l.t.Errorf("the webhook binary posted to loopback: %v", got)
	}
	l.call("retry-delivery", http.StatusAccepted).Has("id", ping, "status", "pending")
	l.awaitEvent(topology.Webhook, ping, 2)
	l.call("delete-webhook", http.StatusNoContent)
	l.owner.Live.Get(endpoint.Path).Expect(http.StatusNotFound)
}

func (l *lab) deleteAndSweep() {
	l.doc = l.owner.Live.Draft("mistake.pdf").Upload(pdftest.Simple(1))
	l.real[documentID] = l.doc.ID
	l.call("delete-document", http.StatusNoContent)
	l.owner.Live.Get(l.doc.Path).Expect(http.StatusNotFound)

	before := l.Objects(l.Settings.FilesBucket, l.doc.ID)
	l.task("sweep").Has("failed", 0)
	if after := l.Objects(l.Settings.FilesBucket, l.doc.ID); len(before) == 0 || len(after) > 0 {
		l.t.Errorf("the deleted document had %v before the sweep, and %v after it", before, after)
	}
}
