package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestCoverIsReturnedOnReadsAndMetadataReachesNoSigner(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	metadata := rig.J{"Order.Id[0]": " A-17 <b>\n", "empty": "", "größe": "confidential"}
	doc := owner.Pending(rig.With(rig.Envelope(1), rig.J{
		"subject": " Lease\r\n2026 ", "message": "Hello,\r\nplease sign. ", "metadata": metadata,
		"cc": []string{" Legal <LEGAL@example.com>", "legal@example.com", "files@example.com"},
	}))
	doc.Created.Has("document.metadata", metadata)
	doc.Read().Has("subject", "Lease 2026", "message", "Hello,\nplease sign.", "metadata", metadata, "cc", []string{"legal@example.com", "files@example.com"})
	owner.Get("/documents").Has("0.metadata", metadata, "0.subject", "Lease 2026")
	rig.WantEntryDetails(t, doc, "document.send_requested",
		"subject", "Lease 2026", "cc", "legal@example.com, files@example.com", "metadata_keys", "Order.Id[0], empty, größe")

	link := doc.Link(0)
	for _, seen := range []*rig.Response{link.Open(), rig.Request(t, http.MethodGet, link.URL, nil), owner.Get(doc.Path + "/audit")} {
		if strings.Contains(string(seen.Expect(http.StatusOK).Body), "confidential") {
			t.Errorf("the metadata shows in %.200s", seen.Body)
		}
	}
}

func TestSendReplacesOnlyThePartsOfTheCoverThatItGives(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	created := owner.Post("/documents", rig.J{
		"filename": "a.pdf", "subject": "First", "message": "Kept", "metadata": rig.J{"order": "17"}, "cc": []string{"legal@example.com"},
	}).Expect(http.StatusCreated).Has("metadata.order", "17")
	doc := owner.Adopt(created)
	signer := owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer")}).Text("id")
	owner.Post(doc.Path+"/signature-fields", rig.FieldFor(signer)).Expect(http.StatusCreated)

	owner.Post(doc.Path+"/send", rig.J{"subject": "Lost", "cc": []string{"nobody"}}).Refused(http.StatusUnprocessableEntity, "validation_error")
	doc.Read().Has("subject", "First", "send_requested", false)
	owner.Post(doc.Path+"/send", rig.J{"subject": "Second", "cc": []string{}, "verification": "email_code"}).Expect(http.StatusAccepted)
	owner.Post(doc.Path+"/send", rig.J{"subject": "Second", "verification": "email_code"}).Expect(http.StatusAccepted)
	for _, tooLate := range []rig.J{{"subject": "Third"}, {"verification": "none"}, {"cc": []string{"files@example.com"}}, {"metadata": rig.J{}}} {
		owner.Post(doc.Path+"/send", tooLate).Refused(http.StatusConflict, "conflict")
	}
	doc.Upload(pdftest.Simple(1)).Await("pending").
		Has("subject", "Second", "message", "Kept", "metadata.order", "17", "cc", nil, "signers.0.verification", "email_code")
}

func TestSignerOptionsAreTidiedAndReturned(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	doc := owner.Draft("a.pdf")
	for typed, want := range map[string]string{"de": "de", " EN ": "en", "de-AT": "de", "en_US": "en"} {
		owner.Post(doc.Path+"/signers", rig.J{"email": "a@example.com", "language": typed, "redirect_url": " https://app.example.com/done?key=1#top "}).
			Expect(http.StatusCreated).Has("language", want, "redirect_url", "https://app.example.com/done?key=1#top")
	}
	rig.WantEntryDetails(t, doc, "signer.added", "redirect_host", "app.example.com")

	envelope := rig.With(rig.Envelope(2), rig.J{"verification": "email_code"})
	envelope["signers"].([]rig.J)[0]["verification"] = "none"
	owner.CreateAndSend(envelope).Read().Has("signers.0.verification", "none", "signers.1.verification", "email_code")
}

func TestABadCoverOrOptionIsRefusedAtItsPlace(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	refused := func(envelope rig.J, place ...any) {
		t.Helper()
		owner.Post("/documents/create-and-send", envelope).Refused(http.StatusUnprocessableEntity, "validation_error").
			Has("errors.0.loc", append([]any{"body"}, place...))
	}
	tooManyPairs := rig.J{}
	for i := range 51 {
		tooManyPairs[fmt.Sprint("name", i)] = "value"
	}
	for _, c := range []struct {
		member string
		value  any
		below  []any
	}{
		{"subject", strings.Repeat("ü", 256), nil},
		{"message", strings.Repeat("ü", 5001), nil},
		{"metadata", "text", nil},
		{"metadata", tooManyPairs, nil},
		{"metadata", rig.J{"": "value"}, nil},
		{"metadata", rig.J{strings.Repeat("n", 65): "value"}, nil},
		{"metadata", rig.J{"order": strings.Repeat("v", 501)}, []any{"order"}},
		{"metadata", rig.J{"order": 17}, []any{"order"}},
		{"cc", "legal@example.com", nil},
		{"cc", []string{"legal@example.com", "legal"}, []any{1}},
		{"cc", slices.Repeat([]string{"legal@example.com"}, 21), nil},
		{"verification", "sms", nil},
	} {
		refused(rig.With(rig.Envelope(1), rig.J{c.member: c.value}), append([]any{c.member}, c.below...)...)
	}
	for member, values := range map[string][]any{
		"group":        {0, -1, 1.5, "1"},
		"verification": {"sms"},
		"language":     {"fi", "und", "und-DE", "German"},
		"redirect_url": {
			"http://app.example.com/", "javascript:alert(1)", "//app.example.com", "/done", "https://", "https:app.example.com",
			"https://app.example.com@other.example.com/", "https://app.example.com/#\r\nx", "https://app.example.com/" + strings.Repeat("a", 2000),
		},
	} {
		for _, value := range values {
			envelope := rig.Envelope(1)
			envelope["signers"].([]rig.J)[0][member] = value
			refused(envelope, "signers", 0, member)
		}
	}
	owner.Get("/documents").Has("", []any{})
}
