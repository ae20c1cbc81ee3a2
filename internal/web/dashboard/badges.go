package dashboard

import (
	"slices"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/webhook"
)

// badge is a state in a few words. Its tone is a class in base.css, or empty for a neutral one.
type badge struct {
	Tone  string
	Words lang.Text
}

func toned(tone string, words lang.Text) *badge { return &badge{tone, words} }

// Standing is where a document stands. Attention is nil unless it is archived, or held up in a way that State does not tell.
type Standing struct{ State, Attention *badge }

func standingOf(d *document.Document, p document.Progress) Standing {
	standing := Standing{State: documentState(d)}
	switch {
	case d.Status == document.Archived:
		standing.Attention = toned("outline", lang.T("dashboard.status_badges.archived"))
	case d.SealTrouble != nil:
		standing.Attention = toned("bad", lang.T("dashboard.seal_is_failing"))
	case d.Status == document.Pending && p.Expired > 0:
		standing.Attention = toned("warn", lang.T("dashboard.deadline_passed"))
	case d.Status == document.Pending && p.Unreached > 0:
		standing.Attention = toned("warn", lang.T("dashboard.mail_not_delivered"))
	case p.AwaitHost > 0:
		standing.Attention = toned("outline", lang.T("in_person.waits"))
	}
	return standing
}

// outcomeBadges goes by Document.Outcome.
var outcomeBadges = map[document.Status]*badge{
	document.Draft:     toned("", lang.T("dashboard.status_badges.draft")),
	document.Pending:   toned("active", lang.T("dashboard.status_badges.pending")),
	document.Signed:    toned("good", lang.T("dashboard.status_badges.signed")),
	document.Archived:  toned("warn", lang.T("dashboard.status_badges.abandoned")),
	document.Declined:  toned("bad", lang.T("dashboard.status_badges.declined")),
	document.Cancelled: toned("", lang.T("dashboard.status_badges.cancelled")),
	document.Failed:    toned("bad", lang.T("dashboard.status_badges.failed")),
}

func documentState(d *document.Document) *badge {
	switch stage := d.Preparation.Stage; {
	case d.AwaitsSeal():
		return toned("active", lang.T("dashboard.being_sealed"))
	case d.Status != document.Draft || stage == document.Ready:
		return outcomeBadges[d.Outcome()]
	case stage == document.Unusable:
		return toned("bad", lang.T("dashboard.file_unusable"))
	case stage == document.AwaitingUpload:
		return toned("", lang.T("dashboard.waiting_for_the_file"))
	}
	return toned("active", lang.T("dashboard.checking_the_file"))
}

func endpointState(e *webhook.Endpoint, owner *account.Account) *badge {
	switch {
	case e.DisabledByFailures():
		return toned("bad", lang.T("dashboard.disabled_after_failures"))
	case !e.Enabled:
		return toned("", lang.T("dashboard.disabled"))
	case owner.Plan != account.Paid:
		return toned("warn", lang.T("dashboard.endpoint.suspended"))
	}
	return toned("good", lang.T("dashboard.enabled"))
}

func signerState(d *document.Document, s *document.Signer) *badge {
	switch {
	case s.Status == document.HasSigned && s.Approves():
		return toned("good", lang.T("dashboard.approved"))
	case s.Status == document.HasSigned:
		return toned("good", lang.T("dashboard.signed"))
	case s.Status == document.HasDeclined:
		return toned("bad", lang.T("dashboard.status_badges.declined"))
	case s.Status == document.HasExpired:
		return toned("warn", lang.T("dashboard.deadline_passed"))
	case slices.Contains(d.OnTurn(), s):
		return toned("active", lang.T("dashboard.on_turn"))
	case d.Status == document.Draft || d.Status == document.Pending:
		return toned("", lang.T("dashboard.not_on_turn_yet"))
	case s.Approves():
		return toned("", lang.T("dashboard.not_approved"))
	}
	return toned("", lang.T("dashboard.not_signed"))
}
