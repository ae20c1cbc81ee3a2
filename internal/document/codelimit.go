package document

import (
	"slices"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Limits on new codes. They bound a signer's mail and audit entries,
// and leave whoever holds only the link 50 guesses among a million codes, and then five a day.
const (
	// CodeLock is the least time between two codes for one signer.
	CodeLock = time.Minute

	maxUnusedCodes = 10
	// maxCodesADay leaves room for a new link after a stranger has used up the old one's codes.
	maxCodesADay = 2 * maxUnusedCodes
)

var (
	errCodeLocked    = problem.New(problem.RateLimited, "document.code_locked")
	errCodesOfTheDay = problem.New(problem.RateLimited, "document.codes_of_the_day")
	errUnusedCodes   = problem.New(problem.Forbidden, "document.unused_codes")
)

// codeLimit refuses a new code until a moment. The zero value refuses none.
type codeLimit struct {
	until   time.Time
	refusal *problem.Error
}

func (c Code) minuteLimit() codeLimit { return atMost(c.history(), 1, CodeLock, errCodeLocked) }

func (c Code) dailyLimit() codeLimit { return atMost(c.history(), maxCodesADay, day, errCodesOfTheDay) }

// unusedLimit ends after a day, because a signer who has signed keeps one link for as long as it works.
func (c Code) unusedLimit() codeLimit {
	if c.Unused < maxUnusedCodes {
		return codeLimit{}
	}
	return codeLimit{c.IssuedAt.Add(day), errUnusedCodes}
}

func atMost(issued []int64, count int, within time.Duration, refusal *problem.Error) codeLimit {
	if len(issued) < count {
		return codeLimit{}
	}
	return codeLimit{time.UnixMilli(issued[len(issued)-count]).Add(within), refusal}
}

// history is Recent, which a code of the first release does not have.
func (c Code) history() []int64 {
	if len(c.Recent) == 0 && !c.IssuedAt.IsZero() {
		return []int64{c.IssuedAt.UnixMilli()}
	}
	return c.Recent
}

func (c Code) historyWith(now time.Time) []int64 { return lastDayWith(c.history(), now) }

// lastDayWith adds a moment, and forgets those that no limit counts any more.
func lastDayWith(moments []int64, now time.Time) []int64 {
	forgotten := func(issued int64) bool { return now.Sub(time.UnixMilli(issued)) >= day }
	return append(slices.DeleteFunc(slices.Clone(moments), forgotten), now.UnixMilli())
}

// longestWait is the refusal of the limit that ends last, so that whoever waits as told gets a code.
func longestWait(limits []codeLimit, now time.Time) error {
	last := slices.MaxFunc(limits, func(a, b codeLimit) int { return a.until.Compare(b.until) })
	if !now.Before(last.until) {
		return nil
	}
	wait := last.until.Sub(now)
	return last.refusal.With(waitInWords(wait)).After(wait)
}

// waitInWords rounds up.
func waitInWords(wait time.Duration) lang.Text {
	if wait <= time.Minute {
		return lang.T("wait.seconds").With(int((wait + time.Second - 1) / time.Second))
	}
	total := int((wait + time.Minute - 1) / time.Minute)
	hours, minutes := lang.T("wait.hours").With(total/60), lang.T("wait.minutes").With(total%60)
	switch {
	case total < 60:
		return minutes
	case total%60 == 0:
		return hours
	}
	return lang.T("document.and").With(hours, minutes)
}
