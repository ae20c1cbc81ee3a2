package document

import (
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/problem"
)

const (
	// LinkRequested is someone asking, through a link that has ended, to be mailed one that works.
	LinkRequested EventType = "signer.link_requested"
	// NewLinkMail is the kind of mail that answers it.
	NewLinkMail = "new_link"

	renewedLinkLife = 7 * day
	newLinkLock     = time.Minute
	maxNewLinksADay = 3
	// newLinkNews is how long the page of an ended link speaks of the last request.
	newLinkNews = 15 * time.Minute
)

// ErrRenewalOutlived and ErrLinkWorks are about a link that was asked for, and one that need not be.
var (
	ErrRenewalOutlived = problem.New(problem.LinkExpired, "document.new_link_outlived").With(int(renewedLinkLife / day))
	ErrLinkWorks       = problem.New(problem.Conflict, "document.link_still_works")
)

var (
	errNewLinkUnmailed  = problem.New(problem.Conflict, "document.new_link_unmailed")
	errNewLinkTest      = problem.New(problem.Conflict, "document.new_link_test")
	errNewLinkLocked    = problem.New(problem.RateLimited, "document.new_link_locked")
	errNewLinksOfTheDay = problem.New(problem.RateLimited, "document.new_links_of_the_day")
)

// NewLinks is what is known of the links that one signer, or one person in cc, can ask for.
type NewLinks struct {
	// From is the first generation that was made for this person. Earlier ones may be with someone else.
	From int `json:"from,omitempty"`
	// Recent is when they asked in the last day, in Unix milliseconds, oldest first.
	Recent []int64 `json:"recent,omitempty"`
	// Undelivered is whether the mail for the last request has failed or bounced.
	Undelivered bool `json:"undelivered,omitempty"`
	// Renewals counts the links that were made after completion. The last works until Until.
	Renewals int       `json:"renewals,omitempty"`
	Until    time.Time `json:"until,omitzero"`
}

// JustAsked reports whether the last request is so recent that its mail may still be looked for.
func (n NewLinks) JustAsked(now time.Time) bool { return now.Sub(n.askedAt()) < newLinkNews }

func (n NewLinks) askedAt() time.Time {
	if len(n.Recent) == 0 {
		return time.Time{}
	}
	return time.UnixMilli(n.Recent[len(n.Recent)-1])
}

func (d *Document) setNewLinks(id string, n NewLinks) {
	if d.NewLinks == nil {
		d.NewLinks = map[string]NewLinks{}
	}
	d.NewLinks[id] = n
}

// LinkEndsAt is when a person's current link stops working, once the document has ended.
func (d *Document) LinkEndsAt(id string) time.Time {
	if until := d.NewLinks[id].Until; !until.IsZero() {
		return until
	}
	return d.EndedAt.Add(linkAfterlife)
}

// outlived says why a link of a completed document has ended, by how many generations it is behind the current one.
func (n NewLinks) outlived(behind int) error {
	switch {
	case behind < n.Renewals:
		return ErrRenewalOutlived
	case behind == n.Renewals:
		return ErrLinkOutlived
	}
	return ErrLinkReplaced
}

// firstOwnLink errs on the late side for a signer whom an earlier release restarted, and who has no From.
func (d *Document) firstOwnLink(s *Signer) int {
	if from := d.NewLinks[s.ID].From; from != 0 || s.RestartedAt.IsZero() {
		return from
	}
	reminders := s.AutomaticReminders
	if !s.RemindedAt.IsZero() {
		reminders = max(reminders, 1)
	}
	return s.LinkGeneration - d.NewLinks[s.ID].Renewals - reminders
}

// MayRequestLink is nil if a link has ended in a way that a new one by mail makes good. It leaves the rate limit aside.
// Whoever gets no new link for the state of the document learns only why their own has ended.
func (d *Document) MayRequestLink(id string, generation int, now time.Time) error {
	s, notSigner := d.Signer(id)
	var end error
	var qualifies bool
	if notSigner == nil {
		end = d.linkEnd(s, generation, now)
		_, cannotSign := d.acting(id, now)
		hasPart := cannotSign == nil || s.Status == HasSigned && (d.Status == Pending || d.Outcome() == Signed)
		qualifies = hasPart && generation >= d.firstOwnLink(s) && generation <= s.LinkGeneration
	} else {
		_, end = d.OpenCopy(id, generation, now)
		qualifies = problem.Is(end, problem.LinkExpired)
	}
	switch {
	case end == nil:
		return ErrLinkWorks
	case !qualifies:
		return end
	case d.Mode != account.Live:
		return errNewLinkTest
	case s != nil && !d.Mails(s) && (s.Status != HasSigned || !d.MailsResult(s)):
		return errNewLinkUnmailed
	}
	return nil
}

// RequestLink has a link that works mailed to the person whose link has ended. It moves no deadline, and never revives
// the link that asks. A current link with a day left is mailed as it is, so that the holder of an old one cannot end it.
func (d *Document) RequestLink(id string, generation int, now time.Time) ([]Event, error) {
	if err := d.MayRequestLink(id, generation, now); err != nil {
		return nil, err
	}
	n := d.NewLinks[id]
	limits := []codeLimit{atMost(n.Recent, 1, newLinkLock, errNewLinkLocked), atMost(n.Recent, maxNewLinksADay, day, errNewLinksOfTheDay)}
	if err := longestWait(limits, now); err != nil {
		return nil, err
	}
	n.Recent, n.Undelivered = lastDayWith(n.Recent, now), false
	renews := d.Outcome() == Signed && reached(d.LinkEndsAt(id), now.Add(day))
	var until string
	if renews {
		n.Renewals++
		n.Until = now.Add(renewedLinkLife)
		until = n.Until.Format(time.RFC3339)
	}
	d.setNewLinks(id, n)
	s, notSigner := d.Signer(id)
	if notSigner == nil {
		if renews {
			s.replaceLink()
		}
		return happened(LinkRequested, id, "recipient", "signer", "email", s.Email, "expires_at", until), nil
	}
	return happened(LinkRequested, "", "recipient", "cc", "email", d.Copy(id).Email, "expires_at", until), nil
}

// AskedForLink reports whether the commit of this moment holds a request of this person.
func (d *Document) AskedForLink(id string, at time.Time) bool {
	return slices.Contains(d.NewLinks[id].Recent, at.UnixMilli())
}

func (d *Document) noteNewLinkMail(id string, news MailNews) {
	n, asked := d.NewLinks[id]
	lost := news.Event == MailFailed || news.Event == MailBounced && news.Cause != MarkedAsSpam
	if asked && lost && news.Kind == NewLinkMail && !news.CausedAt.Before(n.askedAt()) {
		n.Undelivered = true
		d.setNewLinks(id, n)
	}
}
