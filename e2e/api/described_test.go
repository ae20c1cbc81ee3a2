package api

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// description is the served OpenAPI document with every object closed, so that a member which it lacks is an error.
type description struct {
	t        *testing.T
	compiler *jsonschema.Compiler
	whole    rig.J
}

func closedDescription(t *testing.T, stack *rig.Stack) *description {
	served := rig.Request(t, http.MethodGet, stack.BaseURL+"/api/v1/openapi.json", nil).Expect(http.StatusOK)
	d := &description{t: t, compiler: jsonschema.NewCompiler(), whole: jsonValue(t, served.Body).(rig.J)}
	for _, schema := range d.at("components", "schemas") {
		if object := schema.(rig.J); object["properties"] != nil {
			object["additionalProperties"] = false
		}
	}
	d.compiler.AssertFormat()
	rig.Must(t, d.compiler.AddResource("urn:openapi", d.whole))
	return d
}

func jsonValue(t *testing.T, text []byte) any {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	rig.Must(t, err)
	return value
}

func (d *description) at(place ...string) rig.J {
	object := d.whole
	for _, step := range place {
		object, _ = object[step].(rig.J)
	}
	return object
}

func (d *description) validate(value any, place ...string) {
	d.t.Helper()
	pointer := "urn:openapi#"
	for _, step := range place {
		pointer += "/" + url.PathEscape(strings.ReplaceAll(step, "/", "~1"))
	}
	schema, err := d.compiler.Compile(pointer)
	rig.Must(d.t, err)
	if err := schema.Validate(value); err != nil {
		d.t.Errorf("%v\nin %v", err, value)
	}
}

// keyless makes the calls that take no key, and remembers which have succeeded.
type keyless struct {
	*description
	routes    map[string][]string
	succeeded map[string]bool
}

func newKeyless(d *description) keyless {
	k := keyless{d, map[string][]string{}, map[string]bool{}}
	for route := range d.at("paths") {
		for method := range d.at("paths", route) {
			if operation := d.at("paths", route, method); len(operation["security"].([]any)) == 0 {
				k.routes[operation["operationId"].(string)] = []string{"paths", route, method}
			}
		}
	}
	return k
}

// call builds a request as a generated client would: from the operation's server and path. The values are a URL that ends
// in the token, any further parameter of the path, and a query. It checks the answer.
func (k keyless) call(id string, body any, values ...string) *rig.Response {
	k.t.Helper()
	place := k.routes[id]
	operation, segments := k.at(place...), strings.Split(place[1], "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i], values = path.Base(values[0]), values[1:]
		}
	}
	server := operation["servers"].([]any)[0].(rig.J)["url"].(string)
	r := rig.Request(k.t, strings.ToUpper(place[2]), server+strings.Join(segments, "/")+strings.Join(values, ""), body, "Accept", "application/json")
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	answer := slices.Concat(place, []string{"responses", strconv.Itoa(r.Status)})
	content := slices.Concat(answer, []string{"content", mediaType})
	switch {
	case k.at(answer...) == nil:
		k.t.Errorf("%s answered %d, which is not described: %.300s", id, r.Status, r.Body)
	case r.Status >= http.StatusBadRequest:
		k.validate(jsonValue(k.t, r.Body), "components", "schemas", "Problem")
		if !slices.Contains(operation["x-codes"].([]any), r.Get("code")) {
			k.t.Errorf("%s answered a code that is not described: %s", id, r.Body)
		}
	case r.Status == http.StatusFound || r.Status == http.StatusNoContent:
	case k.at(content...) == nil:
		k.t.Errorf("%s answered %s, which is not described", id, mediaType)
	case mediaType == "application/json":
		k.validate(jsonValue(k.t, r.Body), append(content, "schema")...)
	}
	k.succeeded[id] = k.succeeded[id] || r.Status < http.StatusBadRequest
	return r
}

// annotatedFile has something for each part of a page's content, and an attached file.
func annotatedFile() []byte {
	file := pdftest.Numbered(1)
	file.Pages[0].Entries = `/Annots [
		<< /Subtype /Text /Rect [210 755 230 775] /T (Landlord) /Contents (Plus heating.) >>
		<< /Subtype /Link /Rect [100 595 140 612] /A << /S /URI /URI (https://example.com/terms) >> >>
		<< /Subtype /Link /Rect [100 500 140 512] /A << /S /Named /N /FirstPage >> >>]`
	file.Objects = []string{pdftest.Stream("/Params << /Size 5 >>", "Terms")}
	file.Catalog = `/Names << /EmbeddedFiles << /Names [(a) << /F (terms.txt) /Desc (General terms) /EF << /F 5 0 R >> >>] >> >>`
	return file.Bytes()
}

func TestCallsWithoutAKeyAnswerAsDescribed(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	k, owner := newKeyless(closedDescription(t, stack)), stack.NewAccount()

	signWithEveryCall(k, owner.Test)
	forwardAndDecline(k, stack, owner.Live)

	public := owner.Test.Template("Waiver", []string{"Guest"}).PublicLink()
	k.call("public-get", nil, public)
	k.call("public-ask", rig.J{"name": "Ada"}, public).Expect(http.StatusUnprocessableEntity)
	asked := k.call("public-ask", rig.J{"name": "Ada", "email": rig.Address("visitor")}, public)
	k.call("public-get-mail-status", nil, asked.Text("status_url"))
	k.call("public-get-confirmation", nil, asked.Text("confirm_url")).Has("document_id", nil)
	k.call("public-confirm", nil, asked.Text("confirm_url"))

	for id := range k.routes {
		if !k.succeeded[id] {
			t.Errorf("no call of %s has succeeded", id)
		}
		if strings.Contains(k.routes[id][1], "{token}") {
			k.call(id, nil, slices.Repeat([]string{"1"}, strings.Count(k.routes[id][1], "{"))...) // a link that is cut short
		}
	}
}

func signWithEveryCall(k keyless, owner *rig.Caller) {
	doc := owner.CreateAndSend(rig.J{
		"filename": "contract.pdf", "subject": "Lease", "message": "Please sign.", "date_format": "dmy",
		"signers": []rig.J{{
			"email": rig.Address("signer"), "verification": "email_code", "language": "DE-at", "redirect_url": "https://app.example.com/done",
			"fields": []rig.J{
				rig.Field("signature", 1, 72, 100),
				rig.Field("attachment", 1, 72, 160),
				rig.With(rig.Field("custom_text", 1, 72, 220), rig.J{"name": "city", "label": "City", "max_length": 20, "required": false}),
				rig.With(rig.Field("number", 1, 72, 280), rig.J{"value": 12, "min": 1, "max": "99.5", "read_only": true}),
				rig.With(rig.Field("choice", 1, 72, 340), rig.J{"options": []string{"A", "B"}, "value": "A"}),
				rig.With(rig.Field("radio", 1, 72, 400), rig.J{"name": "plan", "option": "small", "value": true}),
				rig.With(rig.Field("radio", 1, 72, 460), rig.J{"name": "plan", "option": "large"}),
			},
		}},
	}).Upload(annotatedFile())
	doc.Await("pending")
	link := doc.Link(0).URL
	k.call("link-get", nil, link).Expect(http.StatusForbidden)
	k.call("link-set-language", rig.J{"language": "fr-CA"}, link)
	k.call("link-request-code", nil, link)
	k.call("link-get-code-status", nil, link).Has("live", true)
	code := owner.Get(rig.HelperPath(doc, 0, "code")).Text("code")
	k.call("link-enter-code", rig.J{"code": rig.WrongCode(code)}, link).Expect(http.StatusForbidden)
	link = k.call("link-enter-code", rig.J{"code": code}, link).Text("url")

	visit := k.call("link-get", nil, link).Has("signer.language", "fr", "attached_files.0.name", "terms.txt")
	signature, attachment, city := visit.Text("fields.0.id"), visit.Text("fields.1.id"), visit.Text("fields.2.id")
	k.call("link-viewed", nil, link)
	k.call("link-get-page-picture", nil, link, "1", "?width=800")
	k.call("link-get-page-picture", nil, link, "1", "?zoom=0&column=0&row=0").Expect(http.StatusOK)
	k.call("link-get-page-content", nil, link, "1").Has("comments.0.kind", "note", "links.1.to_page", 1)
	k.call("link-get-page-text", nil, link, "1")
	k.call("link-get-text", nil, link, "?from=1")
	k.call("link-download-file", nil, link, "1")
	k.call("link-download", nil, link)
	k.call("link-check-text", rig.J{"id": city, "text": "Leipzig"}, link)
	entry := rig.J{"id": signature, "text": "Ada", "font": "neat"}
	k.call("link-save-entries", rig.J{"fields": []rig.J{entry}, "drafts": []rig.J{{"id": city, "text": "Leip"}}}, link)
	k.call("link-get-entries", nil, link).Has("fields.0.font", "neat")

	attach := func(file []byte) (id string) {
		begun := k.call("link-create-attachment", rig.J{"field_id": attachment, "filename": "id.pdf", "size_bytes": len(file)}, link)
		owner.Stack.LinkIn(link).Put(begun, file)
		id = begun.Text("attachment_id")
		rig.Eventually(k.t, "the scan", func() bool { return k.call("link-complete-attachment", nil, link, id).Text("status") != "scanning" })
		return id
	}
	refused := attach([]byte("no PDF"))
	k.call("link-list-attachments", nil, link).Has("attachments.0.status", "refused")
	k.call("link-remove-attachment", nil, link, refused)
	attach(pdftest.Simple(1))

	signed := rig.J{"consent": true, "consent_text": visit.Text("consent_text"), "time_zone": "Europe/Berlin", "fields": []rig.J{entry}}
	k.call("link-sign", signed, link).Expect(http.StatusOK)
	k.call("link-sign", signed, link).Expect(http.StatusConflict)
	k.call("verify-file", rig.J{"sha256": fmt.Sprintf("%x", sha256.Sum256(nil))}).Has("sealed", false)
	hash := fmt.Sprintf("%x", sha256.Sum256(doc.Sealed()))
	rig.Eventually(k.t, "the seal's record", func() bool { return k.call("verify-file", rig.J{"sha256": hash}).Get("sealed") == true })
	k.call("link-get-certificate", nil, link)
}

func forwardAndDecline(k keyless, stack *rig.Stack, owner *rig.Caller) {
	first, successor := rig.Address("signer"), rig.Address("successor")
	doc := owner.Pending(rig.J{"filename": "contract.pdf", "signers": []rig.J{
		{"email": first, "action": "approve", "allow_forwarding": true},
		{"email": rig.Address("signer"), "fields": []rig.J{rig.Field("signature", 1, 72, 100)}},
	}})
	mailed := stack.LinkIn(stack.AwaitMail(first, 1).Text).URL
	link := doc.Link(0).URL
	k.call("link-request-new", nil, mailed)
	k.call("link-get", nil, link)
	k.call("link-forward", rig.J{"email": successor, "name": "Ben"}, doc.Link(0).URL)
	link = stack.LinkIn(stack.AwaitMail(successor, 1).Text).URL
	k.call("link-get", nil, link).Has("signer.forwarded_by.email", first, "signer.action", "approve")
	k.call("link-decline", rig.J{"reason": "No."}, link).Has("document.status", "declined")
}

func TestEveryEventArrivesAsDescribed(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	d, owner, receiver := closedDescription(t, stack), stack.NewAccount(), rig.NewReceiver(t)
	var subscribable []string
	for _, name := range d.at("components", "schemas", "SubscribableEventType")["enum"].([]any) {
		subscribable = append(subscribable, name.(string))
	}
	endpoint := owner.Live.Webhook(receiver.URL, subscribable...)
	endpoint.Ping()

	envelope := rig.Envelope(1)
	envelope["signers"] = append([]rig.J{{"email": rig.Address("approver"), "action": "approve", "allow_forwarding": true}}, envelope["signers"].([]rig.J)...)
	signed := owner.Test.Pending(envelope)
	rig.Request(t, http.MethodPost, signed.Link(0).URL+"/viewed", nil).Expect(http.StatusNoContent)
	signed.Link(0).Forward(rig.Address("successor"), "Ben").Expect(http.StatusOK)
	for signer := range 2 {
		owner.Test.Post(rig.HelperPath(signed, signer, "sign"), nil).Expect(http.StatusOK)
	}
	declined, cancelled := owner.Test.Pending(rig.Envelope(1)), owner.Test.Pending(rig.Envelope(1))
	owner.Test.Post(rig.HelperPath(declined, 0, "decline"), nil).Expect(http.StatusOK)
	owner.Test.Post(rig.HelperPath(cancelled, 0, "expire"), nil).Expect(http.StatusOK)
	owner.Test.Post(cancelled.Path+"/cancel", rig.J{"reason": "Too late."}).Expect(http.StatusOK)
	owner.Test.CreateAndSend(rig.Envelope(1)).Upload([]byte("no PDF"))

	for event := range d.at("webhooks") {
		rig.Eventually(t, event, func() bool {
			return slices.ContainsFunc(receiver.Received(), func(r rig.Received) bool { return r.Header.Get("Svc-Event-Type") == event })
		})
	}
	for _, r := range receiver.Received() {
		event, body := r.Header.Get("Svc-Event-Type"), jsonValue(t, r.Body)
		d.validate(body, "webhooks", event, "post", "requestBody", "content", r.Header.Get("Content-Type"), "schema")
		d.validate(body, "components", "schemas", "WebhookEvent")
		for _, parameter := range d.at("webhooks", event, "post")["parameters"].([]any) {
			name := path.Base(parameter.(rig.J)["$ref"].(string))
			d.validate(r.Header.Get(name), "components", "parameters", name, "schema")
		}
		if r.Header.Get("Svc-Event-Id") != body.(rig.J)["id"] || !r.SignedWith(endpoint.Secret) {
			t.Errorf("the headers of %s are %v", event, r.Header)
		}
	}
}
