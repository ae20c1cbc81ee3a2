package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/local/devenv"
	"github.com/paraph/paraph/internal/pdf"
)

type sendCommand struct {
	Files   []string `arg:"" optional:"" name:"file" sep:"none" help:"The PDF or DOCX files to have signed. Several are joined in order, and signed on the last page."`
	Signers []string `name:"signer" sep:"none" placeholder:"ADDRESS" help:"ADDRESS or \"Name <ADDRESS>\". Repeat it for each signer, in signing order."`
	Vars    []string `name:"var" sep:"none" placeholder:"NAME=VALUE" help:"The text for {{svc:var:NAME}} in a DOCX. Repeat it for each variable."`
	Wait    bool     `help:"Print each link as the turn passes, then save the sealed PDF."`
	Out     string   `placeholder:"PATH" help:"The file or folder for the sealed PDF, instead of ./NAME-sealed.pdf. Implies --wait."`
	URL     string   `env:"PARAPH_BASE_URL" help:"The service's address. By default, the running local stack."`
	Key     string   `env:"PARAPH_KEY" help:"An API key. By default, the local stack's."`
	Test    bool     `help:"Use test mode: no mail, and a TEST watermark."`

	NoCertificate bool `help:"Keep the certificate of completion out of the sealed PDF, and from the signers."`
	JSON          bool `name:"json" help:"Print the outcome as one JSON object, and all else on standard error."`

	Template       string   `placeholder:"NAME" help:"A template's name or id, in place of files. Give one --signer for each role, or --csv."`
	CSV            string   `name:"csv" placeholder:"FILE" help:"Send the template once for each row of this file."`
	Values         []string `name:"value" sep:"none" placeholder:"NAME=VALUE" help:"What a template's field starts with. Repeat it for each field."`
	IdempotencyKey string   `placeholder:"KEY" help:"For 24 hours, the same template is not sent to the same people twice. Give any new key to send it again."`
}

// sending is one run of the command. Links and the saved file go to results, and all else to progress.
type sending struct {
	api               *client.Client
	local             bool
	options           client.SendOptions
	variables         map[string]string
	results, progress io.Writer

	documentID string // set once sending has been asked for
	outage     bool
	unanswered bool // set from a request that sends a template until its answer
	outcome    sendOutcome
}

func (c *sendCommand) Run(ctx context.Context) error {
	return c.run(ctx, os.Stdout, os.Stderr)
}

// run checks everything that can be checked here before anyone is invited.
func (c *sendCommand) run(ctx context.Context, results, progress io.Writer) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	if c.CSV != "" {
		return c.runBatch(ctx, results, progress)
	}
	signers, err := parseSigners(c.Signers)
	if err != nil {
		return err
	}
	variables, err := parseAssignments("--var", c.Vars)
	if err != nil {
		return err
	}
	files, err := readUploads(c.Files)
	if err != nil {
		return err
	}
	s, err := c.start(results, progress)
	if err != nil {
		return err
	}
	s.variables = variables
	inputs, send := c.Files, func() (client.Document, error) { return s.send(ctx, files, signers) }
	if c.Template != "" {
		template, err := s.findTemplate(ctx, c.Template)
		if err != nil {
			return s.explain(ctx, err)
		}
		use, err := s.templateUse(template, signers, c.Values)
		if err != nil {
			return err
		}
		inputs = []string{template.Filename}
		send = func() (client.Document, error) { return s.sendTemplate(ctx, template, use, c.IdempotencyKey) }
	}
	var destination sealedDestination
	if c.waits() {
		if destination, err = chooseDestination(c.Out, inputs...); err != nil {
			return err
		}
	}

	sent, err := send()
	if err == nil && c.waits() {
		err = s.followToSeal(ctx, sent, destination)
	} else if err == nil {
		err = s.handOver(ctx, sent)
	}
	err = s.explain(ctx, err)
	if c.JSON && s.outcome.Document.ID != "" {
		return errors.Join(err, writeOutcome(results, s.outcome))
	}
	return err
}

func (c *sendCommand) waits() bool { return c.Wait || c.Out != "" }

// checkFlags refuses what is missing, and what would go unheeded.
func (c *sendCommand) checkFlags() error {
	switch {
	case c.Template == "" && (c.CSV != "" || len(c.Values) > 0 || c.IdempotencyKey != ""):
		return errors.New("--csv, --value and --idempotency-key need --template")
	case (c.Template == "") == (len(c.Files) == 0):
		return errors.New("name either the files to send or a --template")
	case c.CSV == "" && len(c.Signers) == 0:
		return errors.New("say who signs: give --signer for each person, or --csv with a template")
	case c.CSV != "" && len(c.Signers)+len(c.Vars)+len(c.Values) > 0:
		return errors.New("--csv takes people, values and variables from its columns: leave out --signer, --value and --var")
	case c.CSV != "" && (c.waits() || c.NoCertificate):
		return errors.New("--wait, --out and --no-certificate are for one document: leave them out with --csv")
	}
	return nil
}

// start connects. With --json, the words that are otherwise results count as progress.
func (c *sendCommand) start(results, progress io.Writer) (*sending, error) {
	found, err := devenv.Find()
	if err != nil {
		return nil, err
	}
	s, err := c.connect(found)
	if err != nil {
		return nil, err
	}
	s.results, s.progress = results, progress
	if c.JSON {
		s.results = progress
	}
	if c.NoCertificate {
		s.options.Certificate = new(false)
	}
	return s, nil
}

// connect uses the keys in found only for the service that they belong to.
func (c *sendCommand) connect(found map[string]string) (*sending, error) {
	url := strings.TrimRight(cmp.Or(c.URL, found[devenv.BaseURL]), "/")
	if url == "" {
		return nil, errors.New("no local stack is running: start one with `paraph dev`, or name a service with --url and --key")
	}
	isFound := url == strings.TrimRight(found[devenv.BaseURL], "/")
	key := c.Key
	if key == "" && isFound {
		key = found[devenv.LiveKey]
		if c.Test {
			key = found[devenv.TestKey]
		}
	}
	if key == "" {
		return nil, fmt.Errorf("%s needs an API key: give --key or set PARAPH_KEY", url)
	}
	if c.Test && strings.Contains(key, "_live_") {
		return nil, errors.New("--test needs a test key, but --key or PARAPH_KEY holds a live one")
	}
	api, err := client.New(url, key)
	if err != nil {
		return nil, err
	}
	api.Language = "en"
	s := &sending{api: api, local: isFound && found[devenv.AWSEndpoint] != ""}
	s.outcome = sendOutcome{Links: []signingLink{}, Saved: []string{}}
	api.Retry.Notify = s.noteOutage
	return s, nil
}

func (s *sending) say(format string, arguments ...any) {
	fmt.Fprintf(s.progress, format+"\n", arguments...)
}

func (s *sending) noteOutage(err error) {
	if !s.outage && !errors.Is(err, client.RateLimited) {
		s.outage = true
		s.say("Trying again: %v", err)
	}
}

// send returns the document once it has left the state draft.
func (s *sending) send(ctx context.Context, files uploads, signers []client.SignerInput) (client.Document, error) {
	for _, file := range files {
		s.say("Uploading %s (%s) to %s", file.Filename, byteCount(file.SizeBytes), s.api.BaseURL())
	}
	var err error
	if files.last().pages != nil {
		err = s.sendAtOnce(ctx, files, signers)
	} else {
		err = s.sendInSteps(ctx, files, signers)
	}
	if err != nil {
		return client.Document{}, err
	}
	return s.awaitSent(ctx)
}

func (s *sending) awaitSent(ctx context.Context) (client.Document, error) {
	sent, err := s.api.Wait(ctx, s.documentID, func(d client.Document) (bool, error) { return d.Status != client.Draft, nil })
	s.outcome.Document = sent
	if err == nil {
		s.say("Sent as document %s", sent.ID)
	}
	return sent, err
}

func (s *sending) sendAtOnce(ctx context.Context, files uploads, signers []client.SignerInput) error {
	for i, field := range signatureFields(files.last().pages, len(signers)) {
		field.File = len(files)
		signers[i].Fields = []client.FieldInput{field}
	}
	draft, err := s.api.CreateAndSend(ctx, client.CreateAndSendInput{
		File: files[0].File, MoreFiles: files.more(), Variables: s.variables, Signers: signers, SendOptions: s.options,
	})
	if err != nil {
		return err
	}
	if err := s.api.UploadAll(ctx, draft.UploadTarget, files.contents()...); err != nil {
		return err
	}
	s.documentID = draft.DocumentID
	return s.complete(ctx, draft.DocumentID)
}

// sendInSteps serves a last file whose pages only the service can tell.
func (s *sending) sendInSteps(ctx context.Context, files uploads, signers []client.SignerInput) error {
	target, err := s.api.CreateDraft(ctx, client.DraftInput{File: files[0].File, MoreFiles: files.more(), Variables: s.variables})
	if err != nil {
		return err
	}
	id := target.DocumentID
	if err := s.api.UploadAll(ctx, target.UploadTarget, files.contents()...); err != nil {
		return err
	}
	if err := s.complete(ctx, id); err != nil {
		return err
	}
	working, err := s.api.WaitReady(ctx, id)
	if err != nil {
		return err
	}
	prepared, err := pdf.Prepare(working)
	if err != nil {
		return fmt.Errorf("read the pages of the prepared file: %w", err)
	}
	ready, err := s.api.Document(ctx, id)
	if err != nil {
		return err
	}
	lastFile := prepared.Pages
	if len(files) > 1 {
		lastFile = lastFile[ready.Files[len(files)-1].FirstPage-1:]
	}
	for i, field := range signatureFields(lastFile, len(signers)) {
		signer, err := s.api.AddSigner(ctx, id, signers[i])
		if err != nil {
			return err
		}
		field.SignerID, field.File = signer.ID, len(files)
		if _, err := s.api.AddField(ctx, id, field); err != nil {
			return err
		}
	}
	s.documentID = id
	_, err = s.api.Send(ctx, id, s.options)
	return err
}

func (s *sending) complete(ctx context.Context, id string) error {
	s.say("Scanning and preparing it")
	_, err := s.api.Complete(ctx, id)
	return err
}

func byteCount(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d KB", (n+1023)>>10)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/(1<<20))
}
