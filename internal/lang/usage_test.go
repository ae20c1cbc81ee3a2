package lang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template/parse"
)

// use is a place that names a message.
type use struct {
	file, id string
	args     int
}

// unknown is the number of arguments of a message that gets them somewhere else.
const unknown = -1

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sources reads the product's files with these extensions, by path.
func sources(t *testing.T, extensions ...string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for _, root := range []string{"..", "../../cmd", "../../functions", "../../infra"} {
		must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && slices.Contains(extensions, filepath.Ext(path)) && !strings.HasSuffix(path, "_test.go") {
				files[path], err = os.ReadFile(path)
			}
			return err
		}))
	}
	return files
}

func TestEveryMessageIsThereUsedAndGivenItsArguments(t *testing.T) {
	english, used := builtIn(English), map[string]bool{}
	for _, u := range append(usesInGo(t), usesInTemplates(t)...) {
		used[u.id] = true
		m, found := english[u.id]
		if !found {
			t.Errorf("%s: en.json lacks %s", u.file, u.id)
		} else if want := len(verbs(m.formats()["other"])); u.args != unknown && u.args != want {
			t.Errorf("%s: %s gets %d arguments, and takes %d", u.file, u.id, u.args, want)
		}
	}
	for id := range english {
		if !used[id] && !strings.HasPrefix(id, namePrefix) {
			t.Errorf("%s is not used, or not as a literal", id)
		}
	}
}

// idOf gives the id in lang.T("id") or problem.New(code, "id"), and otherwise nothing.
func idOf(node ast.Node, inPackage string) string {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	literal, ok := call.Args[len(call.Args)-1].(*ast.BasicLit)
	if name := nameOf(call.Fun, inPackage); !ok || name != "lang.T" && name != "problem.New" {
		return ""
	}
	id, _ := strconv.Unquote(literal.Value)
	return id
}

// nameOf gives a name with its package.
func nameOf(e ast.Expr, inPackage string) string {
	switch e := e.(type) {
	case *ast.Ident:
		return inPackage + "." + e.Name
	case *ast.SelectorExpr:
		if from, ok := e.X.(*ast.Ident); ok {
			return from.Name + "." + e.Sel.Name
		}
	}
	return ""
}

// usesInGo counts the arguments of a message where With is called on it, or on the variable that is declared as it.
// A message that is passed to a function or put into words as it is gets none.
func usesInGo(t *testing.T) (uses []use) {
	variables := map[string]string{} // their ids
	filled := map[string][]use{}     // by variable
	for path, source := range sources(t, ".go") {
		if !bytes.Contains(source, []byte(".With(")) && !bytes.Contains(source, []byte("T(")) && !bytes.Contains(source, []byte("New(")) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		must(t, err)
		inPackage, counted := file.Name.Name, map[ast.Node]int{}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ValueSpec:
				for i, value := range node.Values {
					if id := idOf(value, inPackage); id != "" {
						variables[nameOf(node.Names[i], inPackage)] = id
					}
				}
			case *ast.CallExpr:
				if id := idOf(node, inPackage); id != "" {
					args, known := counted[node]
					if !known {
						args = unknown
					}
					uses = append(uses, use{path, id, args})
				}
				for _, arg := range node.Args {
					counted[arg] = 0
				}
				switch method, _ := node.Fun.(*ast.SelectorExpr); {
				case method == nil || node.Ellipsis.IsValid():
				case method.Sel.Name == "In":
					counted[method.X] = 0
				case method.Sel.Name == "With":
					counted[method.X] = len(node.Args)
					name := nameOf(method.X, inPackage)
					filled[name] = append(filled[name], use{file: path, args: len(node.Args)})
				}
			}
			return true
		})
	}
	for name, id := range variables {
		for _, call := range filled[name] {
			uses = append(uses, use{call.file, id, call.args})
		}
	}
	return uses
}

// walkTemplates visits the text and the commands of every template.
func walkTemplates(t *testing.T, visit func(path string, node parse.Node)) {
	for path, source := range sources(t, ".html", ".tmpl", ".txt") {
		if filepath.Base(filepath.Dir(path)) != "templates" {
			continue
		}
		tree, trees := parse.New(path), map[string]*parse.Tree{}
		tree.Mode = parse.SkipFuncCheck
		_, err := tree.Parse(string(source), "", "", trees)
		must(t, err)
		for _, tree := range trees {
			walk(tree.Root, func(node parse.Node) { visit(path, node) })
		}
	}
}

func walk(node parse.Node, visit func(parse.Node)) {
	var children []parse.Node
	branch := func(b parse.BranchNode) []parse.Node { return []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch node := node.(type) {
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.PipeNode:
		for i := 0; node != nil && i < len(node.Cmds); i++ {
			children = append(children, node.Cmds[i])
		}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.IfNode:
		children = branch(node.BranchNode)
	case *parse.WithNode:
		children = branch(node.BranchNode)
	case *parse.RangeNode:
		children = branch(node.BranchNode)
	case *parse.CommandNode:
		children = node.Args
	}
	visit(node)
	for _, child := range children {
		walk(child, visit)
	}
}

func usesInTemplates(t *testing.T) (uses []use) {
	walkTemplates(t, func(path string, node parse.Node) {
		command, ok := node.(*parse.CommandNode)
		if !ok || len(command.Args) < 2 || !slices.Contains([]string{"t", "forms"}, command.Args[0].String()) {
			return
		}
		if id, ok := command.Args[1].(*parse.StringNode); ok {
			uses = append(uses, use{path, id.Text, len(command.Args) - 2})
		}
	})
	return uses
}

func TestTemplatesHoldNoWordsOfTheirOwn(t *testing.T) {
	universal := []string{"HTTP", "ms", "SHA", "GET", "test", "code"}
	texts := map[string]string{}
	walkTemplates(t, func(path string, node parse.Node) {
		if text, ok := node.(*parse.TextNode); ok {
			texts[path] += string(text.Text)
		}
	})
	markup, word := regexp.MustCompile(`(?s)<style>.*?</style>|<[^>]*>|&\w+;|data-[a-z-]+(="[^"]*")?`), regexp.MustCompile(`\pL{2,}`)
	for path, text := range texts {
		for _, found := range word.FindAllString(markup.ReplaceAllString(text, " "), -1) {
			if !slices.Contains(universal, found) {
				t.Errorf("%s: %q belongs in the catalogues", path, found)
			}
		}
	}
}

// Scripts have no catalogue: their page hands them each message, in an element or a data attribute.
func TestEveryTextThatAScriptAsksForIsInATemplate(t *testing.T) {
	var pages []byte
	for _, source := range sources(t, ".html") {
		pages = append(pages, source...)
	}
	for call, holder := range map[string]string{
		`\btext\("([\w-]+)"`:                  `id="text-$1"`,
		`\bcounted\("([\w-]+)"`:               `id="text-$1-{{`,
		`\bdata\((?:\w+|.*?\)), "([a-z]+)"\)`: `data-$1=`,
	} {
		pattern, asked := regexp.MustCompile(call), 0
		for path, script := range sources(t, ".js") {
			for _, found := range pattern.FindAll(script, -1) {
				asked++
				if want := pattern.ReplaceAll(found, []byte(holder)); !bytes.Contains(pages, want) {
					t.Errorf("%s: no template has %s", path, want)
				}
			}
		}
		if asked == 0 {
			t.Errorf("no script matches %s any more", call)
		}
	}
}
