package lang

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), ReplacementsFile)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAReplacementHoldsForItsLanguageAlone(t *testing.T) {
	t.Cleanup(Replacements{}.Use)
	consent := T("signing.consent")
	german := consent.In(German)
	r, err := ReadReplacements(fileWith(t, "\uFEFF"+`{"en": {
		"signing.consent": "I accept 100% of order #7.", "sign.of_have_signed": "Of %[2]d, %[1]d", "wait.hours": {"one": "an hour%.0s", "other": "%d h"}}}`))
	must(t, err)
	for _, use := range []func(){r.Use, func() { UseDeployed(fileWith(t, string(r.JSON()))) }} {
		Replacements{}.Use()
		use()
		got := strings.Join([]string{consent.In(English), T("sign.of_have_signed").With(1, 3).In(English), T("wait.hours").With(1).In(English), consent.In(German)}, "|")
		if want := "I accept 100% of order #7.|Of 3, 1|an hour|" + german; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADeployedFileIsReadWithTheFirstMessage(t *testing.T) {
	t.Cleanup(Replacements{}.Use)
	path := fileWith(t, "{}")
	UseDeployed(path)
	must(t, os.WriteFile(path, []byte(`{"en": {"sign.close": "Shut"}}`), 0o600))
	if got := T("sign.close").In(English); got != "Shut" {
		t.Errorf("got %q", got)
	}
}

func TestAWrongReplacementIsRefusedWithItsCause(t *testing.T) {
	for content, want := range map[string]string{
		`{"en": {"signing.consnet": "x"}}`:                    "en: signing.consnet: there is no such message",
		`{"xx": {"signing.consent": "x"}}`:                    `"xx" is no language`,
		`{"signing.consent": "x"}`:                            "expected JSON such as",
		`{"en": {"signing.consent": 1}}`:                      "expected JSON such as",
		`{"en": {"signing.consent": null}}`:                   "empty",
		`{"en": {"signing.consent": " "}}`:                    "empty",
		`{"en": {"signing.consent": "I, %s, agree"}}`:         "the same values",
		`{"en": {"signing.consent": "I, {name}, agree"}}`:     "the same values",
		`{"en": {"sign.of_have_signed": "%d signed"}}`:        "the same values",
		`{"en": {"sign.sign": "Sign %[0]s"}}`:                 "the same values",
		`{"en": {"sign.go_to_page": "Go"}}`:                   "the same values",
		`{"en": {"wait.hours": "%d hours"}}`:                  "needs [one other]",
		`{"de": {"lang.months": "Jänner, Feber"}}`:            "needs 12",
		`{"en": {"mail.time_layout": "DD.MM.YYYY"}}`:          "day, month and year",
		`{"en": {"sign.close": "a", "sign.close": "b"}}`:      "en: sign.close: this is given twice",
		`{"en": {"sign.close": "a"}, "en": {"sign.of": "a"}}`: "en: this is given twice",
		"{\"de\": {\"sign.close\": \"Schlie\xdfen\"}}":        "UTF-8",
	} {
		if _, err := ReadReplacements(fileWith(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
