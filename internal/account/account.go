// Package account holds the rules for accounts, their members, their plans and their API keys.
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
	ID string `json:"id"`
	// Email is the first address, by which the operator names the account. It stays when that member is removed.
	Email string `json:"email"`
	// Name is the organisation's. It can be empty.
	Name      string    `json:"name,omitempty"`
	Plan      Plan      `json:"plan"`
	CreatedAt time.Time `json:"created_at"`
	// MonthlyQuota limits the live documents sent in the dashboard in a calendar month. Nil means unlimited.
	MonthlyQuota *int `json:"monthly_quota,omitempty"`
	// RetentionDays is how long finished documents are kept after they ended. 0 means that they stay.
	RetentionDays int `json:"retention_days,omitempty"`
	// SessionEpoch is raised to end all of the account's dashboard sessions.
	SessionEpoch int `json:"session_epoch,omitempty"`
	// Brand is the look that an admin has chosen. The brand's name is Name.
	Brand Brand `json:"brand,omitzero"`
	// SeniorAdmin repeats the admin who was added first, so that a key's request reads no member. Contact returns it.
	SeniorAdmin Person `json:"senior_admin,omitzero"`
	// MembersSince is when the members were first changed. Until then none is stored, and FirstMember is the only one.
	MembersSince time.Time `json:"members_since,omitzero"`
}

var errPlanRequired = problem.New(problem.PlanRequired, "account.plan_required")

// MayUseAPI refuses an account without a paid plan. Its keys work again once it has one.
func (a *Account) MayUseAPI() error {
	if a.Plan != Paid {
		return errPlanRequired
	}
	return nil
}
