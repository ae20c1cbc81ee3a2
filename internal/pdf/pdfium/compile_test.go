//go:build unix

package pdfium

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// entriesIn returns the names of a cache folder's files and of its links.
func entriesIn(t *testing.T, folder string) (files, links []string) {
	t.Helper()
	names, _ := fs.Glob(os.DirFS(folder), entries)
	for _, name := range names {
		if _, err := os.Readlink(filepath.Join(folder, name)); err == nil {
			links = append(links, name)
		} else {
			files = append(files, name)
		}
	}
	return files, links
}

// startBeside has a child work with a folder such as an image holds, and returns the child's own cache folder.
func startBeside(t *testing.T, compiled string) string {
	t.Helper()
	setMode := func(mode string) {
		if out, err := exec.Command("chmod", "-R", mode, compiled).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	setMode("a=rX")
	defer setMode("u+w")
	t.Setenv(CompiledVariable, compiled)
	p, own := ownPool(t, memoryLimit), t.TempDir()
	p.cacheFolder = func() (string, error) { return own, nil }
	wantWorking(t, p)
	return own
}

func TestAChildStartsFromAReadOnlyFolderAndWithoutOneThatFits(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	compiled := t.TempDir()
	build := exec.CommandContext(t.Context(), program)
	build.Env = []string{childVariable + "=" + compileOnly, CacheVariable + "=" + compiled}
	out, err := build.CombinedOutput()
	built, _ := entriesIn(t, compiled)
	if err != nil || len(built) != 1 {
		t.Fatalf("compiling left %v: %v %s", built, err, out)
	}
	entry := filepath.Join(compiled, built[0])

	if files, links := entriesIn(t, startBeside(t, compiled)); len(files) > 0 || !slices.Equal(links, built) {
		t.Errorf("the child compiled %v and linked %v", files, links)
	}

	// Another processor's entry has another name.
	if err := os.Rename(entry, entry+"0"); err != nil {
		t.Fatal(err)
	}
	if files, _ := entriesIn(t, startBeside(t, compiled)); !slices.Equal(files, built) {
		t.Errorf("with no entry that fits, the child kept %v", files)
	}
	if _, err := os.Stat(entry); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the child wrote to the folder that it may only read: %v", err)
	}

	if err := os.WriteFile(entry, []byte("damaged"), 0o644); err != nil {
		t.Fatal(err)
	}
	startBeside(t, compiled)
}
