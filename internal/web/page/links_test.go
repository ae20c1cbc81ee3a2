package page

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAMangledLinkLeadsToTheLinkAsItWasMade(t *testing.T) {
	const base, link = "https://example.com/prod", "/sign/aB-_5678_-"
	handler := MailedLink{Prefix: "/sign/", TokenLength: 10}.Clean(base, http.NotFoundHandler())
	redirect := func(method, path, accept string) string {
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, nil)
		r.Header.Set("Accept", accept)
		handler.ServeHTTP(w, r)
		return w.Header().Get("Location")
	}
	mangled := map[string]string{
		"/sign/aB-_5%0D%0A678_-": link, "/sign/aB%20-_5%C2%AD678_-)": link, link + "_": link, link + ")?from=mail": link + "?from=mail",
	}
	for _, whole := range []string{link, link + "/download", link + ".a-Pass"} {
		for _, end := range []string{
			"/", "//", ")", ".", "...", ",", ";", ":", "!", "*", "%3E", "%5D", "'", "%22", "%E2%80%9C", "%E3%80%82", "%20", "%C2%A0", "%E2%80%8B",
			").", "/).%20", "%22%3ESign", "%20Thanks", "%5D(https://example.com/x)", "&amp;",
		} {
			mangled[whole+end] = whole
		}
	}
	for path, want := range mangled {
		if got := redirect(http.MethodGet, path, "text/html"); got != base+want {
			t.Errorf("%s leads to %q, want %s", path, got, base+want)
		}
	}
	for _, path := range []string{link, link + "/pages/1?width=800", link + "AA", "/sign/aB-_5)", "/sign/fonts/script.ttf", "/sign/", "/other/)"} {
		if got := redirect(http.MethodGet, path, "text/html"); got != "" {
			t.Errorf("%s leads to %s", path, got)
		}
	}
	if got := redirect(http.MethodPost, link+")", "") + redirect(http.MethodGet, link+")", "application/json"); got != "" {
		t.Errorf("a program is sent to %s", got)
	}
}
