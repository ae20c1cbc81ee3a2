package clients

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/problem"
)

const (
	apiGuide = "../../docs/api.md"
	// templateGuide goes on from apiGuide.
	templateGuide = "../../docs/templates.md"
)

func TestShellBlocksOfTheGuideEndInASealedPDF(t *testing.T) {
	t.Parallel()
	cli := newCLI(t)
	cli.startDev(t)
	folder := cli.devFolder
	rig.Must(t, os.WriteFile(filepath.Join(folder, "contract.pdf"), pdftest.Simple(1), 0o600))

	script := []string{"set -euo pipefail"}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(slices.Concat(cliRead(t, apiGuide), cliRead(t, templateGuide)), -1) {
		script = append(script, string(block[1]))
	}
	script = append(script, `jq '.[1].actor = "owner"' audit.json | verify_trail || echo 'A changed entry is noticed.'`)

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-c", strings.Join(script, "\n"))
	shell.Dir, shell.Env, shell.WaitDelay = folder, []string{"PATH=" + os.Getenv("PATH")}, time.Second
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, want := range []string{"The chain is intact.", "A changed entry is noticed.", `"archived"`, `"template_id": "`} {
		if !strings.Contains(string(output), want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
	if verdict := pdftest.PyHanko(t, cliRead(t, filepath.Join(folder, "contract-sealed.pdf")), cliRead(t, cli.devEnv["PARAPH_CA_FILE"])); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
}

func TestGuideListsEveryErrorCodeWithItsStatus(t *testing.T) {
	t.Parallel()
	guide := string(cliRead(t, apiGuide))
	for _, code := range problem.Codes() {
		if row := fmt.Sprintf("| `%s` | %d |", code, code.Status()); !strings.Contains(guide, row) {
			t.Errorf("the guide lacks the row %s", row)
		}
	}
}
