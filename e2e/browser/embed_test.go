package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/tooltest"
	"github.com/paraph/paraph/internal/settings"
)

// embedHelperSite serves a page that shows the link in its query with paraph/embed, and keeps the outcomes.
func embedHelperSite(t *testing.T) string {
	// Reading the source here lets Go's test cache notice a change to it.
	source, err := os.ReadFile("../../sdk/typescript/src/embed.ts")
	rig.Must(t, err)
	folder := t.TempDir()
	rig.Must(t, os.WriteFile(filepath.Join(folder, "embed.ts"), source, 0o600))
	tsc := exec.Command(tooltest.Find(t, "PARAPH_TSC", "npm/node_modules/.bin/tsc"), "--target", "es2022", "--noCheck", "embed.ts")
	tsc.Dir = folder
	if output, err := tsc.CombinedOutput(); err != nil {
		t.Fatalf("tsc: %v\n%s", err, output)
	}

	routes := http.NewServeMux()
	routes.Handle("/embed.js", http.FileServer(http.Dir(folder)))
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta name="viewport" content="width=device-width">
			<div id="signing" style="position: fixed; inset: 0"></div>
			<script type="module">
				import { embedSigning } from "/embed.js";
				window.outcomes = [];
				const url = new URLSearchParams(location.search).get("link");
				window.embedded = embedSigning({ url, container: "#signing", onOutcome: (outcome) => outcomes.push(outcome) });
			</script>`)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

func TestTheEmbedHelperReportsOnlyTheOutcomeOfItsOwnFrame(t *testing.T) {
	t.Parallel()
	site := embedHelperSite(t)
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.EmbedOrigins = site }})
	owner, b := stack.NewAccount().Test, tab.Open(t, tab.Desktop)

	for status, finish := range map[string]func(){
		"signed": func() {
			signLease(b, "The Tenant")
			b.WaitText("Download the sealed PDF")
		},
		"declined": func() {
			b.Click("#decline")
			b.Type("#reason", "No")
			b.Click("#confirm-decline")
			b.WaitText("You have declined")
		},
	} {
		doc := sendLease(owner, leaseSigner("Tenant", leaseSignature(1)))
		b.Go(site + "?link=" + doc.Link(0).URL)
		b.Wait("window.embedded")
		b.Eval(fmt.Sprintf(`for (const from of [
				{ origin: %[1]q, source: window },
				{ origin: location.origin, source: embedded.iframe.contentWindow },
				{ origin: %[1]q, source: embedded.iframe.contentWindow, data: null },
			]) dispatchEvent(new MessageEvent("message", { data: { type: "paraph.signed", document_id: "other" }, ...from }))`, stack.BaseURL), nil)
		b.InFrame(finish)

		var got []map[string]string
		b.Wait("outcomes.length")
		b.Eval("outcomes", &got)
		want := []map[string]string{{"status": status, "documentId": doc.ID, "signerId": doc.Signer(0, "id")}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("the site got %v, want %v", got, want)
		}
		b.Eval("embedded.destroy()", nil)
		if b.Count("iframe") != 0 {
			t.Error("destroy left the frame")
		}
	}
}
