package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const (
	withControl = 2
	withCommand = 4
	withShift   = 8
)

// shortcut presses a letter with modifiers, so that the browser's own command for it runs too.
func (e editorTab) shortcut(modifiers int64, letter string) {
	upper := strings.ToUpper(letter)
	for _, kind := range []input.DispatchKeyEventType{"rawKeyDown", "keyUp"} {
		tab.Call(e.Tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Modifiers: modifiers, Key: letter, Code: "Key" + upper, WindowsVirtualKeyCode: int64(upper[0]),
		})
	}
}

// wantSteps waits for the signers to be shown as in "Step 1: A B Step 2: C".
func (e editorTab) wantSteps(want string) {
	e.Wait(fmt.Sprintf(`[...document.querySelectorAll(".signer :is(h3, [name=name])")].filter((e) => e.checkVisibility())
		.map((e) => e.value ?? e.textContent + ":").join(" ") === %q`, want))
}

func signerRow(number int) string { return fmt.Sprintf(".signer:nth-child(%d) ", number) }

func TestEveryEditCanBeUndoneAndIsSavedSo(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		doc := e.openDraft(pdftest.Simple(1), rig.Field("signature", 1, 100, 220))
		buyer := doc.Read()
		address, id := buyer.Text("signers.0.email"), buyer.Text("signers.0.id")
		fields := func(want ...any) {
			t.Helper()
			e.Wait(editorSaved)
			doc.Owner.Get(doc.Path + "/signature-fields").Has(want...)
		}
		e.Latency(100 * time.Millisecond)

		box := e.Box(".box")
		e.Drag(box.At(0.5, 0.5), box.At(0.7, 0.8), box.At(0.9, 1), box.At(1.1, 1.5))
		e.Click("#tools [name=undo]")
		e.Text("#tools [name=undo][aria-disabled=true]")
		fields("0.x", 100, "0.y", 220)

		e.Click(".box")
		e.Press(tab.Right, tab.Right, tab.Delete)
		e.shortcut(withControl, "z")
		e.shortcut(withCommand, "z")
		e.Text("#tools [name=undo][aria-disabled=true]")
		e.shortcut(withControl, "y")
		fields("0.x", 110)
		e.shortcut(withControl|withShift, "z")
		e.Wait(`!document.querySelector(".box")`)
		e.DoubleClick("#tools [name=undo]")
		e.Text("#tools [name=undo][aria-disabled=true]")
		e.Click("#tools [name=redo]")

		// The entry takes back its own typing, and only then does the editor take back the arrow keys.
		e.TabTo(".signer [name=name]")
		e.Press("G")
		e.shortcut(withControl, "z")
		e.wantSteps("Step 1: Buyer")
		fields("0.x", 110)
		e.shortcut(withControl, "z")
		e.Text("#tools [name=undo][aria-disabled=true]")

		e.Type(".signer [name=email]", "")
		tab.Call(e.Tab, input.InsertText, input.InsertTextParams{Text: `"Tenant, First" <tenant@example.com>`})
		e.Click(".signer summary")
		e.Click(".signer [name=code]")
		e.Click(".signer [name=remove]")
		e.Click("#confirm-removal")
		e.Wait(editorSaved)
		e.Click(".history [name=undo]")
		fields("0.x", 100, "0.signer_id", id)
		doc.Read().Has("signers.0.email", "tenant@example.com", "signers.0.name", "Tenant, First",
			"signers.0.verification", "email_code", "signers.0.delivery", "none")
		e.Check("editor-undone")
		e.DoubleClick(".history [name=undo]")
		e.wantSteps("Step 1: Buyer")
		e.Wait(editorSaved)
		doc.Read().Has("signers.0.email", address, "signers.0.verification", nil)
	})
}

func TestSignersKeepTheirStepsAndADoubleClickActsOnce(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		e := newEditorTab(t, device)
		doc := e.owner.Live.Draft("lease.pdf")
		for i, options := range []rig.J{{"group": 3}, {"group": 3}, {}, {"group": 3}, {"group": 3}} {
			signer := rig.J{"email": rig.Address("signer"), "name": string(rune('A' + i))}
			doc.Owner.Post(doc.Path+"/signers", rig.With(signer, options))
		}
		doc.Upload(pdftest.Simple(1)).Prepared()
		e.Go(e.stack.BaseURL + "/app" + doc.Path + "/edit")
		const atFirst = "Step 1: A B Step 2: C Step 3: D E"
		e.wantSteps(atFirst)
		e.Check("editor-steps")

		for _, change := range []struct{ button, want string }{
			{signerRow(3) + "[name=remove]", "Step 1: A B Step 2: D E"},
			{signerRow(1) + "[name=remove]", "Step 1: B Step 2: C Step 3: D E"},
			{signerRow(3) + "[name=earlier]", "Step 1: C Step 2: A B Step 3: D E"},
			{signerRow(1) + "[name=later]", "Step 1: B A Step 2: C Step 3: D E"},
			{signerRow(4) + "[name=earlier]", "Step 1: A B Step 2: C Step 3: D Step 4: E"},
			{signerRow(4) + "[name=step-earlier]", "Step 1: A B Step 2: D E Step 3: C"},
			{signerRow(3) + "[name=together]", "Step 1: A B C Step 2: D E"},
			{"#add-signer", atFirst + " Step 4: "},
		} {
			e.DoubleClick(change.button)
			e.wantSteps(change.want)
			e.shortcut(withControl, "z")
			e.wantSteps(atFirst)
		}

		e.TabTo(signerRow(1) + "[name=step-later]")
		e.Press(tab.Enter, tab.Enter)
		e.wantSteps("Step 1: C Step 2: D E Step 3: A B")
		e.Wait(`document.querySelector("#said").textContent === "A signs in step 3, at the same time as B."`)
		e.Wait(editorSaved)
		doc.Read().Has("signers.0.name", "C", "signers.0.group", nil,
			"signers.1.group", 1, "signers.2.group", 1, "signers.3.group", 2, "signers.4.group", 2)

		e.Click("#add-date")
		e.DoubleClick("#sheet-1 img")
		e.Click("#add-initials")
		e.ClickAt(e.Box(".box").At(0.5, -3))
		e.DoubleClick("#remove-field")
		e.Wait(editorSaved)
		doc.Owner.Get(doc.Path+"/signature-fields").Has("0.field_type", "date", "1", nil)
	})
}
