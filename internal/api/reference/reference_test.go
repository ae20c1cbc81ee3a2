package reference_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/api"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

const base = "https://sign.example.com/stage"

// served returns what a function answers on a stack with a stage, a prefix and a name of its own.
func served(t *testing.T, function, path string) string {
	t.Helper()
	handler, err := api.Handler(settings.Settings{Function: function, BaseURL: base, Prefix: "acme", BrandName: "<b>Nord</b> & Co"}, api.Services{})
	if err != nil {
		t.Fatal(err)
	}
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, topology.APIPrefix+path, nil))
	if w.Code != http.StatusOK || !strings.HasPrefix(w.Header().Get("Cache-Control"), "public, max-age=") {
		t.Fatalf("the status is %d, with the headers %v", w.Code, w.Header())
	}
	return w.Body.String()
}

func TestEveryLinkStaysOnThePageOrBelowTheBaseURL(t *testing.T) {
	page := served(t, topology.Reference, "/docs")
	address, _ := url.Parse(base + "/api/v1/docs")
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		id, onPage := strings.CutPrefix(link[1], "#")
		target, err := address.Parse(link[1])
		if err != nil || !strings.HasPrefix(target.String(), base+"/") || onPage && strings.Count(page, ` id="`+id+`"`) != 1 {
			t.Errorf("%s leads astray", link[1])
		}
	}
	if !strings.Contains(page, `<a href="`+base+`/api/v1/openapi.json">`) {
		t.Error("the page has no link to the OpenAPI file")
	}
}

func TestThePageAndTheFileHaveTheOperatorsPrefix(t *testing.T) {
	for function, path := range map[string]string{topology.Reference: "/docs", topology.OpenAPI: "/openapi.json"} {
		body := served(t, function, path)
		if left := regexp.MustCompile(`(?i).{0,30}\bsvc.{0,30}`).FindAllString(body, -1); left != nil {
			t.Errorf("%s has the default prefix in %q", path, left)
		}
		if !strings.Contains(body, "acme_whsec_") || !strings.Contains(body, "Acme-Signature") {
			t.Errorf("%s lacks the prefix", path)
		}
	}
}

func TestTheOperatorsNameStaysText(t *testing.T) {
	if page := served(t, topology.Reference, "/docs"); strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;b&gt;Nord&lt;/b&gt; &amp; Co") {
		t.Errorf("the page starts with %.900s", page)
	}
}

func TestEachOperationHasACommandThatFitsIt(t *testing.T) {
	commands := map[string]string{}
	sections := regexp.MustCompile(`(?s)data-operation="(.*?)".*?<pre>(.*?)</pre>`)
	for _, section := range sections.FindAllStringSubmatch(served(t, topology.Reference, "/docs"), -1) {
		commands[section[1]] = html.UnescapeString(section[2])
	}
	for _, function := range topology.APIFunctions() {
		if len(function.Grants) > 0 && !strings.Contains(commands[function.Name], "Bearer $PARAPH_KEY") {
			t.Errorf("%s has the command %q", function.Name, commands[function.Name])
		}
	}
	for _, want := range [][2]string{
		{"create-and-send", `curl -X POST "` + base + `/api/v1/documents/create-and-send"`},
		{"create-and-send", "Idempotency-Key: "},
		{"create-and-send", `"signers": [`},
		{"download-sealed", "/documents/$DOCUMENT_ID/download/sealed"},
		{"download-sealed", "--fail -o download.pdf"},
		{"get-evidence", "-o download.zip"},
		{"get-batch-results", "-o download.csv"},
		{"download-attachment", "-o download"},
	} {
		if !strings.Contains(commands[want[0]], want[1]) {
			t.Errorf("%s lacks %s:\n%s", want[0], want[1], commands[want[0]])
		}
	}
}
