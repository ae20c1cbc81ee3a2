package operations

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin/erase"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/docx/docxtest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

// stored returns the text of every item, object version and delete marker, by a name that says which it is.
// An answer that is stored for an API key is decrypted.
func (o *operator) stored() map[string]string {
	o.t.Helper()
	ctx, all := o.t.Context(), map[string]string{}
	for pages := dynamodb.NewScanPaginator(dynamodb.NewFromConfig(o.Backend().AWS), &dynamodb.ScanInput{TableName: &o.Settings.Table}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		rig.Must(o.t, err)
		var items []map[string]any
		rig.Must(o.t, attributevalue.UnmarshalListOfMaps(page.Items, &items))
		for _, item := range items {
			name, text := fmt.Sprint(item["pk"], " ", item["sk"]), fmt.Sprint(item)
			if parts := strings.Split(name, "#"); parts[0] == "RECEIPT" && parts[1] != "form" {
				var receipt struct{ Answer []byte }
				rig.Must(o.t, json.Unmarshal([]byte(item["data"].(string)), &receipt))
				text, err = idempotency.StoredText(ctx, o.Backend().Keyring, parts[1], receipt.Answer)
				rig.Must(o.t, err)
			}
			all[name] = name + text
		}
	}
	for _, bucket := range []string{o.Settings.FilesBucket, o.Settings.ArchiveBucket} {
		for pages := s3.NewListObjectVersionsPaginator(o.S3(), &s3.ListObjectVersionsInput{Bucket: &bucket}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			rig.Must(o.t, err)
			for _, marker := range page.DeleteMarkers {
				all[*marker.Key+" "+*marker.VersionId] = *marker.Key
			}
			for _, v := range page.Versions {
				out, err := o.S3().GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: v.Key, VersionId: v.VersionId})
				rig.Must(o.t, err)
				content, err := io.ReadAll(out.Body)
				out.Body.Close()
				rig.Must(o.t, err)
				all[*v.Key+" "+*v.VersionId] = *v.Key + string(content)
			}
		}
	}
	return all
}

// wantGone fails for each of the texts that is stored anywhere, and for each id outside a tombstone or the record of an erasure.
// Every object of a document has the id in its key, so no search inside a PDF's streams could find more.
func (o *operator) wantGone(ids []string, texts ...string) {
	o.t.Helper()
	for name, content := range o.stored() {
		mayNameID := strings.HasPrefix(name, topology.ErasurePrefix) || strings.HasPrefix(name, "WALK#") ||
			strings.HasSuffix(name, " DOC") && strings.Contains(content, `"for_good":true`)
		for _, sought := range slices.Concat(ids, texts) {
			if strings.Contains(strings.ToLower(content), strings.ToLower(sought)) && (!mayNameID || slices.Contains(texts, sought)) {
				o.t.Errorf("%s still holds %s", name, sought)
			}
		}
	}
}

// wantOnlyObjectsOf fails for an object that is none of these documents', which is how a new kind without a rule shows.
func (o *operator) wantOnlyObjectsOf(ids ...string) {
	o.t.Helper()
	for name := range o.stored() {
		allowed := slices.Concat(ids, []string{"#", topology.SettingsPrefix, topology.ErasurePrefix}) // an item's name has a #
		if !slices.ContainsFunc(allowed, func(part string) bool { return strings.Contains(name, part) }) {
			o.t.Errorf("the object %s is left", name)
		}
	}
}

func (o *operator) idOf(owner *rig.Account) string {
	o.t.Helper()
	found, err := o.Admin().Account(o.t.Context(), owner.Email)
	rig.Must(o.t, err)
	return found.ID
}

func (o *operator) find(email string) (found []erase.Found) {
	o.t.Helper()
	rig.Must(o.t, json.Unmarshal(o.admin("person find --email "+email, 0), &found))
	return found
}

// sealedWithEvidence signs a document, and waits until nothing more is written for it.
func (o *operator) sealedWithEvidence(doc *rig.Document) []byte {
	o.t.Helper()
	sealed := doc.SignAll().Sealed()
	o.Settle()
	return sealed
}

const personName = "Quirin Vogelsang"

func envelopeFor(email string) rig.J {
	return rig.J{"filename": "lease.pdf", "signers": []rig.J{{"email": email, "name": personName, "fields": []rig.J{rig.Field("signature", 1, 72, 200)}}}}
}

const salary, passport = "52,317 EUR", "passport no. C01X00T47"

// packetFor sends a DOCX with a variable and a PDF to someone who has attached a file, and replaced it.
func packetFor(t *testing.T, owner *rig.Caller, email string) *rig.Document {
	t.Helper()
	envelope := rig.With(rig.With(envelopeFor(email), rig.Named("offer.docx", "lease.pdf")), rig.J{"variables": rig.J{"salary": salary}})
	signer := envelope["signers"].([]rig.J)[0]
	signer["fields"] = append(signer["fields"].([]rig.J), rig.Field("attachment", 1, 300, 200))
	offer := docxtest.Document{Body: docxtest.Paragraph("We offer {{svc:var:salary}}.")}.Bytes()
	doc := owner.Adopt(rig.PostKeyed(owner, "packet", "/documents/create-and-send", envelope)).UploadAll(offer, pdftest.Simple(1))
	doc.Await("pending")
	link := doc.Link(0)
	for range 2 {
		link.Attach(link.Open().Text("fields.1.id"), "passport.pdf", append(pdftest.Simple(1), "%"+passport...))
	}
	return doc
}

func TestErasingDocumentsLeavesNothingOfAPerson(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner, person := o.NewAccount(), rig.Address("person")
	hook := owner.Live.Webhook(rig.NewReceiver(t).URL, "document.completed")

	neighbour := owner.Live.Pending(envelopeOfStranger("jo" + person))
	neighbourSeal, seals := o.sealedWithEvidence(neighbour), o.CountItems("SEAL#")
	neighbourDraft := rig.PostKeyed(owner.Live, "neighbour", "/documents", rig.J{"filename": "other.pdf"}).Expect(http.StatusCreated)

	signed, test := owner.Live.Pending(envelopeFor(person)), owner.Test.Pending(envelopeFor(person))
	o.sealedWithEvidence(signed)
	o.sealedWithEvidence(test)
	packet := packetFor(t, owner.Live, person)
	packetLink := packet.Link(0)
	packetLink.SubmitWhenScanned(rig.J{"consent": true, "fields": []rig.J{{"id": packetLink.Open().Text("fields.0.id"), "text": personName}}}).Expect(http.StatusOK)
	packet.Sealed()
	o.Settle()
	everything := strings.Join(slices.Collect(maps.Values(o.stored())), " ")
	for _, text := range []string{salary, passport, "passport.pdf", "original-2.pdf", "variables.json", "/attachment-"} {
		if !strings.Contains(everything, text) {
			t.Fatalf("%s is not stored, and so not there to erase", text)
		}
	}
	pending := owner.Live.Adopt(rig.PostKeyed(owner.Live, "send", "/documents/create-and-send", envelopeFor(person))).Upload(pdftest.Simple(1))
	pending.Await("pending")
	link := pending.Link(0)
	link.Save(link.Entry(personName)["fields"].([]rig.J)...)
	corrected := owner.Live.Pending(envelopeFor(person))
	rig.CorrectSigner(corrected, 0, rig.J{"email": rig.Address("other"), "name": "Other"}).Expect(http.StatusOK)
	copied := owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"cc": []string{person}}))
	draft, deleted := owner.Live.Draft("draft.pdf"), owner.Live.Draft("deleted.pdf")
	for _, doc := range []*rig.Document{draft, deleted} {
		rig.PostKeyed(owner.Live, doc.ID, doc.Path+"/signers", rig.J{"email": person, "name": personName}).Expect(http.StatusCreated)
	}
	owner.Live.Do(http.MethodDelete, deleted.Path, nil).Expect(http.StatusNoContent)
	o.Settle()
	if n := len(hook.Log().List("")); n < 2 {
		t.Fatalf("%d deliveries, and so none to erase", n)
	}

	found, ids := o.find(strings.ToUpper(person)), []string{deleted.ID}
	for doc, status := range map[*rig.Document]string{signed: "signed", packet: "signed", test: "signed", pending: "pending", corrected: "pending", copied: "pending", draft: "draft"} {
		if ids = append(ids, doc.ID); !slices.Contains(found, erase.Found{Account: owner.Email, DocumentID: doc.ID, Status: status}) {
			t.Errorf("the %s document %s is not among %v", status, doc.ID, found)
		}
	}
	if slices.ContainsFunc(found, func(f erase.Found) bool { return f.DocumentID == neighbour.ID }) || len(o.find(owner.Email)) > 0 {
		t.Error("a longer address, or the sender's, was found")
	}
	rig.Must(t, o.Sweep(t.Context())) // it takes the deleted draft's trail, and with it the id of its signer

	o.admin("document erase 0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10", 1, "holds nothing of a document")
	o.admin("document erase upload", 1, "is not a document's id")
	for _, id := range append(ids, strings.ToUpper(signed.ID)) {
		o.admin("document erase "+id, 0, `"by": "local:`)
		for _, route := range []string{"", "/signers", "/audit", "/evidence"} {
			owner.Live.Get("/documents/" + id + route).Expect(http.StatusNotFound)
		}
	}
	link.Open().Expect(http.StatusNotFound)
	o.Settle()
	o.wantGone(ids, " "+person, `"`+person, personName, "lease.pdf", "offer.docx", "passport.pdf", salary, passport)
	o.wantOnlyObjectsOf(neighbour.ID)
	used, _, err := o.Backend().Store.PendingUsed(t.Context(), o.idOf(owner), account.Live)
	if used != 0 || err != nil || o.CountItems("SEAL#") != seals || len(o.find(person)) > 0 {
		t.Errorf("%d pending (%v), %d seal records in place of %d, and found in %v", used, err, o.CountItems("SEAL#"), seals, o.find(person))
	}
	var records []files.Erasure
	if rig.Must(t, json.Unmarshal(o.admin("erasure list", 0), &records)); len(records) != len(ids) {
		t.Errorf("the records are %v", records)
	}

	if !slices.Equal(neighbour.Sealed(), neighbourSeal) || len(hook.Log().List("")) != 1 {
		t.Error("the neighbour has lost its file or its delivery")
	}
	owner.Live.Get(neighbour.Path + "/evidence").Expect(http.StatusOK)
	rig.ExpectReplay(t, neighbourDraft, rig.PostKeyed(owner.Live, "neighbour", "/documents", rig.J{"filename": "other.pdf"}))

	draft.Put(pdftest.Simple(1)).Expect(http.StatusOK) // its upload URL still works
	o.Pass(27 * time.Hour)
	rig.Must(t, o.Sweep(t.Context()))
	o.wantOnlyObjectsOf(neighbour.ID)
	if left := o.CountItems("DOC#" + draft.ID); left > 0 {
		t.Errorf("%d items outlive the tombstone", left)
	}
}

func TestAPersonIsFoundInAPublicLink(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner, person := o.NewAccount(), rig.Address("person")
	template := owner.Live.Template("Waiver", []string{"Guest", "Host"})
	owner.Live.Post(template.Path+"/link", rig.J{"signers": []rig.J{{"role": "Host", "email": person}}}).Expect(http.StatusCreated)
	if found := o.find(person); !slices.Equal(found, []erase.Found{{Account: owner.Email, DocumentID: template.ID, Status: "template"}}) {
		t.Errorf("found %v", found)
	}
	owner.Live.Do(http.MethodDelete, template.Path+"/link", nil).Expect(http.StatusNoContent)
	if found := o.find(person); len(found) > 0 {
		t.Errorf("found %v without a link", found)
	}
}

func envelopeOfStranger(email string) rig.J {
	envelope := rig.Envelope(1)
	envelope["signers"].([]rig.J)[0]["email"] = email
	return envelope
}

func TestAnErasedAccountStaysErasedAfterARestore(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	leaver, stayer, person := o.NewAccount(), o.NewAccount(), rig.Address("person")
	leaver.Live.Webhook(rig.NewReceiver(t).URL, "document.completed")
	signed, pending := leaver.Live.Pending(envelopeFor(person)), leaver.Test.Pending(envelopeFor(person))
	o.sealedWithEvidence(signed)
	rig.PostKeyed(leaver.Live, "once", "/documents", rig.J{"filename": "lease.pdf"}).Expect(http.StatusCreated)
	session := rig.DashboardOwner(t, o.Stack, leaver.Email)
	single, kept := stayer.Live.Pending(envelopeFor(person)), stayer.Live.Pending(rig.Envelope(1))
	backup, leaverID := o.backUp("backup"), o.idOf(leaver)

	o.admin("account erase --email "+leaver.Email, 1, "nothing was erased", "--yes")
	signed.Read()
	// A run that fails half way has closed the account, and is finished by the next.
	o.answers.Store("versions", refusal("AccessDenied"))
	o.admin("--stack "+stackName+" account erase --yes --email "+leaver.Email, 1, "list the versions")
	leaver.Live.Get("/documents").Expect(http.StatusUnauthorized)
	o.answers.Delete("versions")
	o.admin("--stack "+stackName+" account erase --yes --email "+leaver.Email, 0, signed.ID, `"by": "arn:aws:`)
	o.admin("document erase "+single.ID, 0)

	check := func() {
		t.Helper()
		o.Settle()
		o.wantGone([]string{leaverID, signed.ID, pending.ID, single.ID}, leaver.Email, person, personName, "lease.pdf")
		o.wantOnlyObjectsOf(kept.ID, "restore/")
		leaver.Live.Get("/documents").Expect(http.StatusUnauthorized)
		session.WantLoggedIn(false)
		stayer.Live.Get(single.Path).Expect(http.StatusNotFound)
		used, _, err := o.Backend().Store.PendingUsed(t.Context(), o.idOf(stayer), account.Live)
		if used != 1 || err != nil {
			t.Errorf("%d pending: %v", used, err)
		}
		for name, content := range o.stored() {
			if kind, _, _ := strings.Cut(name, "#"); slices.Contains([]string{"SEAL", "SESSION", "LOGIN", "DELIVERY"}, kind) {
				t.Errorf("an item is left: %s", content)
			}
		}
	}
	check()
	if report := o.restore("restore --yes --from-table "+backup, 0, "Erasing again"); len(report.Documents)+len(report.KeysThatWorkAgain) > 0 {
		t.Errorf("the report is %+v", report)
	}
	check()
	kept.SignAll().Sealed()
	if fresh, err := o.Admin().CreateAccount(t.Context(), leaver.Email, account.Paid); err != nil || fresh.ID == leaverID {
		t.Errorf("signing up afresh gives %v, %v", fresh, err)
	}
}
