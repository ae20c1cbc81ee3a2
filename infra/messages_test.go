package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
)

// messagesBesidePrograms gives "" for a program that has none.
func messagesBesidePrograms(outdir string) (files []string) {
	programs, _ := filepath.Glob(filepath.Join(outdir, "asset.*", "bootstrap"))
	for _, program := range programs {
		file, _ := os.ReadFile(filepath.Join(filepath.Dir(program), lang.ReplacementsFile))
		files = append(files, string(file))
	}
	return files
}

func TestEveryFunctionIsDeployedWithTheOperatorsMessages(t *testing.T) {
	files := get(t, assembleEverything).messages
	if len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return !strings.Contains(file, "for Acme") }) {
		t.Errorf("beside the programs lie %q", files)
	}
}
