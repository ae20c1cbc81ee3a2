package preparation

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/settings"
)

func wantInEvidence(t *testing.T, doc *rig.Document, hashes ...string) {
	t.Helper()
	bundle := doc.Owner.Get(doc.Path + "/evidence").Expect(http.StatusOK).Body
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	rig.Must(t, err)
	var held []string
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		rig.Must(t, err)
		held = append(held, files.Hash(content))
	}
	for i, hash := range hashes {
		if !slices.Contains(held, hash) {
			t.Errorf("the evidence lacks file %d", i+1)
		}
	}
}

func TestDocumentsFromATemplateShareItsPicturesAndOutliveIt(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount().Live
	lease, rules := anchoredFile(anchoredPage("", "Lease", "{{svc:signature:1}}", "", "", "", "", "", "{{svc:custom_text:1:name=rent}}")), pageSaying("House rules")
	source := owner.CreateAndSend(rig.With(anchoredEnvelope("", 1), rig.Named("lease.pdf", "rules.pdf"))).UploadAll(lease, rules)
	source.Await("pending")
	source.SignAll().Sealed()
	template := source.SaveAsTemplate("Lease", "Tenant")
	owner.Get("/documents/" + template.ID).Expect(http.StatusNotFound)
	owner.Get("/templates/" + source.ID).Expect(http.StatusNotFound)

	for _, undrawable := range []string{"\uE000", strings.Repeat("Far too long. ", 70)} {
		refusal := owner.Post(template.Path+"/send", rig.With(template.Use(), rig.J{"values": rig.J{"rent": undrawable}}))
		refusal.Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []string{"body", "values", "rent"})
	}

	first, second := template.Send(rig.With(template.Use(), rig.J{"values": rig.J{"Rent": "900 EUR"}})), template.Send(template.Use())
	first.Created.Has("status", "pending", "template_id", template.ID, "page_count", 2)
	rig.WantEntryDetails(t, first, "document.created", "template_id", template.ID, "template_name", "Lease")
	for _, event := range []string{"document.uploaded", "document.scanned"} {
		rig.WantEventCount(t, first, event, 0)
	}
	kept, one, other := previewOf(t, stack, owner.Document(template.ID)), previewOf(t, stack, first), previewOf(t, stack, second)
	stack.Settle()
	bare, shared := one.picture(1), kept.stored()
	if unlikePixels(bare, other.picture(1))+unlikePixels(bare, kept.picture(1)) > 0 || strings.Count(strings.Join(shared, " "), "/1-800-") != 1 || len(one.stored())+len(other.stored()) > 0 {
		t.Errorf("the template keeps %v, and its documents %v and %v", kept.stored(), one.stored(), other.stored())
	}
	link := first.Link(0)
	link.Submit(rig.J{"consent": true, "fields": []rig.J{{"id": link.Open().Text("fields.0.id"), "text": "Jo Tenant"}}}).Expect(http.StatusOK)
	if unlikePixels(bare, one.picture(1)) == 0 || len(kept.stored()) != len(shared) {
		t.Errorf("a signature is not shown, or is kept with the template: %v", kept.stored())
	}
	wantCounts(t, rig.TextBeforeCertificate(t, first.Sealed()), map[string]int{"Jo Tenant": 1, "900 EUR": 1, "Signer 1": 0, "svc": 0})

	replacement := owner.Ready(rig.Envelope(1), pageSaying("Another lease"))
	owner.Do(http.MethodPut, template.Path, rig.J{"document_id": replacement.ID, "name": "Lease 2", "roles": []string{"Tenant"}}).Expect(http.StatusOK)
	isNewPreview := func(key string) bool { return strings.Contains(key, "/preview/") && !slices.Contains(shared, key) }
	if keys := slices.DeleteFunc(stack.Objects(stack.Settings.FilesBucket, template.ID), isNewPreview); len(keys) != 3 {
		t.Errorf("the replaced template has %v", keys)
	}
	wantCounts(t, pdftest.ExtractText(t, rig.WorkingFileOf(t, template.Send(template.Use()))), map[string]int{"Another lease": 1})
	stack.Settle()
	owner.Do(http.MethodDelete, template.Path, nil).Expect(http.StatusNoContent)
	owner.Post(template.Path+"/send", template.Use()).Expect(http.StatusNotFound)
	rig.Must(t, stack.Backend().Files.Purge(t.Context(), template.ID))

	if unlikePixels(bare, other.picture(1)) > 0 || len(kept.stored()) > 0 {
		t.Errorf("the picture has changed, or is kept with a template that is gone: %v", kept.stored())
	}
	wantCounts(t, rig.TextBeforeCertificate(t, second.SignAll().Sealed()), map[string]int{"House rules": 1, "900 EUR": 0})
	wantInEvidence(t, second, files.Hash(lease), files.Hash(rules))
}

func TestATemplateKeepsAFormsFields(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	source := owner.CreateAndSend(withoutFields(1, rig.J{"signer": 1})).Upload(fillable())
	source.Await("pending")
	enter(source, 0, map[string]string{"city": "Firsttown", "iban": "DE01"}).Expect(http.StatusOK)
	template := source.SaveAsTemplate("Form", "Applicant")
	doc := template.Send(rig.With(template.Use(), rig.J{"values": rig.J{"city": "Newtown", "note": "", "country": "France"}}))
	enter(doc, 0, map[string]string{"iban": "DE02"}).Expect(http.StatusOK)
	wantCounts(t, rig.TextBeforeCertificate(t, doc.Sealed()),
		map[string]int{"Oldtown": 0, "Firsttown": 0, "DE01": 0, "Dropped": 0, "Newtown": 1, "Keptstreet": 1, "DE02": 1, "France": 1})

	// A draft has not taken its form yet, so a use can.
	open := owner.Ready(rig.J{"filename": "form.pdf", "signers": []rig.J{{"email": rig.Address("signer")}}}, fillable()).SaveAsTemplate("Open", "Applicant")
	owner.Post(open.Path+"/send", open.Use()).Refused(http.StatusUnprocessableEntity, "validation_error")
	late := open.Send(rig.With(open.Use(), rig.J{"form": rig.J{"signer": 1}}))
	wantCounts(t, pdftest.ExtractText(t, rig.WorkingFileOf(t, late)), map[string]int{"Oldtown": 0})
}

func TestATemplateWithVariablesForgetsTheirValuesAndItsFieldsFollowTheText(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	offer, rules := wordSaying("The salary is {{svc:var:salary}}.", "{{svc:var:terms}}", "", "", "", "{{svc:signature:1}}"), pageSaying("House rules")
	source := owner.CreateAndSend(rig.With(rig.Named("offer.docx", "rules.pdf"), rig.J{
		"variables": rig.J{"salary": "52,000 EUR", "terms": "None."}, "anchors": rig.J{},
		"signers": []rig.J{{"email": rig.Address("signer"), "fields": []rig.J{rig.With(rig.Field("initials", 1, 72, 300), rig.J{"file": 2})}}},
	})).UploadAll(offer, rules)
	source.Await("pending").Has("page_count", 2)
	template := source.SaveAsTemplate("Offer", "Employee")
	template.Created.Has("variables", []string{"salary", "terms"})

	refusal := owner.Post(template.Path+"/send", rig.With(template.Use(), rig.J{"variables": rig.J{"salary": "1"}}))
	refusal.Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []string{"body", "variables", "terms"})
	doc := template.Send(rig.With(template.Use(), rig.J{"variables": rig.J{"Salary": "61,000 EUR", "terms": strings.Repeat("A further term.\n", 70)}}))
	doc.Await("pending").Has("page_count", 3, "scan_status", "clean")
	rig.WantEventCount(t, doc, "document.scanned", 0)
	doc.Link(0).Open().Has("fields.0.field_type", "initials", "fields.0.page", 3, "fields.1.field_type", "signature", "fields.1.page", 2)

	kept := previewOf(t, stack, owner.Document(template.ID))
	rig.Eventually(t, "the template's conversion", func() bool { return !kept.document().Preparing() })
	working, err := stack.Backend().Files.Working(t.Context(), kept.document())
	rig.Must(t, err)
	wantCounts(t, pdftest.ExtractText(t, working), map[string]int{"52,000": 0, "[salary]": 1})
	unlike := unlikePixels(previewOf(t, stack, doc).picture(1), kept.picture(1))
	if shared := kept.stored(); unlike == 0 || strings.Count(strings.Join(shared, " "), "-800-") != 1 {
		t.Errorf("a page with a document's values is kept with the template: %v", shared)
	}

	pages := strings.Split(rig.TextBeforeCertificate(t, doc.SignAll().Sealed()), "\f")
	wantCounts(t, pages[0], map[string]int{"61,000 EUR": 1, "52,000": 0, "Signer 1": 0})
	wantCounts(t, pages[1], map[string]int{"Signer 1": 1, "svc": 0})
	wantInEvidence(t, doc, files.Hash(offer), files.Hash(rules))
}

func TestATemplateCountsTowardNoLimitAndOutlastsEveryDeletion(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.PendingLimit = 1 }})
	ctx, owner := t.Context(), stack.NewAccount()
	live, test := owner.Live.Template("Live", []string{"Signer"}), owner.Test.Template("Test", []string{"Signer"})
	owner.Live.Get(test.Path).Expect(http.StatusNotFound)
	owner.Test.Post(live.Path+"/send", live.Use()).Expect(http.StatusNotFound)
	stack.NewAccount().Live.Get(live.Path).Expect(http.StatusNotFound)

	// A frozen copy is sent from after its template has gone, and an id makes one document.
	account, err := stack.Admin().Account(ctx, owner.Email)
	rig.Must(t, err)
	service, by, frozenID := services.Templates(stack.Backend()), access.Owner(account, access.Origin{}), uuid.NewString()
	doomed := owner.Live.Template("Doomed", []string{"Signer"})
	sender, err := service.Open(ctx, by, doomed.ID)
	rig.Must(t, err)
	rig.Must(t, sender.Freeze(ctx, frozenID, stack.Backend().Now().Add(3*rig.Day)))
	rig.Must(t, service.Delete(ctx, by, doomed.ID))
	stack.Pass(2 * time.Minute)
	owner.Live.Get("/templates/" + frozenID).Expect(http.StatusNotFound)
	if listed := rig.ListedIDs(owner.Live.Get("/templates")); !slices.Equal(listed, []string{live.ID}) {
		t.Errorf("the list has %v", listed)
	}
	sender, err = service.OpenFrozen(ctx, by, frozenID)
	rig.Must(t, err)
	use, order := document.Use{Signers: []document.RoleSigner{{Email: rig.Address("signer")}}}, templates.Order{DocumentID: uuid.NewString()}
	var repeats sync.WaitGroup
	for range 3 {
		repeats.Go(func() {
			if _, err := sender.Send(ctx, use, order); err != nil {
				t.Error(err)
			}
		})
	}
	repeats.Wait()
	sent := owner.Live.Document(order.DocumentID)
	sent.Read().Has("status", "pending", "template_id", doomed.ID)
	rig.WantEventCount(t, sent, "document.created", 1)
	if used, err := stack.Backend().Store.QuotaUsed(ctx, account.ID); used != 1 || err != nil {
		t.Errorf("%d of the quota is used: %v", used, err)
	}

	// The pending limit refuses a document, whose id can be tried again, and whose files otherwise go.
	retried, abandoned := templates.Order{DocumentID: uuid.NewString()}, templates.Order{DocumentID: uuid.NewString()}
	for _, order := range []templates.Order{retried, abandoned} {
		if _, err := sender.Send(ctx, use, order); !problem.Is(err, problem.Conflict) {
			t.Errorf("past the pending limit: %v", err)
		}
		owner.Live.Get("/documents/" + order.DocumentID).Expect(http.StatusNotFound)
	}
	owner.Live.Post(sent.Path+"/cancel", rig.J{"reason": "No"}).Expect(http.StatusOK)
	_, err = sender.Send(ctx, use, retried)
	rig.Must(t, err)

	_, err = stack.Backend().Store.SetRetention(ctx, account.ID, 1)
	rig.Must(t, err)
	stack.Pass(8 * rig.Day)
	stack.Pass(2 * rig.Day)
	if left := slices.Concat(stack.Remains(abandoned.DocumentID), stack.Remains(frozenID), stack.Objects(stack.Settings.FilesBucket, doomed.ID)); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
	owner.Live.Document(retried.DocumentID).SignAll().Sealed()
	live.Send(live.Use())
	test.Send(test.Use()).SignAll().Sealed()
}
