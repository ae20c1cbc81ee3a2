package documents

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/lang"
)

// LimitReached says which of the account's limits would now refuse SendNow for a document of this mode. It is nil if none would.
func (s *Service) LimitReached(ctx context.Context, by access.Caller, mode account.Mode) (*lang.Text, error) {
	as, err := by.Authorise(access.ReadDocuments)
	if err != nil {
		return nil, err
	}
	if quota := as.Account.MonthlyQuota; quota != nil && mode == account.Live {
		used, err := s.QuotaUsed(ctx, by)
		if err != nil {
			return nil, err
		}
		if used >= *quota {
			return new(lang.T("documents.limit.quota").With(*quota)), nil
		}
	}
	pending, limit, err := s.store.PendingUsed(ctx, as.Account.ID, mode)
	if err != nil {
		return nil, fmt.Errorf("counting the pending documents: %w", err)
	}
	if pending >= limit {
		return new(lang.T("documents.limit.pending").With(limit)), nil
	}
	return nil, nil
}
