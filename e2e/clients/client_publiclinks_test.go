package clients

import (
	"errors"
	"net/http"
	"testing"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
)

func TestGoClientKeepsAPublicLink(t *testing.T) {
	t.Parallel()
	stack, ctx := rig.Shared(t), t.Context()
	owner := stack.NewAccount().Test
	id := owner.Template("Lease", []string{"Tenant", "Landlord"}).ID
	api, err := client.New(stack.BaseURL, owner.Key)
	rig.Must(t, err)

	made, err := api.CreatePublicLink(ctx, id, client.PublicLinkInput{Signers: []client.TemplateSigner{{Role: "Landlord", Email: "agent@example.com"}}})
	rig.Must(t, err)
	rig.Request(t, http.MethodGet, made.URL, nil).Expect(http.StatusOK)
	if read, err := api.PublicLink(ctx, id); err != nil || read.URL != made.URL || read.Signers[0].Email != "agent@example.com" {
		t.Errorf("got %+v, %v", read, err)
	}
	rig.Must(t, api.DeletePublicLink(ctx, id))
	if _, err := api.PublicLink(ctx, id); !errors.Is(err, client.NotFound) {
		t.Errorf("a deleted link gives %v", err)
	}
}
