package roles

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// statedReads are the only places where a function's own code reads its environment, each with the reason.
var statedReads = map[string]string{
	"backend: os.Environ()":               "It fills settings.Settings, and a test in infra/ shows that the stack sets every member.",
	`docx: os.Getenv("PATH")`:             "Lambda sets it. LibreOffice's start script needs it.",
	"pdfium: os.Getenv(childVariable)":    "The function sets it for its own child process.",
	"pdfium: os.Getenv(CacheVariable)":    "The function sets it for its own child process, and works without it.",
	"pdfium: os.Getenv(CompiledVariable)": "The image sets it, and the function works without it.",
	"pdfium: os.Getenv(fontVariable)":     "It is the variable of settings.FontDirectory, with the same default, for a child that reads no settings.",
	"pdfium: os.UserCacheDir()":           "Without a home, as on Lambda, a temporary folder takes its place.",
}

var readsEnvironment = regexp.MustCompile(
	`^((os|syscall)\.(Getenv|LookupEnv|Environ|ExpandEnv|User\w+Dir)|env\.Parse(As)?)$`)

func TestFunctionsReadNoSettingThatTheirStackDoesNotSet(t *testing.T) {
	found := map[string]bool{}
	for _, path := range linkedFiles(t) {
		for _, read := range environmentReads(t, path) {
			found[read] = true
			if statedReads[read] == "" {
				t.Errorf("%s, in %s: make it a member of settings.Settings, or state a reason", read, filepath.Base(path))
			}
		}
	}
	for read := range statedReads {
		if !found[read] {
			t.Errorf("a reason is stated for %s, which no function links", read)
		}
	}
}

// linkedFiles returns this module's source files that go into any program under functions/.
func linkedFiles(t *testing.T) []string {
	const format = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "../../functions/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

// environmentReads also finds a reader that is passed on as a value.
func environmentReads(t *testing.T, path string) (reads []string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		whole, _ := node.(ast.Expr)
		name := whole
		if call, ok := node.(*ast.CallExpr); ok {
			name = call.Fun
		}
		if _, ok := name.(*ast.SelectorExpr); !ok || !readsEnvironment.MatchString(types.ExprString(name)) {
			return true
		}
		reads = append(reads, file.Name.Name+": "+types.ExprString(whole))
		return false
	})
	return reads
}
