package browser

import (
	"fmt"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// roomForPages is the share of the screen's height in which no bar lies over the pages.
const roomForPages = `(() => {
	const box = (id) => document.getElementById(id).getBoundingClientRect();
	const over = [box("tools"), box("inspector")].filter((bar) => bar.right > box("sheets").left);
	return 1 - over.reduce((sum, bar) => sum + bar.height, 0) / innerHeight;
})()`

func TestTheEditorLeavesAPhoneRoomForThePage(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Phone, tab.Language("de-DE"))
	e.openDraft(pdftest.Simple(2), rig.Field("custom_text", 1, 100, 300))
	wantRoom := func(state string, least float64) {
		t.Helper()
		name := fmt.Sprintf("editor-%dx%d-%s", e.Device.Width, e.Device.Height, state)
		var room float64
		if e.Eval(roomForPages, &room); room < least {
			t.Errorf("%s: the pages have %.2f of the height, want %.2f", name, room, least)
		}
		var overflows bool
		e.Eval(`["tools", "inspector", "details"].map((id) => document.getElementById(id)).some((e) => e.scrollWidth > e.clientWidth)`, &overflows)
		if overflows {
			t.Errorf("%s: a bar overflows sideways", name)
		}
		e.Check(name)
	}
	for i, screen := range [][2]int{{320, 568}, {568, 320}, {390, 844}, {844, 390}} {
		e.Resize(screen[0], screen[1])
		if screen[0] < screen[1] {
			e.Click("#all-kinds")
			e.Screenshot(fmt.Sprintf("editor-%d-all-kinds", screen[0]))
		}
		e.place("checkbox", "#sheet-1", 0.2+0.2*float64(i), 0.5)
		wantRoom("placed", 0.68)
		e.Click("#toggle-details")
		e.Click("#field-optional")
		wantRoom("details", 0.38)
		e.Click("#toggle-details")
		e.Click("#remove-field")
		e.Click("#tools [name=undo]")
		e.Wait(fmt.Sprintf(`document.querySelectorAll(".box").length === %d`, i+2))
	}
}
