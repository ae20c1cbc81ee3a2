package admin

import (
	"context"

	"github.com/paraph/paraph/internal/account"
)

// SetRetention has an account's finished documents deleted so many days after they ended. 0 turns that off.
func (a *Admin) SetRetention(ctx context.Context, email string, days int) (*account.Account, error) {
	found, err := a.Account(ctx, email)
	if err != nil {
		return nil, err
	}
	return a.store.SetRetention(ctx, found.ID, days)
}
