// Package settings lists what a function reads from its environment.
// The CDK app and the local stack fill in the same struct, so no function reads a setting that its stack does not set.
package settings

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/caarlos0/env/v11"
)

// Settings are the same for every function of a stack, except for Function.
type Settings struct {
	// Function is this function's name in the topology.
	Function string `env:"PARAPH_FUNCTION"`
	// Stack is the deployment's name. Metrics carry it, and a stack without one writes none.
	Stack string `env:"PARAPH_STACK"`
	// BaseURL starts every URL that Paraph hands out. It can end in a path, and never ends in a slash.
	BaseURL string `env:"PARAPH_BASE_URL"`
	// Prefix stands for the service in keys, headers and anchors.
	Prefix string `env:"PARAPH_PREFIX" envDefault:"svc"`
	// Language is one of lang.All: the language of mail, and of pages when the browser prefers none of them.
	Language string `env:"PARAPH_LANGUAGE" envDefault:"en"`
	// RateScale multiplies the API's rate limits.
	RateScale float64 `env:"PARAPH_RATE_SCALE" envDefault:"1"`
	// PendingLimit is how many documents an account can have pending, in each mode.
	PendingLimit int `env:"PARAPH_PENDING_LIMIT" envDefault:"10000"`
	// Buffered makes streaming functions answer in one piece. It is for SAM, which cannot stream: no stack sets it.
	Buffered bool `env:"PARAPH_BUFFERED"`

	Table           string `env:"PARAPH_TABLE,notEmpty"`
	FilesBucket     string `env:"PARAPH_FILES_BUCKET,notEmpty"`
	ArchiveBucket   string `env:"PARAPH_ARCHIVE_BUCKET,notEmpty"`
	Bus             string `env:"PARAPH_BUS,notEmpty"`
	StateMachineARN string `env:"PARAPH_STATE_MACHINE_ARN"`
	// QueueURLPrefix, followed by a function's name, is the URL of that function's queue.
	QueueURLPrefix string `env:"PARAPH_QUEUE_URL_PREFIX"`
	// SecretID names the server secret in Secrets Manager: {"current": "1", "1": "<32 or more random characters>"}.
	SecretID string `env:"PARAPH_SECRET_ID,notEmpty"`
	// LiveKeyID and TestKeyID name the KMS keys that seal.
	LiveKeyID string `env:"PARAPH_LIVE_KEY_ID"`
	TestKeyID string `env:"PARAPH_TEST_KEY_ID"`
	// SealSecretPrefix, followed by a mode, names the secret that holds that mode's PKCS#12 key, if it has one.
	SealSecretPrefix string `env:"PARAPH_SEAL_SECRET_PREFIX"`
	// TimestampURL is the address of an RFC 3161 timestamp authority.
	TimestampURL string `env:"PARAPH_TIMESTAMP_URL"`
	// SealLevel is the PAdES level of live seals, as the operator wrote it. LiveSealLevel interprets it.
	SealLevel string `env:"PARAPH_SEAL_LEVEL"`

	// BrandName and BrandColor are the operator's, on mail and pages. The colour is written as #rrggbb.
	BrandName  string `env:"PARAPH_BRAND_NAME" envDefault:"Paraph"`
	BrandColor string `env:"PARAPH_BRAND_COLOR" envDefault:"#1f3a8a"`
	// EmbedOrigins lists the sites that may show the signing page in a frame, between spaces or commas. Embedders interprets it.
	EmbedOrigins string `env:"PARAPH_EMBED_ORIGINS"`

	MailFrom string `env:"PARAPH_MAIL_FROM"`
	// MailConfigurationSet names the SES configuration set that publishes bounces to EventBridge.
	MailConfigurationSet string `env:"PARAPH_MAIL_CONFIGURATION_SET"`
	// MailRate is how many mails a second the mail service takes. Batches use half of that.
	MailRate float64 `env:"PARAPH_MAIL_RATE" envDefault:"14"`
	// MailAttachments, if false, keeps the sealed file out of the completion mail. AttachesFiles interprets it.
	MailAttachments string `env:"PARAPH_MAIL_ATTACHMENTS"`
	// SMTPURL, if set, sends mail to smtp://[user@]host[:port] or smtps://[user@]host[:port], and not to SES.
	SMTPURL string `env:"PARAPH_SMTP_URL"`
	// SMTPSecretID names the secret in Secrets Manager that holds the SMTP user's password.
	SMTPSecretID string `env:"PARAPH_SMTP_SECRET_ID"`

	// OIDCIssuer, if set, is the OpenID Connect provider at which members can log in.
	OIDCIssuer   string `env:"PARAPH_OIDC_ISSUER"`
	OIDCClientID string `env:"PARAPH_OIDC_CLIENT_ID"`
	// OIDCSecretID names the secret in Secrets Manager that holds the client secret.
	OIDCSecretID string `env:"PARAPH_OIDC_SECRET_ID"`
	// OIDCRequired turns off mailed login links, and the sessions that they made.
	OIDCRequired bool `env:"PARAPH_OIDC_REQUIRED"`

	// ClamdAddress is host:port of clamd. Without it, a deployed stack waits for GuardDuty's verdicts.
	ClamdAddress string `env:"PARAPH_CLAMD_ADDRESS"`
	// LibreOffice is the program that converts a DOCX: a path, or a name on PATH.
	LibreOffice string `env:"PARAPH_LIBREOFFICE" envDefault:"soffice"`
	// FontDirectory holds fonts for scripts other than Latin, Greek and Cyrillic.
	FontDirectory string `env:"PARAPH_FONT_DIRECTORY" envDefault:"/usr/share/fonts"`
}

// Parse reads the settings from an environment.
func Parse(environment map[string]string) (Settings, error) {
	s, err := env.ParseAsWithOptions[Settings](env.Options{Environment: environment})
	s.BaseURL = strings.TrimRight(s.BaseURL, "/")
	if err != nil {
		return s, err
	}
	return s, s.Check()
}

var colorPattern = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

// Check refuses values that have the right type and still cannot be used.
func (s Settings) Check() error {
	if !colorPattern.MatchString(s.BrandColor) {
		return fmt.Errorf("PARAPH_BRAND_COLOR is %q, and must be # and six hexadecimal digits, such as #1f3a8a", s.BrandColor)
	}
	if s.MailRate < 0 {
		return fmt.Errorf("PARAPH_MAIL_RATE is %v, and must be above 0", s.MailRate)
	}
	if _, err := s.Embedders(); err != nil {
		return err
	}
	if _, err := s.AttachesFiles(); err != nil {
		return err
	}
	if err := s.CheckOIDC(); err != nil {
		return err
	}
	_, err := s.SMTPServer()
	return err
}

// Environment is the reverse of Parse. It leaves out what is empty, so that the default applies.
func (s Settings) Environment() map[string]string {
	environment := map[string]string{}
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsZero() {
			name, _, _ := strings.Cut(field.Tag.Get("env"), ",")
			environment[name] = fmt.Sprint(value.Interface())
		}
	}
	return environment
}
