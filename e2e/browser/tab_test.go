package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

func TestTheCheckFindsEachKindOfFault(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(other.Close)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "style-src 'none'")
		_, _ = io.WriteString(w, `<!doctype html><style>p{}</style><hr width="2000"><img src="`+other.URL+`"><script>broken()</script>`)
	}))
	t.Cleanup(site.Close)
	b := tab.Open(t, tab.Desktop)
	b.Go(site.URL)
	faults := strings.Join(b.Faults(), "\n")
	for _, want := range []string{"image-alt", "pixels wide", "style-src-elem blocked", "not strict", "no-referrer", "uncaught", "another host"} {
		if !strings.Contains(faults, want) {
			t.Errorf("no fault names %q:\n%s", want, faults)
		}
	}
}

func TestATabIsTheVisitorThatItWasOpenedAs(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		stack := rig.Shared(t)
		b := tab.Open(t, device, tab.Language("de-DE"), tab.TimeZone("Asia/Tokyo"))
		b.Go(stack.BaseURL + "/app/login")
		b.Wait(`document.documentElement.lang === "de" && new Date().getTimezoneOffset() === -540`)
		b.Eval(`addEventListener("click", (event) => window.pointer = event.pointerType)`, nil)
		b.Click("input[type=email]")
		b.Wait(`pointer === (innerWidth < 400 ? "touch" : "mouse")`)
		b.Type("input[type=email]", "first")
		b.Type("input[type=email]", "Second@example.com")
		if typed := b.Text("input[type=email]"); typed != "Second@example.com" {
			t.Errorf("the field holds %q", typed)
		}
		b.TabTo("main button")
		b.Offline(true)
		b.Wait(`fetch(location.href).then(() => false, () => !navigator.onLine)`)
		b.Offline(false)
		b.Wait(`fetch(location.href)`)
		b.Check("tab")
		b.LogIn(stack, stack.NewAccount().Email)
	})
}

func TestATabCanHaveABadNetworkAndAHurriedVisitor(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		var posts atomic.Int32
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				posts.Add(1)
			}
			_, _ = io.WriteString(w, `<!doctype html><meta name="viewport" content="width=device-width"><p>Text</p><script>
				clicks = 0; addEventListener("click", () => clicks++)
				post = () => fetch("/step", {method: "POST", signal: AbortSignal.timeout(3600000)}).then(() => "ok", (e) => e.name)</script>`)
		}))
		t.Cleanup(site.Close)
		b := tab.Open(t, device)
		b.Latency(20 * time.Millisecond)
		b.Go(site.URL)
		b.DoubleClick("p")
		b.Wait("clicks === 2")
		for _, c := range []struct {
			trouble func(method, part string) *tab.Trouble
			then    func(*tab.Trouble)
			outcome string
			posts   int32
		}{
			{b.DropRequest, func(*tab.Trouble) {}, "TypeError", 0},
			{b.DropAnswer, func(*tab.Trouble) {}, "TypeError", 1},
			{b.HangRequest, func(*tab.Trouble) { b.Pass(time.Hour) }, "TimeoutError", 0},
			{b.HangAnswer, (*tab.Trouble).Release, "ok", 1},
		} {
			trouble := c.trouble("POST", "/step")
			b.Eval("void (outcome = post())", nil)
			trouble.Wait()
			c.then(trouble)
			var outcome string
			b.Eval("outcome", &outcome)
			if got := posts.Swap(0); outcome != c.outcome || got != c.posts {
				t.Errorf("%s after %d posts, want %s after %d", outcome, got, c.outcome, c.posts)
			}
		}
	})
}
