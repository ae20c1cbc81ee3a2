package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

// guardedButtons counts its clicks. The first button gives way to the second, as a row does that is removed.
const guardedButtons = `
	window.clicks = [];
	for (const id of ["leaving", "arriving", "quick"]) {
		const button = Object.assign(document.createElement("button"), {id, textContent: id, className: "button"});
		button.toggleAttribute("data-repeatable", id !== "leaving");
		button.onclick = () => { clicks.push(id); if (id === "leaving") button.remove(); };
		document.querySelector("main").append(button);
	}`

// uncountedTaps taps a place as Safari does, early and late in a page's life, and says which tap acted.
const uncountedTaps = `[100, 1000].map((value) => {
	const tap = {clientX: %f, clientY: %f, pointerType: "touch", detail: 1, bubbles: true, cancelable: true};
	document.body.dispatchEvent(Object.defineProperty(new PointerEvent("pointerdown", tap), "timeStamp", {value}));
	return document.body.dispatchEvent(new PointerEvent("click", tap));
})`

func TestAHurriedOwnerDoesEachStepOnce(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Shared(t)
		email, b := stack.NewAccount().Email, tab.Open(t, device)
		want := func(expression, value string) {
			t.Helper()
			var got string
			if b.Eval("String("+expression+")", &got); got != value {
				t.Errorf("%s is %q, want %q", expression, got, value)
			}
		}
		wantKeys := func(name, count string) {
			t.Helper()
			want(`[...document.querySelectorAll(".rows .name")].filter(e => e.textContent === "`+name+`").length`, count)
		}

		b.Go(stack.BaseURL + "/app/login")
		b.Eval(guardedButtons, nil)
		b.DoubleClick("#leaving")
		b.DoubleClick("#quick")
		want("clicks", "leaving,quick,quick")
		const held = `.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", repeat: true, bubbles: true, cancelable: true}))`
		want(`[document.querySelector("form button")`+held+`, quick`+held+`]`, "false,true")

		b.Eval(`document.querySelector("#quick").onclick = () => { location.search = "next" }; 0`, nil)
		at := b.Box("#quick").At(0.5, 0.5)
		b.ClickAt(at)
		b.WaitURL("?next")
		want(fmt.Sprintf(uncountedTaps, at.X, at.Y), "false,true")

		b.Latency(200 * time.Millisecond)
		b.Go(stack.BaseURL + rig.LoginPath(t, stack, email))
		b.DoubleClick(tab.Named("Log in"))
		b.WaitText("No documents yet")
		b.Go(stack.BaseURL + "/app/keys")
		b.Type("[name=name]", "Twice")
		b.DoubleClick(tab.Named("Create the key"))
		b.Text("#secret")
		wantKeys("Twice", "1")
		b.Latency(0)

		// The answer is lost, and the browser's error page is reloaded.
		b.Type("[name=name]", "Lost")
		lost := b.DropAnswer("POST", "/app/keys")
		b.ClickNamed("Create the key")
		lost.Wait()
		b.Wait(`location.protocol === "chrome-error:"`)
		b.Reload()
		b.Text("#secret")
		wantKeys("Lost", "1")

		// No answer comes. The test stops the navigation, since it cannot look at a page that is being left.
		b.Type("[name=name]", "Slow")
		b.Eval(`window.form = document.querySelector("main form");
			window.send = () => { form.requestSubmit(); stop(); return form.ariaBusy; }; 0`, nil)
		want("send()", "true")
		want(`form.dispatchEvent(new Event("submit", {cancelable: true}))`, "false")
		want(`(dispatchEvent(new PageTransitionEvent("pageshow", {persisted: true})), form.ariaBusy)`, "null")
		want("send()", "true")
		b.Pass(10 * time.Second)
		b.WaitText("No answer has come yet")
		b.Check("guard-no-answer")

		// Meanwhile the session has ended.
		_, err := stack.Admin().LogOut(t.Context(), email)
		rig.Must(t, err)
		b.Type("[name=name]", dashboardMarkup)
		b.Click("[name=mode][value=live]")
		b.Click("[name=scopes]")
		b.ClickNamed("Create the key")
		checkDashboard(t, b, "undone-login", "was not done")
		b.LogIn(stack, email)
		b.Wait(`document.querySelector("[name=mode][value=live]")?.checked`)
		want(`[document.querySelector("[name=name]").value, document.querySelector("[name=scopes]").checked]`, dashboardMarkup+",false")
		checkDashboard(t, b, "undone-returned", "was not done")
		want(`document.querySelector(".rows").textContent.includes("R&D")`, "false")
	})
}

func TestTheFrameFitsAPhoneWithLongNamesAndAWideLogo(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) {
		s.BrandName = "Grundstücksverwaltungsgesellschaft Oberammergau und Unterammergau mbH & Co. KG"
	}})
	var logo bytes.Buffer
	rig.Must(t, png.Encode(&logo, image.NewGray(image.Rect(0, 0, 1600, 100))))
	_, err := stack.Admin().SetLogo(t.Context(), &logo)
	rig.Must(t, err)
	b := tab.Open(t, tab.Phone, tab.Language("de-DE"))
	check := func(name string) {
		t.Helper()
		for size, screen := range map[string][2]int{"narrow": {320, 568}, "upright": {390, 844}, "sideways": {568, 320}} {
			b.Resize(screen[0], screen[1])
			b.Check("frame-" + name + "-" + size)
		}
	}
	for i := range 6 {
		b.Go(stack.BaseURL + "/app/login")
		b.Type("[name=email]", strings.Repeat("verwaltung", 6)+"@example.com")
		b.Press(tab.Enter)
		if i < 5 {
			b.WaitURL("/sent")
		}
		if i == 0 {
			check("sent")
		}
	}
	b.WaitText("in 15 Minuten erneut")
	check("limit")
	b.LogIn(stack, local.Owner)
	b.Go(stack.BaseURL + "/app/account")
	check("account")
}
