package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/paraph/paraph/internal/account"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/backend"
)

type loginLink struct {
	Email string `required:"" placeholder:"ADDRESS" help:"The address of a member of any account."`
}

func (c loginLink) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) (map[string]string, error) {
		link, err := adminprogram.Admin(b).LoginLink(ctx, c.Email)
		return map[string]string{"url": link}, err
	})
}

type accountLogout struct {
	ofAccount `embed:""`
}

func (c accountLogout) Run(ctx context.Context, on *adminCommand) error {
	return administer(ctx, on, func(b *backend.Backend) (*account.Account, error) {
		return adminprogram.Admin(b).LogOut(ctx, c.Email)
	})
}

// devClock returns a local stack's clock. By the real one, a new link or key could have expired there already.
func devClock(ctx context.Context, baseURL string) (func() time.Time, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, baseURL+"/_dev/clock", strings.NewReader(`{"advance_seconds": 0}`))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the local stack does not answer; start it with `paraph dev`: %w", err)
	}
	defer response.Body.Close()
	var answer struct{ Now time.Time }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Now.IsZero() {
		return nil, fmt.Errorf("the local stack did not tell its time: %s", response.Status)
	}
	offset := time.Until(answer.Now)
	return func() time.Time { return time.Now().Add(offset) }, nil
}
