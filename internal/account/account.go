// Package account holds the rules for accounts, their plans and their API keys.
package account

import (
	"time"

	"github.com/paraph/paraph/internal/problem"
)

// Mode keeps test data apart from live data.
type Mode string

// The modes.
const (
	Live Mode = "live"
	Test Mode = "test"
)

// Plan is set by the operator. There is no billing.
type Plan string

// The plans.
const (
	Paid Plan = "paid"
	Free Plan = "free"
)

// MaxRetentionDays is a hundred years.
const MaxRetentionDays = 36500

// Account owns documents and keys.
type Account struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Plan      Plan      `json:"plan"`
	CreatedAt time.Time `json:"created_at"`
	// MonthlyQuota limits the live documents sent in the dashboard in a calendar month. Nil means unlimited.
	MonthlyQuota *int `json:"monthly_quota,omitempty"`
	// RetentionDays is how long finished documents are kept after they ended. 0 means that they stay.
	RetentionDays int `json:"retention_days,omitempty"`
	// SessionEpoch is raised to end all of the account's dashboard sessions.
	SessionEpoch int `json:"session_epoch,omitempty"`
}

var errPlanRequired = problem.New(problem.PlanRequired, "account.plan_required")

// MayUseAPI refuses an account without a paid plan. Its keys work again once it has one.
func (a *Account) MayUseAPI() error {
	if a.Plan != Paid {
		return errPlanRequired
	}
	return nil
}
