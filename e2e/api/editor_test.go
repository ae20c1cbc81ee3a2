package api

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// editorSession makes the calls that the editor's scripts make.
type editorSession struct {
	*rig.Account
	t      *testing.T
	stack  *rig.Stack
	cookie string
}

func newEditorSession(t *testing.T, stack *rig.Stack, owner *rig.Account) editorSession {
	t.Helper()
	link, err := stack.Admin().LoginLink(t.Context(), owner.Email)
	rig.Must(t, err)
	cookie, _, _ := strings.Cut(rig.Request(t, http.MethodPost, link, nil).Header.Get("Set-Cookie"), ";")
	return editorSession{owner, t, stack, cookie}
}

func (s editorSession) Do(method, path string, body any, headers ...string) *rig.Response {
	s.t.Helper()
	headers = append(headers, "Cookie", s.cookie, "Accept", "application/json", "Accept-Language", "en")
	return rig.Request(s.t, method, s.stack.BaseURL+"/app"+path, body, headers...)
}

func (s editorSession) read(doc *rig.Document) (draft rig.J) {
	s.t.Helper()
	s.Do(http.MethodGet, doc.Path+"/draft", nil).Expect(http.StatusOK).Into(&draft)
	return draft
}

func (s editorSession) save(doc *rig.Document, draft rig.J) *rig.Response {
	s.t.Helper()
	return s.Do(http.MethodPost, doc.Path+"/draft", draft)
}

func (s editorSession) send(doc *rig.Document) *rig.Response {
	s.t.Helper()
	return s.Do(http.MethodPost, doc.Path+"/send", rig.J{"revision": s.read(doc)["revision"]})
}

// editorDraft makes a draft by API that could be sent, once it has a file.
func editorDraft(caller *rig.Caller) *rig.Document {
	doc := caller.Draft("contract.pdf")
	signer := caller.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer"), "delivery": "none"}).Text("id")
	caller.Post(doc.Path+"/signature-fields", rig.With(rig.Field("signature", 1, 72, 200), rig.J{"signer_id": signer})).Expect(http.StatusCreated)
	return doc
}

func readyEditorDraft(caller *rig.Caller) *rig.Document {
	doc := editorDraft(caller).Upload(pdftest.Simple(1))
	doc.Prepared()
	return doc
}

func editorMember(draft rig.J, list string) rig.J { return draft[list].([]any)[0].(rig.J) }

func TestDashboardSendsAtOnceOrNotAtAll(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	s := newEditorSession(t, stack, stack.NewAccount())
	doc := editorDraft(s.Live)
	s.send(doc).Refused(http.StatusConflict, "not_ready")
	doc.Upload(pdftest.Simple(1)).Prepared().Has("status", "draft", "send_requested", false)

	s.Do(http.MethodPost, doc.Path+"/send", rig.J{"revision": "unseen"}).Refused(http.StatusConflict, "conflict")
	seen := rig.J{"revision": s.read(doc)["revision"]}
	for range 2 {
		s.Do(http.MethodPost, doc.Path+"/send", seen).Expect(http.StatusOK)
	}
	doc.Read().Has("status", "pending")
	s.Do(http.MethodPost, doc.Path+"/send", rig.J{"revision": "unseen"}).Refused(http.StatusConflict, "conflict")
	s.save(doc, s.read(doc)).Refused(http.StatusConflict, "conflict")
	s.Do(http.MethodGet, doc.Path+"/edit", nil).Expect(http.StatusSeeOther)

	broken := editorDraft(s.Live).Upload([]byte("%PDF-1.7 and no more"))
	broken.Prepared()
	s.send(broken).Refused(http.StatusConflict, "pdf_unusable")
}

func TestArrangingKeepsWhatTheEditorDoesNotShowAndRefusesAStaleTab(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	s := newEditorSession(t, stack, stack.NewAccount())
	doc := readyEditorDraft(s.Live)
	first := s.read(doc)
	kept, field := editorMember(first, "signers"), editorMember(first, "fields")
	added := rig.J{"id": uuid.NewString(), "email": " Buyer@Example.com ", "name": ""}

	second := rig.With(first, rig.J{
		"signers": []rig.J{added, rig.With(kept, rig.J{"name": "Seller"})}, "fields": []rig.J{rig.With(field, rig.J{"x": 99})},
	})
	revision := s.save(doc, second).Expect(http.StatusOK).Has("fields.0.id", field["id"], "fields.0.x", 99).Text("revision")
	doc.Read().Has("signers.0.email", "buyer@example.com", "signers.1.id", kept["id"], "signers.1.name", "Seller", "signers.1.delivery", "none")

	s.save(doc, second).Expect(http.StatusOK).Has("revision", revision)
	s.save(doc, first).Refused(http.StatusConflict, "conflict")
	s.send(doc).Refused(http.StatusUnprocessableEntity, "validation_error")

	current := s.read(doc)
	for _, wrong := range []rig.J{
		{"signers": []rig.J{kept, kept}},
		{"signers": []rig.J{kept, rig.With(added, rig.J{"id": "1"})}},
		{"signers": []rig.J{added}},
		{"fields": []rig.J{field, field}},
		{"fields": []rig.J{rig.With(field, rig.J{"page": 2})}},
		{"fields": []rig.J{rig.With(field, rig.J{"type": "stamp"})}},
	} {
		s.save(doc, rig.With(current, wrong)).Refused(http.StatusUnprocessableEntity, "validation_error")
	}

	s.save(doc, rig.With(current, rig.J{"signers": []rig.J{added}, "fields": []rig.J{}})).Expect(http.StatusOK)
	events := doc.Events()
	want := []string{"signer.added", "signer.changed", "signers.reordered", "fields.arranged", "signer.removed", "fields.arranged"}
	if got := events[slices.Index(events, "document.prepared")+1:]; !slices.Equal(got, want) {
		t.Errorf("the trail ends with %v, want %v", got, want)
	}

	s.save(doc, rig.With(s.read(doc), rig.J{"signers": []rig.J{kept}})).Expect(http.StatusOK)
	doc.Read().Has("signers.0.id", kept["id"], "signers.0.delivery", "none")
}

func TestAnUnfinishedDraftIsSavedAndTheAPIRefusesToSendIt(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	s := newEditorSession(t, stack, stack.NewAccount())
	doc := readyEditorDraft(s.Live)
	draft := s.read(doc)
	signer := editorMember(draft, "signers")
	draft["signers"] = []rig.J{rig.With(signer, rig.J{"email": "tom@"})}
	revision := s.save(doc, draft).Expect(http.StatusOK).Has("mistakes.0.loc", []any{"signers", 0, "email"}).Text("revision")

	trail := doc.Events()
	form := rig.J{"expiry_days": "400", "reminder_days": "x", "subject": "Lease", "message": "", "cc": []string{"Ann <ann@example.com>", "bob@"}}
	s.save(doc, rig.With(draft, rig.J{"revision": revision, "form": form})).Expect(http.StatusOK)
	if got := doc.Events(); !slices.Equal(got, trail) {
		t.Errorf("typing in the form made the trail %v of %v", got, trail)
	}
	s.Do(http.MethodGet, doc.Path+"/draft", nil).Has("signers.0.email", "tom@", "form.expiry_days", "400", "form.cc.1", "bob@")
	doc.Read().Has("signers.0.email", "", "subject", "Lease", "cc", []string{"ann@example.com"})
	s.Live.Post(doc.Path+"/send", rig.J{}).Refused(http.StatusUnprocessableEntity, "validation_error").Has(
		"errors.0.loc", []any{"body", "signers", 0, "email"}, "errors.1.loc", []any{"body", "expiry_days"},
		"errors.2.loc", []any{"body", "reminder_days"}, "errors.3.loc", []any{"body", "cc", 1})

	stale := s.read(doc)
	s.Live.Do(http.MethodPatch, doc.Path+"/signers/"+signer["id"].(string), rig.J{"email": "tom@example.com"}).Expect(http.StatusOK)
	s.save(doc, stale).Refused(http.StatusConflict, "conflict")
	s.Live.Post(doc.Path+"/send", rig.J{"expiry_days": 5, "reminder_days": 0, "cc": []string{}}).Expect(http.StatusOK)
	doc.Read().Has("status", "pending", "signers.0.email", "tom@example.com", "subject", "Lease")
}

func TestEditorCallsAreTheOwnersAlone(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, other := newEditorSession(t, stack, stack.NewAccount()), newEditorSession(t, stack, stack.NewAccount())
	nobody := editorSession{t: t, stack: stack}
	doc := readyEditorDraft(owner.Live)
	draft := owner.read(doc)
	for call, body := range map[string]any{
		"GET /edit": nil, "GET /draft": nil, "GET /pages/1?width=800": nil,
		"POST /draft": draft, "POST /complete": nil, "POST /send": rig.J{"revision": draft["revision"]},
	} {
		method, path, _ := strings.Cut(call, " ")
		other.Do(method, doc.Path+path, body).Refused(http.StatusNotFound, "not_found")
		nobody.Do(method, doc.Path+path, body).Refused(http.StatusUnauthorized, "unauthenticated")
	}
	owner.Do(http.MethodPost, doc.Path+"/send", draft, "Sec-Fetch-Site", "cross-site").Refused(http.StatusForbidden, "forbidden")
	owner.Do(http.MethodPost, "/documents/new", rig.J{"filename": "a.pdf", "size_bytes": 51 << 20}).
		Refused(http.StatusRequestEntityTooLarge, "payload_too_large")
	if policy := owner.Do(http.MethodGet, doc.Path+"/edit", nil).Header.Get("Content-Security-Policy"); !strings.Contains(policy, "connect-src 'self';") {
		t.Errorf("the editor may call another origin: %s", policy)
	}
}

func TestQuotaCountsLiveDashboardSendsExactlyAndByMonth(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	s := newEditorSession(t, stack, stack.NewAccount())
	setQuota := func(quota *int) string {
		changed, err := stack.Admin().SetQuota(t.Context(), s.Email, quota)
		rig.Must(t, err)
		return changed.ID
	}
	var drafts []*rig.Document
	for range 6 {
		drafts = append(drafts, readyEditorDraft(s.Live))
	}

	setQuota(new(0))
	s.send(drafts[0]).Refused(http.StatusPaymentRequired, "quota_exceeded")
	s.send(readyEditorDraft(s.Test)).Expect(http.StatusOK)
	s.Live.Pending(rig.Envelope(1))

	id := setQuota(new(2))
	var senders sync.WaitGroup
	for _, doc := range slices.Concat(drafts, drafts) {
		senders.Go(func() { s.send(doc) })
	}
	senders.Wait()
	left := slices.DeleteFunc(drafts, func(doc *rig.Document) bool { return doc.Read().Text("status") == "pending" })
	if used, err := stack.Backend().Store.QuotaUsed(t.Context(), id); err != nil || used != 2 || len(left) != 4 {
		t.Fatalf("%d of 6 are unsent and %d are counted (%v), want 4 and 2", len(left), used, err)
	}
	s.send(left[0]).Refused(http.StatusPaymentRequired, "quota_exceeded")

	stack.Pass(31 * rig.Day)
	s = newEditorSession(t, stack, s.Account)
	s.send(readyEditorDraft(s.Live)).Expect(http.StatusOK)
	s.send(readyEditorDraft(s.Live)).Expect(http.StatusOK)
	third := readyEditorDraft(s.Live)
	s.send(third).Refused(http.StatusPaymentRequired, "quota_exceeded")
	setQuota(nil)
	s.send(third).Expect(http.StatusOK)
}
