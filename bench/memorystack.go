package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/runtimeapi"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

const (
	functionBinaries = "build/bench/functions/"
	scenarioTimeout  = 15 * time.Minute
	// sampleInterval matters only for a child that ends during an invocation, since Linux keeps each process's peak.
	sampleInterval = 50 * time.Millisecond
)

// buildFunctions also compiles PDFium, which an image holds ready.
func buildFunctions(ctx context.Context) error {
	build := exec.CommandContext(ctx, "go", "build", "-tags", "lambda.norpc", "-ldflags", "-s -w", "-o", functionBinaries, "./functions/...")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return pdfium.Warm(ctx)
}

// realStack is a local stack on which each function is one process of its real binary, which takes all its events in turn.
// The first failure ends ctx, after which every step does nothing. So a scenario need not look at errors.
type realStack struct {
	*local.Stack
	ctx       context.Context
	fail      context.CancelCauseFunc
	instances map[string]*instance
	// scanned holds the keys that have had their verdict. Only the scan function's turn uses it.
	scanned map[string]bool

	// key is the API key in use, ids fill the parameters of paths, and cookie is the dashboard's session.
	key, cookie string
	ids         map[string]string
}

// instance is a function's process, which starts with its first event.
type instance struct {
	topology.Function
	stack *realStack

	mu      sync.Mutex
	process *runtimeapi.Process
	peak    float64
	// detour, if set, takes the events in place of the process. It is given the local stack's own handler.
	detour func(ctx context.Context, own lambda.Handler, event []byte) ([]byte, error)
}

type handlerFunc func(context.Context, []byte) ([]byte, error)

func (h handlerFunc) Invoke(ctx context.Context, event []byte) ([]byte, error) { return h(ctx, event) }

func startRealStack(ctx context.Context) (_ *realStack, err error) {
	s := &realStack{instances: map[string]*instance{}, scanned: map[string]bool{}, ids: map[string]string{}}
	for _, f := range topology.Functions() {
		s.instances[f.Name] = &instance{Function: f, stack: s}
	}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	s.Stack, err = local.Start(ctx, local.Options{
		NoSweeper: true, GuardDuty: true, RateScale: 1000, AllowLocalWebhooks: true,
		// A batch then sends few rows before it is stopped.
		ChangeSettings: func(s *settings.Settings) { s.MailRate = 4 },
		WrapHandler: func(function string, own lambda.Handler) lambda.Handler {
			return handlerFunc(func(ctx context.Context, event []byte) ([]byte, error) {
				return s.instances[function].take(ctx, own, event)
			})
		},
	})
	if err != nil {
		return nil, err
	}
	time.AfterFunc(scenarioTimeout, func() { s.fail(context.DeadlineExceeded) })
	s.key = s.LiveKey
	return s, nil
}

// check reports whether all is well so far.
func (s *realStack) check(err error) bool {
	if err != nil {
		s.fail(err)
	}
	return s.ctx.Err() == nil
}

func (s *realStack) settle() { s.check(s.Idle(s.ctx)) }

// stop returns each function's peak in MB, and the first failure.
func (s *realStack) stop() (map[string]float64, error) {
	peaks, err := map[string]float64{}, context.Cause(s.ctx)
	s.fail(nil)
	for name, in := range s.instances {
		in.mu.Lock()
		if in.process != nil {
			peaks[name], err = in.peak, errors.Join(err, in.process.Close())
		}
		in.mu.Unlock()
	}
	return peaks, errors.Join(err, s.Close())
}

func (in *instance) take(ctx context.Context, own lambda.Handler, event []byte) ([]byte, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.detour != nil {
		return in.detour(ctx, own, event)
	}
	answer, err := in.invoke(event)
	if err == nil && in.Name == topology.Scan {
		err = in.stack.passScans()
	}
	in.stack.check(err)
	return answer, err
}

func (in *instance) invoke(event []byte) (_ []byte, err error) {
	ctx := in.stack.ctx
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if in.process == nil {
		if in.process, err = in.start(); err != nil {
			return nil, err
		}
	}
	var response runtimeapi.Response
	answered := make(chan error, 1)
	go func() {
		var err error
		response, err = in.process.Invoke(ctx, event)
		answered <- err
	}()
	for samples := time.Tick(sampleInterval); ; {
		select {
		case <-samples:
			_ = in.sample() // the last one meets the same error
		case err := <-answered:
			return response.Body, errors.Join(err, in.sample())
		}
	}
}

func (in *instance) sample() error {
	peak, err := in.process.PeakMB()
	in.peak = max(in.peak, peak)
	return err
}

func (in *instance) start() (*runtimeapi.Process, error) {
	cache, err := pdfium.CacheFolder()
	if err != nil {
		return nil, err
	}
	own := in.stack.Settings
	own.Function = in.Name
	environment := own.Environment()
	maps.Copy(environment, map[string]string{
		"AWS_ENDPOINT_URL": in.stack.AWSEndpoint, "AWS_REGION": emulator.Region, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", pdfium.CompiledVariable: cache,
	})
	return runtimeapi.Start(functionBinaries+string(in.Program), in.Function, environment, errorLines{})
}

// errorLines shows what a function logs as an error, which may be why a scenario stalls.
type errorLines struct{}

func (errorLines) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		if bytes.Contains(line, []byte(`"level":"ERROR"`)) {
			fmt.Fprintf(os.Stderr, "  %s", line)
		}
	}
	return len(lines), nil
}

// passScans publishes what GuardDuty would about each new file.
func (s *realStack) passScans() error {
	buckets := s3.NewFromConfig(s.Backend().AWS, func(o *s3.Options) { o.UsePathStyle = true })
	listed, err := buckets.ListObjectsV2(s.ctx, &s3.ListObjectsV2Input{Bucket: &s.Settings.FilesBucket, Prefix: new(topology.ScanPrefix)})
	if err != nil {
		return err
	}
	for _, object := range listed.Contents {
		if !s.scanned[*object.Key] {
			s.scanned[*object.Key] = true
			err = errors.Join(err, publishCleanVerdict(s.ctx, s.Stack, *object.Key))
		}
	}
	return err
}

func publishCleanVerdict(ctx context.Context, stack *local.Stack, key string) error {
	detail := fmt.Sprintf(`{"schemaVersion": "1.0", "scanStatus": "COMPLETED", "resourceType": "S3_OBJECT",
		"s3ObjectDetails": {"bucketName": %q, "objectKey": %q}, "scanResultDetails": {"scanResultStatus": "NO_THREATS_FOUND"}}`,
		stack.Settings.FilesBucket, key)
	_, err := eventbridge.NewFromConfig(stack.Backend().AWS).PutEvents(ctx, &eventbridge.PutEventsInput{
		Entries: []eventtypes.PutEventsRequestEntry{{
			Source: new(topology.GuardDutySource), DetailType: new(topology.ScanResultDetailType), Detail: &detail,
		}},
	})
	return err
}

// during does some work while a function's events take a detour.
func (in *instance) during(work func(), detour func(context.Context, lambda.Handler, []byte) ([]byte, error)) {
	in.mu.Lock()
	in.detour = detour
	in.mu.Unlock()
	work()
	in.stack.settle()
	in.mu.Lock()
	in.detour = nil
	in.mu.Unlock()
}

// unmeasured does some work with the local stack's own handler in place of a function's binary.
func (s *realStack) unmeasured(function string, work func()) {
	s.instances[function].during(work, func(ctx context.Context, own lambda.Handler, event []byte) ([]byte, error) {
		return own.Invoke(ctx, event)
	})
}

// inFullBatches keeps the messages that some work sends a function, and then hands them over as a full queue would.
func (s *realStack) inFullBatches(function string, work func()) {
	in := s.instances[function]
	var kept []events.SQSMessage
	in.during(work, func(_ context.Context, _ lambda.Handler, event []byte) ([]byte, error) {
		var batch events.SQSEvent
		err := json.Unmarshal(event, &batch)
		kept = append(kept, batch.Records...)
		return []byte("{}"), err
	})
	if len(kept) < in.Queue.BatchSize {
		s.fail(fmt.Errorf("%d messages do not fill a batch of %s", len(kept), function))
	}
	for batch := range slices.Chunk(kept, in.Queue.BatchSize) {
		answer, err := s.Invoke(s.ctx, function, s.encoded(events.SQSEvent{Records: batch}))
		if s.check(err) && reply(answer).text("batchItemFailures.0.itemIdentifier") != "" {
			s.fail(fmt.Errorf("%s answered %s", function, answer))
		}
	}
}
