// Package tab lets a test use pages as people do: in Chromium, with a mouse or a finger, and a keyboard.
// Every method waits for what it needs, and fails the test if that does not come.
package tab

import (
	"context"
	_ "embed"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/paraph/paraph/e2e/rig"
)

// patience bounds one step, on a machine that is busy with other tests.
const patience = 60 * time.Second

//go:embed assets/probe.js
var probe string

// Device is a screen, in CSS pixels.
type Device struct {
	Name          string
	Width, Height int
	Touch         bool
}

// The devices.
var (
	Phone   = Device{"phone", 390, 844, true}
	Desktop = Device{"desktop", 1280, 800, false}
)

// OnBoth runs a parallel subtest on each device.
func OnBoth(t *testing.T, test func(*testing.T, Device)) {
	t.Helper()
	for _, device := range []Device{Phone, Desktop} {
		t.Run(device.Name, func(t *testing.T) {
			t.Parallel()
			test(t, device)
		})
	}
}

// Tab is one tab, with cookies and storage of its own. It accepts confirm() dialogs and saves no download.
type Tab struct {
	Device Device

	t              testing.TB
	ctx            context.Context
	language, zone string
	seen           watcher
	net            badNetwork
	lastTap        tap
	inFrame        bool
}

// Option changes the visitor.
type Option func(*Tab)

// Language sets the browser's language, such as "de-DE". The default is "en-GB".
func Language(tag string) Option { return func(b *Tab) { b.language = tag } }

// TimeZone sets the browser's zone, such as "Europe/Berlin". The default is UTC.
func TimeZone(name string) Option { return func(b *Tab) { b.zone = name } }

var (
	quit     = func() {}
	chromium = sync.OnceValues(start)
)

// start runs the package's one browser. chromedp turns the sandbox off only for root.
func start() (context.Context, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), slices.Concat(
		chromedp.DefaultExecAllocatorOptions[:],
		[]chromedp.ExecAllocatorOption{
			chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-smooth-scrolling", true), chromedp.Flag("no-proxy-server", true),
			// Chromium draws its own address bar and buttons as web pages, for each tab's window, even without a screen.
			chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,"+
				"WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton"),
			chromedp.Flag("disable-site-isolation-trials", true), // keeps another site's frame within InFrame's reach
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		})...)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	quit = func() {
		closeBrowser()
		release()
	}
	return ctx, chromedp.Do(ctx)
}

// Quit ends the browser. It belongs in TestMain.
func Quit() { quit() }

// Open returns a blank tab, which closes with the test.
func Open(t testing.TB, device Device, options ...Option) *Tab {
	t.Helper()
	root, err := chromium()
	rig.Must(t, err)
	ctx, closeTab := chromedp.NewContext(root, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	b := &Tab{Device: device, t: t, ctx: ctx, language: "en-GB", zone: "UTC"}
	for _, option := range options {
		option(b)
	}
	rig.Must(t, chromedp.Listen(ctx, b.observe))
	own := chromedp.FromContext(ctx)
	_, err = cdp.Call(ctx, own.Browser, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: own.BrowserContextID,
	})
	rig.Must(t, err)
	Call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe + clock})
	Call(b, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent: "Mozilla/5.0 Chromium (" + device.Name + ")", AcceptLanguage: b.language,
	})
	Call(b, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: b.language})
	Call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: b.zone})
	Call(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	Call(b, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: device.Touch})
	b.Resize(device.Width, device.Height)
	return b
}

func try[T any](b *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](b *Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := try(b, action)
	rig.Must(b.t, err)
	return result
}

func command[P, R any](c cdp.Command[P, R], params P) chromedp.Action[R] {
	return func(ctx context.Context, target *chromedp.Target) (R, error) { return cdp.Call(ctx, target, c, params) }
}

// Call sends a DevTools command, for what no method does.
func Call[P, R any](b *Tab, c cdp.Command[P, R], params P) R {
	b.t.Helper()
	return run(b, command(c, params))
}

// Go opens a URL and waits for it to load. Pages may then call its host.
func (b *Tab) Go(url string) {
	b.t.Helper()
	b.seen.allow(url)
	// A page that moves on by itself just then calls the navigation off.
	_, err := try(b, chromedp.Navigate(url))
	if err != nil && strings.Contains(err.Error(), "net::ERR_ABORTED") {
		b.until("the page to load", func() bool { return true })
		_, err = try(b, chromedp.Navigate(url))
	}
	rig.Must(b.t, err)
}

// Reload loads the page again.
func (b *Tab) Reload() {
	b.t.Helper()
	run(b, chromedp.Reload())
}

// Resize changes the screen, as turning a phone does.
func (b *Tab) Resize(width, height int) {
	b.t.Helper()
	b.Device.Width, b.Device.Height = width, height
	Call(b, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(width), Height: int64(height), DeviceScaleFactor: 1, Mobile: b.Device.Touch,
	})
	b.Eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))", nil)
}

// Offline cuts the network, or brings it back.
func (b *Tab) Offline(offline bool) {
	b.t.Helper()
	const unthrottled = -1
	Call(b, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
		MatchedNetworkConditions: []*network.Conditions{{Offline: offline, DownloadThroughput: unthrottled, UploadThroughput: unthrottled}},
	})
	Call(b, network.OverrideNetworkState, network.OverrideNetworkStateParams{
		Offline: offline, DownloadThroughput: unthrottled, UploadThroughput: unthrottled,
	})
}

// LogIn enters the dashboard by a login link.
func (b *Tab) LogIn(stack *rig.Stack, email string) {
	b.t.Helper()
	link, err := stack.Admin().LoginLink(b.t.Context(), email)
	rig.Must(b.t, err)
	b.Go(link)
	b.Click("main button")
	b.until("the dashboard", func() bool { return !strings.Contains(b.address(), "/app/login") })
}
