package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/paraph/paraph/internal/docx"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/devenv"
	"github.com/paraph/paraph/internal/pdf/pdfium"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/telemetry"
)

type devCommand struct {
	Addr               string   `default:"127.0.0.1:8080" help:"Address of the API and the pages. Port 0 picks a free one."`
	Data               string   `default:".paraph" type:"path" help:"Folder that keeps documents, keys and mail across restarts."`
	AWSEndpoint        string   `name:"aws-endpoint" placeholder:"URL" help:"Use this emulator, such as moto or LocalStack, in place of the embedded one."`
	KeepEmbedded       []string `placeholder:"SERVICE" help:"With --aws-endpoint, leave these services to the embedded emulator: kms, ses, states."`
	RateScale          float64  `default:"1" help:"Multiply the rate limits by this."`
	Messages           string   `placeholder:"FILE" env:"PARAPH_MESSAGES" help:"Replace messages, such as the consent, with those of this JSON file."`
	AllowLocalWebhooks bool     `help:"Admit http:// and loopback webhook endpoints."`
	OIDCIssuer         string   `name:"oidc-issuer" placeholder:"URL" help:"Offer single sign-on at this OpenID Connect provider. The client secret is read from PARAPH_OIDC_CLIENT_SECRET."`
	OIDCClientID       string   `name:"oidc-client-id" placeholder:"ID" help:"The client id at that provider."`
	OIDCRequired       bool     `name:"oidc-required" help:"Require single sign-on: mail no login links."`
}

// clientSecret is no flag, since other users can read a command line.
func (c *devCommand) clientSecret() string {
	if c.OIDCIssuer == "" {
		return ""
	}
	return os.Getenv("PARAPH_OIDC_CLIENT_SECRET")
}

func (c *devCommand) choose(s *settings.Settings) {
	chooseFromEnvironment(s)
	s.OIDCIssuer, s.OIDCClientID, s.OIDCRequired = c.OIDCIssuer, c.OIDCClientID, c.OIDCRequired
}

func (c *devCommand) Validate() error {
	if !(c.RateScale > 0) {
		return errors.New("--rate-scale must be greater than 0")
	}
	if c.Data == "" {
		return errors.New("--data must name a folder")
	}
	if (c.OIDCIssuer != "" || c.OIDCClientID != "" || c.OIDCRequired) && (c.OIDCClientID == "" || c.clientSecret() == "") {
		return errors.New("single sign-on needs --oidc-issuer, --oidc-client-id and the variable PARAPH_OIDC_CLIENT_SECRET")
	}
	return nil
}

func (c *devCommand) Run(ctx context.Context) (err error) {
	slog.SetDefault(telemetry.Text(os.Stderr))
	messages, err := lang.ReadReplacements(c.Messages)
	if err != nil {
		return err
	}
	messages.Use()
	stack, err := local.Start(ctx, local.Options{
		Addr:               c.Addr,
		DataDir:            c.Data,
		AWSEndpoint:        c.AWSEndpoint,
		KeepEmbedded:       c.KeepEmbedded,
		RateScale:          c.RateScale,
		AllowLocalWebhooks: c.AllowLocalWebhooks,
		SMTPPassword:       os.Getenv("PARAPH_SMTP_PASSWORD"),
		OIDCClientSecret:   c.clientSecret(),
		ChangeSettings:     c.choose,
		Log:                os.Stderr,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, devenv.Remove(c.Data), stack.Close()) }()

	link, err := adminprogram.Admin(stack.Backend()).AdminLoginLink(ctx, local.Owner)
	if err != nil {
		return err
	}
	if withdraw, err := devenv.Announce(c.Data); err != nil {
		fmt.Fprintf(os.Stderr, "Commands in other folders will not find this stack by themselves: %v\n", err)
	} else {
		defer func() { _ = withdraw() }()
	}
	if err := c.writeEnvironment(stack); err != nil {
		return err
	}
	c.greet(os.Stdout, stack, link)
	// A failure here comes again with the first search, which logs it.
	go func() { _ = pdfium.Warm(ctx) }()

	select {
	case <-ctx.Done():
		return nil
	case <-stack.Failed():
		return errors.New("the emulator has stopped")
	}
}

// chooseFromEnvironment takes over the settings that are the operator's choice, and none that name a resource.
func chooseFromEnvironment(s *settings.Settings) {
	for name, setting := range map[string]*string{
		"PARAPH_BRAND_COLOR":      &s.BrandColor,
		"PARAPH_BRAND_NAME":       &s.BrandName,
		"PARAPH_CLAMD_ADDRESS":    &s.ClamdAddress,
		"PARAPH_EMBED_ORIGINS":    &s.EmbedOrigins,
		"PARAPH_FONT_DIRECTORY":   &s.FontDirectory,
		"PARAPH_LANGUAGE":         &s.Language,
		"PARAPH_LIBREOFFICE":      &s.LibreOffice,
		"PARAPH_SEAL_LEVEL":       &s.SealLevel,
		"PARAPH_TIMESTAMP_URL":    &s.TimestampURL,
		"PARAPH_MAIL_ATTACHMENTS": &s.MailAttachments,
		"PARAPH_MAIL_FROM":        &s.MailFrom,
		"PARAPH_PREFIX":           &s.Prefix,
		"PARAPH_SMTP_URL":         &s.SMTPURL,
	} {
		if value := os.Getenv(name); value != "" {
			*setting = value
		}
	}
}

func (c *devCommand) writeEnvironment(stack *local.Stack) error {
	values := stack.Settings.Environment()
	values[devenv.LiveKey] = stack.LiveKey
	values[devenv.TestKey] = stack.TestKey
	values[devenv.AWSEndpoint] = stack.AWSEndpoint
	values[devenv.CAFile] = filepath.Join(c.Data, "ca.pem")
	if err := os.WriteFile(values[devenv.CAFile], stack.CA, 0o644); err != nil {
		return err
	}
	return devenv.Write(c.Data, values)
}

const greeting = `Paraph is ready. This stack is for development, not for real contracts.

  Address   %[1]s
  Inbox     %[1]s/_dev/mail
  Account   %[2]s
  Log in    %[9]s
            It works once, for 15 minutes. %[10]s
  Live key  %[3]s
  Test key  %[4]s
  Settings  %[5]s
  Scanner   %[6]s
  DOCX      %[8]s

Next, in another terminal, with a PDF and any address (mail goes only to the inbox above):

  %[7]s send FILE --signer ADDRESS --wait

Ctrl-C stops the stack. Its data stays.
`

func (c *devCommand) greet(w io.Writer, stack *local.Stack, link string) {
	scanner := "none: only the EICAR test string is detected. Set PARAPH_CLAMD_ADDRESS to use clamd."
	if stack.Settings.ClamdAddress != "" {
		scanner = "clamd at " + stack.Settings.ClamdAddress
	}
	converter, err := exec.LookPath(stack.Settings.LibreOffice)
	if err != nil {
		converter = docx.NotInstalled.Failure().Detail.In(lang.English)
	}
	nextLogin := stack.BaseURL + "/app/login mails another to the inbox."
	if stack.Settings.OffersSSO() {
		nextLogin = "For single sign-on, register the redirect URL " + stack.Settings.OIDCRedirectURL()
	}
	fmt.Fprintf(w, greeting, stack.BaseURL, local.Owner, stack.LiveKey, stack.TestKey,
		filepath.Join(c.Data, devenv.FileName), scanner, invokedAs(os.Args[0]), converter, link, nextLogin)

	if stack.Settings.SMTPURL != "" {
		fmt.Fprintf(w, "\nWarning: PARAPH_SMTP_URL is set, so mail goes to %s and not to the inbox.\n", stack.Settings.SMTPURL)
	}
	if host, _, _ := net.SplitHostPort(c.Addr); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		fmt.Fprintf(w, "\nWarning: whoever can reach %s can read the inbox, with its signing links, and move the clock.\n", c.Addr)
	}
}

// invokedAs returns what to type to run this binary again. The file that "go run" builds does not last.
func invokedAs(argument string) string {
	if strings.Contains(filepath.ToSlash(argument), "/go-build") {
		return "go run ./cmd/paraph"
	}
	return devenv.Quote(argument)
}
