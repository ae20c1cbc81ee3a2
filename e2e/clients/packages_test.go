package clients

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/tooltest"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const sdkFolder = "../../sdk"

// builtPackages is the folder into which `make sdk` writes, once a package is first needed.
type builtPackages struct {
	folder string
	build  func() error
}

func newPackages(t *testing.T) builtPackages {
	// go test sees a change only in files and folders that the test itself has opened, and would otherwise reuse its last result.
	rig.Must(t, filepath.WalkDir(sdkFolder, func(string, fs.DirEntry, error) error { return nil }))
	folder := t.TempDir()
	return builtPackages{folder, sync.OnceValue(func() error {
		return runQuietly(exec.CommandContext(t.Context(), "make", "-C", "../..", "sdk", "SDK_OUT="+folder))
	})}
}

func (b builtPackages) find(t *testing.T, pattern string) string {
	t.Helper()
	rig.Must(t, b.build())
	found, err := filepath.Glob(filepath.Join(b.folder, pattern))
	if err != nil || len(found) != 1 {
		t.Fatalf("want one %s, got %v, %v", pattern, found, err)
	}
	return found[0]
}

// runQuietly shows a program's output only in its error.
func runQuietly(program *exec.Cmd) error {
	if output, err := program.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// project is an integrator's folder, outside the checkout, with one of the packages installed and no registry at hand.
type project struct{ folder, interpreter string }

func nodeProject(t *testing.T, packages builtPackages) project {
	t.Helper()
	p := project{t.TempDir(), "node"}
	rig.Must(t, os.WriteFile(filepath.Join(p.folder, "package.json"), []byte(`{"private": true}`), 0o600))
	rig.Must(t, runQuietly(p.command(t, "npm", "install", "--offline", "--no-audit", "--no-fund", "--no-update-notifier", packages.find(t, "*.tgz"))))
	return p
}

// pythonProject takes pip and the wheel's dependencies from the tool's own environment.
func pythonProject(t *testing.T, packages builtPackages) project {
	t.Helper()
	folder := t.TempDir()
	p := project{folder, filepath.Join(folder, "venv", "bin", "python")}
	rig.Must(t, runQuietly(p.command(t, tooltest.Find(t, "PARAPH_SDK_PYTHON", "python-sdk/bin/python"), "-m", "venv", "--system-site-packages", "--without-pip", "venv")))
	rig.Must(t, runQuietly(p.command(t, p.interpreter, "-m", "pip", "install", "--no-index", "--disable-pip-version-check", packages.find(t, "*.whl"))))
	return p
}

func (p project) command(t *testing.T, name string, arguments ...string) *exec.Cmd {
	program := exec.CommandContext(t.Context(), name, arguments...)
	program.Dir, program.Env = p.folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.folder}
	return program
}

// script copies a file from sdk/ into the project, where it can import only the installed package, and returns the command that runs it.
func (p project) script(t *testing.T, path string, arguments ...string) *exec.Cmd {
	t.Helper()
	name := filepath.Base(path)
	rig.Must(t, os.WriteFile(filepath.Join(p.folder, name), cliRead(t, filepath.Join(sdkFolder, path)), 0o600))
	return p.command(t, p.interpreter, slices.Concat([]string{name}, arguments)...)
}

// runExample checks that an example turns a file into a sealed one.
func (p project) runExample(t *testing.T, path string) {
	stack := rig.Shared(t)
	example := p.script(t, path, "Lease 1.pdf", "sealed.pdf")
	example.Env = append(example.Env, "PARAPH_BASE_URL="+stack.BaseURL, "PARAPH_TEST_KEY="+stack.NewAccount().Test.Key)
	rig.Must(t, os.WriteFile(filepath.Join(p.folder, "Lease 1.pdf"), pdftest.Simple(1), 0o600))
	rig.Must(t, runQuietly(example))
	if verdict := pdftest.PyHanko(t, cliRead(t, filepath.Join(p.folder, "sealed.pdf")), stack.TestCA); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
}
