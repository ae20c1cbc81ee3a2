package clients

import (
	"errors"
	"slices"
	"testing"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestGoClientSavesSendsReplacesAndDeletesATemplate(t *testing.T) {
	t.Parallel()
	ctx, owner := t.Context(), rig.Shared(t).NewAccount().Live
	api, err := client.New(owner.Stack.BaseURL, owner.Key)
	rig.Must(t, err)
	envelope := rig.EnvelopeOfFields(rig.Field("signature", 1, 72, 200), rig.With(rig.Field("custom_text", 1, 72, 300), rig.J{"name": "flat"}))
	in := client.TemplateInput{
		DocumentID: owner.Ready(rig.With(envelope, rig.J{"reminder_days": 10}), pdftest.Simple(1)).ID, Name: "Lease", Roles: []string{"Tenant"},
	}
	created, err := api.CreateTemplate(ctx, in)
	if err != nil || !slices.Equal(created.Roles, in.Roles) || created.Fields[0].Box != clientBox || created.Fields[1].Role != "Tenant" {
		t.Fatalf("the template is %+v, %v", created, err)
	}

	use := client.TemplateSendInput{
		Signers: []client.TemplateSigner{{Role: "Tenant", Email: rig.Address("tenant")}}, Values: map[string]any{"flat": "3"},
		SendOptions: client.SendOptions{ExpiryDays: 5},
	}
	if _, err := api.SendTemplate(ctx, created.ID, use); !errors.Is(err, client.ValidationError) {
		t.Errorf("a deadline before the template's reminder gives %v", err)
	}
	use.NoReminders = true
	sent, err := api.SendTemplate(ctx, created.ID, use)
	if err != nil || len(sent.OnTurn()) != 1 {
		t.Fatalf("the document is %+v, %v", sent, err)
	}
	if fields, err := api.Fields(ctx, sent.ID); err != nil || fields[1].Value != "3" {
		t.Errorf("its fields are %+v, %v", fields, err)
	}

	in.Name = "Sublease"
	_, err = api.ReplaceTemplate(ctx, created.ID, in)
	rig.Must(t, err)
	if all, err := api.Templates(ctx); err != nil || len(all) != 1 || all[0].Name != in.Name {
		t.Errorf("the templates are %+v, %v", all, err)
	}
	if page, next, err := api.TemplatesPage(ctx, 5, ""); err != nil || len(page) != 1 || next != "" {
		t.Errorf("the page is %+v with cursor %q, %v", page, next, err)
	}
	rig.Must(t, api.DeleteTemplate(ctx, created.ID))
	if _, err := api.Template(ctx, created.ID); !errors.Is(err, client.NotFound) {
		t.Errorf("reading a deleted template gives %v", err)
	}
}
