package tab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/tooltest"
)

// axe is the source of axe-core: the file that PARAPH_AXE names, or the one that scripts/install-tools provides.
var axe = sync.OnceValues(func() ([]byte, error) {
	path, err := tooltest.Path("PARAPH_AXE", "npm/node_modules/axe-core/axe.min.js")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// Check fails the test for each of the page's Faults, and takes a Screenshot.
func (b *Tab) Check(name string) {
	b.t.Helper()
	for _, fault := range b.Faults() {
		b.t.Errorf("%s on a %s: %s", name, b.Device.Name, fault)
	}
	b.Screenshot(name)
}

// Faults lists what no page may have: a WCAG 2.2 AA violation that axe-core finds, lax headers or sideways overflow.
// It adds what went wrong since the last call: policy violations, script errors, missing parts and requests to other hosts.
func (b *Tab) Faults() []string {
	b.t.Helper()
	source, err := axe()
	rig.Must(b.t, err)
	var faults []string
	// Each new page needs axe, also one that arrives in the middle of this check.
	for {
		b.Wait("paraphProbe.settled()")
		if b.Eval(fmt.Sprintf("'axe' in window ? paraphProbe.faults(%d) : null", b.Device.Width), &faults); faults != nil {
			break
		}
		b.Eval(string(source)+";0", nil)
	}

	_, headers := b.Response()
	if policy := headers.Get("Content-Security-Policy"); !strict(policy) {
		faults = append(faults, fmt.Sprintf("the Content-Security-Policy is not strict: %q", policy))
	}
	if headers.Get("Referrer-Policy") != "no-referrer" {
		faults = append(faults, "the Referrer-Policy is not no-referrer")
	}
	return append(faults, b.seen.takeFaults()...)
}

func strict(policy string) bool {
	for _, directive := range []string{"default-src", "base-uri", "frame-ancestors"} {
		if !strings.Contains(policy, directive+" 'none'") {
			return false
		}
	}
	return strings.Contains(policy, "form-action") && !strings.Contains(policy, "unsafe-") && !strings.Contains(policy, "*")
}

// Screenshot saves what is on the screen as <name>-<device>.png, if PARAPH_SCREENSHOTS names a folder.
func (b *Tab) Screenshot(name string) {
	b.t.Helper()
	b.capture(name, chromedp.CaptureScreenshot())
}

// FullScreenshot saves the whole length of the page. Chromium resizes the page for that, so it is best done last.
func (b *Tab) FullScreenshot(name string) {
	b.t.Helper()
	const lossless = 100
	b.capture(name, chromedp.FullScreenshot(lossless))
}

func (b *Tab) capture(name string, picture chromedp.Action[[]byte]) {
	b.t.Helper()
	folder := os.Getenv("PARAPH_SCREENSHOTS")
	if folder == "" {
		return
	}
	rig.Must(b.t, os.MkdirAll(folder, 0o755))
	file := strings.ReplaceAll(name, "/", "-") + "-" + b.Device.Name + ".png"
	rig.Must(b.t, os.WriteFile(filepath.Join(folder, file), run(b, picture), 0o644))
}
