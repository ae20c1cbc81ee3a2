package document

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Refusals that other packages give too.
var (
	ErrNotFound     = problem.New(problem.NotFound, "document.not_found")
	ErrFileTooLarge = problem.New(problem.PayloadTooLarge, "document.file_too_large")
	ErrNoUpload     = problem.New(problem.Conflict, "document.no_upload")
)

var (
	errNoSigner = problem.New(problem.NotFound, "document.no_signer")
	errNoField  = problem.New(problem.NotFound, "document.no_field")

	errNotEditable    = problem.New(problem.Conflict, "document.not_editable")
	errNoRoom         = problem.New(problem.PayloadTooLarge, "document.no_room")
	errNotReady       = problem.New(problem.NotReady, "document.not_ready")
	errAlreadySent    = problem.New(problem.Conflict, "document.already_sent")
	errNotOnTurn      = problem.New(problem.Conflict, "document.not_on_turn")
	errOverdue        = problem.New(problem.Conflict, "document.overdue")
	errAlreadyDone    = problem.New(problem.Conflict, "document.already_done")
	errNoMail         = problem.New(problem.Conflict, "document.no_mail")
	errAwaitsSeal     = problem.New(problem.Conflict, "document.awaits_seal")
	errReminderLocked = problem.New(problem.RateLimited, "document.reminder_locked")

	errTooManySigners = problem.Invalid(lang.T("document.too_many_signers").With(MaxSigners))
	errTooManyFields  = problem.Invalid(lang.T("document.too_many_fields").With(MaxFields))

	errExpiryDays = problem.Invalid(lang.T("document.expiry_days").With(MaxExpiryDays), "expiry_days")

	textRequired = lang.T("document.required")
	textAtLeast  = lang.T("document.at_least")
	textTooLong  = lang.T("document.too_long")
	textTooMany  = lang.T("document.too_many")
)

var statusRefusals = map[Status]lang.Text{
	Draft:     lang.T("document.is_draft"),
	Pending:   lang.T("document.is_pending"),
	Signed:    lang.T("document.is_signed"),
	Archived:  lang.T("document.is_archived"),
	Declined:  lang.T("document.is_declined"),
	Failed:    lang.T("document.is_failed"),
	Cancelled: lang.T("document.is_cancelled"),
}

// refusal is the error for a step that this status rules out.
func (s Status) refusal() error {
	return &problem.Error{Code: problem.Conflict, Detail: statusRefusals[s]}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ")

// cleanText trims typed text and composes its accents, so that its length is what the writer would count.
func cleanText(typed string, limit int, place ...any) (string, error) {
	text := norm.NFC.String(strings.TrimSpace(typed))
	if utf8.RuneCountInString(text) > limit {
		return "", problem.Invalid(textTooLong.With(limit), place...)
	}
	return text, nil
}
