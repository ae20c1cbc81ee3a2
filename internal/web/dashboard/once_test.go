package dashboard

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// matches returns what a pattern finds in each of some files.
func matches(t *testing.T, files fs.FS, glob, pattern string) map[string][]string {
	t.Helper()
	names, _ := fs.Glob(files, glob)
	found := map[string][]string{}
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			t.Fatal(err)
		}
		if all := regexp.MustCompile(pattern).FindAllString(string(content), -1); all != nil && !strings.HasSuffix(name, "_test.go") {
			found[name] = all
		}
	}
	if len(found) == 0 {
		t.Fatalf("nothing in %s matches %s", glob, pattern)
	}
	return found
}

func TestEveryPostedFormHasItsToken(t *testing.T) {
	for name, forms := range matches(t, pageFiles, "templates/*", `(?is)<form[^>]*method="?post.*?</form>`) {
		for _, form := range forms {
			// A form can also hand on the token of the one before it.
			if strings.Count(form, "{{once}}")+strings.Count(form, `name="once"`) != 1 {
				t.Errorf("%s: put {{once}} into %.100s", name, form)
			}
		}
	}
}

func TestEveryRouteIsSafeToRepeat(t *testing.T) {
	for name, routes := range matches(t, os.DirFS("."), "*.go", `(?s)\.(route|mux\.Handle|mux\.HandleFunc)\(.*?\)\n(\t}\)|}|\n)`) {
		for _, route := range routes {
			isPlumbing := strings.HasPrefix(route, ".mux.Handle(pattern, d.handler(") || strings.Contains(route, "return errNoPage")
			if !isPlumbing && !strings.Contains(route, "q.once(") {
				t.Errorf("%s: add this route with private or open: %.100s", name, route)
			}
		}
	}
}
