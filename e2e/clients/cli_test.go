package clients

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/joho/godotenv"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
)

// TestCommandLine uses the binary as a newcomer does: `paraph dev` in one folder, and `paraph send` in another.
func TestCommandLine(t *testing.T) {
	cli := newCLI(t)
	contract := pdftest.Simple(2)

	t.Run("send says how to start a stack", func(t *testing.T) {
		cli.send(t, contract, "--signer", "buyer@example.com").wantExit(t, 1, "paraph dev")
	})

	// The stack outlives the subtest that restarts it.
	dev := cli.startDev(t)
	restart := func() {
		dev.signal(t, syscall.SIGTERM)
		dev.wantExit(t, 0)
		dev = cli.startDev(t)
	}

	t.Run("two signers get a sealed PDF across a restart", func(t *testing.T) {
		send := cli.send(t, contract, "--wait", "--signer", "Buyer, Sales <buyer@example.com>", "--signer", "seller@example.com")
		first := send.link(t, 1)
		if strings.Contains(send.output(t), "2 of 2") {
			t.Error("the second link came before the first signature")
		}
		cliSign(t, first, "The Buyer")
		second := send.link(t, 2)
		restart()
		cliSign(t, second, "The Seller")
		send.wantExit(t, 0, "Buyer, Sales <buyer@example.com> has signed", "Saved contract-sealed.pdf")

		sealed := cliRead(t, filepath.Join(send.command.Dir, "contract-sealed.pdf"))
		if verdict := pdftest.PyHanko(t, sealed, cliRead(t, cli.devEnv["PARAPH_CA_FILE"])); !verdict.Accepted {
			t.Errorf("pyHanko rejects the seal: %+v", verdict)
		}
		lastPage := strings.Split(pdftest.ExtractText(t, sealed), "\f")[1]
		if !strings.Contains(lastPage, "The Buyer") || !strings.Contains(lastPage, "The Seller") {
			t.Errorf("the last page lacks a mark:\n%s", lastPage)
		}
	})

	t.Run("--no-certificate adds no page", func(t *testing.T) {
		send := cli.send(t, contract, "--wait", "--no-certificate", "--signer", "buyer@example.com")
		cliSign(t, send.link(t, 1), "The Buyer")
		send.wantExit(t, 0, "Saved contract-sealed.pdf")
		text := pdftest.ExtractText(t, cliRead(t, filepath.Join(send.command.Dir, "contract-sealed.pdf")))
		if strings.Count(text, "\f") != 2 || strings.Contains(send.output(t), "certificate.pdf") {
			t.Errorf("there is a certificate in %q, or beside it", text)
		}
	})

	t.Run("after an earlier signature the certificate is a second file", func(t *testing.T) {
		send := cli.send(t, pdftest.Earlier{}.Sign(t, pdftest.NewCA(t), contract), "--wait", "--signer", "buyer@example.com")
		cliSign(t, send.link(t, 1), "The Buyer")
		send.wantExit(t, 0, "Saved contract-sealed.pdf", "Saved contract-certificate.pdf")
		if text := pdftest.ExtractText(t, cliRead(t, filepath.Join(send.command.Dir, "contract-certificate.pdf"))); !strings.Contains(text, "buyer@example.com") {
			t.Errorf("the certificate reads %q", text)
		}
	})

	t.Run("without --wait the first link is printed", func(t *testing.T) {
		send := cli.send(t, contract, "--signer", "buyer@example.com", "--signer", "seller@example.com")
		send.wantExit(t, 0, "invited by mail", "/_dev/mail")
		cliSign(t, send.link(t, 1), "The Buyer")
	})

	t.Run("Ctrl-C leaves the document open", func(t *testing.T) {
		send := cli.send(t, contract, "--wait", "--test", "--signer", "buyer@example.com")
		link := send.link(t, 1)
		send.signal(t, os.Interrupt)
		send.wantExit(t, 130, "not withdrawn", "/download/sealed")
		cliSign(t, link, "The Buyer")
	})

	t.Run("a decline names the signer", func(t *testing.T) {
		send := cli.send(t, contract, "--wait", "--signer", "buyer@example.com")
		cliCall(t, http.MethodPost, send.link(t, 1)+"/decline", `{"reason": "Too expensive"}`)
		send.wantExit(t, 1, "buyer@example.com declined")
	})

	t.Run("a failed document names the cause", func(t *testing.T) {
		infected := pdftest.Numbered(1)
		infected.Objects = []string{pdftest.Stream("", string(malwaretest.EICAR()))}
		cli.send(t, infected.Bytes(), "--signer", "buyer@example.com").wantExit(t, 1, "nobody was invited", "scan_infected")
	})

	t.Run("a PDF that only the service can judge gets its verdict", func(t *testing.T) {
		locked := pdftest.Run(t, "qpdf", "--encrypt", "user", "owner", "256", "--", pdftest.Save(t, contract), "-")
		cli.send(t, locked, "--signer", "buyer@example.com").wantExit(t, 1, "nobody was invited", "password")
	})

	t.Run("a wrong key is named", func(t *testing.T) {
		send := cli.send(t, contract, "--key", "svc_live_wrong", "--signer", "buyer@example.com")
		send.wantExit(t, 1, "does not accept the API key")
	})

	t.Run("the Go client takes a draft through each step", func(t *testing.T) {
		api, err := client.New(cli.devEnv["PARAPH_BASE_URL"], cli.devEnv["PARAPH_LIVE_KEY"])
		cliMust(t, err)
		cliClientSteps(t, api, contract)
	})

	t.Run("a DOCX is sealed once LibreOffice is there", func(t *testing.T) {
		folder := t.TempDir()
		cliMust(t, os.WriteFile(filepath.Join(folder, "offer.docx"), rig.WordContract(), 0o600))
		const advice = "apt-get install libreoffice-writer-nogui"
		cli.start(t, folder, "send", "offer.docx", "--signer", "buyer@example.com").wantExit(t, 1, "conversion_failed", advice)
		if !strings.Contains(dev.output(t), advice) {
			t.Error("the stack did not say at its start that LibreOffice is missing")
		}

		cli.environment = append(cli.environment, "PATH="+os.Getenv("PATH"))
		restart()
		send := cli.start(t, folder, "send", "offer.docx", "--wait", "--signer", "buyer@example.com")
		cliSign(t, send.link(t, 1), "The Buyer")
		send.wantExit(t, 0, "Saved offer-sealed.pdf")
		text := pdftest.ExtractText(t, cliRead(t, filepath.Join(folder, "offer-sealed.pdf")))
		if lastPage := strings.Split(text, "\f")[1]; !strings.Contains(lastPage, "Annex") || !strings.Contains(lastPage, "The Buyer") {
			t.Errorf("the last page reads %q", lastPage)
		}
	})

	t.Run("an expiry names the signer", func(t *testing.T) {
		send := cli.send(t, contract, "--wait", "--signer", "buyer@example.com")
		send.link(t, 1)
		cliCall(t, http.MethodPost, cli.devEnv["PARAPH_BASE_URL"]+"/_dev/clock", fmt.Sprintf(`{"advance_seconds": %d}`, 31*24*60*60))
		send.wantExit(t, 1, "buyer@example.com did not sign by the deadline")
	})
}

func cliClientSteps(t *testing.T, api *client.Client, file []byte) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	target, err := api.CreateDocument(ctx, client.File{Filename: "steps.pdf"})
	cliMust(t, err)
	id := target.DocumentID
	cliMust(t, api.Upload(ctx, target.UploadTarget, file))
	_, err = api.Complete(ctx, id)
	cliMust(t, err)
	working, err := api.WaitReady(ctx, id)
	cliMust(t, err)
	if pdftest.ExtractText(t, working) != pdftest.ExtractText(t, file) {
		t.Error("the working file reads differently from the upload")
	}

	var order []string
	for _, email := range []string{"seller@example.com", "buyer@example.com"} {
		signer, err := api.AddSigner(ctx, id, client.SignerInput{Email: email})
		cliMust(t, err)
		order = slices.Insert(order, 0, signer.ID)
		field, err := api.AddField(ctx, id, client.FieldInput{
			SignerID: signer.ID, Type: client.Signature, Box: client.Box{Page: 1, X: 50, Y: 50, Width: 180, Height: 50},
		})
		cliMust(t, err)
		moved, err := api.UpdateField(ctx, id, field.ID, client.FieldUpdate{X: new(0.0)})
		if err != nil || moved.X != 0 || moved.Y != 50 {
			t.Fatalf("the moved field is %+v, %v", moved, err)
		}
	}
	_, err = api.ReorderSigners(ctx, id, order)
	cliMust(t, err)
	_, err = api.Send(ctx, id, client.SendOptions{ExpiryDays: 3})
	cliMust(t, err)

	sent, err := api.Document(ctx, id)
	if onTurn := sent.OnTurn(); err != nil || len(onTurn) != 1 || onTurn[0].Email != "buyer@example.com" {
		t.Errorf("on turn: %+v, %v", onTurn, err)
	}
	if err := api.DeleteDocument(ctx, id); !errors.Is(err, client.Conflict) {
		t.Errorf("deleting a pending document gave %v", err)
	}
	if newest, next, err := api.DocumentsPage(ctx, 1, ""); err != nil || len(newest) != 1 || newest[0].ID != id || next == "" {
		t.Errorf("the first page is %+v with cursor %q, %v", newest, next, err)
	}
	if trail, err := api.AuditTrail(ctx, id); err != nil || len(trail) < 2 || trail[1].PreviousHash != trail[0].Hash {
		t.Errorf("the audit trail is %+v, %v", trail, err)
	}
	if info, err := api.CurrentKey(ctx); err != nil || !slices.Contains(info.Key.Scopes, "documents:send") {
		t.Errorf("the key is %+v, %v", info, err)
	}
}

// cliMachine is a user's machine with nothing on it but the binary.
type cliMachine struct {
	binary, devFolder string
	environment       []string
	devEnv            map[string]string
}

func newCLI(t *testing.T) *cliMachine {
	t.Helper()
	home := t.TempDir()
	m := &cliMachine{
		binary:      rig.CommandLine(t),
		devFolder:   t.TempDir(),
		environment: []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "TMPDIR=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true"},
	}
	compiled, err := pdfium.CacheFolder()
	cliMust(t, err)
	m.environment = append(m.environment, pdfium.CacheVariable+"="+compiled)
	return m
}

func (m *cliMachine) startDev(t *testing.T) *cliProcess {
	t.Helper()
	dev := m.start(t, m.devFolder, "dev", "--addr", "127.0.0.1:0")
	dev.await(t, "the next command to try", func() bool { return strings.Contains(dev.output(t), " send ") })
	var err error
	m.devEnv, err = godotenv.Read(filepath.Join(m.devFolder, ".paraph", "dev.env"))
	cliMust(t, err)
	return dev
}

func (m *cliMachine) send(t *testing.T, file []byte, arguments ...string) *cliProcess {
	t.Helper()
	folder := t.TempDir()
	cliMust(t, os.WriteFile(filepath.Join(folder, "contract.pdf"), file, 0o600))
	return m.start(t, folder, slices.Concat([]string{"send", "contract.pdf"}, arguments)...)
}

type cliProcess struct {
	command *exec.Cmd
	log     string
	exited  chan struct{}
}

func (m *cliMachine) start(t *testing.T, folder string, arguments ...string) *cliProcess {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	cliMust(t, err)
	defer log.Close()
	p := &cliProcess{command: exec.CommandContext(t.Context(), m.binary, arguments...), log: log.Name(), exited: make(chan struct{})}
	p.command.Dir, p.command.Env, p.command.Stdout, p.command.Stderr = folder, m.environment, log, log
	p.command.Cancel = func() error { return p.command.Process.Signal(syscall.SIGTERM) }
	p.command.WaitDelay = 15 * time.Second
	cliMust(t, p.command.Start())
	go func() {
		_ = p.command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		<-p.exited
		if t.Failed() {
			t.Logf("paraph %s:\n%s", arguments[0], p.output(t))
		}
	})
	return p
}

func (p *cliProcess) output(t *testing.T) string { return string(cliRead(t, p.log)) }

func (p *cliProcess) signal(t *testing.T, signal os.Signal) {
	t.Helper()
	cliMust(t, p.command.Process.Signal(signal))
}

func (p *cliProcess) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *cliProcess) await(t *testing.T, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		hopeless := p.hasExited() || time.Now().After(deadline)
		if reached() {
			return
		}
		if hopeless {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (p *cliProcess) wantExit(t *testing.T, status int, mentions ...string) {
	t.Helper()
	p.await(t, "the command to end", p.hasExited)
	if got := p.command.ProcessState.ExitCode(); got != status {
		t.Fatalf("the exit status is %d, want %d", got, status)
	}
	for _, text := range mentions {
		if !strings.Contains(p.output(t), text) {
			t.Errorf("the output lacks %q", text)
		}
	}
}

// link waits for the signing link of the signer at this place, counted from 1.
func (p *cliProcess) link(t *testing.T, place int) string {
	t.Helper()
	printed := regexp.MustCompile(fmt.Sprintf(`\(%d of \d+\):\n +(\S+)\n`, place))
	p.await(t, "a signing link", func() bool { return printed.MatchString(p.output(t)) })
	return printed.FindStringSubmatch(p.output(t))[1]
}

func cliSign(t *testing.T, link, name string) {
	t.Helper()
	var view struct{ Fields []struct{ ID string } }
	cliMust(t, json.Unmarshal(cliCall(t, http.MethodGet, link, ""), &view))
	if len(view.Fields) != 1 {
		t.Fatalf("the signer has %d fields, want 1", len(view.Fields))
	}
	cliCall(t, http.MethodPost, link, fmt.Sprintf(`{"consent": true, "fields": [{"id": %q, "text": %q}]}`, view.Fields[0].ID, name))
}

func cliCall(t *testing.T, method, url, body string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	cliMust(t, err)
	request.Close = true // A kept connection would not survive the restart.
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	cliMust(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	cliMust(t, err)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s answered %s: %s", method, response.Status, bytes.TrimSpace(answer))
	}
	return answer
}

func cliRead(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	cliMust(t, err)
	return content
}

func cliMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
