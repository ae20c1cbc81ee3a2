// Package emulator runs kumo, an AWS emulator, in a child process of the same binary.
// It takes a process of its own because kumo reads its settings in init and keeps its state in globals.
package emulator

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/gofrs/flock"
)

// The region and account of every emulated resource.
const (
	Region  = "us-east-1"
	Account = "000000000000"
)

// Config returns an AWS configuration with dummy credentials, whose clients reach only endpoint.
func Config(endpoint string) aws.Config {
	return aws.Config{
		Region:       Region,
		BaseEndpoint: aws.String(endpoint),
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		HTTPClient: plainBodies{awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
			t.Proxy = nil
		}).Freeze()},
		// Emulators send no checksums, and the SDK would log a warning for each object.
		ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
	}
}

// plainBodies hides the WriteTo of a request's body. The SDK closes the body as soon as the answer starts, and WriteTo then fails.
// An emulator can answer before net/http has looked for the body's end, and that failure would close the connection in mid-answer.
type plainBodies struct{ next aws.HTTPClient }

func (c plainBodies) Do(r *http.Request) (*http.Response, error) {
	if _, has := r.Body.(io.WriterTo); has && r.Body != http.NoBody {
		r = r.WithContext(r.Context())
		r.Body = struct{ io.ReadCloser }{r.Body}
	}
	return c.next.Do(r)
}

// Options configure an emulator.
type Options struct {
	// DataDir keeps the state across restarts. If empty, the state is in memory.
	DataDir string
	// LambdaURL serves Lambda's Invoke API for Step Functions. If empty, every invocation fails.
	LambdaURL string
}

// Emulator is a running child process. It ends when its parent does, however the parent ends.
type Emulator struct {
	// URL is the endpoint of every emulated service.
	URL string

	lifeline io.Closer
	exited   chan struct{}
	exit     error
}

// Start returns once the emulator answers. The program's main, or TestMain, must begin with RunIfChild.
func Start(ctx context.Context, o Options) (*Emulator, error) {
	if !canBeChild {
		return nil, errors.New("emulator: main or TestMain must begin with emulator.RunIfChild")
	}
	if err := awaitFolder(ctx, o.DataDir); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self)
	child.Env = childEnvironment(o)
	child.Stderr = os.Stderr
	lifeline, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, fmt.Errorf("start the emulator: %w", err)
	}

	e := &Emulator{lifeline: lifeline, exited: make(chan struct{})}
	ready := make(chan string, 1)
	go func() {
		watchOutput(output, ready)
		e.exit = child.Wait()
		close(e.exited)
	}()
	select {
	case e.URL = <-ready:
		return e, nil
	case <-e.exited:
		return nil, errors.Join(errors.New("the emulator ended before it was ready"), e.exit)
	case <-ctx.Done():
		return nil, errors.Join(ctx.Err(), e.Close())
	}
}

// Exited is closed when the child process has ended.
func (e *Emulator) Exited() <-chan struct{} { return e.exited }

// Close ends the emulator. Every write that it acknowledged before is in the data folder when Close returns nil.
func (e *Emulator) Close() error {
	e.lifeline.Close()
	<-e.exited
	if e.exit != nil {
		return fmt.Errorf("emulator: %w", e.exit)
	}
	return nil
}

// awaitFolder waits for the child of a killed parent, which may still be saving.
func awaitFolder(ctx context.Context, dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	lock := folderLock(dir)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("another emulator is using %s: %w", dir, err)
	}
	return lock.Unlock()
}

func folderLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "lock")) }

func childEnvironment(o Options) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "KUMO_") || strings.HasPrefix(entry, "AWS_")
	})
	return append(inherited,
		childVariable+"=1",
		lambdaVariable+"="+o.LambdaURL,
		dataVariable+"="+o.DataDir,
		"KUMO_PERSIST_FLUSH_INTERVAL_MS=250",
		// In a build with -race, kumo's own races, such as on a secret's time of last access, must not fail Paraph's tests.
		// Nor need each emulator wait a second when it ends.
		"GORACE=exitcode=0 atexit_sleep_ms=0",
	)
}

// watchOutput reports the child's address and drops kumo's log.
func watchOutput(output io.Reader, ready chan<- string) {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url, found := strings.CutPrefix(lines.Text(), readyPrefix); found {
			ready <- url
			break
		}
	}
	_, _ = io.Copy(io.Discard, output)
}
