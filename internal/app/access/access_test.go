package access_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/keys"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/app/members"
	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/app/sso"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/app/testmode"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

var ours = &account.Account{ID: "ours"}

func withKey(mode account.Mode, scopes ...account.Scope) access.Caller {
	return access.WithKey(ours, &account.Key{Prefix: "svc_x", Mode: mode, Scopes: scopes}, access.Origin{IPAddress: "203.0.113.7"})
}

// The services have no store, so a use case that reads before it authorises panics.
func TestEveryUseCaseRefusesACallerWhoIsNobody(t *testing.T) {
	// These make a caller, come before there is one, are the operator's, or take a link's visit in its place.
	withoutCaller := []string{
		"*keys.Service.Authenticate", "*login.Service.Authenticate", "*login.Service.MailLink", "*login.Service.Peek",
		"*sso.Service.Begin", "*sso.Service.Recall", "*sso.Service.Finish",
		"*login.Service.EnterAccount", "*login.Service.Prove",
		"*login.Service.Link", "*login.Service.EndAll", "*documents.Service.CertificateFor",
	}
	for _, service := range []any{
		&batches.Service{}, &brand.Service{}, &members.Service{}, &sso.Service{},
		&documents.Service{}, &endpoints.Service{}, &idempotency.Service{}, &keys.Service{}, &login.Service{}, &templates.Service{}, &testmode.Service{}, &publiclinks.Service{},
	} {
		for method, call := range reflect.ValueOf(service).Methods() {
			name := reflect.TypeOf(service).String() + "." + method.Name
			ins := slices.Collect(call.Type().Ins())
			if !slices.Contains(ins, reflect.TypeFor[access.Caller]()) {
				if !slices.Contains(withoutCaller, name) {
					t.Errorf("%s takes no caller", name)
				}
				continue
			}
			last := call.Type().NumOut() - 1
			if call.Type().Out(last) != reflect.TypeFor[error]() {
				continue
			}
			var args []reflect.Value
			for _, in := range ins {
				args = append(args, reflect.Zero(in))
			}
			if err, _ := call.Call(args)[last].Interface().(error); !problem.Is(err, problem.Unauthenticated) {
				t.Errorf("%s answers %v", name, err)
			}
		}
	}
}

func TestPermissions(t *testing.T) {
	owner := access.Owner(ours, access.Origin{})
	for name, c := range map[string]struct {
		by    access.Caller
		needs access.Permission
		want  problem.Code
	}{
		"the owner has every scope":     {owner, access.WriteAndSend, ""},
		"the owner manages the account": {owner, access.ManageAccount, ""},
		"the owner is no test key":      {owner, access.ActAsSigner, problem.Forbidden},
		"a key with both scopes":        {withKey(account.Live, account.WriteDocuments, account.SendDocuments), access.WriteAndSend, ""},
		"a key with one of two":         {withKey(account.Live, account.WriteDocuments), access.WriteAndSend, problem.InsufficientScope},
		"no key manages the account":    {withKey(account.Live, account.Scopes(account.Live)...), access.ManageAccount, problem.Unauthenticated},
		"a test key acts as a signer":   {withKey(account.Test, account.WriteDocuments), access.ActAsSigner, ""},
		"a live key does not":           {withKey(account.Live, account.WriteDocuments), access.ActAsSigner, problem.Forbidden},
		"the scope comes before mode":   {withKey(account.Live), access.ActAsSigner, problem.InsufficientScope},
	} {
		if err := c.by.Check(c.needs); c.want == "" && err != nil || c.want != "" && !problem.Is(err, c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestACallerReachesOnlyItsAccountAndMode(t *testing.T) {
	key, owner := withKey(account.Test, account.ReadDocuments), access.Owner(ours, access.Origin{})
	as, err := key.Authorise(access.ReadDocuments)
	if err != nil || as.Account != ours || as.Mode != account.Test || as.Actor.Name != "api_key:svc_x" || as.Actor.IPAddress != "203.0.113.7" {
		t.Errorf("the key acts as %+v (%v)", as, err)
	}
	for _, c := range []struct {
		by        access.Caller
		accountID string
		mode      account.Mode
		want      error
	}{
		{key, "ours", account.Test, nil},
		{key, "ours", account.Live, document.ErrNotFound},
		{key, "theirs", account.Test, document.ErrNotFound},
		{owner, "ours", account.Test, nil},
		{owner, "ours", account.Live, nil},
		{owner, "theirs", account.Live, document.ErrNotFound},
	} {
		var d document.Document
		d.AccountID, d.Mode = c.accountID, c.mode
		if err := c.by.CheckOn(&d, access.ReadDocuments); !errors.Is(err, c.want) {
			t.Errorf("a %s document of %s: got %v, want %v", c.mode, c.accountID, err, c.want)
		}
	}
}
