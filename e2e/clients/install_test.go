package clients

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/zip"

	"github.com/paraph/paraph/e2e/rig"
)

// checkoutFile is a file of the checkout, by its path from the root.
type checkoutFile string

func (f checkoutFile) Path() string                 { return string(f) }
func (f checkoutFile) Lstat() (os.FileInfo, error)  { return os.Lstat("../../" + string(f)) }
func (f checkoutFile) Open() (io.ReadCloser, error) { return os.Open("../../" + string(f)) }

// fromRoot runs a program in the root of the checkout, and returns the paths that it prints.
func fromRoot(t *testing.T, separator rune, name string, arguments ...string) []string {
	t.Helper()
	program := exec.CommandContext(t.Context(), name, arguments...)
	program.Dir, program.Stderr = "../..", os.Stderr
	output, err := program.Output()
	rig.Must(t, err)
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == separator })
}

// With a version, go install builds from a ZIP file of the commit, which can lack what a build in the checkout finds.
func TestTheModuleThatGoInstallFetchesHoldsAllThatTheCommandLineNeeds(t *testing.T) {
	t.Parallel()
	// A repository of its own applies .gitignore in a checkout and in an unpacked archive alike.
	repository := t.TempDir()
	fromRoot(t, '\n', "git", "init", "--quiet", "--bare", repository)
	var files []zip.File
	for _, path := range fromRoot(t, 0, "git", "--git-dir", repository, "--work-tree", ".", "ls-files", "-z", "--others", "--exclude-standard") {
		files = append(files, checkoutFile(path))
	}
	packed, err := zip.CheckFiles(files)
	if err != nil {
		t.Errorf("Go refuses the module: %v", err)
	}

	// Go leaves out links, and folders that have their own go.mod or are vendored.
	const inputs = `{{if and .Module .Module.Main}}{{$dir := slice .Dir (len .Module.Dir)}}` +
		`{{range .GoFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	needed := fromRoot(t, '\n', "go", "list", "-deps", "-f", inputs, "./cmd/paraph")
	if !slices.Contains(needed, "/internal/lang/catalogues/en.json") {
		t.Errorf("the embedded files are not among %v", needed)
	}
	for _, path := range needed {
		if !slices.Contains(packed.Valid, filepath.ToSlash(path[1:])) {
			t.Errorf("%s is ignored by git or left out of the module", path[1:])
		}
	}

	module, err := modfile.Parse("go.mod", cliRead(t, "../../go.mod"), nil)
	rig.Must(t, err)
	if len(module.Replace)+len(module.Exclude) > 0 {
		t.Error("go install refuses a module whose go.mod has a replace or an exclude")
	}
}
