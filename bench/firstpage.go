package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/runtimeapi"
	"github.com/paraph/paraph/internal/topology"
)

const (
	firstPageRounds = 15
	pendingRounds   = 3
	pendingPoll     = 5 * time.Millisecond
)

// firstPageCold gives each side a new document in each round. The warm process has served the rounds before.
func firstPageCold(ctx context.Context, s meteredStack) (_ []row, err error) {
	build := exec.CommandContext(ctx, "go", "build", "-tags", "lambda.norpc", "-ldflags", "-s -w", "-o", coldBinaries, "./functions/web")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, output)
	}
	warm, err := s.startSigningPage(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, warm.close()) }()
	var colds, warms, starts []float64
	for range 1 + firstPageRounds {
		path, err := s.newSigningPath(ctx)
		if err != nil {
			return nil, err
		}
		cold, err := s.startSigningPage(ctx)
		if err != nil {
			return nil, err
		}
		took, err := cold.firstPage(ctx, path)
		if err := errors.Join(err, cold.close()); err != nil {
			return nil, fmt.Errorf("%w\n%s", err, &cold.log)
		}
		colds, starts = append(colds, milliseconds(took)), append(starts, milliseconds(cold.start))
		if path, err = s.newSigningPath(ctx); err != nil {
			return nil, err
		}
		if took, err = warm.firstPage(ctx, path); err != nil {
			return nil, err
		}
		warms = append(warms, milliseconds(took))
	}
	return []row{{"first_page_cold", median(colds[1:]), median(warms[1:]), "ms"}, {"first_page_start", median(starts[1:]), 0, "ms"}}, nil
}

// newSigningPath sends a contract, and returns the path of its first signer's link once the stack is at rest.
func (s meteredStack) newSigningPath(ctx context.Context) (string, error) {
	id, _, err := s.sendUntilPending(ctx, contract(contractPages).Bytes())
	if err != nil {
		return "", err
	}
	d, err := s.Backend().Store.Document(ctx, store.System, id)
	if err != nil {
		return "", err
	}
	link, err := s.Backend().Links.Signing(ctx, d, &d.Signers[0])
	return strings.TrimPrefix(link, s.BaseURL), errors.Join(err, s.Idle(ctx))
}

// signingPage is a process of the real binary, with an empty temporary folder and no home.
type signingPage struct {
	*runtimeapi.Process
	host, folder string
	start        time.Duration
	log          bytes.Buffer
}

func (s meteredStack) startSigningPage(ctx context.Context) (p *signingPage, err error) {
	p = &signingPage{host: strings.TrimPrefix(s.BaseURL, "http://")}
	if p.folder, err = os.MkdirTemp("", "paraph-bench-"); err != nil {
		return nil, err
	}
	function, _ := topology.Find(topology.SigningPage)
	own := s.Settings
	own.Function = function.Name
	environment := own.Environment()
	maps.Copy(environment, map[string]string{
		"AWS_ENDPOINT_URL": s.AWSEndpoint, "AWS_REGION": emulator.Region, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "TMPDIR": p.folder,
	})
	began := time.Now()
	if p.Process, err = runtimeapi.Start(coldBinaries+string(function.Program), function, environment, &p.log); err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.folder))
	}
	if err := p.Ready(ctx); err != nil {
		return nil, errors.Join(err, p.close())
	}
	p.start = time.Since(began)
	return p, nil
}

func (p *signingPage) close() error { return errors.Join(p.Close(), os.RemoveAll(p.folder)) }

// firstPage asks for what a browser needs to show page 1, one after the other.
func (p *signingPage) firstPage(ctx context.Context, link string) (time.Duration, error) {
	began := time.Now()
	err := errors.Join(
		p.get(ctx, link, "text/html", nil),
		p.get(ctx, link+"/pages/1", "image/*", map[string]string{"width": strconv.Itoa(pictureWidth)}),
		p.get(ctx, link+"/pages/1/content", "application/json", nil))
	return time.Since(began), err
}

func (p *signingPage) get(ctx context.Context, path, accept string, query map[string]string) error {
	event, err := json.Marshal(events.APIGatewayProxyRequest{
		HTTPMethod: http.MethodGet, Resource: "/sign/{proxy+}", Path: path, QueryStringParameters: query,
		Headers: map[string]string{"Accept": accept, "Host": p.host},
	})
	if err != nil {
		return err
	}
	response, err := p.Invoke(ctx, event)
	var answer events.APIGatewayProxyResponse
	if err := errors.Join(err, json.Unmarshal(response.Body, &answer)); err != nil {
		return err
	}
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("a request for %s was answered with %d: %.200s", accept, answer.StatusCode, answer.Body)
	}
	return nil
}

// uploadToPending takes turns between contracts of three lengths.
func uploadToPending(ctx context.Context, s meteredStack) ([]row, error) {
	times := map[int][]float64{}
	for range 1 + pendingRounds {
		for _, pages := range []int{10, 100, 2000} {
			_, took, err := s.sendUntilPending(ctx, contract(pages).Bytes())
			if err := errors.Join(err, s.Idle(ctx)); err != nil {
				return nil, err
			}
			times[pages] = append(times[pages], milliseconds(took))
		}
	}
	return []row{
		{"upload_to_pending", median(times[10][1:]), median(times[100][1:]), "ms"},
		{"upload_to_pending_2000", median(times[2000][1:]), 0, "ms"},
	}, nil
}

// sendUntilPending returns the time from the call of /complete until the status is pending, with a scanner that answers at once.
func (s meteredStack) sendUntilPending(ctx context.Context, file []byte) (id string, took time.Duration, err error) {
	signature := client.FieldInput{Type: "signature", Box: client.Box{Page: contractPages, X: 72, Y: 720, Width: 180, Height: 50}}
	created, err := s.api.CreateAndSend(ctx, client.CreateAndSendInput{
		File:    client.File{Filename: "contract.pdf"},
		Signers: []client.SignerInput{{Email: contractSigners[0], Name: "Signer 1", Fields: []client.FieldInput{signature}}},
	})
	if err != nil {
		return "", 0, err
	}
	if err := s.api.Upload(ctx, created.UploadTarget, file); err != nil {
		return "", 0, err
	}
	began := time.Now()
	if _, err := s.api.Complete(ctx, created.DocumentID); err != nil {
		return "", 0, err
	}
	if err := (&journey{meteredStack: s, id: created.DocumentID}).passScan(ctx); err != nil {
		return "", 0, err
	}
	for ; ; time.Sleep(pendingPoll) {
		switch d, err := s.api.Document(ctx, created.DocumentID); {
		case err != nil || d.Status == client.Pending:
			return created.DocumentID, time.Since(began), err
		case d.Status != client.Draft || time.Since(began) > 5*time.Minute:
			return "", 0, fmt.Errorf("the document is %s, and not pending", d.Status)
		}
	}
}
