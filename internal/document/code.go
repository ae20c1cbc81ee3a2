package document

import (
	"crypto/subtle"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Verification is what a signer must do, besides holding their link, to see the document.
type Verification string

// The verifications. The empty one counts as NoVerification.
const (
	NoVerification Verification = "none"
	EmailCode      Verification = "email_code"
)

// Limits on one one-time code.
const (
	CodeDigits   = 6
	CodeLifetime = 15 * time.Minute

	maxGuesses = 5
)

// Code is where a signer's one-time code stands. The digits follow from the link and Serial, and are never stored.
type Code struct {
	// Serial counts all of the signer's codes.
	Serial int `json:"serial,omitempty"`
	// IssuedAt is zero once the code has been entered.
	IssuedAt time.Time `json:"issued_at,omitzero"`
	Guesses  int       `json:"guesses,omitempty"`
	// Unused counts the codes of the present link since one was last entered.
	Unused int `json:"unused,omitempty"`
	// Recent is when the last day's codes were issued, oldest first. Unix milliseconds keep a document with many signers small.
	Recent []int64 `json:"recent,omitempty"`
	// Mail is the state of a MailTrouble, if the latest code's own mail has one.
	Mail string `json:"mail,omitempty"`
}

// CodeMail is the kind of mail that carries a code.
const CodeMail = "code"

func (c *Code) noteMail(news MailNews) {
	aboutThisCode := news.Kind == CodeMail && !c.IssuedAt.IsZero() && !news.CausedAt.Before(c.IssuedAt)
	// A mail that was marked as spam has arrived. A bounce can be reported before the sending is.
	if aboutThisCode && news.Cause != MarkedAsSpam && c.Mail != mailStates[MailBounced] {
		c.Mail = mailStates[news.Event]
	}
}

// ended is what is left once a code is entered or its link is replaced. The limits on new codes outlast both.
func (c Code) ended() Code { return Code{Serial: c.Serial, Recent: c.history()} }

// ExpiresAt is when the latest code stops working.
func (c Code) ExpiresAt() time.Time { return c.IssuedAt.Add(CodeLifetime) }

// Live reports whether there is a code that can be entered now.
func (c Code) Live(now time.Time) bool { return now.Before(c.ExpiresAt()) && c.Guesses < maxGuesses }

// GuessesLeft is how often the latest code can still be tried.
func (c Code) GuessesLeft() int { return maxGuesses - c.Guesses }

// NeedsCode reports whether the signer's link alone shows nothing.
func (s *Signer) NeedsCode() bool { return s.Verification == EmailCode }

// ErrCodeRequired refuses a call on a link whose holder has not entered a code.
var ErrCodeRequired = problem.New(problem.CodeRequired, "document.code_required")

var (
	errNoCodeNeeded = problem.New(problem.Conflict, "document.no_code_needed")
	errCodeExpired  = problem.New(problem.CodeExpired, "document.code_expired")
	errCodeWrong    = problem.New(problem.CodeWrong, "document.code_wrong")
	errLastGuess    = problem.New(problem.CodeExpired, "document.last_guess")
	errNotACode     = problem.Invalid(lang.T("document.not_a_code").With(CodeDigits), "code")
)

// challenged returns a signer who needs a code, and whose link works.
func (d *Document) challenged(id string, now time.Time) (*Signer, error) {
	s, err := d.Signer(id)
	switch {
	case err != nil:
		return nil, err
	case !s.NeedsCode():
		return nil, errNoCodeNeeded
	}
	if _, err := d.OpenLink(id, s.LinkGeneration, now); err != nil {
		return nil, errNotOnTurn
	}
	return s, nil
}

// RequestCode replaces a signer's code with a new one, which is mailed to them whatever their delivery.
func (d *Document) RequestCode(id string, now time.Time) ([]Event, error) {
	s, err := d.challenged(id, now)
	if err != nil {
		return nil, err
	}
	d.holdReminder(s, now) // its new link would end the code while that is in the mail
	return s.issueCode(now, s.Code.unusedLimit(), s.Code.dailyLimit(), s.Code.minuteLimit())
}

// EnsureCode gives a signer a code if they have none that is live. It is for tests, which should not have to wait a minute.
func (d *Document) EnsureCode(id string, now time.Time) ([]Event, error) {
	s, err := d.challenged(id, now)
	if err != nil || s.Code.Live(now) {
		return nil, err
	}
	return s.issueCode(now, s.Code.unusedLimit(), s.Code.dailyLimit())
}

func (s *Signer) issueCode(now time.Time, limits ...codeLimit) ([]Event, error) {
	if err := longestWait(limits, now); err != nil {
		return nil, err
	}
	s.Code = Code{Serial: s.Code.Serial + 1, IssuedAt: now, Unused: s.Code.Unused + 1, Recent: s.Code.historyWith(now)}
	return happened(CodeRequested, s.ID, "email", s.Email), nil
}

var (
	codeSpacing = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\s\p{Z}\p{Cf}\p{Pd}.]`) })
	onlyDigits  = regexp.MustCompile(`^[0-9]*$`)
)

// EnterCode uses up the signer's code if typed is the same as expected, and one of its guesses if not.
// A wrong guess is no error, because it must be committed. Afterwards CodeVerdict tells the two apart.
func (d *Document) EnterCode(id, typed, expected string, now time.Time) ([]Event, error) {
	s, err := d.challenged(id, now)
	if err != nil {
		return nil, err
	}
	digits := codeSpacing().ReplaceAllString(strings.Map(westernDigit, norm.NFKC.String(typed)), "")
	switch {
	case len(digits) != CodeDigits || !onlyDigits.MatchString(digits):
		return nil, errNotACode
	case !s.Code.Live(now):
		return nil, errCodeExpired
	case subtle.ConstantTimeCompare([]byte(digits), []byte(expected)) != 1:
		s.Code.Guesses++
		return happened(CodeRejected, id, "attempts_left", itoa(s.Code.GuessesLeft())), nil
	}
	s.Code = s.Code.ended()
	return happened(SignerVerified, id, "email", s.Email, "verification", string(s.Verification)), nil
}

// CodeVerdict is nil if the EnterCode that has just been applied was right, and otherwise the refusal.
func (s *Signer) CodeVerdict() error {
	switch {
	case s.Code.IssuedAt.IsZero():
		return nil
	case s.Code.GuessesLeft() == 0:
		return errLastGuess
	}
	return errCodeWrong.With(s.Code.GuessesLeft())
}

// westernDigit takes the digits of an Arabic or Persian keyboard, which normalising leaves as they are.
func westernDigit(r rune) rune {
	for _, zero := range []rune{'\u0660', '\u06F0'} {
		if zero <= r && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}
