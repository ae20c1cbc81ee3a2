package signing

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/topology"
)

// noisyPicture does not compress, so it is just under the limit for a picture, and larger than an item.
func noisyPicture(t *testing.T) string {
	picture := image.NewGray(image.Rect(0, 0, 1000, 510))
	_, _ = rand.Read(picture.Pix)
	var file bytes.Buffer
	rig.Must(t, png.Encode(&file, picture))
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

func saveText(link rig.Link, text string) *rig.Response {
	return link.Save(rig.J{"id": link.Open().Text("fields.0.id"), "text": text})
}

func wantNothingSaved(t *testing.T, link rig.Link) {
	t.Helper()
	if saved := link.Saved().Expect(http.StatusOK); len(saved.List("fields")) > 0 {
		t.Errorf("the link gives %s", saved.Body)
	}
}

func TestSavedEntriesComeBackToTheirSignerAlone(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner, envelope := stack.NewAccount().Test, rig.EnvelopeInGroups(1, 1)
	var fields []rig.J
	for i := range 6 {
		fields = append(fields, rig.Field("signature", 1, 72, float64(60+60*i)))
	}
	envelope["signers"].([]rig.J)[0]["fields"] = fields
	doc := owner.Pending(envelope)
	first, other := doc.Link(0), doc.Link(1)
	var visit struct{ Fields []struct{ ID string } }
	first.Open().Into(&visit)
	id := func(i int) string { return visit.Fields[i].ID }
	events, before, picture := doc.Events(), doc.Read().Body, noisyPicture(t)

	first.Save(rig.J{"id": id(0), "image_png": picture}, rig.J{"id": id(1), "same_as": id(0)}).Expect(http.StatusOK)
	var devices sync.WaitGroup
	for i := 2; i < 6; i++ {
		devices.Go(func() { first.Save(rig.J{"id": id(i), "text": "Tenant"}).Expect(http.StatusOK) })
	}
	devices.Wait()
	first.Save(rig.J{"id": id(5)}).Expect(http.StatusOK)
	if !slices.Equal(doc.Events(), events) || !bytes.Equal(doc.Read().Body, before) {
		t.Error("saving shows in the document or its trail")
	}

	first.Save(rig.J{"id": other.Open().Text("fields.0.id"), "text": "x"}).Refused(422, "validation_error")
	first.Save(rig.J{"id": id(0), "text": strings.Repeat("x", 1001)}).Refused(422, "validation_error")
	first.Save(rig.J{"id": id(0), "image_png": "AAAA"}).Refused(422, "validation_error")
	first.Save(rig.J{"id": id(0), "same_as": id(1)}).Refused(422, "validation_error")
	var tooMany []rig.J
	for i := 2; i < 5; i++ {
		tooMany = append(tooMany, rig.J{"id": id(i), "image_png": noisyPicture(t)})
	}
	first.Save(tooMany...).Refused(422, "validation_error")

	newer := doc.Link(0)
	first.Saved().Expect(http.StatusNotFound)
	first.Save(rig.J{"id": id(0)}).Expect(http.StatusNotFound)
	saved := newer.Saved().Has("fields.1.same_as", id(0), "fields.4.text", "Tenant")
	if len(saved.List("fields")) != 5 || saved.Text("fields.0.image_png") != picture {
		t.Errorf("want the picture and five entries, got %d", len(saved.List("fields")))
	}
	wantNothingSaved(t, other)

	saveText(other, "Landlord").Expect(http.StatusOK)
	rig.CorrectSigner(doc, 0, rig.J{"email": rig.Address("successor")}).Expect(http.StatusOK)
	wantNothingSaved(t, doc.Link(0))
	other.Saved().Has("fields.0.text", "Landlord")
	if n := stack.EntryItems(doc.ID); n != 2 {
		t.Errorf("%d items are left, want the other signer's two", n)
	}

	guarded := owner.Pending(rig.With(rig.Envelope(1), rig.J{"verification": "email_code"})).Link(0)
	guarded.Saved().Refused(http.StatusForbidden, "code_required")
	guarded.Save().Refused(http.StatusForbidden, "code_required")
}

func TestSavedEntriesAreDeletedHoweverTheSigningEnds(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account := stack.NewAccount()
	owner := account.Test
	for name, end := range map[string]func(*rig.Document, rig.Link) *rig.Response{
		"signing":   func(_ *rig.Document, l rig.Link) *rig.Response { return l.Sign("Tenant") },
		"declining": func(_ *rig.Document, l rig.Link) *rig.Response { return l.Decline("No") },
		"another declines": func(d *rig.Document, _ rig.Link) *rig.Response {
			return owner.Post(rig.HelperPath(d, 1, "decline"), rig.J{})
		},
		"a test signature": func(d *rig.Document, _ rig.Link) *rig.Response {
			return owner.Post(rig.HelperPath(d, 0, "sign"), rig.J{})
		},
		"cancelling": func(d *rig.Document, _ rig.Link) *rig.Response {
			return owner.Post(d.Path+"/cancel", rig.J{"reason": "No"})
		},
		"archiving": func(d *rig.Document, _ rig.Link) *rig.Response {
			return rig.DashboardOwner(t, stack, account.Email).Submit("/app"+d.Path+"/archive", nil)
		},
	} {
		doc := owner.Pending(rig.EnvelopeInGroups(1, 1))
		link := doc.Link(0)
		saveText(link, "Tenant").Expect(http.StatusOK)
		end(doc, link).Expect(http.StatusOK)
		if late := link.Save(); late.Status < http.StatusBadRequest || stack.EntryItems(doc.ID) > 0 {
			t.Errorf("after %s, a save answers %d and %d items are left", name, late.Status, stack.EntryItems(doc.ID))
		}
	}
}

func TestACopysLinkNeitherReadsNorSavesEntries(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	doc := stack.NewAccount().Test.Pending(rig.With(rig.Envelope(1), rig.J{"cc": []string{rig.Address("copy")}}))
	link, d := doc.Link(0), storedDocument(t, stack, doc)
	address, err := stack.Backend().Links.Copy(t.Context(), d, &d.Copies[0])
	rig.Must(t, err)
	copyLink, entry := stack.LinkIn(address), rig.J{"id": d.Fields[0].ID, "text": "Reader"}

	saveText(link, "Tenant").Expect(http.StatusOK)
	copyLink.Saved().Expect(http.StatusNotFound)
	copyLink.Save(entry).Expect(http.StatusNotFound)

	link.Sign("Tenant").Expect(http.StatusOK)
	doc.Sealed()
	copyLink.Saved().Refused(http.StatusConflict, "conflict")
	copyLink.Save(entry).Refused(http.StatusConflict, "conflict")
	if n := stack.EntryItems(doc.ID); n > 0 {
		t.Errorf("%d items are left", n)
	}
}

func TestSavedEntriesGoDespiteARaceOrAFailureAndHoldBackAReminder(t *testing.T) {
	t.Parallel()
	var tap rig.TableTap
	stack := rig.Own(t, tap.On(topology.SigningPage))
	owner := stack.NewAccount().Live

	raced := owner.Pending(rig.Envelope(1))
	link := raced.Link(0)
	tap.Set(func(operation string, send func() (*http.Response, error)) (*http.Response, error) {
		if operation == "TransactWriteItems" {
			tap.Clear()
			owner.Post(raced.Path+"/cancel", rig.J{"reason": "No"}).Expect(http.StatusOK)
		}
		return send()
	})
	saveText(link, "Tenant").Expect(http.StatusGone)
	if n := stack.EntryItems(raced.ID); n > 0 {
		t.Errorf("a save that lost a race leaves %d items", n)
	}

	failed := owner.Pending(rig.Envelope(2))
	link = failed.Link(0)
	saveText(link, "Tenant").Expect(http.StatusOK)
	tap.Set(func(operation string, send func() (*http.Response, error)) (*http.Response, error) {
		if operation == "DeleteItem" {
			return nil, errors.New("the function died")
		}
		return send()
	})
	link.Sign("Tenant").Expect(http.StatusOK)
	tap.Clear()
	wantNothingSaved(t, link)
	stack.Pass(time.Minute)
	rig.Eventually(t, "the sweeper deletes the entries", func() bool { return stack.EntryItems(failed.ID) == 0 })

	doc := owner.Pending(rig.With(rig.Envelope(1), rig.J{"expiry_days": 5, "reminder_days": 2}))
	link = doc.Link(0)
	stack.Pass(2*rig.Day - 10*time.Minute)
	for range 4 {
		saveText(link, "Tenant").Expect(http.StatusOK)
		stack.Pass(25 * time.Minute)
	}
	rig.WantEventCount(t, doc, "signer.reminded", 0)
	stack.Pass(time.Hour)
	rig.Eventually(t, "the reminder", func() bool { return doc.Count("signer.reminded") == 1 })
	doc.Link(0).Saved().Has("fields.0.text", "Tenant")
}
