package tab

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// Point is a place in the viewport, in CSS pixels.
type Point struct{ X, Y float64 }

// Box is an area of the viewport.
type Box struct{ X, Y, Width, Height float64 }

// At returns the point at these shares of the box's width and height.
func (b Box) At(x, y float64) Point { return Point{b.X + x*b.Width, b.Y + y*b.Height} }

func (b *Tab) evaluate(expression string, into any) error {
	if into == nil {
		_, err := try(b, chromedp.Evaluate[chromedp.Void](expression, chromedp.EvalAwaitPromise, b.choosePage))
		return err
	}
	value, err := try(b, chromedp.Evaluate[[]byte](expression, chromedp.EvalAwaitPromise, b.choosePage))
	if err != nil {
		return err
	}
	return json.Unmarshal(value, into)
}

// pageLeft matches how Chromium says that a script's page has given way to the next.
var pageLeft = regexp.MustCompile(`navigated or closed|context was destroyed|Cannot find (default execution )?context`)

const maxPagesLeft = 10

// Eval runs JavaScript, awaits a promise, and decodes the result into a pointer, unless that is nil.
// A page can leave at any moment. That ends a script without a result, and one with a result runs again on the next page.
func (b *Tab) Eval(expression string, into any) {
	b.t.Helper()
	for range maxPagesLeft {
		b.until("the page to load", func() bool { return true })
		err := b.evaluate(expression, into)
		if err != nil && !pageLeft.MatchString(err.Error()) {
			b.t.Fatalf("%.200s: %v", expression, err)
		}
		if err == nil || into == nil {
			return
		}
	}
	b.t.Fatalf("%.200s: no page stays long enough to answer", expression)
}

// probing is a call of a function in probe.js.
func probing(function, argument string) string {
	quoted, _ := json.Marshal(argument) // any string can be encoded
	return fmt.Sprintf("paraphProbe.%s(%s)", function, quoted)
}

// until waits for a condition to hold on a page that has loaded.
func (b *Tab) until(what string, holds func() bool) {
	b.t.Helper()
	deadline := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; b.seen.isLoading() || !holds() || b.seen.isLoading(); pause = min(pause*3/2, 200*time.Millisecond) {
		if time.Now().After(deadline) {
			b.Screenshot("failed-" + b.t.Name())
			b.t.Fatalf("gave up waiting for %s at %s\nfaults: %q\nthe page says:\n%.2000s", what, b.address(), b.seen.takeFaults(), b.says())
		}
		time.Sleep(pause)
	}
}

// address and says are empty between two pages.
func (b *Tab) address() (url string) {
	_ = b.evaluate("location.href", &url)
	return url
}

func (b *Tab) says() (text string) {
	_ = b.evaluate("document.body.innerText", &text)
	return text
}

// Wait waits for a JavaScript expression to be truthy. One that throws is not.
func (b *Tab) Wait(expression string) {
	b.t.Helper()
	b.until(expression, func() (holds bool) {
		return b.evaluate("(async () => Boolean(await ("+expression+")))()", &holds) == nil && holds
	})
}

// WaitText waits for the page to show a text. All white space is alike.
func (b *Tab) WaitText(text string) {
	b.t.Helper()
	plain := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	b.until(fmt.Sprintf("the text %q", text), func() bool { return strings.Contains(plain(b.says()), plain(text)) })
}

// WaitURL waits for a URL that contains part, and returns it.
func (b *Tab) WaitURL(part string) string {
	b.t.Helper()
	b.until("a URL with "+part, func() bool { return strings.Contains(b.address(), part) })
	return b.address()
}

// URL returns where the tab is.
func (b *Tab) URL() string {
	b.t.Helper()
	return b.WaitURL(":")
}

// Text waits for a target to show, and returns its text, or a control's value.
func (b *Tab) Text(target string) string {
	b.t.Helper()
	var text *string
	b.until(target, func() bool { return b.evaluate(probing("text", target), &text) == nil && text != nil })
	return *text
}

// Box waits for a target to show, scrolls it into view, and returns where it has come to rest.
func (b *Tab) Box(target string) Box {
	b.t.Helper()
	var box *Box
	b.until(target, func() bool { return b.evaluate(probing("box", target), &box) == nil && box != nil })
	return *box
}

// Count returns how many elements match a CSS selector now.
func (b *Tab) Count(selector string) (n int) {
	b.t.Helper()
	b.Eval(probing("count", selector), &n)
	return n
}
