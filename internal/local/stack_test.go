package local_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	sestypes "github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/topology"
)

func TestMain(m *testing.M) {
	emulator.RunIfChild()
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, o local.Options) *local.Stack {
	t.Helper()
	o.Log = t.Output()
	stack, err := local.Start(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { must(t, stack.Close()) })
	return stack
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// call takes headers as pairs of name and value.
func call(t *testing.T, method, url, body string, headers ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	request.Close = true
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(t, err)
	return answer{response.StatusCode, response.Header, content}
}

func uploadURL(t *testing.T, stack *local.Stack) string {
	t.Helper()
	client := s3.NewFromConfig(stack.Backend().AWS, func(o *s3.Options) { o.UsePathStyle = true })
	signed, err := s3.NewPresignClient(client).PresignPutObject(t.Context(), &s3.PutObjectInput{
		Bucket: &stack.Settings.FilesBucket, Key: aws.String(topology.UploadPrefix + "file"),
	})
	must(t, err)
	return signed.URL
}

func expectKeyWorks(t *testing.T, stack *local.Stack, key string) {
	t.Helper()
	url := stack.BaseURL + topology.APIPrefix + "/documents/0b9c1a52-7c1e-4d0b-9d55-3f1f6f2a8e10"
	without, with := call(t, "GET", url, ""), call(t, "GET", url, "", "Authorization", "Bearer "+key)
	if without.status != http.StatusUnauthorized || with.status != http.StatusNotFound {
		t.Errorf("an unknown document answered %d without the key and %d with it: %s", without.status, with.status, with.body)
	}
}

func TestARestartKeepsAddressesKeysMailAndTheClock(t *testing.T) {
	t.Parallel()
	options := local.Options{DataDir: t.TempDir(), BasePath: "/prod"}
	first := start(t, options)
	upload := uploadURL(t, first)
	must(t, first.Advance(t.Context(), 48*time.Hour))
	_, err := sesv2.NewFromConfig(first.Backend().AWS).SendEmail(t.Context(), &sesv2.SendEmailInput{
		FromEmailAddress: &first.Settings.MailFrom,
		Destination:      &sestypes.Destination{ToAddresses: []string{"signer@example.com"}},
		Content:          &sestypes.EmailContent{Raw: &sestypes.RawMessage{Data: []byte("Subject: Hello\r\n\r\nPlease sign.")}},
	})
	must(t, err)
	must(t, first.Close())

	second := start(t, options)
	if second.LiveKey != first.LiveKey || second.TestKey != first.TestKey || !bytes.Equal(second.CA, first.CA) {
		t.Error("the keys or the CA changed")
	}
	if second.Settings != first.Settings {
		t.Errorf("the settings changed from %+v to %+v", first.Settings, second.Settings)
	}
	if ahead := time.Until(second.Now()).Round(time.Hour); ahead != 48*time.Hour {
		t.Errorf("the clock is %s ahead", ahead)
	}
	if got := call(t, "PUT", upload, "content"); got.status != http.StatusOK {
		t.Errorf("the earlier upload URL answered %d: %s", got.status, got.body)
	}
	var mail []struct{ To, Subject, Text string }
	must(t, json.Unmarshal(call(t, "GET", second.BaseURL+"/_dev/mail", "", "Accept", "application/json").body, &mail))
	if len(mail) != 1 || mail[0].To != "signer@example.com" || mail[0].Text != "Please sign." {
		t.Errorf("the inbox holds %v", mail)
	}
	expectKeyWorks(t, second, first.LiveKey)
	expectKeyWorks(t, second, first.TestKey)
}

func TestAnUploadDuringARestartWaitsForTheBuckets(t *testing.T) {
	t.Parallel()
	options := local.Options{DataDir: t.TempDir()}
	first := start(t, options)
	upload := uploadURL(t, first)
	must(t, first.Close())

	var restart sync.WaitGroup
	defer restart.Wait()
	restart.Go(func() {
		second, err := local.Start(t.Context(), options)
		if err != nil {
			t.Error(err)
			return
		}
		t.Cleanup(func() { must(t, second.Close()) })
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if connection, err := net.Dial("tcp", strings.TrimPrefix(first.AWSEndpoint, "http://")); err == nil {
			must(t, connection.Close())
			break
		}
		time.Sleep(time.Millisecond)
	}
	if got := call(t, "PUT", upload, "content"); got.status != http.StatusOK || got.header.Get("X-Amz-Version-Id") == "" {
		t.Errorf("the upload answered %d with %v: %s", got.status, got.header, got.body)
	}
}

func TestAStartThatCannotWorkNamesTheCause(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	running := start(t, local.Options{DataDir: dir})
	for want, options := range map[string]local.Options{
		"another stack is using the data folder": {DataDir: dir},
		"another program is using":               {Addr: strings.TrimPrefix(running.BaseURL, "http://")},
		"is not host:port":                       {Addr: "8080"},
		"only kms, ses, states":                  {KeepEmbedded: []string{"s3"}},
		"is not a URL":                           {AWSEndpoint: "localhost"},
	} {
		if _, err := local.Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	expectKeyWorks(t, running, running.LiveKey)
}

func TestPagesOfOtherOriginsCanUseOnlyPresignedURLs(t *testing.T) {
	t.Parallel()
	stack := start(t, local.Options{})
	page := []string{"Origin", "http://app.example.com", "Sec-Fetch-Site", "cross-site"}
	preflight := append([]string{"Access-Control-Request-Method", "PUT", "Access-Control-Request-Headers", "content-type"}, page...)
	const allowed = "Access-Control-Allow-Origin"

	signed := uploadURL(t, stack)
	for _, got := range []answer{call(t, "OPTIONS", signed, "", preflight...), call(t, "PUT", signed, "content", page...)} {
		if got.status >= 300 || got.header.Get(allowed) == "" {
			t.Errorf("the upload answered %d with %v", got.status, got.header)
		}
	}
	unsigned, _, _ := strings.Cut(signed, "?")
	if call(t, "OPTIONS", unsigned, "", preflight...).header.Get(allowed) != "" {
		t.Error("an unsigned URL is open to other origins")
	}
	for _, url := range []string{stack.AWSEndpoint + "/2015-03-31/functions/sweep/invocations", stack.BaseURL + "/_dev/clock"} {
		if got := call(t, "POST", url, `{"advance_seconds": 1}`, page...); got.status != http.StatusForbidden {
			t.Errorf("%s answered %d", url, got.status)
		}
	}
}

// countSweeperCalls counts the AWS calls of the sweep function.
func countSweeperCalls(calls *atomic.Int64) func(string, *aws.Config) {
	count := middleware.InitializeMiddlewareFunc("count", func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
		calls.Add(1)
		return next.HandleInitialize(ctx, in)
	})
	return func(function string, cfg *aws.Config) {
		if function == topology.Sweep {
			cfg.APIOptions = append(cfg.APIOptions, func(s *middleware.Stack) error { return s.Initialize.Add(count, middleware.Before) })
		}
	}
}

func TestTheSweeperRunsAtStartAndWhenTheClockMoves(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	stack := start(t, local.Options{ChangeAWS: countSweeperCalls(&calls)})
	must(t, stack.Idle(t.Context()))
	atStart := calls.Load()

	for _, bad := range []string{``, `{}`, `{"advance_seconds": -1}`, `{"advance_seconds": 1e300}`, `{"advance_seconds": "1"}`} {
		if got := call(t, "POST", stack.BaseURL+"/_dev/clock", bad); got.status != http.StatusUnprocessableEntity {
			t.Errorf("%q answered %d", bad, got.status)
		}
	}
	var clock struct{ Now time.Time }
	must(t, json.Unmarshal(call(t, "POST", stack.BaseURL+"/_dev/clock", `{"advance_seconds": 86400}`).body, &clock))
	if ahead := time.Until(clock.Now).Round(time.Hour); ahead != 24*time.Hour {
		t.Errorf("the clock is %s ahead", ahead)
	}
	if atStart == 0 || calls.Load() == atStart {
		t.Errorf("the sweeper made %d calls at start, and %d in all", atStart, calls.Load())
	}
}

func TestWithNoSweeperOnlySweepSweeps(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	stack := start(t, local.Options{NoSweeper: true, ChangeAWS: countSweeperCalls(&calls)})
	must(t, stack.Advance(t.Context(), time.Hour))
	before := calls.Load()
	must(t, stack.Sweep(t.Context()))
	if before != 0 || calls.Load() == 0 {
		t.Errorf("the sweeper made %d calls by itself, and %d in all", before, calls.Load())
	}
}

func TestAnotherEmulatorCanStandBehindTheGateway(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// The second emulator has never seen the keys in the data folder.
	for range 2 {
		other, err := emulator.Start(t.Context(), emulator.Options{})
		must(t, err)
		stack := start(t, local.Options{DataDir: dir, AWSEndpoint: other.URL})
		expectKeyWorks(t, stack, stack.LiveKey)
		must(t, stack.Close())
		must(t, other.Close())
	}
}
