package main

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestAFreshCloneNeedsNoSettingsButIsToldWhatToSet(t *testing.T) {
	t.Chdir(t.TempDir())
	c, err := loadConfig("")
	if err != nil || !reflect.DeepEqual(c, defaultConfig) || c.check() != nil {
		t.Fatalf("got %+v, %v", c, err)
	}
	if err := c.deployable(); err == nil || !strings.Contains(err.Error(), "mail_from") {
		t.Errorf("got %v", err)
	}
}

func TestTheExampleFileDeploysOnlyOnceItsAddressesAreChanged(t *testing.T) {
	c, err := loadConfig("../deploy.example.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := c.deployable(); err == nil || !strings.Contains(err.Error(), "mail_from") {
		t.Errorf("got %v", err)
	}
	c.MailFrom = "sign@paraph.test"
	if err := c.deployable(); err == nil || !strings.Contains(err.Error(), "alarm_email") {
		t.Errorf("got %v", err)
	}
	c.AlarmEmail = ""
	if err := c.deployable(); err == nil || !strings.Contains(err.Error(), `"none"`) {
		t.Errorf("with no alarm_email: got %v", err)
	}
	for _, c.AlarmEmail = range []string{"none", "operations@paraph.test"} {
		if err := errors.Join(c.check(), c.deployable()); err != nil {
			t.Error(err)
		}
	}
}

func TestEverySettingIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../docs/deploy.md")
	if err != nil {
		t.Fatal(err)
	}
	for field := range reflect.TypeFor[config]().Fields() {
		if name := field.Tag.Get("json"); !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/deploy.md does not name %s", name)
		}
	}
}

func TestANamedSettingsFileMustExist(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := loadConfig("staging.json"); err == nil || !strings.Contains(err.Error(), "staging.json") {
		t.Errorf("got %v", err)
	}
}

func TestASettingsFileSavedOnWindowsIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("deploy.json", []byte("\uFEFF{\r\n  \"region\": \"eu-central-1\"\r\n}\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	want := defaultConfig
	want.Region = "eu-central-1"
	if got, err := loadConfig(""); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABadSettingIsRefusedByName(t *testing.T) {
	for content, cause := range map[string]string{
		`{"mailfrom": "sign@example.com"}`:    "mailfrom",
		`{"mail_from": "example.com"}`:        "mail_from",
		`{"name": "My Company"}`:              "name",
		`{"name": "twenty-one-characters"}`:   "name",
		`{"account": 123456789012}`:           "account",
		`{"account": "1234-5678-9012"}`:       "account",
		`{"region": "Frankfurt"}`:             "region",
		`{"prefix": "svc_"}`:                  "prefix",
		`{"seal_level": "B-LTA"}`:             "needs the URL",
		`{"seal_level": "gold"}`:              "seal_level",
		`{"timestamp_url": "example.com"}`:    "timestamp_url",
		`{"language": "fi"}`:                  "language",
		`{"messages": "../cdk.json"}`:         "messages: ../cdk.json",
		`{"clamd_address": "localhost"}`:      "clamd_address",
		`{"brand_color": "blue"}`:             "brand_color",
		`{"embed_origins": ["*"]}`:            "embed_origins",
		`{"oidc_required": true}`:             "oidc_issuer",
		`{"oidc_secret_arn": "hunter2"}`:      "oidc_secret_arn must",
		`{"smtp_url": "mail.example.com"}`:    "smtp_url",
		`{"mail_identity": "example.com"}`:    "mail_identity",
		`{"alarm_email": "operations"}`:       "alarm_email",
		`{"domain": "https://example.com"}`:   "a host name",
		`{"domain": "sign.example.com"}`:      "domain_certificate_arn",
		`{"archive_lock_years": 0}`:           "archive_lock_years",
		`{"archive_lock_mode": "compliance"}`: "needs archive_lock_years",
		`{"clamd_subnets": ["subnet-0a1b"]}`:  "clamd_security_groups",
		`{"retained_secret_arn": "key"}`:      "retained_secret_arn",
		`{"seal_key_spec": "P-256"}`:          "ECC_NIST_P256",
		`{"added_seal_key_specs": ["SM2"]}`:   "added_seal_key_specs",
		`{"load_scale": 0}`:                   "load_scale",
		`{"name": "acme",}`:                   "not a JSON object",
		`{} {"name": "acme"}`:                 "after the closing brace",
	} {
		if _, err := parseConfig([]byte(content)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want an error with %q", content, err, cause)
		}
	}
}
