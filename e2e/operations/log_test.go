package operations

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

// indiscreet refuses a function's calls while it holds a message, as a service whose errors quote what it was sent.
type indiscreet struct {
	aws.HTTPClient
	message *atomic.Pointer[string]
	target  string
}

type finalError struct{ error }

func (finalError) RetryableError() bool { return false }

func (c indiscreet) Do(r *http.Request) (*http.Response, error) {
	if message := c.message.Load(); message != nil && strings.Contains(r.Header.Get("X-Amz-Target")+r.URL.Path, c.target) {
		return nil, finalError{errors.New(*message)}
	}
	return c.HTTPClient.Do(r)
}

func captureLog(t *testing.T) (read func() []byte) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	rig.Must(t, err)
	before := slog.Default()
	slog.SetDefault(telemetry.JSON(file, stackName))
	t.Cleanup(func() {
		slog.SetDefault(before)
		rig.Must(t, file.Close())
	})
	return func() []byte {
		log, err := os.ReadFile(file.Name())
		rig.Must(t, err)
		return log
	}
}

func TestTheLogOfATroubledFlowHasIdsAndMetricsAndNothingPrivate(t *testing.T) {
	readLog := captureLog(t)
	awaitMetric := func(metric topology.Metric) {
		rig.Eventually(t, metric.Name, func() bool { return bytes.Contains(readLog(), []byte(metric.Name)) })
	}
	var message atomic.Pointer[string]
	targets := map[string]string{topology.Seal: "TrentService.Sign", topology.Mail: "/outbound-emails", "list-signers": "GetItem"}
	stack := rig.Own(t, local.Options{AllowLocalWebhooks: true, ChangeAWS: func(function string, cfg *aws.Config) {
		if target, troubled := targets[function]; troubled {
			cfg.HTTPClient = indiscreet{cfg.HTTPClient, &message, target}
		}
	}})
	owner, receiver := stack.NewAccount(), rig.NewReceiver(t).Answer(http.StatusInternalServerError)
	owner.Live.Webhook(receiver.URL)
	doc := owner.Live.Pending(rig.Envelope(2))
	first, second := doc.Signer(0, "email"), doc.Signer(1, "email")
	link := stack.LinkIn(stack.AwaitMail(first, 1).Text)
	message.Store(new(fmt.Sprintf("refused <%s> with %s at %s", first, owner.Live.Key, link.URL)))

	broken := owner.Live.Get(doc.Path + "/signers").Expect(http.StatusInternalServerError)
	rig.Request(t, http.MethodGet, link.URL+"/nothing", nil).Expect(http.StatusNotFound)
	rig.Request(t, http.MethodGet, stack.BaseURL+"/api/v1/"+first, nil).Expect(http.StatusNotFound)
	link.Sign("Wilhelmina Privatperson").Expect(http.StatusOK)
	// A signer who has signed needs no invitation, so it must fail first.
	awaitMetric(topology.MailFailures)
	secondLink := doc.Link(1)
	secondLink.Sign("Wilhelmina Privatperson").Expect(http.StatusOK)
	owner.Live.Draft("Kündigung.pdf").Upload(pdftest.Simple(1)[:40]).Prepared()
	awaitMetric(topology.SealFailures)
	message.Store(nil)
	stack.Pass(time.Hour)
	doc.Sealed()
	stack.Settle()
	stack.Rewrite(doc, "Signer 1", "Someone Else")
	owner.Live.Get(doc.Path + "/evidence").Expect(http.StatusOK)
	b := stack.Backend()
	rig.Must(t, sealkey.New(b.AWS, b.Settings, b.Now).Remove(t.Context(), sealkey.Live))
	stack.Pass(time.Minute)
	stack.Settle()

	log := readLog()
	for _, private := range []string{
		first, second, owner.Email, "Signer 1", "Someone Else", "Wilhelmina", "Kündigung", "127.0.0.1",
		owner.Live.Key, path.Base(link.URL), path.Base(secondLink.URL),
	} {
		if private != "" && bytes.Contains(log, []byte(private)) {
			t.Errorf("the log holds %q", private)
		}
	}
	lines := parseLog(t, log)
	id := path.Base(doc.Path)
	for _, want := range []rig.J{
		{"msg": "request", "request_id": broken.Header.Get("X-Request-Id"), "status": 500.0, "code": "internal_error", "function": "list-signers"},
		{"msg": "request", "route": "POST /sign/{token}", "status": 200.0, "document_id": id},
		{"msg": "request", "function": "create-and-send", "document_id": id},
		{"msg": "request", "function": topology.Fallback, "code": "not_found"},
		{"msg": "sealing failed", "level": "ERROR", "document_id": id},
		{"SealFailures": 1.0}, {"DocumentsCompleted": 1.0, "document_id": id}, {"MailFailures": 1.0}, {"WebhookFailures": 1.0},
		{"CertificateDaysLeft": 0.0},
	} {
		if !slices.ContainsFunc(lines, func(line rig.J) bool { return holds(line, want) }) {
			t.Errorf("no line has %v", want)
		}
	}
	testedAlone := []topology.Metric{topology.ScanFailures, topology.DeadLetterCount, topology.CertificateDaysLeft}
	for _, metric := range topology.Metrics() {
		if !slices.Contains(testedAlone, metric) {
			wantMetric(t, lines, metric)
		}
	}
}

func parseLog(t *testing.T, log []byte) (lines []rig.J) {
	for text := range bytes.Lines(log) {
		var line rig.J
		rig.Must(t, json.Unmarshal(text, &line))
		if line["function"] == nil || line["request_id"] == nil {
			t.Errorf("a line does not name its invocation: %s", text)
		}
		lines = append(lines, line)
	}
	return lines
}

func holds(line, want rig.J) bool {
	for name, value := range want {
		if line[name] != value {
			return false
		}
	}
	return true
}

// wantMetric wants a value above zero, in CloudWatch's embedded format.
func wantMetric(t *testing.T, lines []rig.J, metric topology.Metric) {
	at := slices.IndexFunc(lines, func(line rig.J) bool {
		value, _ := line[metric.Name].(float64)
		return value > 0
	})
	if at < 0 {
		t.Errorf("%s was never above zero", metric.Name)
		return
	}
	metadata, _ := lines[at]["_aws"].(rig.J)
	got, err := json.Marshal(metadata["CloudWatchMetrics"])
	rig.Must(t, err)
	want := fmt.Sprintf(`[{"Dimensions":[["Stack"]],"Metrics":[{"Name":%q,"Unit":%q}],"Namespace":"Paraph"}]`, metric.Name, metric.Unit)
	if string(got) != want || metadata["Timestamp"] == nil || lines[at]["Stack"] != stackName {
		t.Errorf("not in the embedded format: %v", lines[at])
	}
}

func TestATerminalShowsOnlyTrouble(t *testing.T) {
	var shown bytes.Buffer
	terminal := telemetry.Text(&shown)
	terminal.Log(t.Context(), telemetry.Routine, "request")
	terminal.Error("trouble", "error", errors.New("550 <jürgen@bücher.example> at module@v1.2.3/file.go"))
	if got := shown.String(); strings.Contains(got, "request") || !strings.Contains(got, "550 <[address]> at module@v1.2.3/file.go") {
		t.Errorf("the terminal shows %s", got)
	}
}
