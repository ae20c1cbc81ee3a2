package openid

import (
	"fmt"
	"strings"

	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/settings"
)

const googleIssuer = "https://accounts.google.com"

// claims is what Paraph reads of an ID token or of the userinfo.
type claims struct {
	Email          string  `json:"email"`
	EmailVerified  any     `json:"email_verified"`
	DomainVerified any     `json:"xms_edov"`
	HostedDomain   string  `json:"hd"`
	Party          string  `json:"azp"`
	AuthTime       float64 `json:"auth_time"`
}

// isTrue also takes a string, since Cognito can write a claim as "true" and Entra as "1".
func isTrue(claim any) bool { return claim == true || claim == "true" || claim == "1" }

// dialect is what differs between providers.
type dialect struct {
	// vouches reports whether the person is known to own the address, and proof names what it looks for.
	vouches func(claims) bool
	proof   string
	// asksUserInfo is whether the proof can be in the userinfo.
	asksUserInfo bool
	// afresh holds the parameters that ask for a new login, and for its time.
	afresh map[string]string
}

func dialectOf(issuer string) dialect {
	logInAgain := map[string]string{"prompt": "login", "max_age": "0"}
	switch {
	case settings.IsEntra(issuer):
		// Its email claim is a directory entry, which can be set to anyone's address.
		return dialect{
			vouches: func(c claims) bool { return isTrue(c.DomainVerified) },
			proof:   "the optional claim xms_edov", afresh: logInAgain,
		}
	case issuer == googleIssuer:
		// A private Google account keeps an outside address as verified after its owner has lost the mailbox.
		// Google cannot be made to ask for the password again, and tells the time of the last login only on request.
		return dialect{
			vouches: func(c claims) bool {
				return isTrue(c.EmailVerified) && (c.HostedDomain != "" || strings.HasSuffix(strings.ToLower(c.Email), "@gmail.com"))
			},
			proof:  "email_verified on a Workspace or Gmail account",
			afresh: map[string]string{"prompt": "select_account", "max_age": "0", "claims": `{"id_token":{"auth_time":{"essential":true}}}`},
		}
	}
	return dialect{
		vouches: func(c claims) bool { return isTrue(c.EmailVerified) },
		proof:   "email_verified", asksUserInfo: true, afresh: logInAgain,
	}
}

// address returns the address that the claims prove. Only its case may differ from theirs:
// whatever else is tidied in a typed address could turn the one that was verified into a member's.
func (d dialect) address(c claims) (string, error) {
	clean, err := address.Clean(c.Email)
	if err != nil || len(clean) != len(c.Email) || !strings.EqualFold(clean, c.Email) {
		return "", fmt.Errorf("%w: the email claim is missing, or no plain address", ErrUnverified)
	}
	if !d.vouches(c) {
		return "", fmt.Errorf("%w: that takes %s", ErrUnverified, d.proof)
	}
	return clean, nil
}
