//go:build unix

package pdfium

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// entriesIn returns the names of a cache folder's files and of its links.
func entriesIn(t *testing.T, folder string) (files, links []string) {
	t.Helper()
	for _, name := range entriesOf(folder) {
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
	// The entries are links to files that other tests use, so only the folders are locked.
	folders, _ := filepath.Glob(filepath.Join(compiled, "*"))
	setMode := func(mode os.FileMode) {
		for _, folder := range append(folders, compiled) {
			if err := os.Chmod(folder, mode); err != nil {
				t.Fatal(err)
			}
		}
	}
	setMode(0o555)
	defer setMode(0o755)
	t.Setenv(CompiledVariable, compiled)
	p, own := ownPool(t, memoryLimit), t.TempDir()
	p.cacheFolder = func() (string, error) { return own, nil }
	wantWorking(t, p)
	return own
}

func TestAChildStartsFromAReadOnlyFolderAndWithoutOneThatFits(t *testing.T) {
	program, programErr := os.Executable()
	warm, folderErr := CacheFolder()
	if err := errors.Join(programErr, folderErr, Warm(t.Context())); err != nil || !Compiled() {
		t.Fatal("PDFium is not compiled:", err)
	}
	compiled := t.TempDir()
	linkEntries(warm, compiled) // this spares the test some seconds
	build := exec.CommandContext(t.Context(), program)
	build.Env = []string{childVariable + "=" + compileOnly, CacheVariable + "=" + compiled}
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	built := entriesOf(compiled)
	if files, links := entriesIn(t, startBeside(t, compiled)); len(files) > 0 || !slices.Equal(links, built) {
		t.Errorf("the child compiled %v, and linked %v of %v", files, links, built)
	}

	// Another processor's entry has another name.
	for _, name := range built {
		entry := filepath.Join(compiled, name)
		if err := errors.Join(os.Rename(entry, entry+"0"), os.WriteFile(entry, []byte("damaged"), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := entriesIn(t, startBeside(t, compiled))
	if len(files) != 1 {
		t.Fatalf("with no entry that fits, the child kept %v", files)
	}
	if kept, err := os.ReadFile(filepath.Join(compiled, files[0])); string(kept) != "damaged" {
		t.Errorf("the child changed the folder that it may only read: %v", err)
	}
}
