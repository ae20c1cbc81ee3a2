// Package local runs the whole topology on one machine: the real functions on real Lambda events,
// and the real state machine, with an emulator in place of AWS.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/internal/local/apigateway"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/inbox"
	"github.com/paraph/paraph/internal/local/lambdas"
	"github.com/paraph/paraph/internal/local/provision"
	"github.com/paraph/paraph/internal/local/queues"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

// Options configure a stack. The zero value runs in memory, on a free loopback port.
type Options struct {
	// Addr is host:port of the API and the pages. With port 0, a restart gets its earlier port if that is free.
	Addr string
	// DataDir keeps everything across restarts. If empty, the stack is in memory.
	DataDir string
	// BasePath, such as "/prod", ends the base URL, as a stage does on AWS.
	BasePath string
	// AWSEndpoint is another emulator, such as moto or LocalStack, to use in place of the embedded one.
	AWSEndpoint string
	// KeepEmbedded names the services that stay on the embedded emulator despite AWSEndpoint: kms, ses or states.
	KeepEmbedded []string
	// GatewayAddr fixes host:port of the AWS gateway, for an emulator that must know where to invoke functions.
	GatewayAddr string
	// NoSweeper leaves the scheduled functions to Stack.Sweep. Stack.Advance then does not run them either.
	NoSweeper bool
	// StartAt, if set, is what the functions' clock shows at the start. It runs on from there.
	StartAt time.Time
	// GuardDuty makes uploads wait, as on AWS, for verdicts on the default bus, which the caller must then publish.
	GuardDuty bool
	// RateScale multiplies the rate limits. Zero means one.
	RateScale float64
	// AllowLocalWebhooks admits http:// and loopback webhook endpoints.
	AllowLocalWebhooks bool
	// Webhooks stands in for parts of the network.
	Webhooks WebhookNetwork
	// SMTPPassword goes into the emulator's Secrets Manager, for the user in the setting SMTPURL.
	SMTPPassword string
	// OIDCClientSecret goes there too, for the setting OIDCClientID.
	OIDCClientSecret string

	// ChangeSettings edits the settings before any function is built.
	ChangeSettings func(*settings.Settings)
	// ChangeAWS edits one function's AWS configuration. It is called once for each function.
	ChangeAWS func(function string, cfg *aws.Config)
	// WrapHandler goes around each instance of a function, and so sees every invocation.
	WrapHandler func(function string, handler lambda.Handler) lambda.Handler
	// StandIns run in place of the functions that they are named after.
	StandIns map[string]lambda.Handler
	// Log receives function errors and dead letters. If nil, they are dropped.
	Log io.Writer
}

// Stack is a running Paraph.
type Stack struct {
	// BaseURL never ends in a slash.
	BaseURL string
	// LiveKey and TestKey belong to Owner, and have every scope that their mode allows.
	LiveKey, TestKey string
	// CA and TestCA are the PEM certificates behind the live and the test seal.
	CA, TestCA []byte
	// AWSEndpoint is the gateway through which every AWS call goes.
	AWSEndpoint string
	// AWSGateway answers at AWSEndpoint. A test that makes very many calls can spare them the socket.
	AWSGateway http.Handler
	Settings   settings.Settings
	Inbox      *inbox.Inbox

	options  Options
	log      *slog.Logger
	folder   *folder
	emulator *emulator.Emulator
	aws      aws.Config
	runtime  *lambdas.Runtime
	pollers  []*queues.Poller
	// started is closed when Start returns.
	started chan struct{}

	advancing sync.Mutex
	closing   sync.Mutex
	closers   []func() error
}

// Start returns a stack that is ready for requests. It runs until Close; ctx bounds only the start.
// The program's main, or TestMain, must begin with emulator.RunIfChild.
func Start(ctx context.Context, o Options) (*Stack, error) {
	o.Addr = cmp.Or(o.Addr, "127.0.0.1:0")
	o.GatewayAddr = cmp.Or(o.GatewayAddr, "127.0.0.1:0")
	o.BasePath = strings.TrimRight("/"+strings.TrimLeft(o.BasePath, "/"), "/")
	s := &Stack{options: o, log: slog.New(slog.DiscardHandler), started: make(chan struct{})}
	defer close(s.started)
	if o.Log != nil {
		s.log = slog.New(slog.NewTextHandler(o.Log, nil))
	}
	s.runtime = lambdas.New(s.log)
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context) (err error) {
	if s.folder, err = openFolder(s.options.DataDir); err != nil {
		return err
	}
	s.onClose(s.folder.close)
	if at := s.options.StartAt; !at.IsZero() {
		if err := s.folder.update(func(st *state) { st.ClockOffset = time.Until(at) }); err != nil {
			return err
		}
	}
	if s.Inbox, err = inbox.Open(s.folder.path("mail.jsonl")); err != nil {
		return err
	}
	front, err := s.listen(s.options.Addr, func(st *state) *int { return &st.Port })
	if err != nil {
		return err
	}
	s.BaseURL = urlOf(s.options.Addr, front) + s.options.BasePath

	for _, step := range []func(context.Context) error{s.startAWS, s.provision, s.seed, s.buildFunctions} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if s.emulator != nil {
		if err := s.emulator.Resume(); err != nil {
			return fmt.Errorf("take up the work that was under way: %w", err)
		}
	}
	s.startWorkers()
	s.serve(front)
	return nil
}

// inboxRate stands in for SES's sending rate, so that a batch takes little time and can still be watched.
const inboxRate = 60

func (s *Stack) provision(ctx context.Context) (err error) {
	name := "paraph"
	if s.options.AWSEndpoint != "" {
		// Several stacks can share an emulator that is not their own.
		name += "-" + s.folder.read().ID
	}
	if s.Settings, err = provision.Stack(ctx, s.aws, name); err != nil {
		return err
	}
	s.Settings.BaseURL = s.BaseURL
	s.Settings.RateScale = cmp.Or(s.options.RateScale, s.Settings.RateScale)
	s.Settings.MailRate = inboxRate
	if s.options.ChangeSettings != nil {
		s.options.ChangeSettings(&s.Settings)
	}
	if s.options.SMTPPassword != "" {
		s.Settings.SMTPSecretID = name + "-smtp"
		err = provision.PutSecret(ctx, s.aws, s.Settings.SMTPSecretID, s.options.SMTPPassword)
	}
	if s.options.OIDCClientSecret != "" {
		s.Settings.OIDCSecretID = name + "-oidc"
		err = errors.Join(err, provision.PutSecret(ctx, s.aws, s.Settings.OIDCSecretID, s.options.OIDCClientSecret))
	}
	return errors.Join(err, s.Settings.Check())
}

func (s *Stack) serve(front net.Listener) {
	base := s.options.BasePath
	dev := http.NewServeMux()
	dev.Handle("GET "+base+"/_dev/mail", s.Inbox)
	dev.Handle("POST "+base+"/_dev/clock", http.NewCrossOriginProtection().Handler(http.HandlerFunc(s.serveClock)))
	api := &apigateway.Gateway{Functions: topology.Functions(), Runtime: s.runtime, BasePath: base}

	// The API stays outside the mux, which would redirect paths that API Gateway passes on.
	server := newServer(front, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, base+"/_dev/") {
			dev.ServeHTTP(w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	}))
	s.onClose(func() error {
		s.finishWork(server)
		return server.Close()
	})
}

// finishWork gives running requests and queued work a moment, if there is a restart to come back to.
func (s *Stack) finishWork(server *http.Server) {
	if s.options.DataDir == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = server.Shutdown(ctx)
	_ = s.Idle(ctx)
}

// Backend returns what a function works with, for tests and for seeding. Options.ChangeAWS does not apply to it.
func (s *Stack) Backend() *backend.Backend { return backend.New(s.Settings, s.aws, s.Now) }

// Invoke runs a function of the topology on a serialised event.
func (s *Stack) Invoke(ctx context.Context, function string, payload []byte) ([]byte, error) {
	return s.runtime.Invoke(ctx, function, payload)
}

// Failed is closed if the embedded emulator ends before Close. The stack is then of no more use.
func (s *Stack) Failed() <-chan struct{} {
	if s.emulator == nil {
		return nil
	}
	return s.emulator.Exited()
}

// Close stops the stack and its child processes. A repeat does nothing.
func (s *Stack) Close() error {
	s.closing.Lock()
	defer s.closing.Unlock()
	var errs []error
	for _, closer := range slices.Backward(s.closers) {
		errs = append(errs, closer())
	}
	s.closers = nil
	return errors.Join(errs...)
}

func (s *Stack) onClose(closer func() error) { s.closers = append(s.closers, closer) }
