package clients

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
)

// driver makes one call with a new client that has its default settings. It knows no scenario, and judges nothing.
//
// It answers {"result": ...} with the API's member names, or {"error": {"kind": ..., "message": ...}} for one of the client's own errors:
//
//	api         with status, code, errors and retry_after in seconds
//	storage     with status
//	stopped     with document and signer
//	connection, integrity, signature
//
// Any other failure is the driver's error.
type driver func(context.Context, command) (answer []byte, _ error)

// command is what a driver is asked to do. goAction shows which members each action takes.
type command struct {
	Action  string `json:"action"`
	BaseURL string `json:"base_url"`
	Key     string `json:"key"`
	ID      string `json:"id,omitempty"`
	// Path is the file to send, or where to save the sealed one.
	Path           string `json:"path,omitempty"`
	Params         rig.J  `json:"params,omitzero"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`

	Body    []byte            `json:"body,omitempty"`
	Headers map[string]string `json:"headers,omitzero"`
	Secret  string            `json:"secret"`
}

// startDriver runs a program that reads a command from each line, and prints a line for each. It lasts as long as the test.
func startDriver(t *testing.T, program *exec.Cmd) driver {
	t.Helper()
	var complaints bytes.Buffer
	program.Stderr = &complaints
	commands, err := program.StdinPipe()
	rig.Must(t, err)
	output, err := program.StdoutPipe()
	rig.Must(t, err)
	rig.Must(t, program.Start())
	ended := sync.OnceValue(program.Wait)
	t.Cleanup(func() { _ = ended() })

	answers := bufio.NewReader(output)
	return func(ctx context.Context, c command) (answer []byte, err error) {
		defer context.AfterFunc(ctx, func() { _ = program.Process.Kill() })()
		if err = json.NewEncoder(commands).Encode(c); err == nil {
			answer, err = answers.ReadBytes('\n')
		}
		if err != nil {
			err = errors.Join(ctx.Err(), ended())
			return nil, fmt.Errorf("the driver has ended: %w\n%s", err, &complaints)
		}
		return answer, nil
	}
}
