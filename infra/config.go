package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/mail"
	"os"
	"strconv"
	"strings"
)

// config is what an operator chooses. A synthesis needs no member, and a deployment the two addresses.
type config struct {
	// Name starts the name of every stack and resource, so one account can hold several deployments.
	Name string `json:"name"`
	// Account and Region pin the stacks. Without them, the cdk command's credentials decide.
	Account string `json:"account"`
	Region  string `json:"region"`

	// These become the settings of the same names.
	MailFrom     string `json:"mail_from"`
	Prefix       string `json:"prefix"`
	Language     string `json:"language"`
	ClamdAddress string `json:"clamd_address"`

	BrandName            string `json:"brand_name"`
	BrandColor           string `json:"brand_color"`
	MailConfigurationSet string `json:"mail_configuration_set"`
	SMTPURL              string `json:"smtp_url"`
	// SMTPSecretARN is the whole ARN of the secret with the SMTP password, as a grant needs it.
	SMTPSecretARN string `json:"smtp_secret_arn"`
	TimestampURL  string `json:"timestamp_url"`
	SealLevel     string `json:"seal_level"`

	OIDCIssuer   string `json:"oidc_issuer"`
	OIDCClientID string `json:"oidc_client_id"`
	// OIDCSecretARN is the whole ARN of the secret with the client secret.
	OIDCSecretARN string `json:"oidc_secret_arn"`
	OIDCRequired  bool   `json:"oidc_required"`

	// Messages is the path of a file with the operator's own words for some messages.
	Messages string `json:"messages"`

	// MailAttachments is true if absent.
	MailAttachments *bool `json:"mail_attachments"`

	// MailRate is the mail service's limit of mails a second.
	MailRate *float64 `json:"mail_rate"`

	EmbedOrigins []string `json:"embed_origins"`

	// MailIdentity has the stack create an SES identity for MailFrom's domain or address. Empty, the operator has one.
	MailIdentity         string `json:"mail_identity"`
	AlarmEmail           string `json:"alarm_email"`
	Domain               string `json:"domain"`
	DomainCertificateARN string `json:"domain_certificate_arn"`
	// GatewayLogRoleExists spares the question whether API Gateway has its logging role, which is one per account and region.
	GatewayLogRoleExists bool `json:"gateway_log_role_exists"`

	// CloudWatchDashboard is off by default because it would be a third of what an idle deployment costs.
	CloudWatchDashboard bool `json:"cloudwatch_dashboard"`

	// LoadScale multiplies the gateway's throttles and the queues' concurrency.
	LoadScale int `json:"load_scale"`

	// SealKeySpec is that of the first keys, for good. Each of AddedSealKeySpecs adds a key to both modes.
	SealKeySpec       string   `json:"seal_key_spec"`
	AddedSealKeySpecs []string `json:"added_seal_key_specs"`

	ArchiveLockMode  string `json:"archive_lock_mode"`
	ArchiveLockYears *int   `json:"archive_lock_years"`

	// These put the scan function where it can reach clamd.
	ClamdSubnets        []string `json:"clamd_subnets"`
	ClamdSecurityGroups []string `json:"clamd_security_groups"`

	// These name what a deleted stack left behind and CloudFormation cannot find by name.
	RetainedLiveKeyARN string `json:"retained_live_key_arn"`
	RetainedTestKeyARN string `json:"retained_test_key_arn"`
	RetainedSecretARN  string `json:"retained_secret_arn"`
}

const (
	identityDomain  = "domain"
	identityAddress = "address"

	// An administrator can lift a governance lock. Nobody can lift a compliance lock.
	lockGovernance   = "governance"
	lockCompliance   = "compliance"
	defaultLockYears = 10

	// noAlarmEmail is the alarm_email of an operator who subscribes to the topic in another way.
	noAlarmEmail = "none"
	// maxLoadScale is where the signing page's burst reaches maxBurst.
	maxLoadScale = 10
)

var defaultConfig = config{Name: "paraph", MailFrom: "paraph@example.com", SealKeySpec: "RSA_3072", LoadScale: 1}

// loadConfig reads the named file, or deploy.json if none is named. Only deploy.json may be missing.
func loadConfig(named string) (config, error) {
	path := cmp.Or(named, defaultConfigFile)
	content, err := os.ReadFile(path)
	if named == "" && errors.Is(err, fs.ErrNotExist) {
		return defaultConfig, nil
	}
	if err != nil {
		return config{}, fmt.Errorf("read the settings: %w", err)
	}
	c, err := parseConfig(content)
	if err != nil {
		return config{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parseConfig(content []byte) (config, error) {
	const byteOrderMark = "\uFEFF"
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte(byteOrderMark))))
	decoder.DisallowUnknownFields()

	c := defaultConfig
	if err := decoder.Decode(&c); err != nil {
		return config{}, fmt.Errorf("not a JSON object of settings: %w", err)
	}
	if decoder.More() {
		return config{}, errors.New("there is text after the closing brace")
	}
	return c, c.check()
}

func (c config) lockYears() int {
	if c.ArchiveLockYears == nil {
		return defaultLockYears
	}
	return *c.ArchiveLockYears
}

// mailRate is zero if the setting is absent, so that the functions' default applies.
func (c config) mailRate() float64 { return *cmp.Or(c.MailRate, new(0.0)) }

func (c config) mailAttachments() string {
	return strconv.FormatBool(c.MailAttachments == nil || *c.MailAttachments)
}

func (c config) embedOrigins() string { return strings.Join(c.EmbedOrigins, " ") }

func (c config) senderAddress() string { return bareAddress(c.MailFrom) }

func (c config) senderDomain() string {
	address := c.senderAddress()
	return strings.ToLower(address[strings.LastIndex(address, "@")+1:])
}

// bareAddress drops the display name. It is empty if the text is no address.
func bareAddress(text string) string {
	parsed, err := mail.ParseAddress(text)
	if err != nil {
		return ""
	}
	return parsed.Address
}
