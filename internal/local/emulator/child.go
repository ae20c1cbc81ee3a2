package emulator

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/sivchari/kumo"
)

const (
	childVariable  = "PARAPH_EMULATOR_CHILD"
	lambdaVariable = "PARAPH_EMULATOR_LAMBDA_URL"
	frontVariable  = "PARAPH_EMULATOR_FRONT_URL"
	dataVariable   = "KUMO_DATA_DIR"
	readyPrefix    = "emulator ready at "
)

// canBeChild keeps a binary that never calls RunIfChild from starting copies of itself without end.
var canBeChild bool

// RunIfChild turns the process into the emulator if Start started it, and then never returns.
func RunIfChild() {
	if os.Getenv(childVariable) == "" {
		canBeChild = true
		return
	}
	if err := serve(os.Getenv(dataVariable)); err != nil {
		fmt.Fprintln(os.Stderr, "emulator:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// serve runs kumo until the parent closes standard input, by choice or by ending.
func serve(dataDir string) error {
	// A signal to the whole process group must leave the emulator up while the parent finishes its work.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	if dataDir != "" {
		lock := folderLock(dataDir)
		if err := lock.Lock(); err != nil {
			return err
		}
		defer lock.Close()
	}

	server := kumo.NewServer()
	http.DefaultTransport = selfCalls{
		emulator: strings.TrimPrefix(os.Getenv(frontVariable), "http://"),
		lambda:   strings.TrimPrefix(os.Getenv(lambdaVariable), "http://"),
		next:     &http.Transport{MaxIdleConnsPerHost: 32},
	}
	fmt.Println(readyPrefix + server.URL)

	_, _ = io.Copy(io.Discard, os.Stdin)
	return nil
}

// selfCalls carries the calls between kumo's services, which kumo addresses to its default port.
// They stay inside this stack, whatever else listens on that port, and come in by the same door as all others.
type selfCalls struct {
	emulator, lambda string
	next             http.RoundTripper
}

func (s selfCalls) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host = "http", s.emulator
	if strings.HasPrefix(r.URL.Path, "/2015-03-31/functions/") {
		if s.lambda == "" {
			return nil, errors.New("this emulator has no functions")
		}
		r.URL.Host = s.lambda
	}
	r.Host = r.URL.Host
	return s.next.RoundTrip(r)
}
