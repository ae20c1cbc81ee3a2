package internal_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	fencedCode   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	inlineCode   = regexp.MustCompile("`[^`\n]*`")
	linkTarget   = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingText  = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEachLinkInTheDocsLeadsToAFileAndAHeading(t *testing.T) {
	repository := os.DirFS("..")
	for _, page := range globAll(t, repository, "*.md", "docs/*.md", "events/*.md", "sdk/*/*.md") {
		for _, target := range brokenLinks(t, repository, page) {
			t.Errorf("%s: the link to %s leads nowhere", page, target)
		}
	}
}

func TestTheIndexListsEachPageOfTheDocs(t *testing.T) {
	docs := os.DirFS("../docs")
	listed := relativeLinks(prose(t, docs, "README.md"))
	for _, page := range globAll(t, docs, "*.md") {
		if page != "README.md" && !slices.Contains(listed, page) {
			t.Errorf("docs/README.md does not list %s", page)
		}
	}
}

func TestBrokenLinksAreToldFromGoodOnes(t *testing.T) {
	files := fstest.MapFS{
		"README.md": {Data: []byte("# A PDF's `form`\n## Limits\n## Limits\n```sh\n# comment\n```\n")},
		"docs/page.md": {Data: []byte("# Own\n[a](../README.md#a-pdfs-form) [b](../README.md#limits-1) [c](#own) [d](https://example.com/x) `[e](code)`\n" +
			"[f](gone.md) [`g`](../README.md#comment) [h](#other)")},
	}
	want := []string{"gone.md", "../README.md#comment", "#other"}
	if got := brokenLinks(t, files, "docs/page.md"); !slices.Equal(got, want) {
		t.Errorf("the broken links are %q, want %q", got, want)
	}
}

func brokenLinks(t *testing.T, files fs.FS, page string) (broken []string) {
	for _, target := range relativeLinks(prose(t, files, page)) {
		name, anchor, _ := strings.Cut(target, "#")
		file := page
		if name != "" {
			file = path.Join(path.Dir(page), name)
		}
		if _, err := fs.Stat(files, file); err != nil || anchor != "" && !slices.Contains(anchors(prose(t, files, file)), anchor) {
			broken = append(broken, target)
		}
	}
	return broken
}

func relativeLinks(text string) (targets []string) {
	for _, link := range linkTarget.FindAllStringSubmatch(inlineCode.ReplaceAllString(text, ""), -1) {
		if !strings.Contains(link[1], ":") {
			targets = append(targets, link[1])
		}
	}
	return targets
}

// anchors names the headings as GitHub does, which numbers a repeated one.
func anchors(text string) (names []string) {
	seen := map[string]int{}
	for _, heading := range headingText.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

// prose returns a page without its code blocks.
func prose(t *testing.T, files fs.FS, page string) string {
	t.Helper()
	text, err := fs.ReadFile(files, page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(text), "")
}

func globAll(t *testing.T, files fs.FS, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := fs.Glob(files, pattern)
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, found...)
	}
	if len(names) == 0 {
		t.Fatalf("no file matches %q", patterns)
	}
	return names
}
