package lambdas_test

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/paraph/paraph/internal/local/awstest"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/lambdas"
	"github.com/paraph/paraph/internal/local/provision"
	"github.com/paraph/paraph/internal/topology"
)

func TestMain(m *testing.M) { awstest.Main(m) }

// machine runs the real definition on steps that wait for a signer until signed is set.
type machine struct {
	t         *testing.T
	dataDir   string
	lambdaURL string
	emulator  *emulator.Emulator
	cfg       aws.Config
	arn       string

	waitSeconds int
	signed      atomic.Bool
	failSeal    atomic.Bool
	seals       atomic.Int32
	tokens      chan string
}

func newMachine(t *testing.T, dataDir string, waitSeconds int) *machine {
	m := &machine{t: t, dataDir: dataDir, waitSeconds: waitSeconds, tokens: make(chan string, 100)}
	runtime := lambdas.New(slog.New(slog.DiscardHandler))
	for name, handler := range map[string]any{topology.WorkflowStep: m.step, topology.Seal: m.seal} {
		f, _ := topology.Find(name)
		m.must(runtime.Add(f, func() (lambda.Handler, error) { return lambda.NewHandler(handler), nil }))
	}
	mux := http.NewServeMux()
	mux.Handle(lambdas.InvokePattern, runtime)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.lambdaURL = server.URL
	m.boot()
	t.Cleanup(func() { m.must(m.emulator.Close()) })
	return m
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) boot() {
	var err error
	m.emulator, err = emulator.Start(m.t.Context(), emulator.Options{DataDir: m.dataDir, LambdaURL: m.lambdaURL})
	m.must(err)
	m.cfg = emulator.Config(m.emulator.URL)
	s, err := provision.Stack(m.t.Context(), m.cfg, "paraph")
	m.must(err)
	m.arn = s.StateMachineARN
}

func (m *machine) step(event map[string]any) (map[string]any, error) {
	if token, waiting := event["task_token"].(string); waiting {
		m.tokens <- token
	}
	if m.signed.Load() {
		return map[string]any{"document_id": "7", "next": "seal"}, nil
	}
	return map[string]any{"document_id": "7", "next": "wait", "wait_seconds": m.waitSeconds}, nil
}

func (m *machine) seal() error {
	m.seals.Add(1)
	if m.failSeal.Swap(false) {
		return errors.New("not now")
	}
	return nil
}

func (m *machine) start() (execution *string) {
	started, err := sfn.NewFromConfig(m.cfg).StartExecution(m.t.Context(), &sfn.StartExecutionInput{
		StateMachineArn: &m.arn, Name: aws.String("7-1"), Input: aws.String(`{"document_id": "7"}`),
	})
	m.must(err)
	return started.ExecutionArn
}

func (m *machine) wake(token string) error {
	_, err := sfn.NewFromConfig(m.cfg).SendTaskSuccess(m.t.Context(), &sfn.SendTaskSuccessInput{TaskToken: &token, Output: aws.String("{}")})
	return err
}

func (m *machine) end(execution *string) types.ExecutionStatus {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		described, err := sfn.NewFromConfig(m.cfg).DescribeExecution(m.t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: execution})
		m.must(err)
		if described.Status != types.ExecutionStatusRunning {
			return described.Status
		}
	}
	return types.ExecutionStatusRunning
}

func TestATaskTokenWakesAThirtyDayWaitOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "", 30*24*60*60)
	execution := m.start()
	token := <-m.tokens
	m.signed.Store(true)
	m.must(m.wake(token))
	for _, stale := range []string{token, "unknown"} {
		if m.wake(stale) == nil {
			t.Errorf("the token %q was accepted", stale)
		}
	}
	if status := m.end(execution); status != types.ExecutionStatusSucceeded || m.seals.Load() != 1 {
		t.Errorf("the execution is %s after %d seals", status, m.seals.Load())
	}
}

func TestAWaitThatRunsOutReadsAgainAndAFailedStepIsRetried(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "", 1)
	m.failSeal.Store(true)
	execution := m.start()
	<-m.tokens
	m.signed.Store(true)
	if status := m.end(execution); status != types.ExecutionStatusSucceeded || m.seals.Load() != 2 {
		t.Errorf("the execution is %s after %d attempts to seal, want 2", status, m.seals.Load())
	}
}

func TestARestartRunsAnExecutionAnewWithANewToken(t *testing.T) {
	t.Parallel()
	m := newMachine(t, t.TempDir(), 3600)
	execution := m.start()
	token := <-m.tokens
	m.must(m.emulator.Close())

	m.boot()
	m.must(m.emulator.Resume())
	if m.wake(token) == nil {
		t.Error("the old token was accepted")
	}
	token = <-m.tokens
	m.signed.Store(true)
	m.must(m.wake(token))
	if status := m.end(execution); status != types.ExecutionStatusSucceeded {
		t.Errorf("the execution is %s", status)
	}
}
