// Package internal_test holds the direction of imports.
package internal_test

import (
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	module   = "github.com/paraph/paraph/"
	internal = module + "internal/"
	awsSDK   = "github.com/aws/"
)

// layer is some of the folders in internal/. They import each other and the layers below.
type layer struct {
	folders []string
	// never lists what else they must not import, each with all that is below its path.
	never []string
}

// layers runs from top to bottom. Above it are the commands: functions/, cmd/ and infra/.
var layers = []layer{
	{folders: []string{"local"}},
	{folders: []string{"program"}},
	{folders: []string{"api", "web"}, never: []string{internal + "worker", internal + "aws", awsSDK}},
	{folders: []string{"worker"}},
	{folders: []string{"trigger"}, never: []string{internal + "app"}},
	{folders: []string{"app"}},
	{folders: []string{"render"}},
	{folders: []string{"aws", "remote"}},
	{folders: []string{"settings", "telemetry", "topology"}},
	{folders: []string{"pdf", "docx"}, never: []string{awsSDK}},
	{folders: []string{"account", "audit", "batch", "document", "problem", "webhook"}, never: []string{awsSDK}},
	{folders: []string{"lang"}, never: []string{awsSDK}},
}

// layerOf returns the index of a package's layer, or -1. The path starts below internal/.
func layerOf(pkg string) int {
	folder, _, _ := strings.Cut(pkg, "/")
	return slices.IndexFunc(layers, func(l layer) bool { return slices.Contains(l.folders, folder) })
}

func within(imported, root string) bool {
	return strings.HasPrefix(imported+"/", strings.TrimSuffix(root, "/")+"/")
}

// objection says why a package must not have an import, or is empty if it may.
func objection(pkg, imported string) string {
	own := layerOf(pkg)
	target, isInternal := strings.CutPrefix(imported, internal)
	switch {
	case slices.ContainsFunc(layers[own].never, func(root string) bool { return within(imported, root) }):
		return "its layer must do without that"
	case isInternal && layerOf(target) < own:
		return "imports point down the layers only"
	case within(pkg, "worker") && within(target, "worker") && strings.Split(pkg, "/")[1] != strings.Split(target, "/")[1]:
		return "what two workers share belongs in a lower layer"
	}
	return ""
}

func TestEachFolderHasALayer(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.IsDir() && layerOf(entry.Name()) < 0 {
			t.Errorf("internal/%s has no layer: move it into a folder that has one, or add it to the table in this file", entry.Name())
		}
	}
}

// Tests, and the packages that help them, may reach up for a stack or a tool.
func TestImportsPointDownTheLayers(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasSuffix(name, "test")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || layerOf(name) < 0:
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if why := objection(path.Dir(name), imported); why != "" {
				t.Errorf("internal/%s imports %s, but %s", name, strings.TrimPrefix(imported, module), why)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLayersRefuseEachKindOfWrongImport(t *testing.T) {
	for pkg, imported := range map[string]string{
		"api":          internal + "aws/store",
		"web/sign":     internal + "program/backend",
		"web/verify":   awsSDK + "aws-sdk-go-v2/aws",
		"app/login":    internal + "worker/mail",
		"worker/sweep": internal + "worker/workflow",
		"document":     awsSDK + "aws-sdk-go-v2/aws",
		"lang":         internal + "problem",
	} {
		if objection(pkg, imported) == "" {
			t.Errorf("%s may import %s", pkg, imported)
		}
	}
}

// What a program links is initialised at each cold start, and the API has a function for every route.
func TestTheAPIsProgramLinksNoParserOrLoginLibrary(t *testing.T) {
	seen := map[string]bool{}
	var visit func(pkg, by string)
	visit = func(pkg, by string) {
		if pkg == "pdf/object" || pkg == "pdf/pdfium" || pkg == "document/sheet/xlsx" || pkg == "remote/openid" {
			t.Errorf("the API's program links %s, through%s", pkg, by)
		}
		if seen[pkg] {
			return
		}
		seen[pkg] = true
		found, err := build.ImportDir(pkg, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range found.Imports {
			if below, ours := strings.CutPrefix(imported, internal); ours {
				visit(below, by+" "+pkg)
			}
		}
	}
	visit("program/api", "")
}
