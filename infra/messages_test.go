package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/topology"
)

func TestEveryFunctionIsDeployedWithTheOperatorsMessages(t *testing.T) {
	d := deployment{config: testConfig, functions: topology.Functions()}
	d.Messages = everySetting().Messages
	err := withStandIns(d, func(outdir string) error {
		programs, err := filepath.Glob(filepath.Join(outdir, "asset.*", "bootstrap"))
		if len(programs) == 0 {
			t.Error("no program is among the assets")
		}
		for _, program := range programs {
			if file, err := os.ReadFile(filepath.Join(filepath.Dir(program), lang.ReplacementsFile)); !strings.Contains(string(file), "for Acme") {
				t.Errorf("beside %s is %q: %v", program, file, err)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
