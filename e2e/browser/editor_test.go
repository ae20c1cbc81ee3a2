package browser

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"path"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const (
	editorMarkup = `<img src=x onerror=alert(1)>`
	editorSaved  = `document.querySelector("#saved").dataset.state === "saved"`
)

// editorTab is a new account's owner, logged in.
type editorTab struct {
	*tab.Tab
	stack *rig.Stack
	owner *rig.Account
}

func newEditorTab(t *testing.T, device tab.Device, options ...tab.Option) editorTab {
	t.Helper()
	stack := rig.Shared(t)
	e := editorTab{tab.Open(t, device, options...), stack, stack.NewAccount()}
	e.LogIn(stack, e.owner.Email)
	return e
}

// edited waits for the editor, and returns its document as the API has it.
func (e editorTab) edited() *rig.Document {
	e.Wait(editorSaved)
	return e.owner.Live.Document(path.Base(path.Dir(e.URL())))
}

// openDraft makes a draft by API with one signer, and opens it. Its fields are added before its pages are known.
func (e editorTab) openDraft(file []byte, fields ...rig.J) *rig.Document {
	doc := e.owner.Live.Draft("Mietvertrag – Müller.pdf")
	signer := doc.Owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("buyer"), "name": "Buyer", "delivery": "none"}).Text("id")
	for _, field := range fields {
		doc.Owner.Post(doc.Path+"/signature-fields", rig.With(field, rig.J{"signer_id": signer})).Expect(http.StatusCreated)
	}
	doc.Upload(file).Prepared()
	e.Go(e.stack.BaseURL + "/app" + doc.Path + "/edit")
	e.Text("#saved")
	return doc
}

func (e editorTab) place(fieldType, sheet string, x, y float64) {
	e.Click("#add-" + fieldType)
	e.Eval(`document.querySelector("`+sheet+`").scrollIntoView({block: "center"})`, nil)
	e.ClickAt(e.Box(sheet).At(x, y))
}

func (e editorTab) sendNow(doc *rig.Document) {
	e.Click("#open-send")
	e.Click("#send")
	doc.Await("pending")
}

func TestUploadPlaceAndSend(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		e.Go(e.stack.BaseURL + "/app/documents/new")
		e.Check("upload")
		e.Upload("#file", editorMarkup+".PDF", pdftest.Simple(2))
		doc := e.edited()
		e.WaitText(editorMarkup + ".PDF")
		e.Check("editor-empty")

		buyer, seller := rig.Address("buyer"), rig.Address("seller")
		e.Type(".signer [name=email]", seller)
		e.Type(".signer [name=name]", editorMarkup)
		e.place("signature", "#sheet-1", 0.3, 0.45)
		e.Click("#add-signer")
		e.Press("buyer@example")
		e.Click("#open-send")
		e.WaitText("Expected exactly one e-mail address")
		e.Check("editor-bad-address")
		e.Type(".signer [aria-invalid=true]", buyer)
		e.Click("#open-send")
		e.WaitText("This signer still needs a field.")
		e.Click(".signer:last-child [name=earlier]")

		e.place("initials", "#sheet-1", 0.8, 0.45)
		e.place("date", "#sheet-1", 0.8, 0.55)
		e.place("custom_text", "#sheet-1", 0.3, 0.55)
		if device.Touch {
			e.Click("#toggle-details")
		}
		e.Type("#field-label", editorMarkup)
		e.Wait(editorSaved)
		e.Check("editor-fields")

		e.Click("#open-send")
		e.Type("#expiry", "10")
		e.Type("#reminder", "10")
		e.Click("#send")
		e.WaitText("before the deadline of 10 days")
		e.Check("editor-send")
		if n := e.Count("img[src=x]"); n > 0 {
			t.Errorf("markup became %d elements", n)
		}
		e.Type("#reminder", "3")
		e.Click("#send")
		e.Wait(`location.href.endsWith("` + doc.Path + `")`)

		doc.Read().Has("status", "pending", "signers.0.email", buyer, "signers.1.email", seller, "signers.1.name", editorMarkup)
		doc.Owner.Get(doc.Path+"/signature-fields").Has(
			"0.field_type", "signature", "0.signer_id", doc.Signer(1, "id"), "1.field_type", "initials", "2.field_type", "date",
			"3.label", editorMarkup, "3.signer_id", doc.Signer(0, "id"))
		e.stack.AwaitMail(buyer, 1)
	})
}

func TestPlaceAndSendByKeyboardAlone(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		e.Go(e.stack.BaseURL + "/app/documents/new")
		e.TabTo("#file")
		e.Upload("#file", "contract.pdf", pdftest.Simple(2))
		doc := e.edited()
		e.TabTo(".signer [name=email]")
		e.Press(rig.Address("buyer"))
		e.TabTo("#add-date")
		e.Press(tab.Enter, tab.Delete)
		e.PressShifted(tab.TabKey, tab.TabKey)
		e.Press(tab.Enter, tab.Enter)
		e.TabTo("#field-page")
		e.Press("2", tab.TabKey, "100", tab.TabKey, "300", tab.Escape)
		e.Press(tab.Right, tab.Right, tab.Up)
		e.PressShifted(tab.Left, tab.Down)
		e.Wait(`document.querySelector("#said").textContent === "Page 2, 110 from the left, 295 from the top, 175 by 55 points"`)
		e.Check("editor-keyboard")
		e.Press(tab.Escape)
		e.TabTo("#open-send")
		e.Press(tab.Enter)
		e.TabTo("#send")
		e.Press(tab.Enter)
		doc.Await("pending")
		doc.Owner.Get(doc.Path+"/signature-fields").Has(
			"0.field_type", "signature", "0.page", 2, "0.x", 110, "0.y", 295, "0.width", 175, "0.height", 55, "1", nil)
	})
}

func TestAPIDraftIsReviewedAndSentWithinTheQuota(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device, tab.Language("de-DE"))
		doc := e.openDraft(pdftest.Simple(1), rig.Field("signature", 1, 72, 120), rig.Field("date", 9, 300, 120))
		e.WaitText("via API")
		e.WaitText("wurde hineingerückt")
		e.Click(".box")
		e.Check("editor-api-draft")
		e.Click(".signer [name=remove]")
		e.Check("editor-remove-signer")
		e.ClickNamed("Behalten")

		_, err := e.stack.Admin().SetQuota(t.Context(), e.owner.Email, new(0))
		rig.Must(t, err)
		e.Click("#open-send")
		e.Click("#send")
		e.WaitText("ist aufgebraucht")
		e.Check("editor-quota")
		_, err = e.stack.Admin().SetQuota(t.Context(), e.owner.Email, new(1))
		rig.Must(t, err)
		e.Click("#send")
		doc.Await("pending").Has("signers.0.delivery", "none")
		doc.Owner.Get(doc.Path+"/signature-fields").Has("0.x", 72, "0.y", 120, "1.page", 1)
	})
}

func TestPlacedFieldIsSealedWithinTwoPoints(t *testing.T) {
	t.Parallel()
	file := pdftest.Document{Pages: []pdftest.Page{{}, {Entries: "/Rotate 90 /CropBox [20 30 560 800]"}}}.Bytes()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		doc := e.openDraft(file)
		e.place("signature", "#sheet-1", 0.3, 0.5)
		e.Click("#move-field")
		aimed := e.Box("#sheet-1").At(0.6, 0.45)
		e.ClickAt(aimed)
		if at := e.Box("#sheet-1 .box").At(0.5, 0.5); math.Hypot(at.X-aimed.X, at.Y-aimed.Y) > 2 {
			t.Errorf("the field's centre is at %v, want %v", at, aimed)
		}

		e.place("signature", "#sheet-2", 0.5, 0.4)
		before := e.Box("#sheet-2 .box")
		from := before.At(0.5, 0.5)
		e.Drag(from, tab.Point{X: from.X - 20, Y: from.Y - 10}, tab.Point{X: from.X - 50, Y: from.Y - 30})
		from = e.Box(".selected .handle").At(0.5, 0.5)
		e.Drag(from, tab.Point{X: from.X + 20, Y: from.Y + 10}, tab.Point{X: from.X + 30, Y: from.Y + 20})
		if after := e.Box("#sheet-2 .box"); math.Abs(after.X-before.X+50) > 2 || math.Abs(after.Height-before.Height-20) > 2 {
			t.Errorf("dragging made %v of %v", after, before)
		}
		e.Check("editor-rotated")

		// Each field as it is seen: its edges, as shares of the picture of its page.
		var seen [][4]float64
		e.Eval(`[...document.querySelectorAll(".box")].map((box) => {
			const b = box.getBoundingClientRect(), p = box.parentNode.querySelector("img").getBoundingClientRect();
			return [(b.left - p.left) / p.width, (b.top - p.top) / p.height, (b.right - p.left) / p.width, (b.bottom - p.top) / p.height];
		})`, &seen)
		e.sendNow(doc)
		signInSolidInk(t, doc.Link(0))
		sealed := doc.Sealed()
		for i, shares := range seen {
			page := pdftest.Render(t, sealed, i+1)
			ink, size := inkedArea(page), page.Bounds().Size()
			whole := []int{size.X, size.Y}
			for side, edge := range []int{ink.Min.X, ink.Min.Y, ink.Max.X, ink.Max.Y} {
				want := shares[side] * float64(whole[side%2])
				t.Logf("page %d, edge %d: ink at %d pt, placed at %.1f", i+1, side, edge, want)
				if math.Abs(float64(edge)-want) > 2 {
					t.Errorf("page %d: edge %d is more than 2 pt off", i+1, side)
				}
			}
		}
	})
}

// signInSolidInk fills each field with a black picture of its own shape.
func signInSolidInk(t *testing.T, link rig.Link) {
	t.Helper()
	var visit struct {
		Fields []struct {
			ID            string
			Width, Height float64
		}
	}
	link.Open().Into(&visit)
	var marks []rig.J
	for _, field := range visit.Fields {
		var file bytes.Buffer
		rig.Must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, int(4*field.Width), int(4*field.Height)))))
		marks = append(marks, rig.J{"id": field.ID, "image_png": file.Bytes()})
	}
	link.Submit(rig.J{"consent": true, "fields": marks}).Expect(http.StatusOK)
}

func inkedArea(page image.Image) (area image.Rectangle) {
	for y := range page.Bounds().Dy() {
		for x := range page.Bounds().Dx() {
			if color.GrayModel.Convert(page.At(x, y)).(color.Gray).Y < 128 {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}
