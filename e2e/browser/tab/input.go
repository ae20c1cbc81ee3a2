package tab

import (
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/paraph/paraph/e2e/rig"
)

// Keys for Press. Package kb has the others.
const (
	TabKey    = kb.Tab
	Enter     = kb.Enter
	Space     = " "
	Escape    = kb.Escape
	Backspace = kb.Backspace
	Delete    = kb.Delete
	Left      = kb.ArrowLeft
	Right     = kb.ArrowRight
	Up        = kb.ArrowUp
	Down      = kb.ArrowDown
)

// Named is a target by its visible name: a button's or link's text, or a control's label.
// A whole name wins over part of one. Any other target is a CSS selector. Of several matches, the first that shows counts.
func Named(name string) string { return "name=" + name }

// Click clicks or taps a target, once it is enabled and nothing covers it.
func (b *Tab) Click(target string) {
	b.t.Helper()
	b.ClickAt(b.reach(target))
}

// DoubleClick clicks or taps twice where a target is, whatever the first click brings to that place.
func (b *Tab) DoubleClick(target string) {
	b.t.Helper()
	const between = 120 * time.Millisecond
	at := b.reach(target)
	b.keepApart(at)
	release := b.holdPages()
	// The taps state their time, since a busy machine would deliver them too far apart.
	first := input.TimeSinceEpoch(time.Now().UnixMilli()) / 1000
	b.stroke([]Point{at}, 1, first)
	time.Sleep(between)
	b.stroke([]Point{at}, 2, first+input.TimeSinceEpoch(between.Seconds()))
	release()
	_ = b.evaluate("paraphProbe.frames()", nil) // as in Drag
}

func (b *Tab) reach(target string) Point {
	b.t.Helper()
	var at *Point
	b.until(target+" to be within reach", func() bool { return b.evaluate(probing("reach", target), &at) == nil && at != nil })
	return *at
}

// ClickNamed is Click(Named(name)).
func (b *Tab) ClickNamed(name string) {
	b.t.Helper()
	b.Click(Named(name))
}

// ClickAt clicks or taps a point.
func (b *Tab) ClickAt(at Point) {
	b.t.Helper()
	b.Drag(at)
}

// Drag presses at the first point, moves through the others and lets go: by touch on a phone, or else by mouse.
func (b *Tab) Drag(path ...Point) {
	b.t.Helper()
	b.keepApart(path[0])
	b.stroke(path, 1, 0)
	// A tap's click follows its touches, and a form is sent after its click. The page may be gone by then.
	_ = b.evaluate("paraphProbe.frames()", nil)
}

// tap is where and when a finger left the screen.
type tap struct {
	at   Point
	when time.Time
}

// keepApart waits, where a deliberate tap would otherwise make a double tap with the one before.
func (b *Tab) keepApart(at Point) {
	const near, apart = 40, 450 * time.Millisecond
	if math.Hypot(at.X-b.lastTap.at.X, at.Y-b.lastTap.at.Y) < near {
		time.Sleep(apart - time.Since(b.lastTap.when))
		// A new page counts from its own start.
		var ageMs float64
		b.Eval("new Event('age').timeStamp", &ageMs)
		time.Sleep(apart - time.Duration(ageMs)*time.Millisecond)
	}
}

// stroke is the nth press in quick succession. Chromium counts taps by itself. A zero time is now.
func (b *Tab) stroke(path []Point, nth int64, when input.TimeSinceEpoch) {
	b.t.Helper()
	if b.Device.Touch {
		b.touch(path, when)
		b.lastTap = tap{path[len(path)-1], time.Now()}
	} else {
		b.mouse(path, nth)
	}
}

func (b *Tab) touch(path []Point, when input.TimeSinceEpoch) {
	b.t.Helper()
	kind := input.DispatchTouchEventTypeTouchStart
	for _, p := range path {
		Call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, Timestamp: when, TouchPoints: []*input.TouchPoint{{X: p.X, Y: p.Y}}})
		kind = input.DispatchTouchEventTypeTouchMove
	}
	Call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, Timestamp: when, TouchPoints: []*input.TouchPoint{}})
}

func (b *Tab) mouse(path []Point, nth int64) {
	b.t.Helper()
	left := func(kind input.DispatchMouseEventType, p Point, held, clicks int64) {
		Call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: p.X, Y: p.Y, Button: input.MouseButtonLeft, Buttons: held, ClickCount: clicks,
		})
	}
	run(b, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, path[0].X, path[0].Y))
	left(input.DispatchMouseEventTypeMousePressed, path[0], 1, nth)
	for _, p := range path[1:] {
		left(input.DispatchMouseEventTypeMouseMoved, p, 1, 0)
	}
	left(input.DispatchMouseEventTypeMouseReleased, path[len(path)-1], 0, nth)
}

// Type replaces the text in a control, key by key.
func (b *Tab) Type(target, text string) {
	b.t.Helper()
	b.Wait(probing("select", target))
	b.Press(Backspace, text)
}

// Press sends keys to whatever has the focus. Each character of a string is one key.
func (b *Tab) Press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		run(b, chromedp.KeyEvent(key))
	}
	_ = b.evaluate("paraphProbe.frames()", nil) // as in Drag
}

// PressShifted sends keys with Shift held.
func (b *Tab) PressShifted(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		run(b, chromedp.KeyEvent(key, chromedp.KeyModifiers(chromedp.ModifierShift)))
	}
}

// TabTo presses Tab until a target has the focus.
func (b *Tab) TabTo(target string) {
	b.t.Helper()
	b.Text(target)
	for range 200 {
		var focused bool
		if b.Eval(probing("focused", target), &focused); focused {
			return
		}
		run(b, chromedp.KeyEvent(TabKey))
	}
	b.t.Fatalf("the Tab key does not reach %s", target)
}

// Upload picks a file in the file input that a CSS selector matches.
func (b *Tab) Upload(selector, filename string, content []byte) {
	b.t.Helper()
	b.Wait(probing("count", selector))
	element := run(b, chromedp.Evaluate[*runtime.RemoteObject](probing("first", selector)))
	Call(b, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{b.save(filename, content)}, ObjectID: element.ObjectID})
}

// Drop drags a file from outside the browser onto a target.
func (b *Tab) Drop(target, filename string, content []byte) {
	b.t.Helper()
	const copying = 1
	at := b.Box(target).At(0.5, 0.5)
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{b.save(filename, content)}, DragOperationsMask: copying}
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		Call(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data})
	}
}

func (b *Tab) save(filename string, content []byte) string {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), filename)
	rig.Must(b.t, os.WriteFile(path, content, 0o600))
	return path
}
