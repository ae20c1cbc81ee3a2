// Package operations tests what operators work with. It is a program of its own because it takes over the process's logger.
package operations

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/devenv"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/settings"
)

const stackName = "acme"

func TestMain(m *testing.M) { rig.Main(m) }

// operator runs the command against a local stack, behind a loopback server that answers what only AWS can.
type operator struct {
	*rig.Stack
	t           *testing.T
	folder      string
	environment []string
	// answers maps a part of a request's target or URL to its canned answer.
	answers sync.Map
}

type answer struct {
	status          int
	errorType, body string
}

const lookup = "/functions/" + stackName + "-sweep/configuration"

func newOperator(t *testing.T) *operator {
	t.Helper()
	o := &operator{Stack: rig.Own(t, local.Options{NoSweeper: true, AllowLocalWebhooks: true}), t: t, folder: t.TempDir()}
	o.deploy(func(*settings.Settings) {})
	emulated := forwardTo(t, o.AWSEndpoint)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		canned, found := o.answerTo(r)
		if !found {
			emulated.ServeHTTP(w, r)
			return
		}
		w.Header().Set("X-Amzn-Errortype", canned.errorType)
		w.WriteHeader(canned.status)
		_, _ = w.Write([]byte(canned.body))
	}))
	t.Cleanup(server.Close)
	o.environment = []string{
		"HOME=" + o.folder, "XDG_CACHE_HOME=" + o.folder, "TMPDIR=" + o.folder, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL=" + server.URL, "AWS_REGION=" + emulator.Region, "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test",
		"AWS_RESPONSE_CHECKSUM_VALIDATION=when_required",
	}
	return o
}

func forwardTo(t *testing.T, endpoint string) http.Handler {
	target, err := url.Parse(endpoint)
	rig.Must(t, err)
	return emulator.Forwarder(target, http.DefaultTransport)
}

func (o *operator) answerTo(r *http.Request) (answer, bool) {
	for part, canned := range o.answers.Range {
		if strings.Contains(r.Header.Get("X-Amz-Target")+" "+r.URL.String(), part.(string)) {
			return canned.(answer), true
		}
	}
	return refusal("ResourceNotFoundException"), strings.Contains(r.URL.Path, "/functions/")
}

func success(body string) answer { return answer{status: http.StatusOK, body: body} }

func refusal(code string) answer { return answer{http.StatusBadRequest, code, "{}"} }

// deploy sets the settings that the command finds under the stack's name.
func (o *operator) deploy(change func(*settings.Settings)) {
	s := o.Settings
	s.Stack = stackName
	change(&s)
	body, err := json.Marshal(rig.J{"Environment": rig.J{"Variables": s.Environment()}})
	rig.Must(o.t, err)
	o.answers.Store(lookup, success(string(body)))
}

// announceLocal lets the command find the same stack as a local one.
func (o *operator) announceLocal() {
	values := o.Settings.Environment()
	values[devenv.AWSEndpoint] = o.AWSEndpoint
	folder := filepath.Join(o.folder, devenv.DefaultDir)
	rig.Must(o.t, os.Mkdir(folder, 0o700))
	rig.Must(o.t, devenv.Write(folder, values))
}

func (o *operator) save(name string, content []byte) {
	rig.Must(o.t, os.WriteFile(filepath.Join(o.folder, name), content, 0o600))
}

// admin returns the standard output. Mentions can be in either output, with runs of spaces as one.
func (o *operator) admin(arguments string, status int, mentions ...string) []byte {
	o.t.Helper()
	command := exec.CommandContext(o.t.Context(), rig.CommandLine(o.t), strings.Fields("admin "+arguments)...)
	var results, remarks bytes.Buffer
	command.Dir, command.Env, command.Stdout, command.Stderr = o.folder, o.environment, &results, &remarks
	err := command.Run()
	all := results.String() + remarks.String()
	if command.ProcessState.ExitCode() != status {
		o.t.Fatalf("%s: %v, want the status %d:\n%s", arguments, err, status, all)
	}
	for _, mention := range mentions {
		if !strings.Contains(strings.Join(strings.Fields(all), " "), mention) {
			o.t.Errorf("%s does not say %q:\n%s", arguments, mention, all)
		}
	}
	return results.Bytes()
}
