package clients

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
)

// The commands are taken from the page's source as they stand, as by someone who has fetched it with curl.
func TestTheReferencesGuideEndsInASealedPDFAndChecksAWebhook(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{
		BasePath: "/prod", AllowLocalWebhooks: true, ChangeSettings: func(s *settings.Settings) { s.Prefix = "acme" },
	})
	account, folder := stack.NewAccount(), t.TempDir()
	endpoint, first := guideRecorder(t)
	secret := account.Live.Webhook(endpoint, "document.completed").Secret

	page := rig.Request(t, http.MethodGet, stack.BaseURL+"/api/v1/docs", nil).Expect(http.StatusOK)
	guide, _, _ := strings.Cut(string(page.Body), "<section")
	var blocks []string
	for _, block := range regexp.MustCompile(`(?s)<pre>(.*?)</pre>`).FindAllStringSubmatch(guide, -1) {
		blocks = append(blocks, block[1])
	}
	run := func(script string, arguments ...string) ([]byte, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		shell := exec.CommandContext(ctx, "bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, arguments...)...)
		shell.Dir, shell.WaitDelay = folder, time.Second
		shell.Env = []string{"PATH=" + os.Getenv("PATH"), "PARAPH_KEY=" + account.Test.Key, "PARAPH_WEBHOOK_SECRET=" + secret}
		return shell.CombinedOutput()
	}

	rig.Must(t, os.WriteFile(filepath.Join(folder, "contract.pdf"), pdftest.Simple(1), 0o600))
	if output, err := run(strings.Join(blocks, "\n")); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	if verdict := pdftest.PyHanko(t, cliRead(t, filepath.Join(folder, "contract-sealed.pdf")), stack.TestCA); !verdict.Accepted {
		t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}

	rig.Eventually(t, "the webhook", func() bool { return len(first) > 0 })
	delivery := <-first
	genuine := delivery.header.Get(regexp.MustCompile(`\w+-Signature`).FindString(guide))
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(append([]byte("1000000000."), delivery.body...))
	for _, c := range []struct {
		name, body, header string
		accepted           bool
	}{
		{"as it arrived", string(delivery.body), genuine, true},
		{"with a second signature", string(delivery.body), strings.Replace(genuine, ",", ",v1=00,", 1), true},
		{"with a changed body", string(delivery.body) + " ", genuine, false},
		{"signed long ago", string(delivery.body), fmt.Sprintf("t=1000000000,v1=%x", mac.Sum(nil)), false},
		{"without a header", string(delivery.body), "", false},
	} {
		rig.Must(t, os.WriteFile(filepath.Join(folder, "body.json"), []byte(c.body), 0o600))
		if output, err := run(blocks[len(blocks)-1]+"\n"+`verify_webhook body.json "$1"`, c.header); (err == nil) != c.accepted {
			t.Errorf("a delivery %s: %v:\n%s", c.name, err, output)
		}
	}
}
