package document

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const maxRedirectURL = 2000

// SignerOptions is what a sender can choose for one signer. The zero value chooses nothing.
type SignerOptions struct {
	// Action is empty for one who signs.
	Action Action `json:"action,omitempty"`
	// AllowForwarding lets the signer hand their turn to someone else.
	AllowForwarding bool `json:"allow_forwarding,omitempty"`
	// Group, if not zero, puts the signer on turn together with neighbours who have the same number.
	Group int `json:"group,omitempty"`
	// Verification can be empty until sending is requested, which fills in the document's.
	Verification Verification `json:"verification,omitempty"`
	// Language is that of the signer's pages and mail, until they switch. If empty, their browser and the stack decide.
	Language lang.Language `json:"language,omitempty"`
	// RedirectURL is where the signer's browser goes after signing.
	RedirectURL string `json:"redirect_url,omitempty"`
}

func (o SignerOptions) clean() (_ SignerOptions, err error) {
	if o.Action, err = o.Action.clean(); err != nil {
		return o, err
	}
	if o.Group < 0 {
		return o, problem.Invalid(textAtLeast.With(1), "group")
	}
	if err := o.Verification.check(); err != nil {
		return o, err
	}
	if o.Language, err = CleanLanguage(string(o.Language)); err != nil {
		return o, err
	}
	o.RedirectURL, err = cleanRedirect(o.RedirectURL)
	return o, err
}

func (v Verification) check() error {
	if v != "" && v != NoVerification && v != EmailCode {
		return problem.Invalid(lang.T("document.expected_none_or_email"), "verification")
	}
	return nil
}

// cleanRedirect refuses a user name too, with which a URL can pass for another host's.
func cleanRedirect(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", nil
	}
	if len(typed) > maxRedirectURL {
		return "", problem.Invalid(textTooLong.With(maxRedirectURL), "redirect_url")
	}
	parsed, err := url.Parse(typed)
	if err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsFunc(typed, unicode.IsControl) {
		return "", problem.Invalid(lang.T("document.expected_url_starts_with"), "redirect_url")
	}
	return typed, nil
}

// details describes the options in the audit trail. Of the URL it gives the host, since the rest can hold a secret.
func (o SignerOptions) details() []string {
	details := []string{"action", string(o.Action), "verification", string(o.Verification), "language", string(o.Language)}
	if o.AllowForwarding {
		details = append(details, "allow_forwarding", "true")
	}
	if o.Group != 0 {
		details = append(details, "group", itoa(o.Group))
	}
	if parsed, err := url.Parse(o.RedirectURL); err == nil {
		details = append(details, "redirect_host", parsed.Host)
	}
	return details
}
