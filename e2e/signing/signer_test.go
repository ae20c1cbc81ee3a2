package signing

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/color"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestSigningRefusesBadInputAndLosesNothing(t *testing.T) {
	t.Parallel()
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.EnvelopeOfFields(rig.Field("signature", 1, 72, 200), rig.Field("custom_text", 1, 72, 300)))
	link := doc.Link(0)
	visit, good := link.Open(), link.Entry("Buyer")
	signature, note := rig.J{"id": visit.Text("fields.0.id")}, rig.J{"id": visit.Text("fields.1.id"), "text": "Berlin"}
	typed, ink := rig.With(signature, rig.J{"text": "Buyer"}), rig.PlainPNG(t, 60, 20, color.Black)
	marks := func(fields ...rig.J) rig.J { return rig.With(good, rig.J{"fields": fields}) }
	signed := func(mark rig.J) rig.J { return marks(rig.With(signature, mark), note) }

	for name, c := range map[string]struct {
		body  rig.J
		place string
	}{
		"no consent":         {rig.With(good, rig.J{"consent": false}), "consent"},
		"consent as text":    {rig.With(good, rig.J{"consent": "yes"}), "consent"},
		"unknown zone":       {rig.With(good, rig.J{"time_zone": "Mars/Olympus"}), "time_zone"},
		"the server's zone":  {rig.With(good, rig.J{"time_zone": "Local"}), "time_zone"},
		"no signature":       {marks(note), "fields"},
		"no free text":       {marks(typed), "fields"},
		"only spaces":        {signed(rig.J{"text": " \t"}), "fields"},
		"invisible text":     {signed(rig.J{"text": "\u200b\u2060"}), "fields"},
		"unknown field":      {marks(typed, note, rig.J{"id": uuid.NewString(), "text": "x"}), "fields 2 id"},
		"field twice":        {marks(typed, note, typed), "fields 2 id"},
		"long name":          {signed(rig.J{"text": strings.Repeat("ü", 256)}), "fields 0 text"},
		"long free text":     {marks(typed, rig.With(note, rig.J{"text": strings.Repeat("ü", 1001)})), "fields 1 text"},
		"name past its box":  {signed(rig.J{"text": strings.Repeat("ü", 255)}), "fields 0 text"},
		"text past its box":  {marks(typed, rig.With(note, rig.J{"text": "1\n2\n3\n4\n5\n6\n7"})), "fields 1 text"},
		"no glyph":           {signed(rig.J{"text": "\U0010FFFD"}), "fields 0 text"},
		"text and image":     {signed(rig.J{"text": "Buyer", "image_png": ink}), "fields 0"},
		"image as free text": {marks(typed, rig.J{"id": note["id"], "image_png": ink}), "fields 1 image_png"},
		"not base64":         {signed(rig.J{"image_png": "%%%"}), "fields 0 image_png"},
		"not a PNG":          {signed(rig.J{"image_png": []byte("GIF89a")}), "fields 0 image_png"},
		"half a PNG":         {signed(rig.J{"image_png": ink[:len(ink)-20]}), "fields 0 image_png"},
		"white image":        {signed(rig.J{"image_png": rig.PlainPNG(t, 60, 20, color.White)}), "fields 0 image_png"},
		"transparent image":  {signed(rig.J{"image_png": rig.PlainPNG(t, 60, 20, color.Transparent)}), "fields 0 image_png"},
		"too many pixels":    {signed(rig.J{"image_png": rig.PlainPNG(t, 2001, 2000, color.Black)}), "fields 0 image_png"},
		"too many bytes":     {signed(rig.J{"image_png": slices.Concat(ink, make([]byte, 512<<10))}), "fields 0 image_png"},
	} {
		t.Run(name, func(t *testing.T) {
			refusal := rig.Request(t, http.MethodPost, link.URL, c.body).Refused(http.StatusUnprocessableEntity, "validation_error")
			if place := fmt.Sprint(refusal.Get("errors.0.loc")); place != "[body "+c.place+"]" {
				t.Errorf("the refusal points to %s, want %s", place, c.place)
			}
		})
	}
	link.Submit(`{"consent": tru`).Refused(http.StatusUnprocessableEntity, "validation_error")
	link.Submit(signed(rig.J{"text": strings.Repeat("x", 4<<20)})).Refused(http.StatusRequestEntityTooLarge, "payload_too_large")
	if allow := rig.Request(t, http.MethodPut, link.URL, good).Refused(http.StatusMethodNotAllowed, "method_not_allowed").Header.Get("Allow"); allow != "GET, POST" {
		t.Errorf("Allow is %q", allow)
	}

	link.Submit(marks(typed, note)).Expect(http.StatusOK)
	doc.Sealed()
}

func TestTheLongestEntriesAreTakenWhereTheyFit(t *testing.T) {
	t.Parallel()
	wide := func(kind string, y float64) rig.J {
		return rig.With(rig.Field(kind, 1, 10, y), rig.J{"width": 570, "height": 100})
	}
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.EnvelopeOfFields(wide("signature", 200), wide("custom_text", 400)))
	visit := doc.Link(0).Open()
	doc.Link(0).Submit(rig.J{"consent": true, "fields": []rig.J{
		{"id": visit.Text("fields.0.id"), "text": strings.Repeat("í", 255)},
		{"id": visit.Text("fields.1.id"), "text": strings.Repeat("ü", 1000)},
	}}).Expect(http.StatusOK)
	doc.Sealed()
}

func TestATypedNameMustFitEveryFieldThatRepeatsIt(t *testing.T) {
	t.Parallel()
	const name = "Alexandra Buyer-Seller"
	tiny := func(kind string, y float64) rig.J {
		return rig.With(rig.Field(kind, 2, 72, y), rig.J{"width": 1, "height": 1})
	}
	envelope := rig.EnvelopeOfFields(rig.Field("signature", 1, 72, 200), tiny("signature", 200), tiny("date", 300), tiny("custom_text", 400))
	envelope["signers"].([]rig.J)[0]["name"] = name
	owner := rig.Shared(t).NewAccount().Test
	doc := owner.Pending(envelope)
	visit := doc.Link(0).Open()
	refusal := doc.Link(0).Submit(rig.J{"consent": true, "fields": []rig.J{{"id": visit.Text("fields.0.id"), "text": name}}}).
		Refused(http.StatusUnprocessableEntity, "validation_error")
	if said := refusal.Text("detail"); !strings.Contains(said, visit.Text("fields.1.id")) {
		t.Errorf("the refusal does not name the small field: %s", said)
	}

	// No field is too small to be filled at all.
	owner.Post(rig.HelperPath(doc, 0, "sign"), nil).Expect(http.StatusOK)
	if text := pdftest.ExtractText(t, doc.Sealed()); !strings.Contains(text, name) {
		t.Errorf("the seal lacks the name where it fits: %q", text)
	}
}

func TestMarksRepeatAndTheDateIsTheSignersOwn(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	// These zones are 25 hours apart, so they never share a date.
	for _, zoneName := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		doc := stack.NewAccount().Live.Pending(rig.EnvelopeOfFields(
			rig.Field("signature", 1, 72, 200), rig.Field("initials", 1, 72, 300), rig.Field("date", 1, 72, 400),
			rig.Field("signature", 2, 72, 200), rig.Field("initials", 2, 72, 300)))
		link := doc.Link(0)
		visit := link.Open()
		drawn := "data:image/png;base64," + base64.StdEncoding.EncodeToString(rig.PlainPNG(t, 180, 50, color.Black))
		link.Submit(rig.J{"consent": true, "time_zone": zoneName, "fields": []rig.J{
			{"id": visit.Text("fields.0.id"), "image_png": drawn},
			{"id": visit.Text("fields.1.id"), "text": "QZ"},
			{"id": visit.Text("fields.2.id"), "text": "1999-01-01"},
		}}).Expect(http.StatusOK)

		sealed := doc.Sealed()
		zone, err := time.LoadLocation(zoneName)
		rig.Must(t, err)
		date := rig.InstantAt(t, doc.Read(), "signers.0.signed_at").In(zone).Format(time.DateOnly)
		if text := pdftest.ExtractText(t, sealed); strings.Count(text, "QZ") != 2 || !strings.Contains(text, date) || strings.Contains(text, "1999-01") {
			t.Errorf("want the initials twice and the date %s, got %q", date, text)
		}
		page := pdftest.Render(t, sealed, 2)
		scale := float64(page.Bounds().Dx()) / 595
		if red, _, _, _ := page.At(int(162*scale), int(225*scale)).RGBA(); red > 0x2000 {
			t.Error("the drawn signature is not repeated on page 2")
		}
	}
}

func TestLinkShowsOnlyItsSignersPartAndIsReadOnlyAfterSigning(t *testing.T) {
	t.Parallel()
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.Envelope(2))
	link := doc.Link(0)
	download := func() []byte {
		target := rig.Request(t, http.MethodGet, link.URL+"/download", nil).Expect(http.StatusFound).Header.Get("Location")
		return rig.Request(t, http.MethodGet, target, nil).Expect(http.StatusOK).Body
	}
	visit := link.Open().Has("document.filename", "contract.pdf", "signer.id", doc.Signer(0, "id"), "signer.status", "pending",
		"fields.0.field_type", "signature", "fields.0.page", 1, "fields.0.x", 72, "fields.0.height", 50, "fields.1", nil)
	if bytes.Contains(visit.Body, []byte(doc.Signer(1, "email"))) {
		t.Error("the link shows another signer's address")
	}
	foreign := doc.Owner.Get(doc.Path + "/signature-fields").Text("1.id")
	link.Submit(rig.J{"consent": true, "fields": []rig.J{{"id": foreign, "text": "Buyer"}}}).Refused(http.StatusUnprocessableEntity, "validation_error")

	link.Sign("Buyer").Expect(http.StatusOK).Has("signer.status", "signed", "document.status", "pending")
	link.Sign("Again").Refused(http.StatusConflict, "conflict")
	link.Decline("Second thoughts").Refused(http.StatusConflict, "conflict")
	if soFar := download(); !bytes.HasPrefix(soFar, rig.WorkingFileOf(t, doc)) || !strings.Contains(pdftest.ExtractText(t, soFar), "Buyer") {
		t.Error("before the seal, the link must lead to the working file with the marks so far")
	}
	doc.Link(1).Sign("Seller").Expect(http.StatusOK).Has("document.status", "signed")
	if sealed := doc.Sealed(); !bytes.Equal(download(), sealed) {
		t.Error("after the seal, the link must lead to the sealed file")
	}
}

func TestReplacedOrDamagedLinkGetsAPageAndADeclineNeedsNoBody(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	doc := stack.NewAccount().Live.Pending(rig.Envelope(1))
	replaced, current := doc.Link(0).URL, doc.Link(0).URL
	for _, url := range []string{replaced, current[:len(current)-4], current + "AAAA", stack.BaseURL + "/sign/x"} {
		page := rig.Request(t, http.MethodGet, url, nil).Expect(http.StatusNotFound)
		if kind := page.Header.Get("Content-Type"); !strings.HasPrefix(kind, "text/html") {
			t.Errorf("a browser gets %s", kind)
		}
		rig.Request(t, http.MethodPost, url+"/decline", nil).Refused(http.StatusNotFound, "not_found")
	}
	rig.Request(t, http.MethodPost, current+"/decline", nil).Expect(http.StatusOK).Has("signer.status", "declined")
}

func TestTwentyConcurrentSigningCallsMakeOneSignatureAndOneSeal(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	doc := stack.NewAccount().Live.Pending(rig.Envelope(1))
	link := doc.Link(0)
	statuses := make([]int, 20)
	start := make(chan struct{})
	var calls sync.WaitGroup
	for i := range statuses {
		entry := link.Entry(fmt.Sprintf("Caller%02d", i))
		calls.Go(func() {
			<-start
			statuses[i] = link.Submit(entry).Status
		})
	}
	close(start)
	calls.Wait()
	want := append([]int{http.StatusOK}, slices.Repeat([]int{http.StatusConflict}, 19)...)
	if !slices.Equal(slices.Sorted(slices.Values(statuses)), want) {
		t.Fatalf("the answers are %v, want one 200 and otherwise 409", statuses)
	}
	winner := fmt.Sprintf("Caller%02d", slices.Index(statuses, http.StatusOK))
	if text := rig.TextBeforeCertificate(t, doc.Sealed()); strings.Count(text, "Caller") != 1 || !strings.Contains(text, winner) {
		t.Errorf("want only %s in the sealed file, got %q", winner, text)
	}
	rig.WantEventCount(t, doc, "signer.signed", 1)
	rig.WantEventCount(t, doc, "document.completed", 1)
	if seals := stack.Objects(stack.Settings.ArchiveBucket, doc.ID+".pdf"); len(seals) != 1 {
		t.Errorf("the archive holds %v, want one seal", seals)
	}
}
