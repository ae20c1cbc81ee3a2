package publiclinks

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	day = 24 * time.Hour
	// Lifetime is how long a mailed link can make a document.
	Lifetime = day
)

var (
	errAddressMails     = problem.New(problem.RateLimited, "public.limit.address_mails")
	errAddressDocuments = problem.New(problem.RateLimited, "public.limit.address_documents")
	errLinkBusy         = problem.New(problem.RateLimited, "public.limit.link")

	errPendingKept = problem.New(problem.Conflict, "public_link.pending_kept")
	errQuotaKept   = problem.New(problem.QuotaExceeded, "public_link.quota_kept")
)

// limit is one row of the limits. It counts by address, by link, or by both.
type limit struct {
	name              string
	byAddress, byLink bool
	most              int
	window            time.Duration
	refusal           *problem.Error
}

var (
	mailLimits = []limit{
		{"mails", true, true, 5, day, errAddressMails},
		{"mails", true, false, 10, day, errAddressMails},
		{"mails an hour", false, true, 100, time.Hour, errLinkBusy},
		{"mails", false, true, 500, day, errLinkBusy},
	}
	documentLimits = []limit{
		{"documents", true, true, 5, document.VisitorDays * day, errAddressDocuments},
		{"documents", false, true, 300, day, errLinkBusy},
	}
)

// limitsFor applies rows to one visitor. A test link sends no mail, so it takes nothing from what an address may get from live ones.
func limitsFor(rows []limit, link *document.PublicLink, email string) (limits []store.LinkLimit) {
	for _, row := range rows {
		l := store.LinkLimit{Subject: row.name, Most: row.most, Window: row.window, Refusal: row.refuse}
		if row.byLink {
			l.Scope = link.AccountID + "#" + link.ID
		} else if link.Mode != account.Live {
			continue
		}
		if row.byAddress {
			l.Subject += " " + address.Mailbox(email)
		}
		limits = append(limits, l)
	}
	return limits
}

func (l limit) refuse(wait time.Duration) error {
	words := lang.T("wait.minutes").With(int(math.Ceil(wait.Minutes())))
	if wait > 2*time.Hour {
		words = lang.T("wait.hours").With(int(math.Ceil(wait.Hours())))
	}
	return l.refusal.With(words).After(wait)
}

// usesQuota follows the sends that an account makes itself: only those by API are free, and only a paid plan has the API.
func usesQuota(a *account.Account, link *document.PublicLink) bool {
	return link.Mode == account.Live && (!link.ViaAPI || a.MayUseAPI() != nil)
}

// visitorsShare is how much of a limit may be used before links pause. The last fifth is for what the account sends itself.
func visitorsShare(limit int) int { return limit - limit/5 }

// checkReady says, in words for the account, why its link could make no document now.
func checkReady(ctx context.Context, table *store.Store, a *account.Account, sender *templates.Sender) error {
	t := sender.Template
	if _, err := sender.Check(t.VisitorUse(document.AnyVisitor)); err != nil {
		return err
	}
	pending, most, err := table.PendingUsed(ctx, a.ID, t.Mode)
	if err != nil {
		return fmt.Errorf("counting the pending documents: %w", err)
	}
	if pending >= visitorsShare(most) {
		return errPendingKept.With(pending, most)
	}
	if a.MonthlyQuota == nil || !usesQuota(a, t.Reuse.Link) {
		return nil
	}
	used, err := table.QuotaUsed(ctx, a.ID)
	if err != nil {
		return fmt.Errorf("counting the month's documents: %w", err)
	}
	if used >= visitorsShare(*a.MonthlyQuota) {
		return errQuotaKept.With(used, *a.MonthlyQuota)
	}
	return nil
}
