package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/account"
)

// CurrentKeyOut says who is calling.
type CurrentKeyOut struct {
	UserEmail string `json:"user_email" example:"owner@example.com"`
	Key       KeyOut `json:"key"`
}

// KeyOut is an API key, without its secret.
type KeyOut struct {
	ID        string   `json:"id" format:"uuid" example:"9e8d7c6b-5a49-4382-b1c0-d2e3f4a5b6c7"`
	Prefix    string   `json:"prefix" doc:"The start of the key." example:"svc_live_k3m9xq"`
	Name      *string  `json:"name" example:"Contracts"`
	Mode      string   `json:"mode" set:"Mode" example:"live"`
	Scopes    []string `json:"scopes" nullable:"false" set:"Scope" example:"[\"documents:read\"]"`
	CreatedAt string   `json:"created_at" format:"date-time" example:"2026-03-01T08:00:00.000000+00:00"`
	ExpiresAt *string  `json:"expires_at" format:"date-time" doc:"Null if the key does not expire."`
}

func keyOperations() []operation {
	return []operation{
		define(about{
			name: "get-current-key", summary: "Describe the key in use", statuses: []int{http.StatusOK},
			description: "Its account, mode and scopes. Any key may call this, so it is a good first request.",
		}, func(c *call, _ nothing) (*account.Key, error) { return c.by.Key(), nil }, showKey),
	}
}

func showKey(c *call, k *account.Key, _ *reply) (CurrentKeyOut, error) {
	return CurrentKeyOut{UserEmail: c.by.Account().Email, Key: KeyOut{
		ID: k.ID, Prefix: k.Prefix, Name: orNull(k.Name), Mode: string(k.Mode),
		Scopes:    each(k.Scopes, func(s account.Scope) string { return string(s) }),
		CreatedAt: timestamp(k.CreatedAt), ExpiresAt: orNull(timestamp(k.ExpiresAt)),
	}}, nil
}
