package main

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/settings"
)

var (
	// A bucket's name has 63 characters, and must also hold the account and the region.
	namePattern    = regexp.MustCompile(`^[a-z][a-z0-9-]{0,19}$`)
	accountPattern = regexp.MustCompile(`^\d{12}$`)
	regionPattern  = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)
	prefixPattern  = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
	colorPattern   = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	hostPattern    = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z0-9-]+$`)
	subnetPattern  = regexp.MustCompile(`^subnet-[0-9a-f]+$`)
	groupPattern   = regexp.MustCompile(`^sg-[0-9a-f]+$`)
	examplePattern = regexp.MustCompile(`(?i)[@.]example(\.com|\.net|\.org)?$`)

	secretARNPattern      = regexp.MustCompile(`^arn:[a-z-]+:secretsmanager:[a-z0-9-]+:\d{12}:secret:.+-[A-Za-z0-9]{6}$`)
	keyARNPattern         = regexp.MustCompile(`^arn:[a-z-]+:kms:[a-z0-9-]+:\d{12}:key/.+$`)
	certificateARNPattern = regexp.MustCompile(`^arn:[a-z-]+:acm:([a-z0-9-]+):\d{12}:certificate/.+$`)
)

const wantAlarmEmail = `an address of yours, or "none" if no mail is to tell of alarms`

// faults collects what is wrong with the settings, so that one run names all of it.
type faults []error

func (f *faults) require(ok bool, member string, value any, want string) {
	if !ok {
		*f = append(*f, fmt.Errorf("%s is %q, and must be %s", member, fmt.Sprint(value), want))
	}
}

// ifSet requires a member that is not empty to match.
func (f *faults) ifSet(member, value string, pattern *regexp.Regexp, want string) {
	f.require(value == "" || pattern.MatchString(value), member, value, want)
}

func (f *faults) unless(ok bool, message string) {
	if !ok {
		*f = append(*f, errors.New(message))
	}
}

func (c config) check() error {
	var f faults
	f.require(namePattern.MatchString(c.Name), "name", c.Name, "a small letter, then up to 19 small letters, digits or hyphens")
	f.ifSet("account", c.Account, accountPattern, "12 digits")
	f.ifSet("region", c.Region, regionPattern, "a code such as eu-central-1")
	f.ifSet("prefix", c.Prefix, prefixPattern, "a small letter, then small letters or digits")
	f.ifSet("brand_color", c.BrandColor, colorPattern, "# and six hexadecimal digits")
	f.require(c.Language == "" || lang.Language(c.Language).Known(), "language", c.Language, lang.Choices().In(lang.English))
	if _, err := lang.ReadReplacements(c.Messages); err != nil {
		f = append(f, fmt.Errorf("messages: %w", err))
	}
	if _, err := (settings.Settings{SealLevel: c.SealLevel, TimestampURL: c.TimestampURL}).LiveSealLevel(); err != nil {
		f = append(f, fmt.Errorf("seal_level and timestamp_url: %w", err))
	}
	if _, err := (settings.Settings{EmbedOrigins: c.embedOrigins()}).Embedders(); err != nil {
		f = append(f, fmt.Errorf("embed_origins: %w", err))
	}
	f.require(c.LoadScale >= 1 && c.LoadScale <= maxLoadScale, "load_scale", c.LoadScale, fmt.Sprint("from 1 to ", maxLoadScale))
	f.require(c.MailRate == nil || c.mailRate() >= 1, "mail_rate", c.mailRate(), "1 or more")
	c.checkKeySpecs(&f)
	c.checkMail(&f)
	c.checkOIDC(&f)
	c.checkClamd(&f)
	c.checkDomain(&f)
	c.checkData(&f)
	return errors.Join(f...)
}

func (c config) checkMail(f *faults) {
	f.require(c.senderAddress() != "", "mail_from", c.MailFrom, "an address, or Name <address>")
	f.require(c.AlarmEmail == "" || c.AlarmEmail == noAlarmEmail || bareAddress(c.AlarmEmail) != "", "alarm_email", c.AlarmEmail, wantAlarmEmail)
	f.require(slices.Contains([]string{"", identityDomain, identityAddress}, c.MailIdentity),
		"mail_identity", c.MailIdentity, `the word "domain" or "address"`)
	f.ifSet("smtp_secret_arn", c.SMTPSecretARN, secretARNPattern, "a secret's whole ARN")
	if _, err := (settings.Settings{SMTPURL: c.SMTPURL, SMTPSecretID: c.SMTPSecretARN}).SMTPServer(); err != nil {
		*f = append(*f, fmt.Errorf("smtp_url and smtp_secret_arn: %w", err))
	}
}

func (c config) checkOIDC(f *faults) {
	// The value is not quoted, since it may be the client secret itself.
	f.unless(c.OIDCSecretARN == "" || secretARNPattern.MatchString(c.OIDCSecretARN), "oidc_secret_arn must be a secret's whole ARN")
	chosen := settings.Settings{OIDCIssuer: c.OIDCIssuer, OIDCClientID: c.OIDCClientID, OIDCSecretID: c.OIDCSecretARN, OIDCRequired: c.OIDCRequired}
	if err := chosen.CheckOIDC(); err != nil {
		*f = append(*f, fmt.Errorf("oidc_issuer, oidc_client_id and oidc_secret_arn: %w", err))
	} else if c.OIDCIssuer != "" {
		f.require(strings.HasPrefix(c.OIDCIssuer, "https://"), "oidc_issuer", c.OIDCIssuer, "a URL that starts with https://")
	}
}

func (c config) checkClamd(f *faults) {
	_, _, err := net.SplitHostPort(c.ClamdAddress)
	f.require(c.ClamdAddress == "" || err == nil, "clamd_address", c.ClamdAddress, "host:port")
	for _, id := range c.ClamdSubnets {
		f.require(subnetPattern.MatchString(id), "an entry of clamd_subnets", id, "an id that starts with subnet-")
	}
	for _, id := range c.ClamdSecurityGroups {
		f.require(groupPattern.MatchString(id), "an entry of clamd_security_groups", id, "an id that starts with sg-")
	}
	f.unless((len(c.ClamdSubnets) > 0) == (len(c.ClamdSecurityGroups) > 0), "clamd_subnets and clamd_security_groups go together")
	f.unless(len(c.ClamdSubnets) == 0 || c.ClamdAddress != "", "clamd_subnets needs clamd_address")
}

func (c config) checkDomain(f *faults) {
	f.ifSet("domain", c.Domain, hostPattern, "a host name in small letters, such as sign.example.com")
	f.ifSet("domain_certificate_arn", c.DomainCertificateARN, certificateARNPattern, "the ARN of a certificate in ACM")
	f.unless((c.Domain == "") == (c.DomainCertificateARN == ""), "domain and domain_certificate_arn go together")
	if parts := certificateARNPattern.FindStringSubmatch(c.DomainCertificateARN); parts != nil && c.Region != "" {
		f.require(parts[1] == c.Region, "the region of domain_certificate_arn", parts[1], c.Region)
	}
}

func (c config) checkData(f *faults) {
	f.require(slices.Contains([]string{"", lockGovernance, lockCompliance}, c.ArchiveLockMode),
		"archive_lock_mode", c.ArchiveLockMode, "governance or compliance")
	f.require(c.lockYears() >= 1 && c.lockYears() <= 100, "archive_lock_years", c.lockYears(), "from 1 to 100")
	f.unless(c.ArchiveLockMode != lockCompliance || c.ArchiveLockYears != nil,
		"a compliance lock can never be shortened, so it needs archive_lock_years to be set")
	f.ifSet("retained_live_key_arn", c.RetainedLiveKeyARN, keyARNPattern, "a KMS key's ARN")
	f.ifSet("retained_test_key_arn", c.RetainedTestKeyARN, keyARNPattern, "a KMS key's ARN")
	f.ifSet("retained_secret_arn", c.RetainedSecretARN, secretARNPattern, "a secret's whole ARN")
}

func (c config) checkKeySpecs(f *faults) {
	want := "one of " + strings.Join(sealkey.Specs(), ", ")
	f.require(slices.Contains(sealkey.Specs(), c.SealKeySpec), "seal_key_spec", c.SealKeySpec, want)
	for i, spec := range c.AddedSealKeySpecs {
		f.require(slices.Contains(sealkey.Specs(), spec), "an entry of added_seal_key_specs", spec, want)
		f.unless(slices.Index(c.AddedSealKeySpecs, spec) == i, "added_seal_key_specs names "+spec+" twice")
	}
}

// deployable refuses what synthesises but cannot work on AWS: the placeholders, and alarms that by oversight reach nobody.
func (c config) deployable() error {
	var f faults
	f.require(!examplePattern.MatchString(c.senderAddress()), "mail_from", c.MailFrom, "an address of yours")
	f.require(c.AlarmEmail != "" && !examplePattern.MatchString(bareAddress(c.AlarmEmail)), "alarm_email", c.AlarmEmail, wantAlarmEmail)
	return errors.Join(f...)
}
